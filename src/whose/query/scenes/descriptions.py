"""Things in a picture, in the household's own words."""

from collections import Counter
from collections.abc import Sequence

from whose.ontology.categories import ROOT
from whose.ontology.concepts import COLOURS, Links
from whose.ontology.scenes import Scene, Thing
from whose.query.english.meaning import ME, Phrase
from whose.query.english.words import ANYBODY, LOOKS
from whose.query.referring import candidates, features
from whose.query.referring.candidates import Candidate
from whose.query.saying import wording
from whose.query.turn import Turn
from whose.reasoning.concepts import overruled

VERBS = {"holds": "holding", "wears": "wearing"}

_WORTH_SAYING = 0.6
_MOST_WORDS, _MOST_OF_A_KIND, _MOST_IN_DOUBT = 3, 3, 2


def item_of(turn: Turn, thing: Thing) -> Candidate | None:
    return next(iter(candidates.with_ids(turn, [thing.item] if thing.item else [])), None)


def category_of(turn: Turn, thing: Thing) -> str:
    """The home knows better than the detector what its own things are."""
    item = item_of(turn, thing)
    known = features.category_of(turn, item) if item else ROOT
    return thing.category if known == ROOT else known


def is_a_bag(turn: Turn, thing: Thing) -> bool:
    vocabulary = turn.home.vocabulary
    return any(each.name == "bag" for each in vocabulary.lineage(vocabulary.category(category_of(turn, thing))))


def links_of(turn: Turn, scene: Scene, thing: Thing) -> Links:
    """What was said of it goes first, and then how it looks in this picture."""
    seen = turn.home.concepts.suggested_by(scene.model, thing.views)
    if not (item := item_of(turn, thing)):
        return seen
    known = features.links_of(turn, item)
    said = {word: link for word, link in known.items() if link.ground == "said"}
    return overruled(seen if features.colours_in(seen) else {**seen, **known}, said)


def in_words(turn: Turn, scene: Scene, thing: Thing) -> str:
    """`Ann's gym bag`, or `a red cup that looks stripy`."""
    links = links_of(turn, scene, thing)
    guesses = [word for word, link in links.items() if link.ground == "guessed" and link.weight >= _WORTH_SAYING]
    adjectives = [word for word in guesses if word in LOOKS - COLOURS]  # Nothing looks "gym".
    looks = f" that {'look' if wording.is_plural(thing.category) else 'looks'} {adjectives[0]}" if adjectives else ""
    if item := item_of(turn, thing):
        return known_as(turn, item, links, None if thing.carrier is None else scene.people[thing.carrier]) + looks
    if possible := candidates.with_ids(turn, thing.could_be)[:_MOST_IN_DOUBT]:
        looks = f" that may be {' or '.join(dict.fromkeys(known_as(turn, each) for each in possible))}"
    return some(" ".join([*features.colours_in(links), noun_for(thing.category)])) + looks


def known_as(turn: Turn, item: Candidate, links: Links | None = None, carrier: str | None = None) -> str:
    category, colours = features.category_of(turn, item), features.colours_in(links or features.links_of(turn, item))
    if category == ROOT and not item.name[-1].isdigit():
        return item.name
    own = features.own_words(turn, item)
    words = [*(each for each in own if each in LOOKS), *colours, *(each for each in own if each not in LOOKS)]
    noun = " ".join([*words[-_MOST_WORDS:], noun_for(category)])
    if not item.sure:
        return f"the {noun}" if own else item.name
    if item.owners == [carrier] and turn.called(carrier or "") != "you":
        return f"their own {noun}"
    return f"{turn.whose(item.owners, alone=False) if item.owners else 'the shared'} {noun}"


def listed(turn: Turn, scene: Scene, things: Sequence[Thing]) -> str:
    """What the home knows goes first. Many strangers of one kind are only counted."""
    strangers = Counter(thing.category for thing in things if not thing.item)
    parts = Counter(
        some(noun_for(thing.category))
        if not thing.item and strangers[thing.category] > _MOST_OF_A_KIND
        else in_words(turn, scene, thing)
        for thing in sorted(things, key=lambda thing: not thing.item)
    )
    return wording.listing([_times(count, part) for part, count in parts.items()])


def carrying(turn: Turn, scene: Scene, things: Sequence[Thing]) -> list[str]:
    """A sentence for each person who has any of them."""
    sentences, strangers = [], 0
    for number, name in enumerate(scene.people):
        theirs: dict[str, list[Thing]] = {verb: [] for verb in ("holding", "carrying", "wearing")}
        for each in (each for each in things if each.carrier == number):
            theirs[
                "carrying" if each.relation == "wears" and is_a_bag(turn, each) else VERBS[each.relation or "holds"]
            ].append(each)
        if parts := [f"{verb} {listed(turn, scene, those)}" for verb, those in theirs.items() if those]:
            strangers += not name
            who = turn.called(name) if name else "somebody else" if strangers > 1 else "somebody"
            sentences.append(f"{who[0].upper()}{who[1:]} {'are' if who == 'you' else 'is'} {', and '.join(parts)}.")
    return sentences


def everybody(turn: Turn, scene: Scene) -> str:
    count = scene.people.count(None)
    strangers = f"{so_many_people(count) if count > 1 else 'somebody'} whom I don't recognise"
    return wording.listing([*(turn.called(name) for name in scene.people if name), *[strangers] * bool(count)])


def so_many_people(count: int) -> str:
    return {0: "nobody", 1: "1 person"}.get(count, f"{count} people")


def as_asked(turn: Turn, phrase: Phrase | None) -> str:
    """To follow "I don't see"."""
    if not phrase or phrase.noun in ("anything", "something"):
        return "anything"
    if phrase.owners == (ME,):
        return f"your {phrase._replace(owners=()).said}"
    if phrase.owners and (named := turn.home.lexicon.called("person", phrase.owners[0].noun)):
        return f"{turn.whose([named[0].name], alone=False)} {phrase._replace(owners=()).said}"
    if phrase.owners or phrase.noun in ("it", "them") or turn.home.lexicon.called("item", phrase.noun):
        return f"the {phrase.said}" if phrase.owners and phrase.owners[0].noun in ANYBODY else phrase.said
    if phrase.article == "the":
        return f"the {phrase.said}"
    return f"any {phrase.said}" if wording.is_plural(phrase.noun) else some(phrase.said)


def names_of(turn: Turn, things: Sequence[Thing]) -> list[str]:
    return [item.name if (item := item_of(turn, thing)) else thing.category for thing in things]


def noun_for(category: str) -> str:
    return "thing" if category == ROOT else category


def some(noun: str) -> str:
    return noun if wording.is_plural(noun) else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def counted(count: int, noun: str) -> str:
    if wording.is_plural(noun):
        return f"{wording.counted(count, 'pair')} of {noun}"
    return f"{count} {noun if count == 1 else wording.plural(noun)}"


def _times(count: int, described: str) -> str:
    noun = described.removeprefix("a ").removeprefix("an ").partition(" that ")[0]
    return described if count == 1 else counted(count, noun)
