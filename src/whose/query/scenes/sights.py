"""Answers about what is in view: who and what is there, how many, and who carries which."""

from collections.abc import Callable

from whose.ontology.categories import ROOT
from whose.ontology.scenes import Scene, Thing
from whose.ontology.values import Reply
from whose.query.english.meaning import THIRD_PERSONS, Looking, Phrase
from whose.query.english.words import ANYBODY, ANYBODY_AT_ALL
from whose.query.referring import people, things
from whose.query.referring.features import Standing
from whose.query.saying import wording
from whose.query.scenes import appearances, descriptions, recollections, showing, spotting
from whose.query.scenes.descriptions import VERBS
from whose.query.turn import CANNOT_TELL, Turn


def answer(turn: Turn, question: Looking) -> Reply:
    scene, phrase = turn.request.scene, question.thing
    if phrase and not phrase.noun:
        question = question._replace(thing=(phrase := phrase._replace(noun=things.noun_left_out(turn, phrase))))
    if phrase and question.is_of_one_thing:
        return appearances.answer(turn, question, phrase)
    if not (scene and turn.request.is_looking):
        return recollections.answer(turn, question)
    place = people.place_among(turn, phrase.places) if phrase and scene.source == "live" else None
    if place and place.id != turn.home.store.directory.id_for("place", scene.place or ""):
        return recollections.answer(turn, question, f"I can't see {wording.place(place.name)} just now.")
    if question.about == "people" or (phrase and (phrase.noun in ANYBODY or people.is_a_person(turn, phrase))):
        return _of_people(turn, scene, question)
    who = showing.people_meant(turn, scene, question.person) if question.person else None
    if question.person and (who is None or (not who and question.about == "carried")):
        return _not_in_view(turn, scene, question.person)
    is_of_carrying = question.person or question.about in ("carrier", "carriers")
    among = spotting.carried(turn, scene, who, question.relation) if is_of_carrying else spotting.everything(scene)
    found = spotting.fitting(turn, scene, among, phrase)
    turn.talk.items = [item.id for thing in found if (item := descriptions.item_of(turn, thing))]
    if len(found) == 1:
        showing.keep_in_mind(turn, scene, found[0])
    return _ANSWERS[question.about](turn, scene, question, found)


def _scene(turn: Turn, scene: Scene, _: Looking, found: list[Thing]) -> Reply:
    sentences = [f"I see {descriptions.everybody(turn, scene)}."] if scene.people else []
    sentences += descriptions.carrying(turn, scene, found)
    if lying := [each for each in found if each.carrier is None]:
        sentences.append(f"I {'also ' * bool(sentences)}see {descriptions.listed(turn, scene, lying)}.")
    say = " ".join(sentences) or "I don't see anybody, or anything that I know."
    return Reply("answer", say, answer=[*filter(None, scene.people), *descriptions.names_of(turn, found)])


def _carried(turn: Turn, scene: Scene, question: Looking, found: list[Thing]) -> Reply:
    say = " ".join(descriptions.carrying(turn, scene, found)) or _nothing(turn, question)
    return Reply("answer", say, answer=descriptions.names_of(turn, found))


def _carrier(turn: Turn, scene: Scene, question: Looking, found: list[Thing]) -> Reply:
    names = list(dict.fromkeys(scene.people[each.carrier] for each in found if each.carrier is not None))
    if names == [None]:
        return Reply("unknown", "Somebody whom I don't recognise.")
    return Reply("answer", _carried(turn, scene, question, found).say, answer=list(filter(None, names)))


def _carriers(turn: Turn, scene: Scene, question: Looking, found: list[Thing]) -> Reply:
    count = len({each.carrier for each in found})
    doing = _doing(turn, question).replace(" any ", " ")
    return Reply("answer", f"I see {descriptions.so_many_people(count)} {doing}.", answer=[str(count)])


