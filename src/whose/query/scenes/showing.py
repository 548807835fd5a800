"""Which thing in a picture "this" is, and whom "he" or "the woman" means there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from whose.ontology.categories import ROOT, Category
from whose.ontology.scenes import Scene, Thing
from whose.ontology.values import Reply
from whose.query.conversation import Asked
from whose.query.english.meaning import IT, ME, THEM, THIRD_PERSONS, US, Phrase
from whose.query.english.words import ANYBODY
from whose.query.referring import candidates, features, people
from whose.query.saying import wording
from whose.query.scenes import descriptions
from whose.query.turn import Halt, Turn

_KEY = "the thing in view"
_ANYTHING = (IT.noun, THEM.noun, "", "anything", "something", "one")


def is_pointed_at(phrase: Phrase, scene_is_a_photo: bool, has_a_topic: bool) -> bool:
    """On the live view, "that" and "it" are rather what was just spoken of."""
    is_a_pronoun = phrase.noun in (IT.noun, THEM.noun)
    return phrase.pointed == "this" or (bool(phrase.pointed or is_a_pronoun) and (scene_is_a_photo or not has_a_topic))


def is_somebodys_in_view(phrase: Phrase) -> bool:
    """`Her bag`, or `the man's hat`."""
    return any(owner in THIRD_PERSONS or owner.noun in ANYBODY for owner in phrase.owners)


def pointed_at(turn: Turn, phrase: Phrase, kind: Phrase | None = None, *, loosely: bool = False) -> Thing | None:
    """None if the phrase does not point, or nothing is being shown. `kind` is what the thing is said to be.

    With `loosely`, the detector may have taken it for something else.
    """
    scene = turn.request.scene
    if not scene or not is_pointed_at(phrase, scene.source == "photo", bool(turn.talk.items)):
        return None
    if not phrase.pointed and len(topics := [each for each in scene.things if _was_spoken_of(turn, each)]) == 1:
        return topics[0]
    kinds = kinds_of(turn, kind or phrase)
    fitting = [thing for thing in scene.things if kinds and is_of(turn, thing, kinds, loosely=True)]
    if not (options := _being_shown(turn, scene, fitting)):
        shown = _being_shown(turn, scene, [thing for thing in scene.things if not _is_only_worn(turn, thing)])
        # "This cup" is not simply the one on the table, if something else is held up.
        may_be_mistaken = not kinds or (loosely and (phrase.pointed == "this" or not fitting))
        options = [*(thing for thing in shown if may_be_mistaken or _is_of_no_clear_kind(thing)), *fitting]
    return one_of(turn, scene, options) if options else None


def one_of(turn: Turn, scene: Scene, options: Sequence[Thing]) -> Thing:
    request, things = turn.request, sorted(options, key=lambda thing: thing.box[0] + thing.box[2])
    numbered = {str(scene.things.index(thing)): thing for thing in things}
    if chosen := [thing for number, thing in numbered.items() if number in request.accepted.get(_KEY, ())]:
        return chosen[0]
    left = {number: thing for number, thing in numbered.items() if number not in request.rejected.get(_KEY, ())}
    if not left:
        turn.fail("unknown", "Then I don't see what you mean. Hold it up for me, and say it again.")
    if len(left) == 1:
        return next(iter(left.values()))
    labels = _told_apart(turn, scene, list(left.values()))
    asked = Asked(None, _KEY, list(left), labels=labels)
    raise Halt(Reply("clarify", f"Which one: {wording.listing(labels, 'or')}?", options=labels), asked)


def fail_to_know(turn: Turn, scene: Scene, thing: Thing) -> NoReturn:
    """An "it's mine" may follow with no picture of its own."""
    noun = descriptions.noun_for(thing.category)
    possible = [descriptions.known_as(turn, item) for item in candidates.with_ids(turn, thing.could_be)]
    say = f"I'm not sure which {noun} this is. It may be {wording.listing(possible, 'or')}." if possible else ""
    keep_in_mind(turn, scene, thing)
    turn.fail("unknown", say or f"I don't know this {noun}. If it is yours, say: this is mine.")


def keep_in_mind(turn: Turn, scene: Scene, thing: Thing) -> None:
    item = descriptions.item_of(turn, thing)
    turn.talk.items = [item.id] if item else []
    if not item:
        alone = replace(thing, carrier=None, relation=None, is_the_subject=True)
        turn.talk.shown = replace(scene, people=[], things=[alone], guess=None)


def kinds_of(turn: Turn, phrase: Phrase) -> tuple[Category, ...]:
    """Empty for any thing, and for a word that is no kind."""
    if phrase.noun in _ANYTHING:
        return ()
    home, sort = turn.home, candidates.sort_of(turn.home, phrase)
    in_use = home.store.beliefs.categories_in_use
    return tuple(
        each for each in sort.kinds if each.name != ROOT and (home.vocabulary.find(each.name) or each.name in in_use)
    )


def is_of(turn: Turn, thing: Thing, kinds: Sequence[Category], *, loosely: bool = False) -> bool:
    return is_kind_of(turn, descriptions.category_of(turn, thing), kinds, loosely=loosely)


def is_kind_of(turn: Turn, category: str, kinds: Sequence[Category], *, loosely: bool = False) -> bool:
    """With `loosely`, a handbag passes for a backpack, and a glass for a cup."""
    vocabulary = turn.home.vocabulary
    wanted = {each for kind in kinds for each in vocabulary.lineage(kind)} if loosely else set(kinds)
    return any(each.name != ROOT and each in wanted for each in vocabulary.lineage(vocabulary.category(category)))


def people_meant(turn: Turn, scene: Scene, phrase: Phrase) -> list[int] | None:
    """Their numbers in the scene. None if it is somebody in particular, who is not recognised there."""
    everybody = list(range(len(scene.people)))
    if phrase in THIRD_PERSONS:
        others = [at for at in everybody if not (turn.speaker and at in _called(turn, scene, turn.speaker.name))]
        last = turn.home.store.directory.find("person", turn.talk.person or "") if phrase != THEM else None
        return [at for at in others if last and at in _called(turn, scene, last.name)] or others or everybody
    if phrase.noun in ANYBODY or phrase == US or phrase.noun == THEM.noun:
        return everybody
    if phrase == ME and len(everybody) < 2 and not (turn.speaker and any(scene.people)):
        return everybody
    return _called(turn, scene, people.person(turn, phrase).name) or None


def _called(turn: Turn, scene: Scene, name: str) -> list[int]:
    id_for = turn.home.store.directory.id_for
    return [at for at, each in enumerate(scene.people) if each and id_for("person", each) == id_for("person", name)]


def _being_shown(turn: Turn, scene: Scene, things: Sequence[Thing]) -> list[Thing]:
    """What the speaker holds, or else anybody. In a photo where nobody does, its subject, or any if it has neither."""
    carried = [thing for thing in things if thing.carrier is not None]
    if turn.speaker and (speaker := _called(turn, scene, turn.speaker.name)):
        carried = [thing for thing in carried if thing.carrier in speaker] or carried
    held = [thing for thing in carried if thing.relation == "holds"]
    is_a_still_life = scene.source == "photo" and not (
        scene.people or any(each.is_the_subject for each in scene.things)
    )
    return held or carried or [thing for thing in things if thing.is_the_subject or is_a_still_life]


def _was_spoken_of(turn: Turn, thing: Thing) -> bool:
    """A client may send the same photo with each sentence."""
    item = descriptions.item_of(turn, thing)
    return item.id in turn.talk.items if item else list(thing.box) == turn.request.last_box


def _is_only_worn(turn: Turn, thing: Thing) -> bool:
    """Everybody wears shoes, and hardly anybody means those by "this"."""
    return thing.relation == "wears" and not descriptions.is_a_bag(turn, thing)


def _is_of_no_clear_kind(thing: Thing) -> bool:
    return thing.category == ROOT and not thing.item


def _told_apart(turn: Turn, scene: Scene, things: Sequence[Thing]) -> list[str]:
    """They are given from left to right, as the robot sees them."""
    nouns = [descriptions.noun_for(descriptions.category_of(turn, thing)) for thing in things]
    colours = [features.colours_in(descriptions.links_of(turn, scene, thing)) for thing in things]
    coloured = [" ".join([*its, noun]) for its, noun in zip(colours, nouns, strict=True)]
    for labels in (nouns, coloured):
        if len(set(labels)) == len(labels) and (labels is nouns or all(colours)):
            return [f"the {label}" for label in labels]
    middles = ["in the middle"] if len(things) == 3 else [f"number {at} from my left" for at in range(2, len(things))]
    return [f"the {noun} {side}" for noun, side in zip(nouns, ["on my left", *middles, "on my right"], strict=True)]
