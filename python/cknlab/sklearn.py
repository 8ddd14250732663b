"""`cknlab fit` and `cknlab predict` as estimators of scikit-learn."""

import pathlib
import re
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cknlab import _model
from cknlab import _values as v
from cknlab._architecture import Architecture
from cknlab._layers import Layers, default_design, design_of
from cknlab._native import lib

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_array, check_random_state, validation
    from sklearn.utils.multiclass import check_classification_targets
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "cknlab.sklearn needs scikit-learn; install it with conda or pip", name=error.name
    ) from error

__all__ = ["CKNClassifier", "CKNRegressor"]

# scikit-learn 1.6 turned this method into a function.
_validate = getattr(validation, "validate_data", None) or BaseEstimator._validate_data


Layout = Literal["channels-last", "channels-first"]


def _flattened(X: ArrayLike, channels_first: bool) -> tuple[ArrayLike, int | None]:
    """X with a row for each signal, and its channels if it has an axis for them."""
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries; fill them in")
    if isinstance(X, list | tuple):
        X = np.asarray(X)
    if getattr(X, "ndim", None) != 3:
        return X, None

    x = np.asarray(X)
    return x.reshape(len(x), x.shape[1] * x.shape[2]), x.shape[1 if channels_first else 2]


def _signals(rows: ArrayLike, channels: int, channels_first: bool) -> v.Floats:
    x = v.reals(rows, "X")
    if x.shape[1] % channels:
        raise ValueError(
            f"rows of {x.shape[1]} values cannot hold {channels} channels; correct channels, or "
            "give X the shape (signals, length, channels)"
        )
    if channels_first:
        return np.ascontiguousarray(x.reshape(len(x), channels, -1).transpose(0, 2, 1))
    return x.reshape(len(x), -1, channels)


def _in_order_of(headings: tuple[str, ...], frame: Any) -> ArrayLike | None:  # noqa: ANN401
    """A data frame's columns in the order of the headings. None if it has none of them."""
    names = [str(name) for name in getattr(frame, "columns", ())]
    place = {name: column for column, name in enumerate(names)}
    if names and sorted(names) == sorted(headings):
        return np.asarray(frame)[:, [place[name] for name in headings]]

    # Numbers go with the place, and say nothing of what a column holds.
    if any(not name.isdigit() for name in set(names) & set(headings)):
        odd = min(set(names) ^ set(headings), default=names[0])
        raise ValueError(
            f"X's columns are not those of the training data, and {odd!r} is new, missing or in "
            "another place; give both the same columns, or give an array"
        )
    return None


def _class_name(label: object) -> str:
    """As the command reads it from a file, where 2 and 2.0 are one class."""
    if isinstance(label, float | np.floating):
        return str(int(label))
    return label.decode() if isinstance(label, bytes) else str(label)


def _label_type(classes: NDArray[Any]) -> str:
    dtype = np.array(classes.tolist()).dtype if classes.dtype == object else classes.dtype
    return {"U": "str", "S": "bytes", "O": "str"}.get(dtype.kind, dtype.name)


