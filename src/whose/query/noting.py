"""Taking in what the robot is told, from those who may tell it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from whose.ontology.concepts import COLOURS
from whose.ontology.names import name_key, tidy_name
from whose.ontology.statements import Alias, HouseRule, Mark, Placing, Plea, Said
from whose.ontology.values import Reply
from whose.query import goals
from whose.query.english import meaning
from whose.query.english.meaning import IT, US, Phrase, Told
from whose.query.english.words import KIN, PRONOUNS, ROOMS
from whose.query.referring import candidates, features, people, things
from whose.query.referring.candidates import Candidate
from whose.query.saying import wording
from whose.query.scenes import descriptions, showing, teaching
from whose.query.turn import Turn
from whose.store.record import telling
from whose.store.record.directory import Entity

_NO_NICKNAME = "I didn't understand that. To give somebody a nickname, say: Bob is also called Bobby."
_NO_SUCH_KIND = "I didn't understand that. To teach me a word, say: cup-1 is the stripy one."


def note(turn: Turn, told: Told) -> Reply:
    match told:
        case meaning.Claim():
            return _claim(turn, told)
        case meaning.Rule():
            say = _rule(turn, told)
        case meaning.Location():
            say = _location(turn, told)
        case meaning.Naming():
            say = _naming(turn, told)
        case meaning.Description():
            say = _description(turn, told)
        case meaning.Marking():
            person = _known(turn, people.person(turn, told.person))
            _tell(turn, Mark(person.id, told.role))
            say = f"{wording.person(person.name, None)} is a {told.role}"
        case meaning.Mistake():
            say = _mistake(turn, told)
    return Reply("noted", f"Noted: {say}.")


def may_give_away(turn: Turn, item: Candidate) -> bool:
    """Anybody may correct a guess. What was stated is for its owners to change, and a shared thing has none."""
    return not (item.weight and turn.home.store.beliefs.of(item.id)[1].stated) or turn.me.name in item.owners


def _claim(turn: Turn, claim: meaning.Claim) -> Reply:
    if claim.is_shown and not turn.request.scene:
        turn.fail("unknown", "I can't see anything just now. Tell me by the thing's name whose it is.")
    owners = [_known(turn, owner) for owner in people.owners(turn, claim.owners)]
    names, ids = [owner.name for owner in owners], tuple(owner.id for owner in owners)
    if description := _as_a_description(turn, claim):
        return Reply("noted", f"Noted: {_description(turn, description)}.")
    called = (claim.called or claim.thing)._replace(owners=claim.owners)
    with _spoken_of(turn, claim.thing, called if claim.holds and not claim.giver else None) as (items, is_shown):
        whose = turn.whose(names)
        if claim.called and claim.holds and not is_shown:
            _check_title(turn, claim, items, whose)
        reply = _claimed(turn, claim, items, names, ids)
        # In "my cup is the red one", the words are the subject's.
        is_titled = claim.holds and not reply and (is_shown or (claim.called and not claim.thing.qualities))
        if is_titled and (title := _titled(turn, items, called, holds=True)):
            whose = f"{turn.whose(names, alone=False) if names else 'the shared'} {title}"
    return reply or Reply("noted", f"Noted: {_are(items)} {'' if claim.holds else 'not '}{whose}.")


def _check_title(turn: Turn, claim: meaning.Claim, items: list[Candidate], whose: str) -> None:
    """`It's my turn` and `the tablet is Bob's fault` have the form of `it's my blankie`."""
    assert claim.called
    words, noun = teaching.words_in(turn, claim.called, items[0].words)
    is_plain = (claim.thing.is_bare and claim.thing.noun not in PRONOUNS) or claim.is_a_title
    if claim.called.noun and words and not (noun or is_plain):
        title = " ".join(words)
        turn.confirm(title, f"Do you mean that {_are(items)} {whose}, and that {title} is a word for it?")


def _claimed(
    turn: Turn, claim: meaning.Claim, items: list[Candidate], names: list[str], ids: tuple[str, ...]
) -> Reply | None:
    """A reply only if the owner must confirm it."""
    waiting = []
    for item in items:
        is_as_known = (
            (set(names) == set(item.owners))
            if claim.holds
            else bool(item.owners and names and set(names).isdisjoint(item.owners))
        )
        is_news = not (is_as_known and item.sure)
        if is_news and claim.giver and people.person(turn, claim.giver).name not in item.owners:
            turn.fail("refused", f"{_are([item])} still {turn.whose(item.owners)}: only an owner can give it away.")
        if not is_news or may_give_away(turn, item):
            turn.writes.append(partial(turn.home.claim, item.id, ids, claim.holds, turn.now))
        elif claim.giver or not claim.holds:
            turn.fail(
                "refused",
                f"I was told that {_are([item])} {turn.whose(item.owners)}, and only an owner can change that.",
            )
        else:
            _tell(turn, Plea(item.id, ids, _known(turn, turn.me).id))
            waiting.append(item)
    if not waiting:
        return None
    said = f"{_are(items)} {turn.whose(names)}"
    keepers = waiting[0].owners
    whom = wording.listing([turn.called(name) for name in keepers], "or") if keepers else "the family"
    return Reply(
        "clarify",
        f"I was told that {_are(waiting[:1])} {turn.whose(keepers)}. Can {whom} confirm that {said}?",
        options=keepers,
    )


def _as_a_description(turn: Turn, claim: meaning.Claim) -> meaning.Description | None:
    """`That's not my gym bag` may well be of a bag of mine, and `my cup is the stripy one` is rather news of my cup."""
    called, thing = claim.called, claim.thing
    if called and not claim.holds:
        words, _ = teaching.words_in(turn, called)
        is_of_words = any(word not in COLOURS and turn.home.concepts.knows(word) for word in words)
        return meaning.Description(thing, tuple(words), False, called._replace(owners=())) if is_of_words else None
    if not (called and thing.qualities and thing.article and not thing.pointed and len(claim.owners) == 1):
        return None
    sort, owner = candidates.sort_of(turn.home, thing), claim.owners[0]
    items = candidates.find(turn, sort)
    is_known = any(not features.unconfirmed(turn, item, sort.qualities) for item in items)
    has_one = owner != US and any(item.sure and item.owner == people.person(turn, owner).name for item in items)
    return meaning.Description(called, thing.qualities, called=thing) if has_one and not is_known else None


def _description(turn: Turn, told: meaning.Description) -> str:
    called = told.called or Phrase(qualities=told.qualities)
    is_a_sort = called.noun and not candidates.sort_of(turn.home, called).item
    if is_a_sort and told.holds and told.thing.pointed and not (turn.request.scene or showing.kinds_of(turn, called)):
        turn.fail("unsupported", _NO_SUCH_KIND)
    with _spoken_of(turn, told.thing, called if told.holds else None) as (items, is_shown):
        if not told.called:
            for item in items:
                _tell(turn, teaching.remark(item, list(told.qualities), "", holds=told.holds, singles_out=False))
            looks = (" and " if COLOURS.issuperset(told.qualities) else " ").join(told.qualities)
            return f"{_are(items)} {'' if told.holds else 'not '}{looks}"
        title = _titled(turn, items, called, holds=told.holds)
        if not (title or is_shown):
            turn.fail("unsupported", _NO_SUCH_KIND)
    if title:
        title = descriptions.some(title) if called.article == "a" else f"the {title}"
        return f"{_are(items)} {'' if told.holds else 'not '}{title}"
    return f"this is {features.named(items)}"


@contextmanager
def _spoken_of(turn: Turn, subject: Phrase, called: Phrase | None) -> Iterator[tuple[list[Candidate], bool]]:
    """The items, and whether they are being shown. With what it is `called`, a thing in view is learned."""
    if not (lesson := called and teaching.lesson_in(turn, subject, called)):
        items = things.meant(turn, subject, certainly=True).items
        if called and subject.noun in PRONOUNS:
            teaching.check_kind(turn, items, called)
        yield items, False
        return
    turn.writes.append(lesson.begin)
    yield [lesson.item], True
    turn.writes.append(lesson.end)


def _titled(turn: Turn, items: list[Candidate], called: Phrase, *, holds: bool) -> str:
    """Gives `gym bag` or `stripy one`, or nothing if there is no word to learn."""
    title = ""
    for item in items:
        words, noun = teaching.words_in(turn, called, item.words)
        if words:
            singles_out = called.article != "a" and len(items) == 1
            _tell(turn, teaching.remark(item, words, noun, holds=holds, singles_out=singles_out))
            title = " ".join([*words, noun or ("" if called.noun else "one")]).strip()
    return title


def _rule(turn: Turn, rule: meaning.Rule) -> str:
    me, person = _known(turn, turn.me), rule.person and _known(turn, people.person(turn, rule.person))
    items = things.meant(turn, rule.thing, certainly=True).items
    for item in items:
        if me.name not in item.owners or not (item.sure or rule.thing.owners):
            turn.fail("refused", f"Only the owner of {item.name} can make or lift a rule about it.")
        if not rule.allows:
            # Or a change of belief would lift the rule.
            owners = [turn.home.store.directory.id_for("person", name) for name in item.owners]
            if not turn.home.store.beliefs.owners[item.id][1].stated:
                turn.writes.append(partial(turn.home.claim, item.id, owners, True, turn.now))
        if not rule.allows or goals.rules_on(turn, item).bar_anybody():
            _tell(turn, HouseRule(item.id, me.id, person.id if person else None, rule.allows))
    if person:
        return f"{turn.called(person.name)} may {'' if rule.allows else 'not '}move {features.named(items)}"
    return f"{'anybody' if rule.allows else 'nobody else'} may move {features.named(items)}"


def _location(turn: Turn, location: meaning.Location) -> str:
    items = things.meant(turn, location.thing, certainly=True).items
    known = people.place_among(turn, location.places) or people.place_like(turn, location.places[-1])
    place = known or _new_place(turn, location.places[-1])
    for item in items:
        _tell(turn, Placing(item.id, place.id, turn.now), [] if known else [place])
    return f"{_are(items)} in {wording.place(place.name)}"


def _new_place(turn: Turn, phrase: Phrase) -> Entity:
    """`On silent` and `in the way` have the form of `in the car`."""
    is_a_room = phrase.noun in ROOMS
    if phrase.owners or not phrase.noun or not (phrase.article or is_a_room):
        turn.fail("unknown", "I don't know where that is. Name a room.")
    name = tidy_name(phrase.said, "place")
    if not is_a_room:
        turn.confirm(f"in {name}", f"I don't know a place called {name}. Shall I add it?")
    return Entity("place", name_key(name), name)


def _naming(turn: Turn, naming: meaning.Naming) -> str:
    who, called = naming
    if turn.home.lexicon.called("item", called.noun) and who.is_bare and not turn.home.lexicon.names.get(who.noun):
        if not turn.home.concepts.knows(who.noun):  # Or "cup-1 is missing" would be how it looks.
            turn.confirm(who.noun, f"Is {who.noun} a word for how {called.noun} looks?")
        return _description(turn, meaning.Description(called, tuple(who.noun.split())))
    if called.noun not in KIN and not people.is_a_person(turn, who):
        who, called = called, who
    if called.noun not in KIN and not (
        called.is_bare and people.is_a_person(turn, who) and called.noun not in PRONOUNS
    ):
        turn.fail("unsupported", _NO_NICKNAME)
    person = _known(turn, people.person(turn, who))
    if called.noun in KIN:
        of = _known(turn, people.person(turn, called.owners[0])) if called.owners else None
        _tell(turn, Alias(person.id, KIN[called.noun], of.id if of else None))
        whose = f"{turn.whose([of.name], alone=False)} {called.noun}" if of else called.noun.title()
        return f"{wording.person(person.name, None)} is {whose}"
    if holders := [each for each in turn.home.lexicon.called("person", called.noun) if each != person]:
        turn.fail(
            "refused",
            f"{wording.person(called.noun, None)} is already {turn.whose([holders[0].name], alone=False)} name.",
        )
    # "Bob is tired" and "call me crazy" have the same forms. Only a capital tells a name from those.
    sentence = turn.request.sentence
    is_capitalised = called.noun.title() in sentence or called.noun.upper() in sentence
    if not is_capitalised and person.name.title() in sentence:
        turn.fail("unsupported", _NO_NICKNAME)
    if not (is_capitalised and re.search("call|nickname|known", sentence, re.IGNORECASE)):
        turn.confirm(called.noun, f"Is {called.noun.title()} another name for {wording.person(person.name, None)}?")
    _tell(turn, Alias(person.id, called.noun))
    return f"{called.noun.title()} is {wording.person(person.name, None)}"


def _mistake(turn: Turn, mistake: meaning.Mistake) -> str:
    (item, *_), person = things.meant(turn, IT).items, people.person(turn, mistake.person)
    if item.holder != person.name:
        turn.fail("unknown", f"It wasn't {turn.called(person.name)} whom I last saw with {item.name}.")
    turn.writes.append(partial(turn.home.withdraw, person.id, item.id))
    return f"that wasn't {turn.called(person.name)} with {item.name}"


def _are(items: Sequence[Candidate]) -> str:
    return f"{features.named(items)} are" if len(items) > 1 else wording.with_is(items[0].name)


def _known(turn: Turn, person: Entity) -> Entity:
    if not person.id:
        turn.fail("unknown", f"I don't know you yet, {wording.person(person.name, None)}, so I can't note that.")
    return person


def _tell(turn: Turn, said: Said, new: Sequence[Entity] = ()) -> None:
    turn.writes.append(partial(telling.tell, turn.home.store, said, new))
