"""An architecture, and all that can be asked of it."""

from collections.abc import Iterable
from functools import partial
from typing import Literal, Self

from numpy.typing import ArrayLike

from cknlab import _functions as functions
from cknlab import _questions as questions
from cknlab import _values as v
from cknlab import results
from cknlab._context import Context
from cknlab._functions import Alphabet, Function, Weights
from cknlab._layers import Layers, c_arch, default_design, design_of
from cknlab._native import ffi, lib
from cknlab._subject import subject_of

LAYER_SPECTRA = {
    "filter": lib.CKN_SPECTRUM_FILTER,
    "interaction": lib.CKN_SPECTRUM_INTERACTION,
    "patch": lib.CKN_SPECTRUM_PATCH,
}


def optional(value: int | None, name: str) -> int:
    """The library takes 0 for its default."""
    return 0 if value is None else v.whole(value, name, least=1)


def allowed_error(within: float | None) -> float:
    """0 for none."""
    if within is not None and (isinstance(within, str) or not 0 < within < 1):
        raise ValueError(f"within cannot be {within!r}; give a share between 0 and 1, such as 0.01")
    return float(within or 0)


def warp_weight(warp: float | None) -> float | None:
    return None if warp is None else v.amount(warp, "warp")


def norm_options(
    digits: int | None, ntk: bool, samples: int | None, seed: int
) -> questions.NormOptions:
    return questions.NormOptions(
        digits=optional(digits, "digits"),
        ntk=v.flag(ntk, "ntk"),
        samples=optional(samples, "samples"),
        seed=v.whole(seed, "seed", least=0),
    )


def decomposition_rows(decomposition: ArrayLike) -> v.Floats:
    """The last axis holds the positions, and those before it the channels."""
    array = v.reals(decomposition, "decomposition", copy=True)
    if array.ndim == 0 or array.size == 0:
        raise ValueError("the decomposition has no rows; give one for each channel")
    return array.reshape(-1, array.shape[-1])


