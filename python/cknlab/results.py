"""The kinds of result. docs/formats.md explains their keys."""

from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cknlab import _values as v
from cknlab._context import CData, Context
from cknlab._native import lib
from cknlab._result import Plotted, Question, Result
from cknlab._values import Floats

Integers: TypeAlias = NDArray[np.int64]
Records: TypeAlias = list[dict[str, Any]]


class Routed(Plotted):
    """A result of one of several routes. The last keys are there only for "sampling"."""

    route: str
    domain: str  # the signals on which it holds
    samples: int | None = None
    refusal: str | None = None  # why no exact route fits
    trace_error: float | None = None


class Norm(Routed):
    """Whether f is in the RKHS, and what it costs. `in_rkhs` is None where that is undetermined."""

    length: int
    layers: list[str]
    in_rkhs: bool | None
    reason: str | None
    norm_squared: float | None
    log10_norm_squared: float | None
    nearest_norm_squared: float | None
    log10_nearest_norm_squared: float | None
    nearest_norm_squared_text: str | None
    distance: float | None
    log10_distance: float | None
    by_frequency: Records
    by_distance: Records
    within: Records  # the least norm within 10%, 1% and 0.1% of f, or the error asked for
    error_asked: float | None
    errors_on_sphere: bool
    curve: Records | None = None
    decomposition: Floats | None  # the optimal one, as the command saves it

    # How far it can be trusted
    relation: str  # of the squared norm to the truth, such as "exact" or "at-least"
    distance_relation: str
    kind: str
    bound: str | None
    order: int
    digits: int
    bits: int
    certified: bool
    within_rounding: bool
    nearest_within_rounding: bool
    domain: str
    zeroed: int
    zeroed_could_matter: bool
    formula: str | None

    # Of a function on an alphabet
    words: int | None = None
    complexity: float | None = None
    log10_complexity: float | None = None
    nearest_complexity: float | None = None
    log10_nearest_complexity: float | None = None
    complexity_digits: int | None = None
    in_rkhs_on_real_signals: bool | None = None
    real_reason: str | None = None
    terms_cancel: bool | None = None
    by_degree: Records | None = None
    by_span: Records | None = None
    dearest_terms: Records | None = None

    # By harmonics, which give by_degree too
    up_to_degree: Records | None = None
    trend: str | None = None

    # By sampling; the first two also where the rounding of given numbers leaves no digit
    lower_bound: float | None = None
    log10_lower_bound: float | None = None
    growth: Records | None = None
    limited_by_rounding: bool | None = None
    shifts: int | None = None
    trace: float | None = None

    # By features, which also give up_to_degree and all that sampling does
    upper_bound: float | None = None
    log10_upper_bound: float | None = None
    features: dict[str, int | str] | None = None

    # With warp, and with best_pool
    warp: float | None = None
    plain_norm_squared: float | None = None
    warp_penalty: float | None = None
    best_complexity: float | None = None
    log10_best_complexity: float | None = None
    nearest_best_complexity: float | None = None
    best_digits: int | None = None
    best_gains: list[float] | None = None
    best_taps: list[float] | None = None
    best_pool: str | None = None
    best_reason: str | None = None

    # Of a decomposition that was given
    penalty: float | None = None
    log10_penalty: float | None = None
    decomposes: bool | None = None
    mismatch: float | None = None
    mismatch_reason: str | None = None

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.decomposition = None if self.route == "harmonics" else self._array()


class Spectrum(Routed):
    """The kernel's eigenvalues that are not 0, repeated by multiplicity, largest first."""

    _arrays = {
        "eigenvalues": float,
        "log10_eigenvalues": float,
        "energies": float,
        "digits": int,
        "frequencies": int,
        "degrees": int,
    }
    length: int
    layers: list[str]
    eigenvalues: Floats
    log10_eigenvalues: Floats
    digits: Integers
    frequencies: Integers
    degrees: Integers
    terms: list[str]
    trace: float | None
    log10_trace: float | None
    complete: bool
    log10_hidden: float | None
    certified: bool
    words: int
    bits: int

    # By sampling, which gives no digits, frequencies, degrees or terms
    estimated: bool = False
    resolved: int | None = None

    # With warp
    warp: float | None = None
    plain_trace: float | None = None

    # With a function
    energies: Floats | None = None
    energy: float | None = None
    energy_outside: float | None = None