def _count(turn: Turn, scene: Scene, question: Looking, found: list[Thing]) -> Reply:
    if not (found and question.thing):
        return Reply("answer", _nothing(turn, question), answer=["0"])
    kinds = showing.kinds_of(turn, question.thing)
    noun = " ".join([*question.thing.qualities, descriptions.noun_for(kinds[0].name if kinds else ROOT)])
    which = f": {descriptions.listed(turn, scene, found)}" if any(each.item for each in found) else ""
    return Reply("answer", f"I see {descriptions.counted(len(found), noun)}{which}.", answer=[str(len(found))])


def _presence(turn: Turn, scene: Scene, question: Looking, found: list[Thing]) -> Reply:
    if not (found and question.thing):
        return Reply("answer", f"No. {_nothing(turn, question)}", answer=["no"])
    seen = descriptions.carrying(turn, scene, found) if question.person else None
    say = " ".join(seen) if seen else f"I see {descriptions.listed(turn, scene, found)}."
    if len(found) < question.thing.number:
        return Reply("answer", f"No. {say}", answer=["no"])
    is_named = question.thing.noun in ("anything", "something", "it", "them")
    word = "yes" if is_named or spotting.standing(turn, scene, found[0], question.thing) >= Standing.SEEN else "perhaps"
    return Reply("answer", f"{word.title()}. {say}", answer=[word])


_ANSWERS: dict[str, Callable[[Turn, Scene, Looking, list[Thing]], Reply]] = {
    "scene": _scene,
    "carried": _carried,
    "carrier": _carrier,
    "carriers": _carriers,
    "count": _count,
    "presence": _presence,
}


def _of_people(turn: Turn, scene: Scene, question: Looking) -> Reply:
    names, asked = list(filter(None, scene.people)), question.thing
    if asked and scene.people and asked.noun in ANYBODY and (asked.qualities or asked.noun not in ANYBODY_AT_ALL):
        return CANNOT_TELL
    if asked and scene.people and asked.places and not people.place_among(turn, asked.places):
        return CANNOT_TELL
    if len(names) == 1:
        turn.talk.person = turn.home.store.directory.id_for("person", names[0])
    say = f"I see {descriptions.everybody(turn, scene)}." if scene.people else "I don't see anybody."
    if not asked or question.about in ("people", "count"):
        return Reply("answer", say, answer=[str(len(scene.people))] if question.about == "count" else names)
    if (who := showing.people_meant(turn, scene, asked)) is None and None in scene.people:
        return _not_in_view(turn, scene, asked)
    word = "yes" if len(who or ()) >= max(asked.number, 1) else "no"
    return Reply("answer", f"{word.title()}. {say}", answer=[word])


def _not_in_view(turn: Turn, scene: Scene, person: Phrase) -> Reply:
    if not scene.people:
        return Reply("unknown", "I don't see anybody.")
    name = turn.called(people.person(turn, person).name)
    if None not in scene.people:
        return Reply("unknown", f"I don't see {name}, only {descriptions.everybody(turn, scene)}.")
    theirs = spotting.carried(turn, scene, [at for at, each in enumerate(scene.people) if not each], "holds")
    return Reply("unknown", " ".join([f"I don't recognise {name} here.", *descriptions.carrying(turn, scene, theirs)]))


def _nothing(turn: Turn, question: Looking) -> str:
    if not (person := question.person) and question.about != "carrier":
        return f"I don't see {descriptions.as_asked(turn, question.thing)}."
    is_named = (
        person and person not in THIRD_PERSONS and person.noun not in ANYBODY and (turn.speaker or person.noun != "me")
    )
    who = turn.called(people.person(turn, person).name) if person and is_named else "anybody"
    return f"I don't see {who} {_doing(turn, question)}."


def _doing(turn: Turn, question: Looking) -> str:
    return f"{VERBS.get(question.relation, 'carrying')} {descriptions.as_asked(turn, question.thing)}"
