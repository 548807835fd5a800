"""What is most worth the family's minute. An answer is worth about as many beliefs as it is likely to put right."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from whose.knowledge.home import Home
from whose.knowledge.learning import WEEKS_WEIGHED
from whose.knowledge.page.values import Check
from whose.ontology.names import is_made_up
from whose.ontology.statements import Plea
from whose.ontology.values import SURE
from whose.query.owners import questions, spoken
from whose.query.saying import wording
from whose.store.journal.remarks import About
from whose.store.store import Store

MOST_ASKED = 12

_A_DISPUTE, _A_LOOK_ALIKE, _A_SECOND_OF_A_KIND = 1.5, 0.7, 0.3
_NUMBERED = re.compile(r".*-\d+")

_Offer = tuple[float, Check]


def checks(home: Home) -> list[Check]:
    """The most useful first, less what the family has passed over."""
    store = home.store
    passed = _passed(store)
    offers = [*_names(store), *_owners(home), *_doubles(store)]
    ranked = (check for _, check in sorted(offers, key=lambda offer: -offer[0]))
    wanted = (each for each in ranked if _key(each.about, each.subject, *each.others[:1]) not in passed)
    return list(islice((each for each in wanted if not _are_surely_two(store, each)), MOST_ASKED))


def _names(store: Store) -> Iterator[_Offer]:
    roles = store.statements.roles()
    for person in store.directory.all("person"):
        if is_made_up(person.name) and roles.get(person.id) != "visitor":
            items = sorted({store.directory.name_of("item", item) for item in store.timelines.ever_had_by(person.id)})
            why = f"I have seen them with {wording.listing(items)}." if items else "I have seen them with nothing yet."
            yield 0.5 + len(items), Check("name", person.id, [], "Who is this?", why)


def _owners(home: Home) -> Iterator[_Offer]:
    store, id_for = home.store, home.store.directory.id_for
    pleaded = {id_for("item", plea.item) for plea in store.statements.of_form(Plea)}
    guesses = {item: guess for item, (_, guess) in store.beliefs.owners.items()}
    for question in questions(guesses, store.statements, store.directory):
        item, options = id_for("item", question.item), [id_for("person", each) for each in question.options]
        if question.doubt <= 1 - SURE and not guesses[item].disputed_by:
            continue
        if guesses[item].disputed_by or item in pleaded:
            yield _A_DISPUTE, Check("dispute", item, options, question.say, "This goes against what I was told.")
        else:
            yield question.doubt, Check("owner", item, options, question.say, "I may fetch it for the wrong person.")


def _doubles(store: Store) -> Iterator[_Offer]:
    """Those that a camera cannot tell apart, and a numbered thing beside another of its kind and owner."""
    alike = {(min(a, b), max(a, b)) for a, others in store.look_alikes.by_item().items() for b in others}
    for kept, merged in (_named_first(store, pair) for pair in sorted(alike)):
        yield _A_LOOK_ALIKE, _same_or_another(store, kept, merged, "They look alike to me.")
    kinds = defaultdict(list)
    for item, (category, guess) in store.beliefs.owners.items():
        if guess.owner:
            kinds[category, guess.owner].append(item)
    for (_, owner), items in sorted(kinds.items()):
        why = f"Both seem to be {spoken(owner, store.directory)}'s, and I have not seen both in use at once."
        for one, other in pairwise(_named_first(store, items)):
            if _is_numbered(store, other) and (min(one, other), max(one, other)) not in alike:
                yield _A_SECOND_OF_A_KIND, _same_or_another(store, one, other, why)


def _same_or_another(store: Store, kept: str, merged: str, why: str) -> Check:
    category, _ = store.beliefs.owners[kept]
    return Check("sameness", merged, [kept], f"The same {category}, or another?", why)


def _named_first(store: Store, items: Iterable[str]) -> list[str]:
    """The later of two is merged into the earlier, so that a name that the family gave stays."""
    return sorted(items, key=lambda item: (_is_numbered(store, item), len(item), item))


def _is_numbered(store: Store, item: str) -> bool:
    return bool(_NUMBERED.fullmatch(store.directory.name_of("item", item)))


def _are_surely_two(store: Store, check: Check) -> bool:
    """One was split from the other, or they were lately in use at the same time."""
    if check.about != "sameness":
        return False
    pair, id_for = {check.subject, *check.others}, store.directory.id_for
    splits = (each for each in store.statements.corrections if each.splits)
    if any({id_for("item", each.item or ""), id_for("item", each.to_item or "")} == pair for each in splits):
        return True
    uses = sorted((use.start, use.end, item) for item in pair for use in store.record.uses.newest(item, WEEKS_WEIGHED))
    return any(item != next_item and start <= end for (_, end, item), (start, _, next_item) in pairwise(uses))


def _passed(store: Store) -> set[tuple[str, ...]]:
    """What somebody claims after a dispute was skipped is asked about again."""
    id_for, entries = store.directory.id_for, store.statements.entries
    pleas = {id_for("item", each.said.item): each.time for each in entries if isinstance(each.said, Plea)}
    passed = set()
    for each in store.remarks.all():
        subject = id_for(each.kind, each.subject)
        if each.gist in ("skipped", "different") and not (
            each.about == "dispute" and pleas.get(subject, 0) > each.time
        ):
            passed.add(_key(each.about, subject, id_for("item", each.other)))
    return passed


def _key(about: About, subject: str, other: str = "") -> tuple[str, ...]:
    return (about, *sorted([subject, other])) if about == "sameness" else (about, subject)
