"""Convolutional kernels on cyclic 1D domains: norms, spectra, learning curves and claims.

>>> import cknlab
>>> arch = cknlab.Architecture(12, ["pool=dirac", "patch=3,kernel=power:2"])
>>> round(arch.norm(weights="mod(v-u,n)==1").norm_squared, 9)
3.0

cknlab.operators has the linear operators, and cknlab.sklearn the estimators. cknlab.propositions
searches for counterexamples among the cases that cknlab.strategies draws.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from cknlab import results
from cknlab._architecture import Architecture
from cknlab._claims import claims, verify
from cknlab._context import LimitError, Note, string
from cknlab._functions import Local, all_signals
from cknlab._layers import Layer
from cknlab._native import lib
from cknlab.results import compare

if TYPE_CHECKING:
    from cknlab import operators as operators
    from cknlab import propositions as propositions
    from cknlab import sklearn as sklearn
    from cknlab import strategies as strategies
else:

    def __getattr__(name: str) -> ModuleType:
        """These import slow or optional packages, so they wait until they are needed."""
        if name in ("operators", "propositions", "sklearn", "strategies"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = string(lib.ckn_version())
__all__ = [
    "Architecture",
    "Layer",
    "LimitError",
    "Local",
    "Note",
    "all_signals",
    "claims",
    "compare",
    "operators",
    "results",
    "verify",
]
