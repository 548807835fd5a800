"""The items that a phrase means: act when sure, ask when not, and never offer someone else's thing as one's own."""

import re
from dataclasses import dataclass, replace
from typing import NoReturn

from whose.ontology.concepts import COLOURS
from whose.ontology.values import Reply
from whose.query.conversation import NOT_THAT_ONE, Asked
from whose.query.english.meaning import ALL, IT, THEM, US, Phrase
from whose.query.english.words import is_lasting
from whose.query.referring import candidates, features, people
from whose.query.referring.candidates import Candidate
from whose.query.saying import wording
from whose.query.scenes import descriptions, showing
from whose.query.turn import Halt, Turn
from whose.store.record.directory import Entity

_CLEAR_LEAD = 0.1


@dataclass(frozen=True)
class Meant:
    items: list[Candidate]
    called: str
    """As the reply should say it: `your cup`."""
    doubt: str = ""
    """A sentence, if the robot goes ahead without being sure."""
    is_named: bool = False


def meant(turn: Turn, phrase: Phrase, *, certainly: bool = False, taker: Entity | None = None) -> Meant:
    """With `certainly`, it asks where it would otherwise go by its best guess. `taker` is who will get it."""
    in_view = _in_view(turn, phrase)
    found = in_view or (
        _pronoun(turn, phrase)
        if phrase.noun in (IT.noun, THEM.noun)
        else _Search(turn, phrase, certainly, taker).result()
    )
    if not in_view and phrase.pointed == "this" and turn.request.is_looking:
        # The detector may have missed what is being held up.
        turn.confirm(phrase.pointed, f"I don't see what you mean. Is it {features.named(found.items)}?")
    turn.talk.items = [item.id for item in found.items]
    return found


def _in_view(turn: Turn, phrase: Phrase) -> Meant | None:
    if not (scene := turn.request.scene) or not (thing := showing.pointed_at(turn, phrase)):
        return None
    if not (item := descriptions.item_of(turn, thing)):
        showing.fail_to_know(turn, scene, thing)
    return Meant([replace(item, place=scene.place or item.place)], item.name)


def _pronoun(turn: Turn, phrase: Phrase) -> Meant:
    accepted = turn.request.accepted.get(phrase.noun)
    items = candidates.with_ids(turn, accepted or turn.talk.items)
    items = [item for item in items if item.id not in turn.request.rejected.get(NOT_THAT_ONE, ())]
    if not items:
        turn.fail("clarify", f"What do you mean by {phrase.noun}? Say it again with the thing's name.")
    if len(items) > 1 and phrase.noun == IT.noun and not accepted:
        _ask_which(turn, items, Asked("item", phrase.noun, []))
    return Meant(_where_said(turn, phrase, items), features.named(items))


def _ask_which(turn: Turn, items: list[Candidate], asked: Asked) -> NoReturn:
    say = f"{features.why_it_asks(turn, items)}Which one: {features.told_apart(turn, items)}?"
    raise Halt(
        Reply("clarify", say, options=[item.name for item in items]),
        replace(asked, options=[item.id for item in items]),
    )


def _where_said(turn: Turn, phrase: Phrase, items: list[Candidate]) -> list[Candidate]:
    """The speaker knows better than the last sighting where a thing is."""
    place = people.place_among(turn, phrase.places)
    return [replace(item, place=place.name) for item in items] if place else items


def noun_left_out(turn: Turn, phrase: Phrase) -> str:
    """After talk of cups, "the red one" is a cup. "The stripy one" is whatever was called that, if no cup was."""
    noun, words = turn.talk.noun or "thing", [word for word in phrase.qualities if word not in COLOURS]
    if words and all(map(turn.home.concepts.knows, words)):
        of_its_kind = candidates.find(turn, candidates.sort_of(turn.home, Phrase(noun, article="the")))
        return "thing" if all(features.unconfirmed(turn, item, words) for item in of_its_kind) else noun
    return noun


