"""What tells one item from another: its looks, its place, its owner, and who used it when."""

from collections.abc import Callable, Sequence

from whose.ontology.days import Span, local, span_of
from whose.ontology.names import as_words
from whose.ontology.statements import Looks
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds
from whose.query import candidates, people, wording
from whose.query.candidates import Candidate, Sort
from whose.query.english.meaning import US, Phrase, Used
from whose.query.english.words import COLOURS
from whose.query.turn import Turn

_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "tonight": (17, 24), "night": (17, 29)}
_JUST_NOW = 30 * MINUTE
_MEDICINES = frozenset(
    "medicine medication pill pills pillbox tablets capsules drops insulin inhaler epipen "  # noqa: SIM905
    "aspirin ibuprofen paracetamol "
    "painkiller painkillers antibiotics prescription syringe".split()
)


def looks_of(turn: Turn, item: Candidate) -> set[str]:
    """The words of its name, and what was said of it. A new colour takes the place of an old one."""
    looks = set(as_words(item.name).split())
    for said in turn.home.store.statements.about(item.id, Looks):
        looks = (looks if COLOURS.isdisjoint(said.words) else looks - COLOURS).union(said.words)
    return looks


def looking_so(turn: Turn, items: list[Candidate], qualities: Sequence[str]) -> tuple[list[Candidate], list[str]]:
    """The items that have the qualities. Failing that, those that may have them, and what is unknown of those."""
    if "other" in qualities:
        items = [item for item in items if item.id not in turn.talk.items]
    wanted = [word for word in qualities if word not in ("other", "same")]
    if not wanted:
        return items, []
    looks = {item: looks_of(turn, item) for item in items}
    if fitting := [item for item in items if looks[item].issuperset(wanted)]:
        return fitting, []
    colours = COLOURS.intersection(wanted)
    same = [item for item in items if colours and colours <= looks[item]]
    possible = same or [item for item in items if not colours or COLOURS.isdisjoint(looks[item])]
    return possible, [word for word in wanted if not all(word in looks[item] for item in possible)]


def without(turn: Turn, items: list[Candidate], excluded: Phrase, sort: Sort) -> list[Candidate]:
    """Whatever might be what was ruled out goes: `any cup but mine` is not a cup that may be mine."""
    out = items
    if excluded.noun in ("it", "them"):
        out = [item for item in out if item.id in turn.talk.items]
    elif excluded.noun:
        sort = candidates.sort_of(turn.home, excluded)
        out = candidates.find(turn, sort)
    if excluded.shared or US in excluded.owners:
        out = [item for item in out if item.shared]
    elif excluded.owners:
        theirs = [
            each for owner in excluded.owners for each in candidates.find(turn, sort, people.person(turn, owner).name)
        ]
        out = [item for item in out if item in theirs]
    if place := people.place_among(turn, excluded.places):
        out = [item for item in out if item.place in (place.name, None)]
    out, _ = looking_so(turn, out, sort.qualities if excluded.noun else excluded.qualities)
    return [item for item in items if item not in out]


def used(turn: Turn, items: list[Candidate], how: Used) -> list[Candidate]:
    """Those that the person had at that time, or at all of late. With "last", only the latest."""
    person, span = people.person(turn, how.person), _span(how.when, turn.now)
    uses = turn.home.store.record.uses
    ends = {
        item: [
            use.end
            for use in (uses.within(item.id, span) if span else uses.newest(item.id, 4, turn.now))
            if use.person == person.id
        ]
        for item in items
    }
    theirs = [item for item in items if ends[item]]
    return theirs if span or not (theirs and how.when) else [max(theirs, key=lambda item: max(ends[item]))]


def is_medicine(turn: Turn, item: Candidate) -> bool:
    return not _MEDICINES.isdisjoint(item.words)


def names_medicine(words: str) -> bool:
    return not _MEDICINES.isdisjoint(as_words(words).split())


def named(items: Sequence[Candidate]) -> str:
    return wording.listing([item.name for item in items])


def said_to_look_alike(items: Sequence[Candidate]) -> str:
    """To follow a reply: a sentence for each group of look-alikes, with a space before it."""
    groups = (wording.alike(item.name, item.look_alikes) for item in items if item.look_alikes)
    return "".join(f" {sentence}" for sentence in dict.fromkeys(groups))


def why_it_asks(turn: Turn, items: Sequence[Candidate]) -> str:
    """To go before a question: `The cups look alike. `, if they do."""
    kinds = {turn.home.store.beliefs.owners[item.id][0] for item in items if item.look_alikes}
    return f"The {wording.listing(sorted(map(wording.plural, kinds)))} look alike. " if kinds else ""


def known_as(turn: Turn, item: Candidate, sort: Sort) -> str:
    """`the blue cup in the hall`: as somebody who has never heard of `cup-1` would know it."""
    if sort.item or not item.place:
        return item.name
    colour = sorted(COLOURS & looks_of(turn, item))
    return " ".join(["the", *colour, "one" if sort.noun.endswith("s") else sort.noun, "in", wording.place(item.place)])


def told_apart(turn: Turn, items: Sequence[Candidate]) -> str:
    """`the blue one or the one in the study`: each by the first feature that is its alone."""

    def colour(item: Candidate) -> str:
        words = sorted(COLOURS & looks_of(turn, item))
        return f"the {' and '.join(words)} one" if words else ""

    features: list[Callable[[Candidate], str]] = [
        colour,
        lambda item: f"the one in {wording.place(item.place)}" if item.place else "",
        lambda item: (turn.whose(item.owners) if item.owners else "the shared one") if item.sure else "",
    ]
    described = [[feature(item) for item in items] for feature in features]
    return wording.listing(
        [
            next((each[at] for each in described if each[at] and each.count(each[at]) == 1), item.name)
            for at, item in enumerate(items)
        ],
        "or",
    )


def _span(when: str, now: Milliseconds) -> Span | None:
    if when in ("", "last", "last time", "before"):
        return None
    if when.endswith(("now", "ago")):
        return now - _JUST_NOW, now
    is_yesterday = when.startswith(("yesterday", "last"))
    start, end = span_of(local(now - DAY * is_yesterday).date())
    hours = _HOURS.get(when.split()[-1])
    start, end = (start + hours[0] * HOUR, start + hours[1] * HOUR) if hours else (start, end)
    return start, min(end, now)