class Inclusion(Plotted):
    """Two spaces against each other. A verdict or a dimension is None where it is undetermined."""

    length: int
    layers: list[str]
    other: list[str]
    domain: str
    first_in_second: bool | None
    second_in_first: bool | None
    dimensions: list[int | None]  # of the first space, the second and their intersection
    step: int
    by_frequency: Records

    # Formulas for norm
    least_function: str | None
    most_function: str | None
    only_in_first: str | None
    only_in_second: str | None

    # The ratios are of the second over the first, on the intersection
    least_ratio_text: str
    most_ratio_text: str
    least_ratio: float | None
    log10_least_ratio: float | None
    least_ratio_digits: int
    least_ratio_relation: str
    most_ratio: float | None
    log10_most_ratio: float | None
    most_ratio_digits: int
    most_ratio_relation: str
    least_complexity_ratio: float | None
    log10_least_complexity_ratio: float | None
    least_complexity_ratio_digits: int
    least_complexity_ratio_relation: str
    most_complexity_ratio: float | None
    log10_most_complexity_ratio: float | None
    most_complexity_ratio_digits: int
    most_complexity_ratio_relation: str
    first_trace: float | None
    log10_first_trace: float | None
    first_trace_digits: int
    first_trace_relation: str
    second_trace: float | None
    log10_second_trace: float | None
    second_trace_digits: int
    second_trace_relation: str

    routes: list[str]
    bits: int
    certified: bool
    doubt: str

    def __bool__(self) -> NoReturn:
        raise TypeError("an inclusion has two verdicts; read first_in_second or second_in_first")


class LayerSpectra(Plotted):
    """A record for each layer, with its `name` and its `values`."""

    length: int
    layers: list[str]
    spectra: Records


class GramSpectrum(Plotted):
    """The eigenvalues of a Gram matrix, largest first."""

    _arrays = {"eigenvalues": float}
    length: int
    layers: list[str]
    eigenvalues: Floats
    rounding_level: float
    instruction_set: str


class LearningCurve(Routed):
    """Mean squared errors of ridge regression. The prediction is an approximation, and is NaN
    where it is withheld."""

    _arrays = {
        "examples": int,
        "predicted": float,
        "degrees_of_freedom": float,
        "measured": float,
        "measured_error": float,
        "misclassified": float,
    }
    length: int
    layers: list[str]
    examples: Integers
    predicted: Floats
    degrees_of_freedom: Floats
    measured: Floats | None = None
    measured_error: Floats | None = None
    misclassified: Floats | None = None
    repeats: int | None = None
    tests: int | None = None
    checked_up_to: int | None = None
    approximation: bool
    warp: float | None = None
    trace: float | None
    energy: float
    energy_outside: float | None

    @property
    def lambda_(self) -> float:
        """The key `lambda`, which Python reserves."""
        return float(vars(self)["lambda"])


class Response(Plotted):
    """`responses` has the shape (Diracs, n, n) for E_pq, and (Diracs, 2, n, n) for E_alpha."""

    length: int
    layers: list[str]
    peaks: Records
    responses: Floats

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        responses = self._array()
        assert responses is not None
        self.responses = responses


class Stability(Plotted):
    """Both sides of Lemma 1 and of Theorem 4. Here `layers` has each layer's terms."""

    length: int
    architecture: list[str]
    change: float
    bound: float
    within_bound: bool
    layers: Records
    pooling_term: float
    signal_norm: float
    invariance: dict[str, Any]
    lemma_applies: bool
    broken_hypotheses: list[str]
    tau_slope: float
    theorem4_applies: bool
    theorem4: Records


class Claim(SimpleNamespace):
    """The check of one claim. Its keys serve as attributes and as indices."""

    id: str
    verdict: str
    ok: bool
    residual: float | None
    tolerance: float

    def __getitem__(self, key: str) -> object:
        return vars(self)[key]


class Verification(Result):
    """True unless a check failed. That of one claim also has the claim's attributes."""

    claims: list[Claim]
    ok: bool
    seed: int

    # With one claim
    id: str
    verdict: str
    residual: float | None
    tolerance: float

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.claims = [Claim(**claim) for claim in self.to_dict()["claims"]]
        if len(self.claims) == 1:
            vars(self).update(vars(self.claims[0]))

    def __bool__(self) -> bool:
        return self.ok


class Comparison(Plotted):
    """Several results as one table, whose `rows` keep their caveats, and as one figure."""

    rows: Records


def _comparison(name: str, cases: list[tuple[str, Result]], ctx: Context) -> CData:
    labels = v.c_texts(ctx, (label for label, _ in cases), "a label")
    answers = ctx.keep([result._answered() for _, result in cases])
    pointers = ctx.new("ckn_result *[]", [answer.pointer for answer in answers])
    heading = v.c_text(ctx, name, "name")
    return ctx.call(lib.ckn_result_of_comparison, heading, len(cases), labels, pointers)


def compare(results: Mapping[Any, Result], name: str = "case") -> Comparison:
    """Results of one kind, as the command's sweep shows them. `name` says what the keys are."""
    if not isinstance(results, Mapping) or not all(isinstance(r, Result) for r in results.values()):
        raise ValueError("the results have no labels; give a dict from labels to results")

    cases = [(str(label), result) for label, result in results.items()]
    return Comparison(partial(_comparison, name, cases))
