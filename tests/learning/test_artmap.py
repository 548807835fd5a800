import io
import re
import sys
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from whose import InputError
from whose.perception.artmap import FusionARTMAP

from support import ROOT, run, shared

CHANNELS = {"camera": 5, "laser": 2, "scale": 1}
WIDTHS = list(CHANNELS.values())
FUSIONS = ["per-channel", "two-level"]
NAN = np.nan
ALPHA = STEP = 0.001

both_fusions = pytest.mark.parametrize("fusion", FUSIONS)
seeds = st.integers(0, 2**32 - 1)
vigilances = st.lists(st.sampled_from([0, 0.31, 0.61, 0.81, 0.93, 1]), min_size=3, max_size=3)
few = settings(max_examples=30)


def samples(seed, count=40, missing=0.2):
    """Four classes that overlap. Values are multiples of 1/1024, so that 32 and 64 bits agree on every tie."""
    random = np.random.default_rng(seed)
    labels = random.integers(4, size=count)
    rows = np.clip(random.random((4, 8))[labels] + random.normal(0, 0.2, (count, 8)), 0, 1)
    lost = np.repeat(random.random((count, 3)) < missing, WIDTHS, axis=1)
    return np.where(lost, NAN, np.round(rows * 1024) / 1024), labels


def model(**changes):
    return FusionARTMAP(**{"channels": CHANNELS, "bounds": (0, 1), **changes})


def assert_same_state(first, second):
    first, second = first.to_arrays(), second.to_arrays()
    assert first.keys() == second.keys()
    for name in first:
        assert_array_equal(first[name], second[name], name)


# The published steps with complement coding and no shortcuts. Inputs and weights are dicts by channel.


def coded(row):
    parts = np.split(row, np.cumsum(WIDTHS)[:-1])
    return {channel: np.r_[x, 1 - x] for channel, x in enumerate(parts) if not np.isnan(x).any()}


def match_and_choice(inputs, weights):
    common = [channel for channel in inputs if channel in weights]
    overlap = sum(np.minimum(inputs[channel], weights[channel]).sum() for channel in common)
    if not overlap:
        return 0, 0
    return overlap / sum(inputs[c].sum() for c in common), overlap / (ALPHA + sum(weights[c].sum() for c in common))


def search(inputs, categories, vigilance):
    scores = [match_and_choice(inputs, weights) for weights in categories]
    passing = [index for index, (match, _) in enumerate(scores) if match >= vigilance and match > 0]
    winner = max(passing, key=lambda index: scores[index][1], default=None)
    return winner, None if winner is None else scores[winner][0]


def after_learning(inputs, categories, winner):
    weights = {} if winner is None else categories[winner]
    return weights | {channel: np.minimum(x, weights.get(channel, x)) for channel, x in inputs.items()}


def learn(inputs, categories, winner):
    if winner is None:
        categories.append(inputs)
    else:
        categories[winner] = after_learning(inputs, categories, winner)


def reference_per_channel(rows, labels, vigilance, probes):
    scores = np.full((2, len(probes), len(set(labels)), len(WIDTHS)), NAN)
    for channel in range(len(WIDTHS)):
        categories, owners = [], []
        for inputs, label in zip(map(coded, rows), np.unique(labels, return_inverse=True)[1], strict=True):
            if channel in inputs:
                winner, match = search(inputs, categories, vigilance[channel])
                while winner is not None and owners[winner] != label:
                    winner, match = search(inputs, categories, match + STEP)
                learn({channel: inputs[channel]}, categories, winner)
                owners += [label] * (winner is None)
        for probe, inputs in enumerate(map(coded, probes)):
            for weights, owner in zip(categories, owners, strict=True):
                if channel in inputs:
                    best = scores[:, probe, owner, channel]
                    best[:] = np.fmax(best, match_and_choice(inputs, weights))
    return scores


