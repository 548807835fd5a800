"""What tells one item from another: its looks, its place, its owner, and who used it when."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum

from whose.ontology.categories import ROOT
from whose.ontology.concepts import COLOURS, SHADES, Link, Links, usual_form
from whose.ontology.days import Span, local, span_of
from whose.ontology.names import as_words
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds
from whose.query.english.meaning import US, Phrase, Used
from whose.query.english.words import LOOKS
from whose.query.referring import candidates, people
from whose.query.referring.candidates import Candidate, Sort
from whose.query.saying import wording
from whose.query.turn import Turn
from whose.reasoning.concepts import overruled

_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "tonight": (17, 24), "night": (17, 29)}
_RELATIVE = ("other", "same")
_JUST_NOW = 30 * MINUTE
_MEDICINES = frozenset(
    "medicine medication pill pills pillbox tablets capsules drops insulin inhaler epipen "  # noqa: SIM905
    "aspirin ibuprofen paracetamol "
    "painkiller painkillers antibiotics prescription syringe".split()
)


class Standing(IntEnum):
    """How well a word fits a thing."""

    DENIED = 0
    UNLIKE = 1
    """The camera sees another colour."""
    UNKNOWN = 2
    GUESSED = 3
    SEEN = 4
    MOVED_ON = 5
    SAID = 6


def links_of(turn: Turn, item: Candidate) -> Links:
    """What was said goes before the words of its name, and those before what the camera sees."""
    learned = turn.home.concepts.links.get(item.id, {})
    named = overruled(learned, dict.fromkeys(as_words(item.name).split(), Link(1, "said")))
    return overruled(named, {word: link for word, link in learned.items() if link.ground == "said"})


def standing(links: Links, words: Iterable[str]) -> Standing:
    """Of the word that fits least."""
    return min((_standing(links, word) for word in words if word not in _RELATIVE), default=Standing.SAID)


def _standing(links: Links, word: str) -> Standing:
    """What is navy is blue, and what is blue may be navy."""
    alike = (
        link
        for other, link in links.items()
        if usual_form(other) == usual_form(word) or (link.weight and SHADES.get(other) == word)
    )
    if link := links.get(word) or next(alike, None):
        if link.ground != "said":
            return Standing.SEEN if link.ground == "seen" else Standing.GUESSED
        return Standing.SAID if link.weight == 1 else Standing.MOVED_ON if link.weight else Standing.DENIED
    if word in SHADES and _standing(links, SHADES[word]) >= Standing.GUESSED:
        return Standing.GUESSED
    if word in COLOURS and (others := colours_in(links)):
        return Standing.DENIED if links[others[0]].ground == "said" else Standing.UNLIKE
    return Standing.UNKNOWN


def colours_in(links: Links) -> list[str]:
    """Those that are no mere guess."""
    return sorted(word for word, link in links.items() if word in COLOURS and link.weight and link.ground != "guessed")


def own_words(turn: Turn, item: Candidate) -> list[str]:
    """What people call it now, beside its colour."""
    links = turn.home.concepts.links.get(item.id, {})
    return sorted(
        word for word, link in links.items() if link == (1, "said") and word not in COLOURS and " " not in word
    )


def category_of(turn: Turn, item: Candidate) -> str:
    return turn.home.store.beliefs.of(item.id)[0]


def unconfirmed(turn: Turn, item: Candidate, qualities: Sequence[str]) -> list[str]:
    links = links_of(turn, item) if qualities else {}
    return [word for word in qualities if standing(links, [word]) < Standing.SEEN]


def looking_so(turn: Turn, items: list[Candidate], qualities: Sequence[str], *, every: bool = False) -> list[Candidate]:
    """The items that fit the qualities best, the likeliest first. With `every`, all that fit or seem to."""
    if "other" in qualities:
        items = [item for item in items if item.id not in turn.talk.items]
    if not (wanted := [word for word in qualities if word not in _RELATIVE]):
        return items
    links = {item: links_of(turn, item) for item in items}
    fits = {item: fit for item in items if (fit := standing(links[item], wanted)) > Standing.DENIED}
    best = max(fits.values(), default=Standing.DENIED)
    if best >= Standing.GUESSED:
        items = [item for item, fit in fits.items() if fit >= (Standing.GUESSED if every else best)]
    else:
        known = {item: sum(min(standing(links[item], [word]), Standing.SEEN) for word in wanted) for item in fits}
        items = [item for item in fits if known[item] == max(known.values())]
    return sorted(items, key=lambda item: -likelihood(links[item], wanted))


def likelihood(links: Links, words: Sequence[str]) -> float:
    return sum(links[word].weight for word in words if word in links)


def without(turn: Turn, items: list[Candidate], excluded: Phrase, sort: Sort) -> list[Candidate]:
    """Whatever might be what was ruled out goes: `any cup but mine` is not a cup that may be mine."""
    out = items
    if excluded.noun in ("it", "them"):
        out = [item for item in out if item.id in turn.talk.items]
    elif excluded.noun:
        sort = candidates.sort_of(turn.home, excluded, guessing=True)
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
    out = looking_so(turn, out, sort.qualities if excluded.noun else excluded.qualities, every=True)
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
    links = links_of(turn, item)
    # Not "is the blue cup the green one?".
    colour = colours_in(links) if standing(links, COLOURS.intersection(sort.qualities)) >= Standing.SEEN else []
    return " ".join(["the", *colour, "one" if sort.noun[-1:] in "s" else sort.noun, "in", wording.place(item.place)])


def told_apart(turn: Turn, items: Sequence[Candidate]) -> str:
    """`the blue one or the one in the study`: each by the first feature that is its alone."""
    with_word = Counter(word for item in items for word in own_words(turn, item))
    with_owners = Counter(tuple(item.owners) for item in items if item.weight)

    def colour(item: Candidate) -> str:
        words = colours_in(links_of(turn, item))
        return f"the {' and '.join(words)} one" if words else ""

    def own_word(item: Candidate) -> str:
        word = next((word for word in own_words(turn, item) if with_word[word] == 1), None)
        category = category_of(turn, item)
        return f"the {word} {'one' if word in LOOKS or category == ROOT else category}" if word else ""

    def owner(item: Candidate) -> str:
        is_theirs_alone = item.sure and with_owners[tuple(item.owners)] == 1
        return (turn.whose(item.owners) if item.owners else "the shared one") if is_theirs_alone else ""

    features: list[Callable[[Candidate], str]] = [
        own_word,
        colour,
        lambda item: f"the one in {wording.place(item.place)}" if item.place else "",
        owner,
    ]
    telling = (_only_the_unique([feature(item) for item in items]) for feature in features)
    labels = zip(*telling, (item.name for item in items), strict=True)
    return wording.listing([next(filter(None, its)) for its in labels], "or")


def _only_the_unique(labels: list[str]) -> list[str]:
    counts = Counter(labels)
    return [label if counts[label] == 1 else "" for label in labels]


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