def _labels(names: list[str], label_type: str | None) -> NDArray[Any]:
    """The classes of a model file. Where it has no type for them, their spelling decides."""
    if label_type == "bool" or (label_type is None and names == ["False", "True"]):
        return np.array([name == "True" for name in names])
    if label_type == "bytes":
        return np.array([name.encode() for name in names])
    if label_type is None:
        whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
        label_type = "int64" if whole else "str"
    return np.array(names).astype(label_type)


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """Kernel ridge on signals: X is (signals, length) or (signals, length, channels).

    All signals count alike: `fit` takes no sample_weight.

    Parameters
    ----------
    layers : list of str or cknlab.Layer, optional
        Two layers that suit the length, unless given.
    ridge : "auto" or float
        The command's lambda, relative to the trace of K. "auto" chooses it by leave-one-out.
    ntk : bool
        The neural tangent kernel. Every layer must be relu.
    whiten : bool
        Centre and whiten the first layer's patches.
    difference : bool
        Take x[u + 1] - x[u], after resampling.
    resample : int, optional
        Fourier-resample all signals to this length, now and in prediction.
    invariance : float or "shift:W"
        The weight with which the kernel is warped against shifts.
    nystrom : list of int, optional
        Approximate with so many anchors in each layer.
    channels : int, optional
        The number of channels in each row of a two-dimensional X.
    layout : "channels-last" or "channels-first", optional
        Whether X is (signals, length, channels), the default, or (signals, channels, length) as
        in aeon and sktime. The rows of a two-dimensional X are those arrays flattened.
    random_state : int, RandomState or None
        The seed of the anchors. A number is the command's seed.

    Attributes
    ----------
    architecture_ : cknlab.Architecture
    ridge_ : float
        The one that was used.
    norm_squared_, loo_error_, condition_ : float
        As `cknlab fit` reports them.
    loo_score_ : float
        The leave-one-out accuracy, or root mean squared error.
    model_ : bytes
        The contents of the model file.
    """

    layout: Layout | None = None  # for estimators that were pickled before it existed

    # The others may be given in several forms, and are checked as they are converted.
    _parameter_constraints: ClassVar[dict[str, list[object]]] = {
        "ntk": [bool, np.bool_],
        "whiten": [bool, np.bool_],
        "difference": [bool, np.bool_],
    }

    def __init__(
        self,
        layers: Layers | None = None,
        *,
        ridge: float | Literal["auto"] = "auto",
        ntk: bool = False,
        whiten: bool = False,
        difference: bool = False,
        resample: int | None = None,
        invariance: float | str = 0.0,
        nystrom: Sequence[int] | str | None = None,
        channels: int | None = None,
        layout: Layout | None = None,
        random_state: int | np.random.RandomState | None = 1,
    ) -> None:
        self.layers = layers
        self.ridge = ridge
        self.ntk = ntk
        self.whiten = whiten
        self.difference = difference
        self.resample = resample
        self.invariance = invariance
        self.nystrom = nystrom
        self.channels = channels
        self.layout = layout
        self.random_state = random_state

    def _options(self) -> _model.FitOptions:
        sizes: Any = () if self.nystrom is None else self.nystrom
        if isinstance(sizes, str):
            sizes = [v.number_in(size) for size in sizes.split(",")]
        nystrom = v.wholes(sizes, "nystrom")
        if len(nystrom) > lib.CKN_MAX_LAYERS or any(size < 1 for size in nystrom):
            raise ValueError(f"nystrom is {self.nystrom}; give a size of 1 or more for each layer")

        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = int(check_random_state(seed).randint(v.INT_MAX))
        ridge = v.number_in(self.ridge)
        return _model.FitOptions(
            ridge=None if ridge == "auto" else v.amount(ridge, 'ridge, if not "auto",'),
            ntk=bool(self.ntk),
            resample=self.resample is not None,
            difference=bool(self.difference),
            whiten=bool(self.whiten),
            invariance=v.invariance(self.invariance),
            nystrom=nystrom,
            seed=v.whole(seed, "random_state", least=0, most=2**32 - 1),
        )

    def _training_set(self, X: ArrayLike, y: ArrayLike) -> tuple[v.Floats, NDArray[Any]]:
        """The old model goes first, so that a fit that fails leaves none."""
        if self.__sklearn_is_fitted__():
            del self.model_

        self._validate_params()
        if np.ma.is_masked(y):
            raise ValueError("y has masked entries; drop those signals")

        if self.layout not in (None, *get_args(Layout)):
            raise ValueError(f"layout is {self.layout!r}; give one of {get_args(Layout)}")

        first = self.layout == "channels-first"
        rows, own = _flattened(X, first)
        said = None if self.channels is None else v.whole(self.channels, "channels", least=1)
        if own and said and own != said:
            raise ValueError(f"X has {own} channels and channels is {said}; check layout")

        checked, targets = _validate(self, rows, y, ensure_min_samples=2)
        x = _signals(checked, own or said or 1, first)
        if own and not said and self.layout is None and x.shape[1] < own:
            raise ValueError(
                f"X would be signals of length {x.shape[1]} with {own} channels; say which axis "
                'has the channels, with layout="channels-first" or layout="channels-last"'
            )
        return x, targets

    def _fit(self, x: v.Floats, y: list[str] | v.Floats, label_type: str) -> _model.Description:
        options = self._options()
        length = x.shape[1] if self.resample is None else v.whole(self.resample, "resample")
        if self.layers is None:
            design = default_design(length, options.ntk)
        else:
            design = design_of(length, self.layers)

        headings = tuple(getattr(self, "feature_names_in_", ()))
        source = _model.Source(self.layout == "channels-first", headings, label_type)
        return self._adopt(_model.fit(design, x, y, options, source))

    def _adopt(self, model: bytes) -> _model.Description:
        info = _model.describe(model)
        self.model_ = model
        self.architecture_ = Architecture(*info.design)
        self.ridge_ = info.ridge
        self.norm_squared_ = info.norm_squared
        self.loo_error_ = info.loo_error
        self.loo_score_ = info.loo_score
        self.condition_ = info.condition
        self._info = info
        return info

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _outputs(self, X: ArrayLike) -> v.Floats:
        validation.check_is_fitted(self)
        source = self._info.source
        from_file = source.label_type is None
        matched = _in_order_of(source.headings, X) if from_file else None

        # The layout of the command's training file holds only for a frame with its headings.
        first = source.channels_first and (not from_file or matched is not None)
        rows, own = _flattened(X if matched is None else matched, first)
        if self._info.options.resample and np.shape(rows)[1:] != (self.n_features_in_,):
            _in_order_of(source.headings, X)  # or a stray column would be resampled too
            checked = check_array(rows)
        else:
            checked = _validate(self, rows, reset=False)
        return _model.outputs(self.model_, _signals(checked, own or self._info.channels, first))

    def save(self, path: v.Path) -> None:
        """Writes a model file, which the command reads too."""
        validation.check_is_fitted(self)
        _model.save(self.model_, path)

    @classmethod
    def load(cls, path: v.Path) -> Self:
        """A fitted estimator from a model file, with the parameters that made it."""
        estimator = cls()
        info = estimator._adopt(pathlib.Path(path).read_bytes())
        if bool(info.classes) != issubclass(cls, ClassifierMixin):
            other = "CKNClassifier" if info.classes else "CKNRegressor"
            raise ValueError(f"{path} holds a model of the other task; use {other}.load")

        estimator.n_features_in_ = info.design.length * info.channels
        if info.source.label_type is not None:
            estimator.layout = "channels-first" if info.source.channels_first else None
            if info.source.headings:
                estimator.feature_names_in_ = np.array(info.source.headings, dtype=object)
                estimator.n_features_in_ = len(info.source.headings)
        estimator.set_params(
            layers=list(info.design.layers),
            ridge="auto" if info.options.ridge is None else info.options.ridge,
            ntk=info.options.ntk,
            whiten=info.options.whiten,
            difference=info.options.difference,
            resample=info.design.length if info.options.resample else None,
            invariance=info.options.invariance,
            nystrom=list(info.options.nystrom) or None,
            channels=info.channels if info.channels > 1 else None,
            random_state=info.options.seed,
        )
        return estimator


class CKNRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    __doc__ = _Estimator.__doc__

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, targets = self._training_set(X, y)
        self._fit(x, v.reals(targets, "y"), "float64")
        return self

    def predict(self, X: ArrayLike) -> v.Floats:
        return self._outputs(X)[:, 0].copy()


class CKNClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    __doc__ = _Estimator.__doc__

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, labels = self._training_set(X, y)
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has only one class, so there is nothing to learn; give two or more")

        names = [_class_name(label) for label in classes]
        info = self._fit(x, [names[index] for index in indices], _label_type(classes))
        self.classes_ = classes
        self._columns = np.array([info.classes.index(name) for name in names])
        return self

    @classmethod
    def load(cls, path: v.Path) -> Self:
        """The labels get the type that they were fitted with.

        Those of the command's models become integers or booleans, if all are spelled so.
        """
        estimator = super().load(path)
        labels = _labels(estimator._info.classes, estimator._info.source.label_type)
        estimator.classes_, estimator._columns = np.unique(labels, return_index=True)
        return estimator

    def decision_function(self, X: ArrayLike) -> v.Floats:
        """A score for each of classes_ or, with two classes, the second's less the first's."""
        scores = self._outputs(X).take(self._columns, axis=1)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._outputs(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[np.argsort(self._columns)[best]]
        return labels
