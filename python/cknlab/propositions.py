"""Your own statement, tried on small cases by Hypothesis.

>>> from cknlab import strategies
>>> def symmetric(arch, x):
...     return equal(arch.gram(x), arch.gram(x).T)
>>> search(symmetric, arch=strategies.architectures(), x=strategies.signals()).holds
True

A counterexample refutes. That none was found is evidence, and no proof.
"""

import math
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from cknlab import _values as v
from cknlab import strategies as _strategies  # noqa: F401 (it says how to install Hypothesis)
from cknlab._checks import Check, Quantity, at_most, below, equal, quantity, weakest
from cknlab._context import LimitError, Note

# isort: split
import hypothesis
from hypothesis import assume, errors
from hypothesis import strategies as st

__all__ = [
    "Check",
    "Finding",
    "Quantity",
    "assume",
    "at_most",
    "below",
    "equal",
    "quantity",
    "search",
]

Outcome: TypeAlias = Check | bool | np.bool_ | None
Statement: TypeAlias = Callable[..., Outcome | list[Outcome]]
Case: TypeAlias = dict[str, Any]


def _spelled(value: object) -> str:
    """As code, where repr gives none."""
    if isinstance(value, np.ndarray):
        kind = "" if value.dtype in (int, float, bool) else f', "{value.dtype}"'
        return f"np.array({_spelled(value.tolist())}{kind})"
    if isinstance(value, np.ufunc):
        return f"np.{value.__name__}"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if type(value) is list:
        return f"[{', '.join(map(_spelled, value))}]"
    if type(value) is tuple:
        return f"({', '.join(map(_spelled, value))}{',' * (len(value) == 1)})"
    if type(value) is dict:
        return f"{{{', '.join(f'{key!r}: {_spelled(item)}' for key, item in value.items())}}}"
    name = getattr(value, "__qualname__", "")
    return name if name.isidentifier() else repr(value)


def _code(case: Case) -> str:
    lines = "\n".join(f"{name} = {_spelled(value)}" for name, value in case.items())
    names = ", ".join(name for name in ("Architecture", "Layer") if f"{name}(" in lines)
    imports = ["import numpy as np"] * ("np." in lines) + [f"from cknlab import {names}"] * bool(
        names
    )
    return "\n".join([*imports, lines])


@dataclass
class Finding:
    """`holds` is True if some cases held and none failed, False with a counterexample, and None if
    no case could test the statement. The counts are of different cases."""

    name: str
    holds: bool | None = None
    held: int = 0
    undecided: int = 0
    set_aside: int = 0
    case: Case = field(
        default_factory=dict
    )  # the counterexample, the tightest, or an undecided one
    check: Check | None = None  # of that case

    @property
    def code(self) -> str:
        """Runs the statement on that case."""
        if not self.case:
            return ""
        return f"{_code(self.case)}\n{self.name}({', '.join(f'{k}={k}' for k in self.case)})"

    def __bool__(self) -> bool:
        return self.holds is True

    def __repr__(self) -> str:
        counts = f"{self.undecided} undecided, {self.set_aside} set aside"
        headline = {
            True: f"held in {self.held} cases ({counts}), which is evidence and no proof",
            False: "is false",
            None: f"was not tested: no case held or failed ({counts})",
        }[self.holds]
        which = {True: "The tightest case", False: "The smallest counterexample found"}
        label = "An undecided case" if self.holds is None else which[self.holds]
        shown = f"\n# {label}: {self.check!r}\n{self.code}" if self.check is not None else ""
        return f"# {self.name} {headline}.{shown}"


def _copied(value: object) -> object:
    """A statement may change its arguments."""
    if type(value) is list or type(value) is tuple:
        return type(value)(map(_copied, value))
    return value.copy() if isinstance(value, np.ndarray) else value


def _check_of(outcome: object) -> Check:
    if isinstance(outcome, Check):
        return outcome
    if outcome is None or isinstance(outcome, bool | np.bool_):
        return Check(None if outcome is None else bool(outcome), math.inf, "it")
    if isinstance(outcome, list | tuple):
        return weakest([_check_of(item) for item in outcome or [None]])
    raise ValueError(
        f"the statement returned a {type(outcome).__name__}; return a comparison, True, False, "
        "None for undecided, or a list of them"
    )


def _tried(statement: Statement, case: Case) -> Check:
    """A note says that numbers which cannot carry a caveat, such as a Gram matrix, have one."""
    try:
        with warnings.catch_warnings(action="error", category=Note):
            return _check_of(statement(**case))
    except (LimitError, Note) as error:
        return Check(None, math.inf, f"it ({error})")


def search(statement: Statement, /, *, cases: int = 100, seed: int = 1, **given: object) -> Finding:
    """Looks for a case in which the statement fails, and shrinks it.

    Each keyword names an argument of the statement, and gives a strategy or a fixed value. The
    statement returns a comparison, True, False, None for undecided, or a list of them that must all
    hold. `assume` sets a case aside, and one that meets a LimitError or a Note is undecided.
    """
    drawn = [s if isinstance(s, st.SearchStrategy) else st.just(s) for s in given.values()]
    seen: dict[str, tuple[Case, Check | None]] = {}

    def fails(values: tuple[object, ...]) -> bool:
        case = dict(zip(given, values, strict=True))
        key = _code(case)
        seen[key] = (case, None)
        try:
            check = _tried(statement, {name: _copied(value) for name, value in case.items()})
        except (ValueError, AssertionError) as error:
            error.add_note(f"The case was:\n{key}")
            raise
        seen[key] = (case, check)
        return check.holds is False

    settings = hypothesis.settings(
        max_examples=v.whole(cases, "cases", least=1),
        deadline=None,
        database=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    smallest = None
    try:
        source = random.Random(v.whole(seed, "seed", least=0))
        smallest = hypothesis.find(st.tuples(*drawn), fails, settings=settings, random=source)
    except (errors.NoSuchExample, errors.Unsatisfiable):
        pass

    tried = [(case, check) for case, check in seen.values() if check is not None]
    held = [pair for pair in tried if pair[1].holds]
    undecided = [pair for pair in tried if pair[1].holds is None]
    name = getattr(statement, "__name__", "")
    finding = Finding(
        name if name.isidentifier() else "statement",
        held=len(held),
        undecided=len(undecided),
        set_aside=len(seen) - len(tried),
    )
    if smallest is not None:
        finding.holds = False
        finding.case, finding.check = seen[_code(dict(zip(given, smallest, strict=True)))]
    elif held:
        finding.holds = True
        finding.case, finding.check = min(held, key=lambda pair: pair[1].margin)
    elif undecided:
        finding.case, finding.check = undecided[0]
    return finding
