"""Everybody and everything in the home, at a glance."""

from collections.abc import Iterable
from functools import partial

from whose.knowledge.forecasts import Forecasts
from whose.knowledge.home import Home
from whose.knowledge.page.checks import checks
from whose.knowledge.page.values import Certainty, Guessed, Overview, Person, Shown, Thing, Where
from whose.ontology.days import local
from whose.ontology.foresight import Chance
from whose.ontology.names import is_made_up, name_key
from whose.ontology.times import MINUTE, now
from whose.ontology.values import SURE, Guess
from whose.query.saying import wording
from whose.store import rdf
from whose.store.store import Store

_LIKELY, _WORTH_SHOWING = 0.6, 0.3
_PLACES_GUESSED = 3


def overview(home: Home) -> Overview:
    store, roles = home.store, home.learner.roles()
    pictures = {
        subject: [Shown(each.number, bool(each.is_personal)) for each in its]
        for subject, its in store.pictures.by_subject().items()
    }
    people = [
        Person(
            each.id,
            wording.person(each.name, None),
            not is_made_up(each.name),
            roles.get(each.id, "resident"),
            pictures.get(("person", each.id), []),
        )
        for each in store.directory.all("person")
    ]
    wheres = store.remembered(Where, lambda: _wheres(store))
    things = [
        Thing(
            item,
            store.directory.name_of("item", item),
            category,
            *_owners(guess),
            guess.weight,
            _certainty(guess),
            wheres.get(item, Where()),
            pictures.get(("item", item), []),
        )
        for item, (category, guess) in store.beliefs.owners.items()
    ]
    people.sort(key=lambda each: (not each.is_named, each.role != "resident", name_key(each.name)))
    things.sort(key=lambda each: (each.category, len(each.name), each.name))
    return Overview(people, things, checks(home), home.privacy.state(), store.pictures.are_kept)


def guesses(home: Home, items: Iterable[str]) -> dict[str, Guessed]:
    """Of those that are known, and were not seen just now."""
    forecasts, found = Forecasts(home, now()), {}
    for item in (each for each in items if each in home.store.beliefs.owners):
        forecast = home.store.remembered((Guessed, item, now() // MINUTE), partial(forecasts.whereabouts, item, "item"))
        if forecast.guessed and forecast.seen_in and (places := forecast.places[:_PLACES_GUESSED]):
            spoken = [Chance(wording.place(each.place), each.probability) for each in places]
            found[item] = Guessed(spoken, has_moved=places[0].place != forecast.seen_in)
    return found


def _owners(guess: Guess) -> tuple[list[str], bool]:
    """And whether it is shared. Pills that stand under a name look like that person's, whatever the small print."""
    if _certainty(guess) == "unknown":
        return [], False
    return [guess.owner] if guess.owner else list(guess.sharers), guess.shared


def _certainty(guess: Guess) -> Certainty:
    if guess.disputed_by:
        return "disputed"
    if guess.weight >= SURE:
        return "told" if guess.stated else "sure"
    return "likely" if guess.weight >= _LIKELY else "unsure" if guess.weight >= _WORTH_SHOWING else "unknown"


def _wheres(store: Store) -> dict[str, Where]:
    def by_item(name: str) -> dict[str, str]:
        return {rdf.id_of(it): value for it, value in store.graph.select(f"SELECT ?it ?is {{ ?it whose:{name} ?is }}")}

    places, times = store.beliefs.places, by_item("lastSeenAt") | by_item("placedAt")
    holders = by_item("carriedBy") | {item: rdf.id_of(person) for item, person in by_item("handedTo").items()}
    return {
        item: Where(
            wording.place(store.directory.name_of("place", places[item])) if item in places else None,
            local(rdf.read_date_time(times[item])) if item in times else None,
            holders.get(item),
        )
        for item in {*places, *times, *holders}
    }