def reference_two_level(rows, labels, vigilance, top_vigilance, probes):
    modules, top, owners = [[] for _ in WIDTHS], [], []
    for inputs, label in zip(map(coded, rows), labels, strict=True):
        raised = 0
        while inputs:
            found = {c: search(inputs, modules[c], vigilance[c] + raised) for c in inputs}
            z = {c: after_learning({c: inputs[c]}, modules[c], found[c][0])[c] for c in inputs}
            winner, top_match = search(z, top, top_vigilance + raised)
            if winner is None or owners[winner] == label:
                for c in inputs:
                    learn({c: inputs[c]}, modules[c], found[c][0])
                learn(z, top, winner)
                owners += [label] * (winner is None)
                break
            margins = [match - vigilance[c] - raised for c, (_, match) in found.items() if match is not None]
            raised += min([*margins, top_match - top_vigilance - raised]) + STEP
    answers = []
    for inputs in map(coded, probes):
        found = {c: search(inputs, modules[c], 0)[0] for c in inputs}
        winner, _ = search({c: modules[c][index][c] for c, index in found.items() if index is not None}, top, 0)
        answers.append(-1 if winner is None else owners[winner])
    return answers, [len(module) for module in modules]


@few
@given(seeds, vigilances)
def test_per_channel_follows_the_published_steps(seed, vigilance):
    rows, labels = samples(seed)
    fitted = model(vigilance=vigilance).fit(rows[:30], labels[:30])
    matches, choices = reference_per_channel(rows[:30], labels[:30], vigilance, rows[25:])
    assert_allclose(fitted.matches(rows[25:]), matches)
    assert_allclose(fitted.choices(rows[25:]), choices)


@few
@given(seeds, vigilances, st.sampled_from([0, 0.53, 0.77, 0.97]))
def test_two_level_follows_the_published_steps(seed, vigilance, top_vigilance):
    rows, labels = samples(seed)
    fitted = model(fusion="two-level", vigilance=vigilance, top_vigilance=top_vigilance).fit(rows[:25], labels[:25])
    answers, categories = reference_two_level(rows[:25], labels[:25], vigilance, top_vigilance, rows[20:])
    assert list(fitted.n_categories_.values()) == categories
    assert fitted.predict(rows[20:]).tolist() == answers


@few
@given(seeds, st.permutations([0, 1, 2.5]))
def test_the_class_with_the_highest_weighted_choices_wins(seed, weights):
    rows, labels = samples(seed, missing=0)
    fitted = model(weights=weights).fit(rows[:25], labels[:25])
    assert_array_equal(fitted.predict(rows[25:]), fitted.classes_[(fitted.choices(rows[25:]) @ weights).argmax(axis=1)])


@both_fusions
def test_it_is_a_scikit_learn_estimator(fusion):
    check_estimator(FusionARTMAP(fusion=fusion), on_skip=None)


