"""The things in a picture that a phrase fits."""

from collections.abc import Collection

from whose.ontology.categories import ROOT
from whose.ontology.concepts import COLOURS
from whose.ontology.scenes import Scene, Thing
from whose.query.english.meaning import Phrase
from whose.query.referring import candidates, features, people
from whose.query.referring.features import Standing
from whose.query.scenes import descriptions, showing
from whose.query.turn import CANNOT_TELL, Halt, Turn


def everything(scene: Scene) -> list[Thing]:
    """What was only the most salient part of a photo counts if it is known, or may be."""
    return [each for each in scene.things if each.is_detected or each.item or each.could_be]


def carried(turn: Turn, scene: Scene, by: Collection[int] | None, relation: str | None) -> list[Thing]:
    """People hold, wear or carry a bag, whichever way it hangs. Nobody carries the shoes on their feet."""
    return [
        each
        for each in scene.things
        if each.carrier is not None
        and (by is None or each.carrier in by)
        and (relation is None or each.relation == (relation or "holds") or descriptions.is_a_bag(turn, each))
    ]


def fitting(turn: Turn, scene: Scene, things: list[Thing], phrase: Phrase | None) -> list[Thing]:
    """Those that surely fit, or else those that seem to. It gives up on a word that it has no way to check."""
    if not phrase or phrase.noun in ("anything", "something"):
        return things
    if phrase.noun in ("it", "them"):
        return [each for each in things if (item := descriptions.item_of(turn, each)) and item.id in turn.talk.items]
    sort = candidates.sort_of(turn.home, phrase)
    if sort.item:
        things = [each for each in things if sort.item in [*descriptions.names_of(turn, [each]), *each.could_be]]
    elif sort.kinds[0].name != ROOT:
        things = [each for each in things if showing.is_of(turn, each, sort.kinds) or _may_be(turn, each, phrase)]
        if not things and not _is_within_sight(turn, scene, phrase):
            raise Halt(CANNOT_TELL)
    things = [each for each in things if _belongs(turn, scene, each, phrase)]
    if used := phrase.used:
        things = [each for each in things if each.carrier in (showing.people_meant(turn, scene, used.person) or ())]
    is_checkable = not phrase.excluded and all(
        word in COLOURS or turn.home.concepts.knows(word) for word in sort.qualities
    )
    if things and (not is_checkable or (phrase.places and not people.place_among(turn, phrase.places))):
        raise Halt(CANNOT_TELL)
    fits = [(each, standing(turn, scene, each, phrase)) for each in things]
    sure = [each for each, fit in fits if fit >= Standing.SEEN]
    return sure or [each for each, fit in fits if fit == Standing.GUESSED]


def standing(turn: Turn, scene: Scene, thing: Thing, phrase: Phrase) -> Standing:
    """What is known of an item is a guess about a thing that only may be it."""
    sort = candidates.sort_of(turn.home, phrase)
    fit = features.standing(descriptions.links_of(turn, scene, thing), sort.qualities)
    possible = candidates.with_ids(turn, thing.could_be)
    if fit < Standing.GUESSED and any(not features.unconfirmed(turn, item, sort.qualities) for item in possible):
        return Standing.GUESSED
    is_by_its_item = sort.item or (phrase.owners and not showing.is_somebodys_in_view(phrase))
    is_of_its_kind = sort.kinds[0].name == ROOT or showing.is_of(turn, thing, sort.kinds)
    return fit if thing.item or (is_of_its_kind and not is_by_its_item) else min(fit, Standing.GUESSED)


def _may_be(turn: Turn, thing: Thing, phrase: Phrase) -> bool:
    of_its_kind = candidates.find(turn, candidates.sort_of(turn.home, phrase)) if thing.could_be else []
    return any(item.name in thing.could_be for item in of_its_kind)


def _is_within_sight(turn: Turn, scene: Scene, phrase: Phrase) -> bool:
    """That the detector finds no keys says nothing, if it has no class for them."""
    vocabulary, kinds = turn.home.vocabulary, set(showing.kinds_of(turn, phrase))
    lineages = (vocabulary.lineage(vocabulary.category(each)) for each in scene.kinds or ())
    return bool(kinds) and (scene.kinds is None or any(not kinds.isdisjoint(lineage) for lineage in lineages))


def _belongs(turn: Turn, scene: Scene, thing: Thing, phrase: Phrase) -> bool:
    """`Her bag` is the one that she carries, and `Ann's` the one that she owns."""
    if not phrase.owners:
        return True
    if showing.is_somebodys_in_view(phrase):
        return thing.carrier in (showing.people_meant(turn, scene, phrase.owners[0]) or ())
    names = {owner.name for owner in people.owners(turn, phrase.owners)}
    items = candidates.with_ids(turn, [thing.item] if thing.item else thing.could_be)
    return any(names <= set(item.owners) if names else item.shared for item in items)
