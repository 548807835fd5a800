"""Learning a thing that is shown to the robot, and the words that people have for their things."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whose.ontology.categories import ROOT
from whose.ontology.concepts import AS_SHOWN, COLOURS, saying
from whose.ontology.scenes import Scene, Thing
from whose.ontology.statements import Looks
from whose.ontology.values import Reply
from whose.query.conversation import Asked
from whose.query.english.meaning import Phrase
from whose.query.english.words import LOOKS, QUALITIES, is_lasting
from whose.query.referring import candidates, features, people
from whose.query.referring.candidates import Candidate
from whose.query.scenes import descriptions, showing
from whose.query.turn import Halt, Turn
from whose.store.record import telling

_KEY = "the thing that is shown"


@dataclass
class Lesson:
    """The writes that come before and after the sentence's own statements."""

    turn: Turn
    scene: Scene
    thing: Thing
    item: Candidate
    new_as: str | None
    """Its category, if the home does not know it yet."""
    _statements_before: int = 0

    def begin(self) -> None:
        home = self.turn.home
        if self.new_as:
            home.store.introduce("item", self.item.name, self.new_as)
            home.catch_up()
        self._statements_before = len(home.store.statements.entries)

    def end(self) -> None:
        home = self.turn.home
        made = home.store.statements.entries[self._statements_before :]
        statement = made[0] if made else telling.tell(home.store, Looks(self.item.id, (AS_SHOWN,)))
        home.concepts.learn(statement, self.item.id, self.scene.model, self.thing.views, introduces=bool(self.new_as))


def lesson_in(turn: Turn, subject: Phrase, called: Phrase) -> Lesson | None:
    """None unless the subject is in view. `called` is what it is said to be, with its owners."""
    scene, thing = turn.request.scene, showing.pointed_at(turn, subject, called, loosely=True)
    if not (scene and thing):
        if scene and subject.pointed and (scene.source == "photo" or not turn.talk.items):
            turn.fail("clarify", "I don't see what you mean. Hold it up for me, and say it again.")
        return None
    sort, kinds = candidates.sort_of(turn.home, called), showing.kinds_of(turn, called)
    seen_as = descriptions.category_of(turn, thing)
    is_another_kind = bool(kinds) and seen_as != ROOT and not showing.is_of(turn, thing, kinds, loosely=True)
    # Or "this is a disaster" would name a cup.
    is_strange = not (kinds or sort.item) and seen_as != ROOT and _category(turn, thing, called) != thing.category
    if (is_another_kind or is_strange) and not (thing.is_the_subject and turn.request.is_looking):
        turn.confirm(seen_as, f"What I see looks like {descriptions.some(seen_as)}. Is that the {sort.noun}?")
    if sort.item:
        item: Candidate | None = candidates.with_ids(turn, [sort.item])[0]
    else:
        item = _known_already(turn, thing, called, is_another_kind)
    new_as = None if item else _category(turn, thing, called)
    item = item or _newcomer(turn, new_as or ROOT)
    turn.talk.items = [item.id]
    return Lesson(turn, scene, thing, item, new_as)


def words_in(turn: Turn, called: Phrase, known: Collection[str] = ()) -> tuple[list[str], str]:
    """What `my stripy gym bag` says beside the kind, and the noun for that. A noun that is no kind is a word too.

    `known` are the words of the thing's name and category.
    """
    if not called.noun or called.noun in ("it", "them"):
        return list(filter(is_lasting, called.qualities)), ""
    sort = candidates.sort_of(turn.home, called, teaching=True)
    words = [*called.qualities, *called.noun.split()]
    if sort.item or showing.kinds_of(turn, called) or turn.home.vocabulary.find(sort.noun):
        return list(filter(is_lasting, sort.qualities)), sort.noun
    noun = words[-1] if words[-1] in known else ""
    return [word for word in filter(is_lasting, words) if word not in (noun, "of")], noun


