"""The forms of questions."""

from collections.abc import Callable
from typing import Any

from whose.ontology.categories import ROOT
from whose.query.english.meaning import IT, YOU, Phrase, Question
from whose.query.english.routines import ROUTINES
from whose.query.english.templates import Template
from whose.query.english.words import KIN

LEAD_IN = (
    "[can_you|could_you|would_you] do_you_know|do_you_remember|tell_me|remind_me|let_me_know|any_idea|i_wonder"
    "|do_you_happen_to_know|i_want_to_know|i_would_like_to_know|i_was_wondering|check [,]"
)

_BE = "is|are|was|were"
_HAD = (
    "[last] had|has|used|took|moved|held|wore|touched|left|has_got|is_got|was_using|is_using|was_holding|borrowed"
    "|has_been_using|is_been_using|has_taken|is_taken|has_had|is_had [last]"
)
_USED = (
    "[last|still|ever] have|had|got|use|used|using|been_using|take|taken|borrow|borrowed|move|moved|touch|touched"
    "|wear|worn|been_wearing"
)
_OF_LATE = "[last|today|yet|lately|recently|this_morning]"
_LEFT = "[last] leave|left|put|see|seen|saw|have|had|use|used"


def _about(about: Any) -> Callable[..., Question]:
    return lambda *phrases: Question(about, phrases[-1] if phrases else IT)


def _left_by(about: Any) -> Callable[..., Question]:
    return lambda person, thing: Question(about, thing.after(person))


def _whose(kind: Phrase, thing: Phrase) -> Question:
    """Whose cup is this?"""
    return Question(
        "owner",
        kind._replace(article="the", places=thing.places, pointed=thing.pointed)
        if thing.noun in ("it", "them")
        else thing,
    )


def _whether(thing: Phrase, owners: tuple[Phrase, ...] = ()) -> Question:
    return Question("whether", thing, owners)


def _things_of(owners: tuple[Phrase, ...], kind: Phrase | None = None) -> Question:
    return Question("belongings", (kind or Phrase(ROOT))._replace(owners=owners, shared=not owners))


def _if_any(owners: tuple[Phrase, ...], kind: Phrase) -> Question | None:
    """Do I have a phone?"""
    return _things_of(owners, kind) if kind.article == "a" else None


def _use(user: Phrase, thing: Phrase) -> Question | None:
    """Has Bob been using my cup?"""
    return None if user == YOU or thing.article == "a" else Question("use", thing, user=user)


def _in_general(thing: Phrase) -> Question | None:
    """What are my things?"""
    return Question("belongings", thing) if thing.owners else None


