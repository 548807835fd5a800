import json

from hypothesis import given
from hypothesis import strategies as st

import whose
from whose.ontology.times import DAY, MINUTE
from whose.ontology.values import SURE, Use
from whose.reasoning.ownership import likeliest_owner

from support import shared


def guess(people):
    """A use a day: ten minutes for a capital letter, a moment for a small one."""
    return likeliest_owner(
        [Use(day * DAY, day * DAY + 10 * MINUTE * p.isupper(), p.upper()) for day, p in enumerate(people)]
    )


def test_little_evidence_is_not_sure():
    assert guess("A").owner == "A"
    assert guess("A").weight < guess("AA").weight < SURE < guess("AAA").weight


def test_one_sitting_is_one_piece_of_evidence():
    sitting = [Use(n * 10 * MINUTE, n * 10 * MINUTE + MINUTE, "A") for n in range(12)]
    assert likeliest_owner(sitting) == guess("A")


def test_a_borrower_is_not_the_owner():
    assert guess("AAAAAB").owner == "A"


def test_someone_who_tidies_up_is_not_the_owner():
    assert guess("AbbAbbAbbAbb").owner == "A"


def test_a_long_use_outweighs_two_short_ones():
    borrowed = [Use(day * DAY, day * DAY + MINUTE, "B") for day in (1, 2)]
    assert likeliest_owner([Use(0, 600 * MINUTE, "A"), *borrowed]).owner == "A"


def test_what_is_worn_day_and_night_is_not_one_sitting():
    worn = [Use(time, time, "A", "wears") for time in range(0, 3 * DAY, 10 * MINUTE)]
    assert likeliest_owner([*worn, Use(3 * DAY, 3 * DAY + 2 * MINUTE, "B")]).owner == "A"


def test_a_gift():
    assert guess("A" * 40 + "B" * 8).owner == "B"


def test_a_shared_thing():
    assert guess("ABCD" * 6).shared


def test_an_even_contest_names_the_rival():
    contest = guess("AB")
    assert {contest.owner, *contest.rivals} == {"A", "B"}
    assert contest.weight < 0.5


@given(st.text("ABCDEabcde", min_size=1, max_size=60), st.permutations("abcde"))
def test_the_weight_is_a_probability_whatever_people_are_called(people, names):
    new = str.maketrans("abcdeABCDE", "".join(names) + "".join(names).upper())
    before, after = guess(people), guess(people.translate(new))
    assert 0 < before.weight == after.weight <= 1
    assert after.owner == (before.owner and before.owner.translate(new))


def test_sure_guesses_are_right_in_simulated_homes(tmp_path):
    verdicts = []
    for log in sorted(shared("data/households").glob("*.csv.gz"))[:5]:
        truth = json.loads(log.with_name(log.name.replace(".csv.gz", ".json")).read_text())
        with whose.KnowledgeBase(tmp_path / log.name, create=True) as kb:
            kb.ingest(log)
            verdicts += [row.owner == truth[row.item]["owner"] for row in kb.owners() if row.sure]
    assert len(verdicts) > 80
    assert sum(verdicts) / len(verdicts) > 0.95