def check_kind(turn: Turn, items: Sequence[Candidate], called: Phrase) -> None:
    """With nothing in view, "this is my bag" is of what was last spoken of. That must be a bag."""
    kinds = showing.kinds_of(turn, called)
    for item in items if kinds else ():
        category = features.category_of(turn, item)
        if category != ROOT and not showing.is_kind_of(turn, category, kinds, loosely=True):
            turn.fail("clarify", f"{item.name} is {descriptions.some(category)}. Say it again with the thing's name.")


def remark(item: Candidate, words: list[str], noun: str, *, holds: bool, singles_out: bool) -> Looks:
    is_a_title = singles_out and not COLOURS.issuperset(words)
    return saying(item.id, words, holds=holds, singling_out=noun if is_a_title else None)


def _known_already(turn: Turn, thing: Thing, called: Phrase, is_another_kind: bool) -> Candidate | None:
    """It asks unless the camera is sure, and the sentence agrees with what is known."""
    names = {owner.name for owner in people.owners(turn, called.owners)}
    seen = descriptions.item_of(turn, thing)
    is_anothers = bool(seen and seen.sure and names and names.isdisjoint(seen.owners))
    if seen and not (is_anothers or is_another_kind or "new" in called.qualities or _is_renamed(turn, seen, called)):
        return seen
    possible = [seen] if seen else candidates.with_ids(turn, thing.could_be)
    if "new" not in called.qualities and not seen:
        possible += _may_be_meant(turn, thing, called, names)
    if chosen := [item for item in possible if item.id in turn.request.accepted.get(_KEY, ())]:
        return chosen[0]
    if not (left := [item for item in dict.fromkeys(possible) if item.id not in turn.request.rejected.get(_KEY, ())]):
        return None
    known = [descriptions.known_as(turn, item) for item in left]
    labels = [each if each == item.name else f"{item.name}, {each}," for item, each in zip(left, known, strict=True)]
    say = f"Is this {' or '.join(labels)} or a new one?"
    asked = Asked("item", _KEY, [item.id for item in left], may_be_new=True)
    raise Halt(Reply("clarify", say, options=[item.name for item in left]), asked)


def _is_renamed(turn: Turn, item: Candidate, called: Phrase) -> bool:
    """A "work cup" that looks like the "garden cup" may be its double."""
    old, new = (set(words) - LOOKS for words in (features.own_words(turn, item), words_in(turn, called, item.words)[0]))
    return bool(old and new) and old.isdisjoint(new)


def _may_be_meant(turn: Turn, thing: Thing, called: Phrase, owners: set[str]) -> list[Candidate]:
    """The owners' things of that kind which no camera has seen, or which already go by these words."""
    home = turn.home
    kinds = showing.kinds_of(turn, called) or (home.vocabulary.category(_category(turn, thing, called)),)
    if kinds[0].name == ROOT:
        return []
    words = [word for word in words_in(turn, called, [kinds[0].name])[0] if word not in COLOURS]
    return [
        item
        for item in candidates.find(turn, candidates.Sort(kinds))
        if (not owners or not owners.isdisjoint(item.owners) or not item.weight)
        and (not home.concepts.has_views(item.id) or (words and not features.unconfirmed(turn, item, words)))
    ]


def _category(turn: Turn, thing: Thing, called: Phrase) -> str:
    """What people say goes before what the detector makes of it."""
    if kinds := showing.kinds_of(turn, called):
        return kinds[0].name
    noun = called.noun.rpartition(" ")[2]
    is_a_noun = noun.isalpha() and noun not in ("it", "them", "one") and not turn.home.vocabulary.find(noun)
    return noun if is_a_noun and noun not in QUALITIES else thing.category


def _newcomer(turn: Turn, category: str) -> Candidate:
    stem = descriptions.noun_for(category).replace(" ", "-")
    name = turn.home.store.directory.unused_name("item", stem)
    return Candidate(name, name, None, 0, None, None, 0, 0, frozenset(category.split()), ())