@both_fusions
@few
@given(seed=seeds, cuts=st.sets(st.integers(1, 299), max_size=4), most=st.sampled_from([3, 20, 2000]))
def test_batches_and_saving_change_nothing(fusion, seed, cuts, most):
    rows, labels = samples(seed, 300)
    order = np.argsort(-labels, kind="stable")  # Each new class sorts before the old ones.
    whole = model(fusion=fusion, max_categories=most).fit(rows[order], labels[order])
    stepwise = model(fusion=fusion, max_categories=most)
    for batch in np.split(order, sorted(cuts)):
        np.savez(file := io.BytesIO(), **stepwise.partial_fit(rows[batch], labels[batch]).to_arrays())
        stepwise = FusionARTMAP.from_arrays(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    assert_same_state(whole, stepwise)
    assert_array_equal(whole.predict(rows), stepwise.predict(rows))
    assert max(whole.n_categories_.values()) <= most


@both_fusions
@pytest.mark.parametrize("names", [["b", "a longer one"], [("cup", 2), ("cup", 1)], [7, 2**70], [True, False]])
def test_any_sortable_label_comes_back(fusion, names):
    learner = FusionARTMAP(fusion=fusion, bounds=(0, 1), min_match=0.8, unknown=None)
    for value, name in enumerate(names):
        learner = FusionARTMAP.from_arrays(learner.partial_fit([[value]], [name]).to_arrays())
    assert learner.predict([[0], [1], [0.5]]).tolist() == [*names, None]
    assert learner.score([[0], [1], [0.5], [0]], [*names, None, None]) == 0.75


def test_labels_that_need_pickle_work_but_are_not_saved():
    fitted = FusionARTMAP().fit([[0], [1]], [date(2026, 3, 2), date(2026, 3, 3)])
    assert fitted.predict([[1]])[0] == date(2026, 3, 3)
    with pytest.raises(InputError, match="cannot be saved"):
        fitted.to_arrays()


@both_fusions
@pytest.mark.parametrize("threshold", ["min_match", "min_choice"])
@pytest.mark.parametrize("far", [2, -1, 1e300, -1e300])
def test_a_far_sample_is_not_clipped_into_a_known_one(fusion, threshold, far):
    fitted = FusionARTMAP(fusion=fusion, unknown="none", **{threshold: 0.9}).fit([[0, 0], [1, 1]], ["low", "high"])
    assert fitted.predict([[1.05, 1], [0, -0.05], [far, far > 0]]).tolist() == ["high", "low", "none"]
    assert fitted.partial_fit([[far, far > 0]], ["far"]).predict([[far, far > 0], [1, 1]]).tolist() == ["far", "high"]


@both_fusions
@few
@given(seed=seeds, spread=st.sampled_from([1, 3, 1e40]), vigilance=vigilances)
def test_scores_lie_between_0_and_1_or_mark_a_missing_channel(fusion, seed, spread, vigilance):
    rows, labels = samples(seed, missing=0.6)
    fitted = model(fusion=fusion, vigilance=vigilance).fit(rows[:10] * spread, labels[:10])
    has = ~np.isnan(rows[:, np.cumsum(WIDTHS) - 1])
    class_has = np.array([has[:10][labels[:10] == label].any(axis=0) for label in fitted.classes_])
    for scores in (fitted.matches(rows * spread), fitted.choices(rows * spread)):
        assert_array_equal(~np.isnan(scores), has[:, None] & class_has)
        assert not ((scores < 0) | (scores > 1)).any()


def test_the_smaller_of_two_wide_boxes_around_a_sample_wins():
    for seed in range(10):
        reach = np.random.default_rng(seed).uniform(0.01, 0.09, 1536)
        corners = 0.5 + np.outer([0.9, -0.9, 1, -1], reach)
        boxes = [FusionARTMAP(bounds=(0, 1)).fit(pair, [0, 0]) for pair in (corners[:2], corners[2:])]
        small, large = (box.choices(np.full((1, 1536), 0.5)).item() for box in boxes)
        assert large < small < 1


@both_fusions
def test_a_sample_with_no_channel_teaches_nothing_and_is_unknown(fusion):
    fitted = FusionARTMAP(fusion=fusion).fit([[NAN, 1]], [5])
    assert fitted.predict([[1, 1]]).tolist() == [-1]
    assert fitted.partial_fit([[1, 1]], [6]).predict([[1, 1], [1, NAN]]).tolist() == [6, -1]


def test_a_class_is_not_favoured_for_the_sensors_that_it_was_learned_with():
    learner = FusionARTMAP({"camera": 1, "laser": 1}, bounds=(0, 1))
    learner.fit([[0.2, NAN], [0.4, 0.5]], ["seen", "scanned too"])
    probes = [[0.25, 0.5], [0.35, 0.9], [NAN, 0.9]]
    assert learner.predict(probes).tolist() == ["seen", "scanned too", "scanned too"]


@few
@given(seeds)
def test_units_do_not_matter_and_a_dict_is_the_same_as_columns(seed):
    rows, labels = samples(seed)
    rows[:, 0] = np.where(np.isnan(rows[:, 0]), NAN, 0.5)
    parts = dict(zip(CHANNELS, np.split(rows * 64 - 8, np.cumsum(WIDTHS)[:-1], axis=1), strict=True))
    expected = FusionARTMAP(CHANNELS).fit(rows, labels).matches(rows + 0.125)
    moved = {name: part + 8 for name, part in parts.items() if name != "laser"}
    expected[:, :, 1] = NAN
    assert_allclose(FusionARTMAP().fit(parts, labels).matches(moved), expected)


def test_a_late_sensor_is_scaled_by_its_own_first_batch():
    learner = FusionARTMAP({"camera": 1, "laser": 1}, bounds={"camera": (0, 10)}).fit({"camera": [[1]]}, ["a"])
    learner.partial_fit({"laser": [[100], [300]]}, ["a", "b"]).partial_fit({"laser": [[900]]}, ["c"])
    assert_allclose(learner.matches([[2, 150]]), [[[0.9, 0.75], [NAN, 0.25], [NAN, 0]]], rtol=1e-6)


@both_fusions
def test_a_class_seen_often_does_not_push_out_a_rare_one(fusion):
    learner = model(fusion=fusion, vigilance=1, top_vigilance=1, max_categories=3)
    rare, common = np.eye(8)[:2], samples(0, 500, missing=0)[0]
    learner.fit(rare, ["rare", "scarce"]).partial_fit(common, ["common"] * 500)
    assert learner.predict(np.vstack([rare, common[-1]])).tolist() == ["rare", "scarce", "common"]
    assert learner.to_arrays()["low_0"].shape[1] <= 16


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"channels": [5, 3]}, "names and widths"),
        ({"channels": {"camera": 0}}, "names and widths"),
        ({"channels": {"camera": 7}}, "8 features, but FusionARTMAP is expecting 7"),
        ({"fusion": "late"}, "'per-channel' or 'two-level'"),
        ({"vigilance": 1.5}, "vigilance must be a number from 0 to 1"),
        ({"vigilance": [0.5, 0.5]}, "one for each of camera, laser, scale"),
        ({"vigilance": {"sonar": 0.5}}, "'sonar'"),
        ({"weights": 0}, "all 0"),
        ({"weights": {"laser": -1}}, "weights must be"),
        ({"bounds": (1, 1)}, "low under its high"),
        ({"bounds": {"laser": ([0, 0, 0], 1)}}, "a number or 2 numbers"),
        ({"min_match": NAN}, "min_match must be"),
        ({"max_categories": 0}, "max_categories must be"),
        ({"unknown": 2, "min_match": 0.5}, "2 is a class"),
    ],
)
def test_a_bad_setting_is_named(changes, complaint):
    rows, labels = samples(0)
    with pytest.raises(InputError, match=complaint):
        model(**changes).fit(rows, labels).predict(rows)