class Architecture:
    """Layers on signals of one length, first layer first. It never changes.

    A layer is text such as "patch=3,kernel=exp:0.6,pool=gauss:1", or a Layer. Signals have the
    shape (signals, length) or (signals, length, channels), or are one signal.
    """

    def __init__(self, length: int, layers: Layers) -> None:
        self._design = design_of(length, layers)

    @classmethod
    def default(cls, length: int) -> Self:
        """The two layers that `cknlab fit` picks for this length."""
        return cls(*default_design(length, ntk=False))

    @property
    def length(self) -> int:
        return self._design.length

    @property
    def layers(self) -> list[str]:
        """As text, with every key."""
        return list(self._design.layers)

    def __repr__(self) -> str:
        return f"Architecture({self.length}, {self.layers})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Architecture) and self._design == other._design

    def __hash__(self) -> int:
        return hash(self._design)

    def gram(
        self,
        X: ArrayLike,
        Y: ArrayLike | None = None,
        ntk: bool = False,
        *,
        invariance: float | str = 0,
    ) -> v.Floats:
        """K(x_i, y_j). `invariance` warps the kernel against the shifts of X, with that weight."""
        with Context() as ctx:
            kernel = (c_arch(ctx, self._design), v.c_kind(ntk), v.invariance(invariance))
            x = v.c_signals(ctx, v.signals(X, "X"))
            y = ffi.NULL
            if Y is not None:
                y = ctx.new("ckn_signals *", v.c_signals(ctx, v.signals(Y, "Y")))
            return v.from_matrix(ctx.call(lib.ckn_gram_invariant, *kernel, x, y))

    def features(self, X: ArrayLike) -> v.Floats:
        """Psi(x), with the shape (signals, channels, positions). Each is laid out as an F is."""
        x = v.signals(X, "X")
        with Context() as ctx:
            arch = c_arch(ctx, self._design)
            result = ctx.call(lib.ckn_result_of_features, arch, v.c_signals(ctx, x))
            features = lib.ckn_result_array(result)
            return v.borrowed(features.data, *features.shape[0:3]).copy()

    def norm(
        self,
        function: Function | None = None,
        *,
        weights: Weights | None = None,
        decomposition: ArrayLike | None = None,
        alphabet: Alphabet | None = None,
        digits: int | None = None,
        ntk: bool = False,
        curve: bool = False,
        signals: ArrayLike | None = None,
        samples: int | None = None,
        seed: int = 1,
        warp: float | None = None,
        best_pool: bool = False,
        exact: bool = False,
        within: float | None = None,
    ) -> results.Norm:
        """The RKHS norm of a function on an alphabet (-1 and 1 unless given), or of weights.

        A function is a formula in x(i), a Local or a list of them, a callable of one signal, or its
        values on all_signals. Weights are a formula, a callable of the positions, or an array. A
        decomposition is priced beside the least one, and without weights it defines the function.
        `digits` lets ball arithmetic run until it has so many. `curve` adds the least norm for each
        allowed error. Numbers other than whole ones carry the rounding of their type, unless
        `exact` says that they are meant as the decimals that they show.

        `within`, such as 0.01, asks for the least squared norm of a member within that relative
        error of f. It is `result.within[0]`, between "low" and "high", which an exact route makes
        equal.

        Where no exact route fits, sampling gives a `lower_bound`. `samples` asks for that, from so
        many signals. `signals` take the place of the alphabet, and the function is then a formula,
        a callable of one signal, or its values on them.

        `warp` adds that weight times E (f(shifted x) - f(x))^2 / E K(x, x) to the squared norm.
        `best_pool` also finds the last filter under which f has the least complexity.
        """
        has_weights = weights is not None or decomposition is not None
        if has_weights == (function is not None):
            raise ValueError(
                "the function is missing or given twice; pass function, or else weights, "
                "decomposition or both"
            )
        options = norm_options(digits, ntk, samples, seed)._replace(
            curve=v.flag(curve, "curve"),
            warp=warp_weight(warp),
            best_pool=v.flag(best_pool, "best_pool"),
            exact=v.flag(exact, "exact"),
            within=allowed_error(within),
        )

        if function is not None:
            subject = subject_of(function, self.length, alphabet, signals)
            return results.Norm(partial(questions.norm_of_function, self._design, subject, options))

        if alphabet is not None or ntk:
            raise ValueError("weights take neither alphabet nor ntk; drop them, or pass function")
        if signals is not None or samples is not None:
            raise ValueError("weights are not sampled; drop signals and samples, or pass function")
        w = None if weights is None else self._tabulated(weights)
        given = None if decomposition is None else decomposition_rows(decomposition)
        return results.Norm(partial(questions.norm_of_weights, self._design, w, given, options))

    def _tabulated(self, weights: Weights) -> str | v.Floats:
        with Context() as ctx:
            order = ctx.call(lib.ckn_weights_order, c_arch(ctx, self._design))
        return functions.tabulated_weights(weights, self.length, order)

    def spectrum(
        self,
        function: Function | None = None,
        *,
        alphabet: Alphabet | None = None,
        digits: int | None = None,
        ntk: bool = False,
        signals: ArrayLike | None = None,
        samples: int | None = None,
        seed: int = 1,
        warp: float | None = None,
    ) -> results.Spectrum:
        """The Mercer spectrum for samples drawn from the alphabet, and where a function lies.

        It is `estimated` where no exact route fits, and with `samples` or `signals` as in norm.
        """
        subject = subject_of(function, self.length, alphabet, signals)
        options = norm_options(digits, ntk, samples, seed)._replace(warp=warp_weight(warp))
        return results.Spectrum(partial(questions.spectrum, self._design, subject, options))

    def inclusion(
        self,
        other: "Architecture | Layers",
        *,
        alphabet: Alphabet | None = None,
        digits: int | None = None,
        ntk: bool = False,
        other_ntk: bool = False,
    ) -> results.Inclusion:
        """Whether each of two spaces lies in the other, decided for all functions on the alphabet.

        `other` is an architecture of this length, or its layers. A ratio is the squared norm under
        `other` over that under this architecture.
        """
        second = other if isinstance(other, Architecture) else Architecture(self.length, other)
        options = questions.InclusionOptions(
            alphabet=functions.alphabet_text(functions.SIGNS if alphabet is None else alphabet),
            digits=optional(digits, "digits"),
            ntk=v.flag(ntk, "ntk"),
            other_ntk=v.flag(other_ntk, "other_ntk"),
        )
        question = partial(questions.inclusion, self._design, second._design, options)
        return results.Inclusion(question)

    def layer_spectra(
        self,
        kind: Literal["filter", "interaction", "patch"],
        *,
        dimension: int | None = None,
        degrees: int = 16,
    ) -> results.LayerSpectra:
        """The spectrum of each layer's pooling, E_pq or patch kernel.

        That of a patch kernel is on the sphere of this dimension (the patch's size unless given),
        up to this degree.
        """
        if kind not in list(LAYER_SPECTRA):
            raise ValueError(f"{kind!r} is not a spectrum; use one of {', '.join(LAYER_SPECTRA)}")
        if kind != "patch" and (dimension, degrees) != (None, 16):
            raise ValueError(f"a spectrum of the {kind} has no dimension or degrees; drop them")
        count = v.whole(v.whole(degrees, "degrees", least=0) + 1, "degrees")
        request = (LAYER_SPECTRA[kind], optional(dimension, "dimension"), count)
        return results.LayerSpectra(partial(questions.layer_spectra, self._design, *request))

    def gram_spectrum(
        self, X: ArrayLike, *, ntk: bool = False, invariance: float | str = 0
    ) -> results.GramSpectrum:
        """The eigenvalues of gram(X), and the level under which they are rounding."""
        request = (v.signals(X, "X", copy=True), v.flag(ntk, "ntk"), v.invariance(invariance))
        return results.GramSpectrum(partial(questions.gram_spectrum, self._design, *request))

    def learning_curve(
        self,
        function: Function,
        examples: Iterable[int] | None = None,
        *,
        alphabet: Alphabet | None = None,
        ridge: float | None = None,
        noise: float = 0,
        measure: int | None = None,
        seed: int = 1,
        ntk: bool = False,
        signals: ArrayLike | None = None,
        samples: int | None = None,
        warp: float | None = None,
    ) -> results.LearningCurve:
        """The predicted error of ridge regression, for 8, 16, ... 1024 examples unless given.

        `ridge` is the command's lambda, 1e-6 unless given. `noise` is the labels' standard
        deviation. `measure` runs so many real fits for each number of examples; without it, a few
        check the prediction. It is NaN where they contradict it.

        Without an exact spectrum, the curve is only measured. That is so with `samples`, the number
        of test signals, and with `signals`. On those, the function may be their labels: numbers,
        or text for classes.
        """
        sizes = () if examples is None else v.wholes(examples, "examples")
        if examples is not None and not sizes:
            raise ValueError("examples is empty; give at least one number of examples")
        options = questions.LearningOptions(
            examples=sizes,
            ridge=None if ridge is None else v.amount(ridge, "ridge"),
            noise=v.amount(noise, "noise"),
            repeats=optional(measure, "measure"),
            seed=v.whole(seed, "seed", least=0),
            ntk=v.flag(ntk, "ntk"),
            samples=optional(samples, "samples"),
            warp=warp_weight(warp),
        )

        subject = subject_of(function, self.length, alphabet, signals)
        question = partial(questions.learning_curve, self._design, subject, options)
        return results.LearningCurve(question)

    def response(self, p: int, q: int, at: Iterable[int]) -> results.Response:
        """The first layer's E_pq of a Dirac at each of these positions, after the pooling."""
        request = (v.whole(p, "p"), v.whole(q, "q"), v.wholes(at, "at"))
        return results.Response(partial(questions.responses, self._design, *request))

    def nested_response(self, alpha: Iterable[int], at: Iterable[int]) -> results.Response:
        """E_alpha of three layers, for alpha = (p, q, r, p', q', r'), as two maps a Dirac."""
        indices = v.wholes(alpha, "alpha")
        if len(indices) != 6:
            raise ValueError(f"alpha has {len(indices)} indices; give six")
        request = (indices, v.wholes(at, "at"))
        return results.Response(partial(questions.nested_responses, self._design, *request))

    def stability(
        self,
        tau: v.OnCircle,
        signal: v.OnCircle | None = None,
        *,
        rounded: bool = False,
        invariance: float | str = 1,
        against: v.OnCircle | None = None,
    ) -> results.Stability:
        """The warped network's change under the displacement tau, and its bounds.

        Each of tau, signal and against is a formula in u, a callable of u or an array. The signal
        may have the shape (length, channels), and is two sinusoids unless given. W damps the
        displacement `against`, or else a shift by one sample, with the weight `invariance`.
        """
        move = questions.Deformation(
            tau=v.on_circle(tau, self.length, "tau"),
            rounded=v.flag(rounded, "rounded"),
            against=None if against is None else v.on_circle(against, self.length, "against"),
            invariance=v.invariance(invariance),
        )
        x = None if signal is None else self._one_signal(signal)
        return results.Stability(partial(questions.stability, self._design, x, move))

    def _one_signal(self, signal: v.OnCircle) -> v.Floats:
        """With a position a row."""
        if isinstance(signal, str) or callable(signal):
            signal = v.on_circle(signal, self.length, "signal")

        x = v.reals(signal, "signal", copy=True)
        if x.ndim not in (1, 2) or len(x) != self.length:
            raise ValueError(
                f"signal has the shape {x.shape}; give {self.length} values, or as many rows of "
                "channels"
            )
        return x if x.ndim == 2 else x[:, None]
