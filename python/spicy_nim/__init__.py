"""Null positions of spicy nim: tables, solvers, and tests of patterns.

>>> import spicy_nim
>>> spicy_nim.Oracle().is_null("(2,9;6,4)")
True
"""

from spicy_nim import _native
from spicy_nim._graph import grundy_values, kernel
from spicy_nim._native import (
    Automaton,
    DamagedTableError,
    Oracle,
    OutOfReachError,
    Period,
    Position,
    Scan,
    Table,
    Verdict,
    complete,
    generate,
    observe_period,
    prove_period,
    prove_shift,
)

__all__ = [
    "Automaton",
    "DamagedTableError",
    "Oracle",
    "OutOfReachError",
    "Period",
    "Position",
    "Scan",
    "Table",
    "Verdict",
    "complete",
    "generate",
    "grundy_values",
    "kernel",
    "observe_period",
    "prove_period",
    "prove_shift",
]
__version__: str = _native.VERSION
