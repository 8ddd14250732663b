"""The estimators follow scikit-learn's rules, and are the command's fit and predict."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import has_fit_parameter

import cknlab
from cknlab.sklearn import CKNClassifier, CKNRegressor

Command = Callable[..., dict]
DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
RNG = np.random.default_rng(1)
X, TEST = RNG.normal(size=(2, 30, 12))
VALUES = (X * np.roll(X, 1, axis=1)).sum(axis=1)
CLASSES = np.array([2, 10, -1])[np.digitize(VALUES, [-1, 1])]

# Parameters, and the options that say the same.
SETTINGS = {
    "default": ({}, {}),
    "ntk": ({"ntk": True, "ridge": 0.01}, {"ntk": True, "lambda": 0.01}),
    "prepared": (
        {"layers": [cknlab.Layer(3, "exp")], "whiten": True, "difference": True, "resample": 8},
        {"layer": "patch=3,kernel=exp", "whiten": True, "difference": True, "resample": 8},
    ),
    "nystrom": (
        {"nystrom": [4, 8], "random_state": 7, "invariance": 2.0, "channels": 2},
        {"nystrom": "4,8", "seed": 7, "invariance": "shift:2", "channels": 2},
    ),
}


@pytest.mark.filterwarnings("ignore::cknlab.Note", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [CKNClassifier(), CKNRegressor()], ids=repr)
def test_check_estimator(estimator: object) -> None:
    """With no exemption. It raises at the first check that fails."""
    check_estimator(estimator)


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("kind, y", [(CKNClassifier, CLASSES), (CKNRegressor, VALUES)])
def test_models_pass_to_and_from_the_command(
    name: str, kind: type, y: np.ndarray, command: Command
) -> None:
    parameters, options = SETTINGS[name]
    np.savetxt("train.csv", np.column_stack([y, X]), delimiter=",")
    np.savetxt("test.csv", TEST, delimiter=",")
    printed = command("fit", "train.csv", **options, output="command.ckn")

    fitted = kind(**parameters).fit(X, y)
    assert fitted.architecture_.layers == printed["layers"]
    assert (fitted.ridge_, fitted.norm_squared_) == (printed["lambda"], printed["norm_squared"])
    assert (fitted.loo_error_, fitted.condition_) == (printed["loo_error"], printed["condition"])

    fitted.save(Path("python.ckn"))
    predicted = command("predict", "python.ckn", "test.csv", labels="none")["predictions"]
    loaded = kind.load("command.ckn")
    for estimator in fitted, loaded, clone(loaded).fit(X, y):
        assert_array_equal(estimator.predict(TEST), np.array(predicted, y.dtype))


@pytest.mark.parametrize("labels", [CLASSES.astype(str), CLASSES.astype(float), VALUES > 0])
def test_scores_follow_classes_(labels: np.ndarray) -> None:
    """The library sorts '2' before '10', and NumPy after."""
    fitted = CKNClassifier(["patch=2,kernel=exp"], ridge=0).fit(X, labels)
    assert_array_equal(fitted.predict(X), labels)

    hits = labels[:, None] == fitted.classes_
    expected = hits - 0.1 if hits.shape[1] > 2 else 2 * hits[:, 1] - 1
    assert_allclose(fitted.decision_function(X), expected, atol=1e-9)


def test_words_as_classes_survive_the_file() -> None:
    labels = np.array(["é", "10", "2", 'a, "b"'])[np.arange(len(X)) % 4]
    fitted = CKNClassifier(ridge=0).fit(X, labels)
    fitted.save("model.ckn")

    loaded = CKNClassifier.load("model.ckn")
    assert_array_equal(loaded.classes_, fitted.classes_)
    assert_array_equal(loaded.decision_function(TEST), fitted.decision_function(TEST))
    assert_array_equal(loaded.predict(X), labels)


def reloaded(estimator: CKNClassifier | CKNRegressor) -> CKNClassifier | CKNRegressor:
    estimator.save("model.ckn")
    return type(estimator).load("model.ckn")


@pytest.mark.parametrize("dtype", [bool, str, float, np.uint8, object])
def test_labels_keep_their_type(dtype: type) -> None:
    labels = (VALUES > 0).astype(int).astype(dtype if dtype is not object else str).astype(dtype)
    loaded = reloaded(CKNClassifier(ridge=0).fit(X, labels))
    assert loaded.predict(X).tolist() == labels.tolist() and loaded.score(X, labels) == 1
    assert type(loaded.classes_.tolist()[0]) is type(labels.tolist()[0])


def test_words_that_spell_booleans_stay_words() -> None:
    labels = (VALUES > 0).astype(str)
    assert reloaded(CKNClassifier().fit(X, labels)).classes_.tolist() == ["False", "True"]


def test_models_of_formats_2_and_3() -> None:
    """Both were fitted here on X and VALUES > 0, with ridge=0; the second with channels first."""
    assert_array_equal(CKNClassifier.load(DATA / "format2-booleans.ckn").predict(X), VALUES > 0)
    loaded = CKNClassifier.load(DATA / "format3-booleans.ckn")
    assert loaded.predict(X.reshape(-1, 2, 6)).tolist() == (VALUES > 0).tolist()


def test_a_loaded_model_knows_its_columns(command: Command) -> None:
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abcdefghijkl"))
    backwards = frame[frame.columns[::-1]]
    fitted = CKNRegressor().fit(frame, VALUES)
    for estimator in fitted, reloaded(fitted):
        assert_array_equal(estimator.predict(frame), fitted.predict(frame))
        with pytest.raises(ValueError, match="same order"):
            estimator.predict(backwards)

    backwards.to_csv("backwards.csv", index=False)
    predicted = command("predict", "model.ckn", "backwards.csv")["predictions"]
    assert_allclose(predicted, fitted.predict(frame))


@pytest.mark.parametrize("options", [{}, {"layout": "channels-first", "channels": 2}])
def test_the_commands_model_matches_columns_by_name(command: Command, options: dict) -> None:
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abcdefghijkl"))
    frame.assign(target=VALUES).to_csv("train.csv", index=False)
    command("fit", "train.csv", labels="target", output="model.ckn", **options)
    predicted = command("predict", "model.ckn", "train.csv")["predictions"]

    loaded = CKNRegressor.load("model.ckn")
    backwards = frame[frame.columns[::-1]]
    assert_allclose(loaded.predict(backwards), predicted)
    with pytest.raises(ValueError, match="in another place"):
        loaded.predict(backwards.rename(columns={"a": "z"}))


def test_a_stray_column_is_not_resampled_into_the_signal() -> None:
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abcdefghijkl"))
    fitted = CKNRegressor(resample=8).fit(frame, VALUES)
    with pytest.raises(ValueError, match="'weight' is new"):
        fitted.predict(frame.assign(weight=70.5))


def test_the_layout_of_aeon(command: Command) -> None:
    with pytest.raises(ValueError, match='layout="channels-first"'):
        CKNClassifier(["kernel=exp"], ridge=1e-3).fit(X[:, None, :], CLASSES)

    first = X.reshape(-1, 2, 6)
    expected = CKNRegressor().fit(first.transpose(0, 2, 1), VALUES)
    expected = expected.predict(TEST.reshape(-1, 2, 6).transpose(0, 2, 1))
    fitted = CKNRegressor(layout="channels-first").fit(first, VALUES)
    rows = CKNRegressor(layout="channels-first", channels=2).fit(X, VALUES)
    for estimator in fitted, rows, reloaded(fitted), clone(reloaded(fitted)).fit(first, VALUES):
        assert_array_equal(estimator.predict(TEST.reshape(-1, 2, 6)), expected)
        assert_array_equal(estimator.predict(TEST), expected)

    np.save("test.npy", TEST.reshape(-1, 2, 6))
    assert_array_equal(command("predict", "model.ckn", "test.npy")["predictions"], expected)


def test_parameters_as_the_command_spells_them() -> None:
    taps = [cknlab.Layer(3, "exp", np.array([0.25, 0.5, 0.25]))]
    assert taps == [cknlab.Layer(3, "exp", "taps:0.25:0.5:0.25")]
    texts = CKNRegressor(taps, ridge="1e-3", invariance="shift:2", nystrom="4")
    numbers = CKNRegressor(taps, ridge=1e-3, invariance=2, nystrom=[4])
    assert texts.fit(X, VALUES).model_ == numbers.fit(X, VALUES).model_


def test_the_manual_says_that_signals_have_no_weights() -> None:
    assert not has_fit_parameter(CKNRegressor(), "sample_weight")
    assert "no sample_weight" in CKNRegressor.__doc__
    assert "no `sample_weight`" in (DATA.parents[1] / "docs" / "python.md").read_text()


def test_channels_as_an_axis_or_within_rows() -> None:
    cubes = CKNRegressor().fit(X.reshape(-1, 4, 3), VALUES)
    rows = CKNRegressor(channels=3).fit(X, VALUES)
    assert cubes.architecture_.length == 4
    assert_array_equal(cubes.predict(TEST), rows.predict(TEST.reshape(-1, 4, 3).tolist()))
    with pytest.raises(ValueError, match="length 3"):
        cubes.predict(TEST.reshape(-1, 3, 4))


def test_resampling_takes_any_length() -> None:
    def wave(n: int) -> np.ndarray:
        return np.cos(2 * np.pi * np.arange(n) / n)[None]

    fitted = CKNRegressor(resample=8).fit(X, VALUES)
    assert_allclose(fitted.predict(wave(20)), fitted.predict(wave(12)))


def test_grid_search_on_two_processes() -> None:
    grid = {"layers": [["patch=1"], ["patch=2,kernel=power:2,pool=global"]]}
    searches = [
        GridSearchCV(CKNRegressor(ridge=1e-6), grid, cv=3, n_jobs=jobs, error_score="raise")
        for jobs in (1, 2)
    ]
    scores = [search.fit(X, VALUES).cv_results_["mean_test_score"] for search in searches]
    assert_allclose(scores[1], scores[0], rtol=1e-9)
    assert searches[1].best_index_ == 1 and scores[1][0] < 0 < scores[1][1]


def test_advice_names_the_parameter() -> None:
    with pytest.warns(cknlab.Note, match="see the argument ridge"):
        CKNRegressor(["patch=1"], ridge=0).fit(X, VALUES)
    with pytest.raises(MemoryError, match="see the argument nystrom"):
        CKNRegressor().fit(np.ones((30000, 2)), np.ones(30000))


def test_a_fit_that_fails_leaves_no_model() -> None:
    estimator = CKNRegressor().fit(X, VALUES)
    with pytest.raises(ValueError, match="ridge"):
        estimator.set_params(ridge="best").fit(X[:, :6], VALUES)
    with pytest.raises(NotFittedError):
        estimator.predict(X[:, :6])


@pytest.mark.parametrize(
    "parameters, words",
    [
        ({"channels": 5}, "cannot hold 5 channels"),
        ({"nystrom": [0, 0]}, "nystrom"),
        ({"nystrom": [4]}, "each of the 2 layers"),
        ({"layers": ["stride=5"]}, "stride"),
        ({"ntk": "False"}, "The 'ntk' parameter of CKNRegressor must be"),
        ({"difference": "no"}, "The 'difference' parameter"),
        ({"whiten": None}, "The 'whiten' parameter"),
        ({"layout": "aeon"}, "channels-first"),
        ({"invariance": "scale:1"}, "invariance"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_bad_parameters(parameters: dict, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        CKNRegressor(**parameters).fit(X, VALUES)


def test_a_word_turns_no_option_on() -> None:
    arch = cknlab.Architecture(12, ["kernel=relu"])
    with pytest.raises(TypeError, match="ntk is 'False'"):
        arch.gram(X, ntk="False")


def test_masked_entries_are_refused() -> None:
    """scikit-learn would drop the mask, and use the numbers under it."""
    with pytest.raises(ValueError, match="X has masked"):
        CKNRegressor().fit(np.ma.masked_less(X, 0), VALUES)
    with pytest.raises(ValueError, match="y has masked"):
        CKNRegressor().fit(X, np.ma.masked_less(VALUES, 0))


def test_bad_files() -> None:
    fitted = CKNRegressor().fit(X, VALUES)
    fitted.save("model.ckn")
    with pytest.raises(ValueError, match="use CKNRegressor.load"):
        CKNClassifier.load("model.ckn")

    Path("cut.ckn").write_bytes(fitted.model_[:-1])
    with pytest.raises(ValueError, match="damaged"):
        CKNRegressor.load("cut.ckn")
    with pytest.raises(OSError, match="nowhere"):
        fitted.save("nowhere/model.ckn")


def test_scikit_learn_is_optional() -> None:
    script = "import sys; sys.modules['sklearn'] = None; import cknlab; print(1); cknlab.sklearn"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "1\n" and "cknlab.sklearn needs scikit-learn" in done.stderr