class _Search:
    def __init__(self, turn: Turn, phrase: Phrase, certainly: bool, taker: Entity | None) -> None:
        self._turn, self._certainly, self._taker = turn, certainly, taker
        phrase = phrase._replace(noun=phrase.noun or noun_left_out(turn, phrase))
        sort = candidates.sort_of(turn.home, phrase, guessing=True)
        if sort.qualities and turn.home.lexicon.called("place", room := " ".join(sort.qualities)):  # The kitchen cup.
            phrase, sort = phrase._replace(places=(Phrase(room), *phrase.places)), sort._replace(qualities=())
        self._phrase, self._sort = phrase, sort
        self._owners = people.owners(turn, phrase.owners)
        self._key = " ".join([phrase.said, *(place.said for place in phrase.places)])
        self._accepted = turn.request.accepted.get(self._key, [])
        self._wants_several = phrase.number == ALL or phrase.number > 1 or (sort.is_plural and phrase.number != 1)

    def result(self) -> Meant:
        turn, phrase, sort = self._turn, self._phrase, self._sort
        items = self._narrowed(self._owned())
        if not items:
            self._fail()
        # "My stick" is plain from somebody who has a walking stick, and "a stick" is not.
        if sort.is_a_guess and not (self._owners and sort.noun.endswith(f" {phrase.noun}")):
            turn.confirm(phrase.noun, f"Do you mean {self._called()}?")
        chosen = _where_said(turn, phrase, self._several(items) if self._wants_several else self._one(items))
        turn.talk.noun = turn.talk.noun if sort.item else sort.noun
        unsure = [item for item in chosen if self._owners and not item.sure and item.id not in self._accepted]
        doubt = f" I'm not sure that it's {self._whose()}." if unsure else ""
        called = features.named(chosen) if sort.noun == "thing" and not sort.qualities else self._called()
        return Meant(chosen, called, doubt, is_named=bool(sort.item))

    def _owned(self) -> list[Candidate]:
        """Things that only might be the owner's are no rivals to one that surely is. Nor are things they share."""
        turn, phrase, names = self._turn, self._phrase, [owner.name for owner in self._owners]
        rejected = [*turn.request.rejected.get(self._key, ()), *turn.request.rejected.get(NOT_THAT_ONE, ())]
        items = candidates.find(turn, self._sort, names[0] if len(names) == 1 else None)
        items = [item for item in items if item.id not in rejected]
        if US in phrase.owners:
            return [item for item in items if item.shared and (not item.sharers or turn.me.name in item.sharers)]
        if phrase.shared:
            return [item for item in items if item.shared]
        if len(names) > 1:
            theirs = [item for item in items if set(names) <= item.sharers]
            return theirs or [item for item in items if item.owner in names and self._sort.is_plural]
        return items

    def _narrowed(self, items: list[Candidate]) -> list[Candidate]:
        turn, phrase = self._turn, self._phrase
        pattern = turn.pattern
        for excluded in phrase.excluded:
            items = features.without(turn, items, excluded, self._sort)
        turn.pattern = pattern
        items = features.looking_so(turn, items, self._sort.qualities, every=self._wants_several)
        if place := people.place_among(turn, phrase.places):
            items = [item for item in items if item.place == place.name] or items
        if phrase.used:
            items = features.used(turn, items, phrase.used)
        if len(self._owners) == 1:
            name = self._owners[0].name
            theirs = [item for item in items if item.owner == name] or [item for item in items if name in item.owners]
            return theirs if any(item.sure for item in theirs) else items
        return items

    def _one(self, items: list[Candidate]) -> list[Candidate]:
        if chosen := [item for item in items if item.id in self._accepted]:
            return chosen
        if len(items) > 1 and (self._phrase.article == "a" or self._phrase.number) and not self._unconfirmed(items):
            items = self._free_to_take(items)[:1] or items
        if len(items) > 1 and self._likelihood(items[0]) > self._likelihood(items[1]) + _CLEAR_LEAD:
            items = items[:1]
        if len(items) > 1:
            _ask_which(self._turn, items, self._lesson(items))
        self._make_sure_of(items[0], is_the_only_one=True)
        return items

    def _several(self, items: list[Candidate]) -> list[Candidate]:
        count = self._phrase.number
        if count > len(items):
            self._turn.fail("unknown", f"I only know of {features.named(items)}.")
        if 0 < count < len(items):
            chosen = [item for item in items if item.id in self._accepted]
            items = [*chosen, *(item for item in items if item not in chosen)]
            if len(chosen) < count:
                _ask_which(self._turn, items[len(chosen) :], self._lesson(items))
            return chosen
        for item in items:
            self._make_sure_of(item, is_the_only_one=len(items) == 1)
        return items

    def _free_to_take(self, items: list[Candidate]) -> list[Candidate]:
        """For `a cup`: the taker's own, or else everybody's."""
        owners = [owner.name for owner in self._owners or filter(None, [self._taker or self._turn.speaker])]
        sure = [item for item in items if item.sure]
        return [item for item in sure if item.owner in owners] + [item for item in sure if not item.owners]

    def _make_sure_of(self, item: Candidate, is_the_only_one: bool) -> None:
        names = {owner.name for owner in self._owners}
        is_risky = item.look_alikes or features.is_medicine(self._turn, item)
        may_guess = is_the_only_one and not self._certainly and not is_risky
        is_theirs = not names.isdisjoint(item.owners) and (item.sure or (may_guess and item.users == names))
        is_in_doubt = (names and not is_theirs) or (not names and not item.sure and self._phrase.shared)
        unconfirmed = self._unconfirmed([item])
        if item.id in self._accepted or not (is_in_doubt or unconfirmed):
            return
        asked, what = replace(self._lesson([item]), options=[item.id]), self._whose()
        if unconfirmed:
            # A "no" to this would not say whose it is.
            asked = replace(asked, owner=None, can_deny=not is_in_doubt and len(unconfirmed) == 1)
            what = self._called() if is_in_doubt else " ".join(["the", *unconfirmed, "one"])
        say = f"{features.why_it_asks(self._turn, [item])}Is {features.known_as(self._turn, item, self._sort)} {what}?"
        raise Halt(Reply("clarify", say, options=[item.name]), asked)

    def _unconfirmed(self, items: list[Candidate]) -> list[str]:
        """What was said of it that not all of these are known to fit."""
        unknown = (word for item in items for word in features.unconfirmed(self._turn, item, self._sort.qualities))
        return list(dict.fromkeys(unknown))

    def _likelihood(self, item: Candidate) -> float:
        """That a guess is right. Among things that are known to fit, none is likelier."""
        links = features.links_of(self._turn, item)
        is_seen = features.standing(links, self._sort.qualities) == features.Standing.SEEN
        return 0 if is_seen else features.likelihood(links, self._sort.qualities)

    def _lesson(self, items: list[Candidate]) -> Asked:
        owner = self._owners[0].id if len(self._owners) == 1 else None
        return Asked("item", self._key, [], owner or None, list(filter(is_lasting, self._unconfirmed(items))))

    def _whose(self) -> str:
        return self._turn.whose([owner.name for owner in self._owners])

    def _called(self) -> str:
        """`Your school bag`, but `cup-1` and `Bruno`."""
        if (name := self._sort.item) and (self._phrase.is_bare or not re.fullmatch("[a-z ]+", name)):
            return name
        whose = self._turn.whose([owner.name for owner in self._owners], alone=False) if self._owners else "the"
        return " ".join([whose, *(word for word in self._sort.qualities if " " not in word), self._sort.noun]).strip()

    def _fail(self) -> NoReturn:
        turn, phrase, sort = self._turn, self._phrase, self._sort
        if people.is_a_person(turn, phrase):
            turn.fail("unsupported", "I can find or follow a person, but I only fetch and keep track of things.")
        whose = self._whose() if self._owners else "shared"
        if sort.item and (self._owners or phrase.shared):
            turn.fail("unknown", f"As far as I know, {sort.item} isn't {whose}.")
        is_narrowed = phrase.excluded or phrase.used or turn.request.rejected
        kind = " ".join(["other" if turn.request.rejected else "such"] * bool(is_narrowed) + ["shared"] * phrase.shared)
        noun = " ".join(filter(None, [kind, *sort.qualities, sort.noun]))
        of_whom = f" of {whose}" if self._owners else ""
        turn.fail("unknown", f"I don't know of any {noun}{of_whom}.{self._doubt_about_a_guest()}")

    def _doubt_about_a_guest(self) -> str:
        """The caller may have misspelt the speaker's name."""
        guest = next((owner for owner in self._owners if not owner.id), None)
        if not guest or not (near := self._turn.home.lexicon.nearly_called("person", guest.name)):
            return ""
        return f" I know {self._turn.called(near[0].name)}, but nobody called {wording.person(guest.name, None)}."
