"""Beliefs about owners as users get them: in names, and as questions where they are in doubt."""

from collections.abc import Mapping

from whose.ontology.days import local
from whose.ontology.statements import Claim, Plea
from whose.ontology.values import SURE, Guess, Ownership, Question
from whose.query.saying import wording
from whose.store.record.directory import Directory
from whose.store.record.statements import Statements

_WORTH_A_QUESTION = 0.02


def ownership(item: str, category: str, guess: Guess, directory: Directory) -> Ownership:
    name_of = directory.name_of
    return Ownership(
        name_of("item", item),
        category,
        guess.owner and name_of("person", guess.owner),
        guess.shared,
        guess.weight,
        sure=guess.weight >= SURE,
        sharers=tuple(name_of("person", person) for person in guess.sharers),
        since=guess.gift and local(guess.gift[0]),
        former_owner=guess.gift and name_of("person", guess.gift[1]),
        stated=guess.stated,
        disputed=bool(guess.disputed_by),
        look_alikes=guess.look_alikes and look_alikes_of(guess, directory),
    )


def look_alikes_of(guess: Guess, directory: Directory) -> tuple[str, ...]:
    return tuple(sorted(directory.name_of("item", other) for other in guess.look_alikes))


def questions(guesses: Mapping[str, Guess], statements: Statements, directory: Directory) -> list[Question]:
    """Claims to confirm and disputed statements first. Then the likeliest mistakes, as an answer puts those right.

    Nothing is asked about a look-alike, as nobody could know which of them its name stands for.
    """
    distinct = ((item, guess) for item, guess in guesses.items() if not guess.look_alikes)
    doubtful = [(item, guess) for item, guess in distinct if 1 - guess.weight >= _WORTH_A_QUESTION]
    doubtful.sort(key=lambda each: (not each[1].disputed_by, each[1].weight, each[0]))
    last_words = {
        directory.id_for("item", entry.said.item): entry.said
        for entry in statements.entries
        if isinstance(entry.said, Claim | Plea)
    }
    pleas = {item: said for item, said in last_words.items() if isinstance(said, Plea)}
    return [
        *(_to_confirm(directory.name_of("item", item), plea, guesses[item], directory) for item, plea in pleas.items()),
        *(
            _question(directory.name_of("item", item), guess, directory)
            for item, guess in doubtful
            if item not in pleas
        ),
    ]


def _to_confirm(item: str, plea: Plea, guess: Guess, directory: Directory) -> Question:
    claimed = wording.listing([f"{spoken(person, directory)}'s" for person in plea.people] or ["shared"])
    stated, is_it = whose_it_is(guess, directory), _is_it(item)
    say = f"{spoken(plea.by, directory)} says that {wording.with_is(item)} {claimed}. "
    say += f"{is_it}, or {is_it.lower()} still {stated}?"
    people = dict.fromkeys(filter(None, [guess.owner, *guess.sharers, *plea.people]))
    return Question(item, say, [directory.name_of("person", person) for person in people], 0.5)


def whose_it_is(guess: Guess, directory: Directory) -> str:
    """`Ann's`, `shared`, or `shared by Ann and Bob`."""
    if guess.owner:
        return f"{spoken(guess.owner, directory)}'s"
    sharers = [spoken(person, directory) for person in guess.sharers]
    return f"shared by {wording.listing(sharers)}" if sharers else "shared"


def spoken(person: str, directory: Directory) -> str:
    return wording.person(directory.name_of("person", person), None)


def _is_it(item: str) -> str:
    return "Are they" if wording.is_plural(item) else "Is it"


def _question(item: str, guess: Guess, directory: Directory) -> Question:
    whose, be = whose_it_is(guess, directory), wording.be(item)
    if guess.disputed_by:
        users = wording.listing([spoken(person, directory) for person in guess.disputed_by])
        asked = f"{_is_it(item)} still {whose}?" if guess.stated else f"Whose {_is_it(item).lower()} now?"
        say = f"I keep seeing {users} with {item}. {asked}"
    elif not guess.weight:
        say = f"Whose {be} {item}?"
    else:
        others = [f"{spoken(rival, directory)}'s" for rival in guess.rivals]
        say = f"{be.title()} {item} {wording.listing([whose, *others], 'or')}?"
    people = dict.fromkeys(filter(None, [guess.owner, *guess.sharers, *guess.rivals, *guess.disputed_by]))
    return Question(item, say, [directory.name_of("person", person) for person in people], round(1 - guess.weight, 4))
