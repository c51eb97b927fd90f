"""Null positions of spicy nim: tables, solvers, and tests of patterns.

>>> import spicy_nim
>>> spicy_nim.Oracle().is_null("(2,9;6,4)")
True
"""

from spicy_nim import _native
from spicy_nim._graph import grundy_values, kernel
from spicy_nim._native import (
    DamagedTableError,
    Oracle,
    OutOfReachError,
    Position,
    Scan,
    Table,
    Verdict,
    generate,
)

__all__ = [
    "DamagedTableError",
    "Oracle",
    "OutOfReachError",
    "Position",
    "Scan",
    "Table",
    "Verdict",
    "generate",
    "grundy_values",
    "kernel",
]
__version__: str = _native.VERSION
