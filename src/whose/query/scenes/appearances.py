"""Answers about one thing, in view or not: what it is, whose it is, and how it looks."""

from whose.ontology.categories import ROOT
from whose.ontology.concepts import COLOURS, Links
from whose.ontology.scenes import Scene, Thing
from whose.ontology.values import Reply
from whose.query import answering
from whose.query.english.meaning import Looking, Phrase, Question
from whose.query.referring import candidates, features, things
from whose.query.referring.features import Standing
from whose.query.saying import wording
from whose.query.scenes import descriptions, showing, spotting
from whose.query.scenes.recollections import BLIND
from whose.query.turn import CANNOT_TELL, Turn


def answer(turn: Turn, question: Looking, phrase: Phrase) -> Reply:
    scene, asked = turn.request.scene, question.called
    if asked and asked.noun and not (asked.owners or showing.kinds_of(turn, asked)):
        return CANNOT_TELL  # Is this a dog? Is that a good idea?
    if scene and (thing := _in_view(turn, scene, phrase, question.person)):
        showing.keep_in_mind(turn, scene, thing)
        item, links, called = descriptions.item_of(turn, thing), descriptions.links_of(turn, scene, thing), "It"
        if not item and (question.about == "owner" or (asked and asked.owners)):
            showing.fail_to_know(turn, scene, thing)
        described, names = descriptions.in_words(turn, scene, thing), descriptions.names_of(turn, [thing])
        category = descriptions.category_of(turn, thing)
        if question.about == "identity" and thing not in spotting.everything(scene):
            return CANNOT_TELL
    elif question.person or (phrase.pointed and (turn.request.is_looking or not turn.talk.items)):
        return Reply("unknown", "I don't see what you mean." if turn.request.is_looking else BLIND)
    else:
        found = things.meant(turn, phrase._replace(number=1))
        item, links, called = found.items[0], features.links_of(turn, found.items[0]), found.called
        described, names, category = descriptions.known_as(turn, item), [item.name], features.category_of(turn, item)
        called = called if called == item.name else called[0].upper() + called[1:]
    if item and question.about == "owner":
        return answering.answer(turn, Question("owner", Phrase(item.name)))
    if question.about == "colour":
        return _colour(links, called)
    if question.about == "looks":
        return _whether(links, called, question.word)
    say = f"That is {f'{item.name}, ' if item and item.name != described else ''}{described}."
    if not (asked and _goes_by(turn, asked, category, links)):
        return Reply("answer", say, answer=names)
    if item and asked.owners:
        return answering.answer(turn, Question("whether", Phrase(item.name), asked.owners))
    return Reply("answer", f"Yes. {say}", answer=["yes"])


def _goes_by(turn: Turn, called: Phrase, category: str, links: Links) -> bool:
    sort = candidates.sort_of(turn.home, called._replace(noun=called.noun or "thing"))
    fit = features.standing(links, sort.qualities)
    is_of_its_kind = sort.kinds[0].name == ROOT or showing.is_kind_of(turn, category, sort.kinds)
    return is_of_its_kind and fit in (Standing.SEEN, Standing.SAID)


def _in_view(turn: Turn, scene: Scene, phrase: Phrase, carrier: Phrase | None) -> Thing | None:
    """None leaves it to the graph: one can ask about a thing that is not there."""
    if not carrier and (thing := showing.pointed_at(turn, phrase)):
        return thing
    if not turn.request.is_looking or phrase.noun in ("it", "them"):
        return None
    among = spotting.everything(scene)
    if carrier:
        among = spotting.carried(turn, scene, showing.people_meant(turn, scene, carrier) or (), None)
    if found := spotting.fitting(turn, scene, among, phrase):
        return showing.one_of(turn, scene, found)
    if showing.is_somebodys_in_view(phrase) or (scene.source == "photo" and phrase.article):
        turn.fail("unknown", f"I don't see {descriptions.as_asked(turn, phrase)}.")
    return None


def _colour(links: Links, called: str) -> Reply:
    if colours := features.colours_in(links):
        verb = "is" if links[colours[0]].ground == "said" else "looks"
        return Reply("answer", f"{called} {verb} {wording.listing(colours)}.", answer=colours)
    tinges = sorted(
        (word for word in COLOURS & links.keys() if links[word].weight), key=lambda w: (-links[w].weight, w)
    )
    if not tinges:
        return CANNOT_TELL
    return Reply("answer", f"{called} looks {wording.listing(tinges[:2])}, but I'm not sure.", answer=tinges[:2])


def _whether(links: Links, called: str, word: str) -> Reply:
    fit = features.standing(links, [word])
    if fit == Standing.UNKNOWN:
        return CANNOT_TELL
    if fit == Standing.GUESSED:
        return Reply("answer", f"Perhaps. {called} looks {word} to me, but I'm not sure.", answer=["perhaps"])
    if fit > Standing.GUESSED:
        return Reply("answer", f"Yes. {called} {'looks' if fit == Standing.SEEN else 'is'} {word}.", answer=["yes"])
    is_so = _colour(links, called).say if word in COLOURS and features.colours_in(links) else f"{called} is not {word}."
    return Reply("answer", f"No. {is_so}", answer=["no"])