@pytest.mark.parametrize(
    ("batch", "labels", "complaint"),
    [
        ({"scale": [[0], [np.inf]]}, [-5, -5], "infinity"),
        ({"scale": [[0]]}, ["cup"], "one kind"),
        ({"scale": [[0]]}, [0.5], "continuous"),
        ({"scale": [[0]]}, [1, 2], "1 samples, but y has 2"),
        ({"sonar": [[0]]}, [1], "'sonar'"),
        ({"laser": [[0]]}, [1], r"shape \(1, 2\)"),
        ({}, [], "no channel"),
        ([0] * 8, [1], "2D array"),
    ],
)
def test_a_bad_batch_changes_nothing(batch, labels, complaint):
    learner = model().fit(*samples(0))
    with pytest.raises(InputError, match=complaint):
        learner.partial_fit(batch, labels)
    assert_same_state(learner, model().fit(*samples(0)))


@both_fusions
def test_damaged_arrays_are_refused(fusion):
    good = model(fusion=fusion).fit(*samples(0)).to_arrays()
    damaged = [{name: good[name] for name in good if name != lost} for lost in good]
    damaged += [good | {name: good[name] + 99} for name in good if name.startswith(("filled", "label"))]
    damaged += [good | {"low_0": good["low_0"][1:]}, good | {"header": np.array(b'{"format": 2}')}]
    for arrays in damaged:
        with pytest.raises(InputError, match="not from FusionARTMAP"):
            FusionARTMAP.from_arrays(arrays)


def test_it_needs_no_vision_library_and_no_folder_to_cache_in():
    script = """
import sys
from numba.core import caching
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
sys.modules.update(cv2=None, mediapipe=None)
import numpy as np
from whose.perception.artmap import kernels
kernels.vote(np.array([[[0.1], [0.9]]]), np.ones(1), winners := np.zeros(1, int))
print(winners, kernels.vote.stats.cache_path, "torch" in sys.modules)
"""
    done = run("-c", script, program=sys.executable)
    assert done.stdout == "[1] None False\n", done.stderr


def test_the_manual_is_true(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = re.search(r"## The fusion ARTMAP.*?```python\n(.*?)```", (ROOT / "docs/parts.md").read_text(), re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_it_reads_handwritten_digits_from_six_views_or_three():
    files = {path.name: np.loadtxt(path, delimiter=",", skiprows=1) for path in shared("data/mfeat").glob("*.gz")}
    labels = files["pix.csv.gz"][:, -1]
    train, test = np.split(np.random.default_rng(0).permutation(len(labels)), 2)
    fitted = FusionARTMAP().fit({name: rows[train, :-1] for name, rows in sorted(files.items())}, labels[train])
    assert fitted.score({name: rows[test, :-1] for name, rows in files.items()}, labels[test]) > 0.98
    assert fitted.score({name: files[name][test, :-1] for name in sorted(files)[:3]}, labels[test]) > 0.96
