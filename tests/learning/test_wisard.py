import pickle
import re
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from whose import InputError, WiSARD

from support import ROOT, run, shared

seeds = st.integers(0, 2**32 - 1)
tuple_sizes = st.sampled_from([1, 2, 5, 8, 9, 16, 33, 64])
few = settings(max_examples=30, deadline=None, derandomize=True)


def samples(seed, count=150, bits=70, noise=0.1):
    random = np.random.default_rng(seed)
    labels = random.integers(4, size=count)
    return (random.random((4, bits)) < 0.5)[labels] ^ (random.random((count, bits)) < noise), labels


def by_the_book(mapping, rows, labels, asked):
    """The responses and winners of dictionaries, with bleaching raised one step at a time."""
    seen = Counter((label, each) for row, label in zip(rows, labels, strict=True) for each in tuples(mapping, row))
    for row in asked:
        counts = {label: np.array([seen[label, each] for each in tuples(mapping, row)]) for label in np.unique(labels)}
        tied = list(counts)
        for bleach in range(len(rows)):
            best = max((counts[label] > bleach).sum() for label in tied)
            tied = [label for label in tied if (counts[label] > bleach).sum() == best]
            if len(tied) == 1 or not best:
                break
        yield [(each > 0).mean() for each in counts.values()], tied[0]


def tuples(mapping, row):
    return enumerate(map(bytes, row[mapping]))


def test_it_is_a_scikit_learn_estimator():
    check_estimator(WiSARD(), on_skip=None)


@few
@given(seed=seeds, tuple_size=tuple_sizes, noise=st.sampled_from([0.02, 0.2, 0.5]))
def test_it_answers_as_the_plain_method_does(seed, tuple_size, noise):
    rows, labels = samples(seed, noise=noise)
    rows[0], rows[1], rows[-1], rows[-2] = 0, 1, 0, 1
    model = WiSARD(tuple_size, random_state=seed).fit(rows[:80], labels[:80])
    mapping = model._tuples.mapping
    assert set(mapping.flat) == set(range(70))
    responses, winners = zip(*by_the_book(mapping, rows[:80], labels[:80], rows[80:]), strict=True)
    assert_allclose(model.responses(rows[80:]), responses)
    assert_array_equal(model.predict(rows[80:]), winners)
    for scores in (model.predict_proba, model.decision_function):
        assert_array_equal(scores(rows[80:]).argmax(axis=1), winners)


@few
@given(seed=seeds, tuple_size=tuple_sizes, cuts=st.sets(st.integers(1, 149), max_size=5))
def test_batches_and_pickling_change_nothing(seed, tuple_size, cuts):
    rows, labels = samples(seed)
    whole, stepwise = WiSARD(tuple_size).fit(rows, labels), WiSARD(tuple_size)
    for batch in np.split(np.argsort(-labels), sorted(cuts)):  # Each new class sorts before the old ones.
        stepwise = pickle.loads(pickle.dumps(stepwise.partial_fit(rows[batch], labels[batch])))
    asked = samples(seed, 300)[0]
    assert_array_equal(stepwise.decision_function(asked), whole.decision_function(asked))


@few
@given(seed=seeds, tuple_size=tuple_sizes)
def test_a_mental_image_is_the_mean_of_its_class(seed, tuple_size):
    random = np.random.default_rng(seed)
    rows, labels = random.integers(7, size=(90, 11)), np.arange(90) % 3
    images = WiSARD(tuple_size, levels=6, bounds=(0, 6)).fit(rows, labels).mental_images()
    assert_allclose(images * 6, [rows[labels == label].mean(axis=0) for label in range(3)])


@pytest.mark.parametrize("kind", [np.uint8, np.int64, np.float32, np.asfortranarray, np.ndarray.tolist])
def test_bits_are_bits_in_any_form(kind):
    rows, labels = samples(0)
    model = WiSARD(8).fit(kind(rows[:75]), labels[:75])
    assert_array_equal(model.responses(kind(rows)), WiSARD(8).fit(rows[:75], labels[:75]).responses(rows))


def test_the_seed_decides():
    rows, labels = samples(0)
    first, again, other = (WiSARD(random_state=s).fit(rows[:75], labels[:75]).responses(rows) for s in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).any()


def test_confidence_is_the_lead_over_the_second_best():
    model = WiSARD(1).fit([[0, 0, 0, 0], [1, 1, 1, 1]], ["dark", "light"])
    assert_allclose(model.confidence([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1]]), [1, 2 / 3, 0])
    assert_array_equal(WiSARD().fit([[0, 1]], ["only"]).confidence([[0, 1], [1, 0]]), [1, 0])


def test_a_full_counter_stays_full():
    labels = np.repeat(["rare", "usual"], [10, 2**16 + 1])
    assert WiSARD().fit(np.ones((len(labels), 2), bool), labels).predict([[1, 1]]) == ["usual"]


def test_full_rams_keep_what_is_common_and_what_a_small_class_has():
    common, noise = samples(0, 2, 256)[0], samples(1, 6000, 256, noise=0.5)[0]
    model = WiSARD(64, max_bytes=40_000).fit(common[:1], ["small"])
    for batch in np.split(noise, 20):
        batch[::10] = common[1]
        model.partial_fit(batch, ["large"] * len(batch))
        assert len(pickle.dumps(model)) < 44_000
    model.partial_fit(noise[-5:], list("abcde"))
    assert len(pickle.dumps(model)) < 44_000
    assert model.predict([*common, noise[-1]]).tolist() == ["small", "large", "e"]
    assert model.responses([*common, noise[1]]).max(axis=1).tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tuple_size": 65}, "tuple_size must be a whole number from 1 to 64"),
        ({"levels": 1.5}, "levels must be"),
        ({"bounds": (1, 0)}, "low under high"),
        ({"bounds": ([0, 0, 0], 1)}, "each 1 or 2 numbers"),
        ({"max_bytes": 10}, "max_bytes must be at least"),
        ({"random_state": "red"}, "random_state must be"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        WiSARD(**changes).fit([[0, 2], [3, 1]], [0, 1])


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([[0, 2]], ["c"], "other than 0 and 1"),
        ([[0, -1]], ["c"], "other than 0 and 1"),
        ([[0, np.nan]], ["c"], "NaN"),
        ([[0, 1, 1]], ["c"], "expecting 2 features"),
        ([[0, 1]], ["c", "d"], "2 labels"),
        ([[0, 1]], [3], "one kind"),
    ],
)
def test_a_bad_batch_changes_nothing(rows, labels, message):
    model = WiSARD().fit([[0, 1], [1, 0]], ["a", "b"])
    before = pickle.dumps(model)
    with pytest.raises(InputError, match=message):
        model.partial_fit(rows, labels)
    assert pickle.dumps(model) == before


def test_it_reads_handwriting():
    rows = np.random.default_rng(0).permutation(np.loadtxt(shared("data/mfeat/pix.csv.gz"), delimiter=",", skiprows=1))
    assert WiSARD().fit(rows[:1000, :-1], rows[:1000, -1]).score(rows[1000:, :-1], rows[1000:, -1]) > 0.955


def test_the_manual_is_true_without_opencv():
    code = re.search(r"## The WiSARD.*?```python\n(.*?)```", (ROOT / "docs/parts.md").read_text(), re.DOTALL)[1]
    done = run("-c", f"import sys; sys.modules.update(cv2=None)\n{code}", program=sys.executable)
    assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code), done.stderr
