"""Why an item is believed to be somebody's, in a sentence or two."""

from collections import Counter
from collections.abc import Sequence

from whose.ontology.days import day_of, local
from whose.ontology.statements import Claim
from whose.ontology.values import SURE, Cause, Episode, Guess, Reason, Use
from whose.query.owners import look_alikes_of, spoken, whose_it_is
from whose.query.saying import wording
from whose.store.record.directory import Directory

_TAKEN_FOR: dict[Cause, str] = {
    "own use": "as an owner would",
    "borrowing": "which looks like borrowing",
    "tidying": "briefly, as when tidying",
    "odd day": "on a day unlike the others",
    "helping": "as a carer, visitor or guest",
    "overruled": "which I was told to disregard",
}
_OTHERS_NAMED = 2

_Causes = Sequence[tuple[Use, Cause]]


def reason(item: str, guess: Guess, claims: Sequence[Claim], causes: _Causes, directory: Directory) -> Reason:
    name = directory.name_of("item", item)
    episodes = [
        Episode(
            directory.name_of("person", use.person),
            local(use.start),
            local(use.end),
            use.relation,
            use.placed and directory.name_of("place", use.placed[1]),
            cause,
        )
        for use, cause in reversed(causes)
    ]
    sentences = _sentences(name, guess, claims, causes, directory)
    if guess.look_alikes:
        sentences.append(wording.alike(name, look_alikes_of(guess, directory)))
    return Reason(name, " ".join(sentences), episodes)


def _sentences(item: str, guess: Guess, claims: Sequence[Claim], causes: _Causes, directory: Directory) -> list[str]:
    whose, last_claim = whose_it_is(guess, directory), max(reversed(claims), key=lambda each: each.time, default=None)
    counted = [(use, cause) for use, cause in causes if cause != "overruled"]
    it, it_is, it_was = ("them", "they are", "They were") if wording.is_plural(item) else ("it", "it is", "It was")
    if guess.stated:
        told = max(claim.time for claim in claims if claim.holds)
        sentences = [f"I was told that {wording.with_is(item)} {whose}, as of {wording.date(told)}."]
        if guess.weight < SURE:
            sentences.append(f"Since then {_users(it, counted, guess, directory)}, so I would ask again.")
        return sentences

    denied = ""
    if last_claim and not last_claim.holds:
        denied = wording.listing([f"{spoken(each, directory)}'s" for each in last_claim.people] or ["shared"], "or")
        denied = f"I was told that {it_is} not {denied}."
    if not guess.weight:
        return [f"I don't know whose {wording.with_is(item)}.", denied or f"I haven't seen anyone with {it}."]

    hedge = "" if guess.weight >= SURE else "probably " if guess.weight > 0.5 else "perhaps "
    is_so = f"{wording.with_is(item)} {hedge}{whose}"
    if not guess.owner:
        by_person = Counter(use.person for use, _ in counted).most_common()
        users = wording.listing([f"{spoken(person, directory)} {wording.times(count)}" for person, count in by_person])
        return [f"{is_so}: I saw {it} with {users}.", *filter(None, [denied])]
    if guess.gift:
        since, giver = guess.gift
        counted = [(use, cause) for use, cause in counted if use.end >= since]
        aside = f"{it_was} {spoken(giver, directory)}'s until about {wording.date(since)}."
    else:
        others = _users(it, counted, guess, directory)
        aside = denied or (f"{others[0].upper()}{others[1:]}." if others else f"Nobody else was seen with {it}.")
    own = [use for use, _ in counted if use.person == guess.owner]
    worn = "wearing" if 2 * sum(use.relation == "wears" for use in own) > len(own) else "with"
    days = len({day for use in own for day in range(day_of(use.start), day_of(use.end) + 1)})
    when = f"{f'{days} days since ' if days > 1 else ''}{wording.date(own[0].start)}"
    how_often = f" {wording.times(len(own))}" if len(own) >= days else ""
    return [f"{is_so}: I saw {spoken(guess.owner, directory)} {worn} {it}{how_often} on {when}.", aside]


def _users(it: str, causes: _Causes, guess: Guess, directory: Directory) -> str:
    """What the main other users did with it. Empty if there are none."""
    by_person: dict[str, Counter[Cause]] = {}
    for use, cause in causes:
        if use.person != guess.owner:
            by_person.setdefault(use.person, Counter())[cause] += 1
    most = sorted(by_person.items(), key=lambda each: -each[1].total())
    parts = [
        f"{spoken(person, directory)} had {it} {wording.times(theirs.total())}, "
        f"{_TAKEN_FOR[theirs.most_common(1)[0][0]]}"
        for person, theirs in most[:_OTHERS_NAMED]
    ]
    if rest := sum(theirs.total() for _, theirs in most[_OTHERS_NAMED:]):
        parts.append(f"others had {it} {wording.times(rest)}")
    return "; ".join(parts)
