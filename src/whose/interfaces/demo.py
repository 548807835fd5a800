"""The whole story, on a generated household."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

import whose
from whose import KnowledgeBase
from whose.adapters.generated import write_household_log
from whose.interfaces import display

_PEOPLE = ("ann", "bob", "mia")
_DAYS = 14
_CONVERSATION = (
    ("ann", "take my cup"),
    ("bob", "take my mug"),
    ("mia", "bring me Ann's phone"),
    ("bob", "where is my hat?"),
    ("ann", "whose is the remote?"),
    ("ann", "take the cup"),
    ("ann", "take my umbrella"),
)


def story() -> Iterator[str]:
    today = datetime.now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
    log = io.StringIO()
    write_household_log(log, _PEOPLE, today - timedelta(days=_DAYS), _DAYS)
    log.seek(0)
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(folder, create=True) as kb:
        yield f"A generated household: Ann, Bob and Mia use, share and borrow things for {_DAYS} days."
        yield f"Nobody says who owns what. {display.added(kb.ingest(log))}"
        yield f"\nWhat the robot has learned:\n\n{display.owners(kb.owners())}\n"
        for speaker, sentence in _CONVERSATION:
            yield f"{speaker.title()}: {sentence}"
            yield "  Robot: " + display.reply(kb.ask(sentence, speaker=speaker)).replace("\n", "\n  ")
        speaker, sentence = _CONVERSATION[0]
        yield f"\nThe query that was run for {speaker.title()}'s {sentence!r}:\n"
        yield f"{kb.ask(sentence, speaker=speaker).sparql}"
    yield "\nNothing was kept. For your own home, see `whose watch --help` and `whose ingest --help`."
    yield "To see it as the family does: whose demo --open"


@contextmanager
def served_household() -> Iterator["whose.Service"]:
    """With a token of its own: that of a real home must not be handed to a demo's browser."""
    from whose.interfaces.http.static_files import FOLDER
    from whose.knowledge.page.demo_home import furnish
    from whose.store.tokens import new_token

    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(folder, create=True) as kb:
        furnish(kb, FOLDER / "drawings")
        with whose.Service(kb, token=new_token()) as service:
            yield service