QUESTIONS: list[Template] = [
    *ROUTINES,
    (f"whose|who_is <noun> {_BE} <thing>", _whose),
    (f"whose <noun> {_BE} in|on|by <noun>", lambda kind, place: _whose(kind, IT._replace(places=(place,)))),
    ("who is <thing>", lambda thing: None if thing.is_bare or thing.noun in KIN else Question("owner", thing)),
    (f"whose {_BE} <thing>", _about("owner")),
    (f"whose <noun> <thing> {_BE}", _whose),
    (f"whose <thing> {_BE}", _about("owner")),
    ("who owns|is_the_owner_of <thing>", _about("owner")),
    ("who|whom|to_whom [does|do] <thing> belong|belongs [to]", _about("owner")),
    (f"who {_HAD} <thing> [last|most_recently|here]", _about("holder")),
    (f"did|has|is anyone|anybody|someone|somebody {_USED} <thing> {_OF_LATE}", _about("holder")),
    (f"[when] do|does|did|has|have|is|was <someone> {_USED} <thing> {_OF_LATE}", _use),
    ("who was [the] last [person|one] to use|have|hold|touch|wear|take <thing>", _about("holder")),
    (f"where {_BE} <thing> [at_the_moment|at|gone|last_seen|today|by_now]", _about("place")),
    (f"where <thing> {_BE}|went|is_gone|has_gone|have_gone|might_be", _about("place")),
    ("where did|has|have <thing> go|gone|got_to|get_to", _about("place")),
    (f"where [did|have|has] <noun> {_LEFT} <thing> [last]", _left_by("place")),
    ("did|have i|we leave|left <thing>", lambda thing: Question("place", thing._replace(places=()))),
    ("any sign of <thing>", _about("place")),
    ("where can|could|do|will i|we find <thing>", _about("place")),
    ("what|which room is|are <thing> in", _about("place")),
    ("have_you|has_anyone|has_anybody|did_you|anyone|anybody seen|see <thing> [anywhere]", _about("place")),
    ("seen <thing> [anywhere]", _about("place")),
    ("where", _about("place")),
    (f"when {_BE} <thing> [last] seen|used|moved|worn [last]", _about("time")),
    (f"when did|was_the_last_time <noun> {_LEFT} <thing> [last]", _left_by("time")),
    ("when [was_that|was_it]", _about("time")),
    (
        f"why [do_you_think|do_you_say|do_you_believe] [that] <thing> {_BE} <owners>",
        lambda thing, _: Question("reason", thing),
    ),
    (f"how do you know [that] <thing> {_BE} <owners>", lambda thing, _: Question("reason", thing)),
    (f"why {_BE} <thing> <owners>", lambda thing, _: Question("reason", thing)),
    ("why [do_you_think|do_you_say|do_you_believe|is] [so|that]", _about("reason")),
    ("how do you know [that]", _about("reason")),
    ("what makes you think|say so|that", _about("reason")),
    ("are_you_sure|how_sure_are_you", _about("reason")),
    (f"are_you_sure|how_sure_are_you [that] <thing> {_BE} <owners>", lambda thing, _: Question("reason", thing)),
    ("what [things|else] is|are [there] in <place>", _about("contents")),
    ("is anything of <owners> in <place>", lambda who, place: Question("contents", place, who)),
    ("what is|are <item>", _about("all")),
    ("[can_you|could_you] tell_me_about|what_do_you_know_about <thing>", _about("all")),
    ("what [do|does] <people> own|owns|have|has|share", _things_of),
    ("what|which <noun> [do|does] <people> own|owns|have|has|share", lambda kind, who: _things_of(who, kind)),
    ("what has|have|is <someone> got", lambda who: _things_of((who,))),
    ("what belongs|belong to <people>", _things_of),
    ("what|which <noun> belongs|belong to <people>", lambda kind, who: _things_of(who, kind)),
    (f"what|which {_BE} shared", lambda: _things_of(())),
    (f"what|which <noun> {_BE} shared", lambda kind: _things_of((), kind)),
    (f"what {_BE} <thing>", lambda thing: _in_general(thing._replace(noun=thing.noun or ROOT))),
    (f"which [one|ones] {_BE} <thing>", _in_general),
    (f"what|which <noun> {_BE} <owners>", lambda kind, who: _things_of(who, kind)),
    ("list|show_me <thing>", _in_general),
    ("do|does <people> have|own <noun>", _if_any),
    ("have|has <someone> got <noun>", lambda who, kind: _if_any((who,), kind)),
    ("do|does <thing> belong to <people>", _whether),
    ("do|does <people> own <thing>", lambda who, thing: _whether(thing, who)),
    (f"{_BE} <thing> shared", _whether),
    (f"{_BE} <thing> <owners>", _whether),
    (f"{_BE} <thing> <owners> or <owners>", lambda thing, *_: Question("owner", thing)),
    (f"if|whether <thing> {_BE} <owners>", _whether),
    (f"{_BE} <thing>", lambda thing: Question("place", thing._replace(places=())) if thing.places else None),
    (f"{_BE} <noun> still in|on|at <noun>", lambda thing, _: Question("place", thing)),
    ("<noun> is|are|has_gone|have_gone missing|gone|lost", _about("place")),
]
