"""What the Tab key offers: commands, options, files, and the home's people, items and places."""

import os
import re
from contextlib import suppress

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    add_completion_class,
    get_completion_class,
    split_arg_string,
)

from whose import WhoseError
from whose.interfaces.terminal import COMPLETING, settings
from whose.knowledge.access.glimpse import names_at_hand
from whose.ontology.names import KINDS, Kind

_PATIENCE_SECONDS = 0.5
_KINDS_BY_PARAMETER: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("person", "speaker", "owner", "to_person", "find name", "opt-out name"), ("person",)),
    **dict.fromkeys(("item", "only_item", "to_item"), ("item",)),
    **dict.fromkeys(("place", "places", "plan start"), ("place",)),
    **dict.fromkeys(("enroll name", "forget name", "merge name", "whereabouts name", "into"), ("person", "item")),
    "old": KINDS,
}
"""By a parameter's name, or by that of its command and its own."""
_PATHS = {"shared_db", "shared_settings", "file", "source", "sources", "out", "save", "mask"}


def script_for(shell: str, commands: click.Command) -> str:
    add_completion_class(_Bash)
    completion = get_completion_class(shell)
    assert completion
    return completion(commands, {}, "whose", COMPLETING).source()


def prepare(command: click.Command) -> None:
    """Only when a shell asks, so that commands need not say what each of their words is."""
    add_completion_class(_Bash)
    for each in command.params:
        kinds = _KINDS_BY_PARAMETER.get(f"{command.name} {each.name}") or _KINDS_BY_PARAMETER.get(each.name or "")
        if each.type is click.STRING and (kinds or each.name in _PATHS):
            each.type = _Name(kinds) if kinds else click.Path()
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        prepare(inner)


class _Name(click.types.StringParamType):
    def __init__(self, kinds: tuple[Kind, ...]) -> None:
        self._kinds = kinds

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        known = None
        # A prompt is no place for an error, nor for the wait on a network.
        with suppress(WhoseError, OSError):
            if folder := settings(ctx).folder:
                known = names_at_hand(folder, _PATIENCE_SECONDS)
        names = {name for kind in self._kinds for name in known[kind]} if known else set()
        return [CompletionItem(name) for name in sorted(names) if name.casefold().startswith(incomplete.casefold())]


class _Bash(BashComplete):
    """Click's own would put a name on the line unquoted, and splits `--db=home` and addresses as readline does."""

    source_template = """\
%(complete_func)s() {
    local line
    COMPREPLY=()
    while IFS= read -r line; do
        case $line in
            plain,*) COMPREPLY+=("${line#*,}") ;;
            dir,*) compopt -o dirnames ;;
            file,*) compopt -o default ;;
        esac
    done < <(COMP_TYPED=${COMP_LINE:0:COMP_POINT} COMP_PART=$2 %(complete_var)s=bash_complete "$1" 2>/dev/null)
}
complete -F %(complete_func)s %(prog_name)s
"""

    def get_completion_args(self) -> tuple[list[str], str]:
        # The mark makes a word of nothing, and keeps a backslash at the end.
        *words, last = split_arg_string(os.environ["COMP_TYPED"] + "x")
        return words[1:], last[:-1]

    def format_completion(self, item: CompletionItem) -> str:
        typed, part = os.environ["COMP_TYPED"], os.environ["COMP_PART"]
        quote = typed.removesuffix(part)[-1:]
        return f"{item.type},{_quoted(item.value, quote)}"


def _quoted(word: str, opened: str) -> str:
    """For after the quotation mark that the user has `opened`, if that is one."""
    if opened == "'":
        word = word.replace("'", "'\\''")
    elif opened == '"':
        word = re.sub(r'[$`"\\]', r"\\\g<0>", word).replace("!", '"\\!"')
    else:
        return re.sub(r"[^\w@%+=:,./-]", r"\\\g<0>", word)
    # Readline closes the quotation, unless the word seems to.
    return word + opened if word.endswith(opened) else word
