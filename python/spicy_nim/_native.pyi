from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, SupportsIndex, TypedDict, final, overload, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

__all__ = [
    "VERSION",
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
    "observe_period",
    "prove_period",
    "prove_shift",
    "run",
    "solve_graph",
    "solve_graph_file",
]

VERSION: str

class OutOfReachError(Exception): ...
class DamagedTableError(OSError): ...

@final
class Position:
    def __new__(
        cls,
        bland: Position | str | Iterable[SupportsIndex],
        spicy: Iterable[SupportsIndex] | None = None,
        *,
        hot: bool = False,
    ) -> Position: ...
    @property
    def bland(self) -> tuple[int, ...]: ...
    @property
    def spicy(self) -> tuple[int, ...]: ...
    @property
    def hot(self) -> bool: ...
    @property
    def total(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs__(self) -> tuple[str]: ...

@final
class Verdict:
    @property
    def checked(self) -> int: ...
    @property
    def failures(self) -> int: ...
    @property
    def counterexamples(self) -> list[Position]: ...
    @property
    def max_total(self) -> int: ...
    def __bool__(self) -> bool: ...

@type_check_only
class _Choices(TypedDict, total=False):
    min_total: int
    where: str | None
    hot: bool
    reduced: bool
    bland_rows: int | None
    spicy_rows: int | None
    longest_bland: int | None
    longest_spicy: int | None

@final
class Table:
    def __new__(cls, path: str | PathLike[str]) -> Table: ...
    @property
    def path(self) -> Path: ...
    @property
    def max_total(self) -> int: ...
    @property
    def misere(self) -> bool: ...
    @property
    def digest(self) -> str: ...
    @property
    def is_compact(self) -> bool: ...
    def verify(
        self,
        *,
        digest: str | None = None,
        sample: int = 0,
        deep: bool = False,
        max_total: int | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> None: ...
    def fingerprints(self, *, progress: Callable[[str, int, int], object] | None = None) -> list[str]: ...
    def compact(
        self,
        path: str | PathLike[str],
        max_total: int | None = None,
        *,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Table: ...
    def is_null(self, position: Position | str) -> bool: ...
    def are_null(self, positions: Iterable[Position | str]) -> NDArray[np.bool_]: ...
    def census(self, *, by_sides: bool = False) -> list[dict[str, int]]: ...
    def scan(self, max_total: int | None = None, **choices: Unpack[_Choices]) -> Scan: ...
    @overload
    def null_positions(
        self, max_total: int | None = None, *, show: None = None, **choices: Unpack[_Choices]
    ) -> Iterator[Position]: ...
    @overload
    def null_positions(
        self, max_total: int | None = None, *, show: Mapping[str, str], **choices: Unpack[_Choices]
    ) -> Iterator[dict[str, Any]]: ...
    def check(
        self,
        claim: str,
        max_total: int | None = None,
        *,
        limit: int = 10,
        first: bool = False,
        **choices: Unpack[_Choices],
    ) -> Verdict: ...
    def __getnewargs__(self) -> tuple[Path]: ...

@final
class Scan:
    def __new__(
        cls,
        max_total: int,
        *,
        min_total: int = 0,
        where: str | None = None,
        hot: bool = False,
        reduced: bool = False,
        bland_rows: int | None = None,
        spicy_rows: int | None = None,
        longest_bland: int | None = None,
        longest_spicy: int | None = None,
        misere: bool = False,
        take: Iterable[SupportsIndex] | None = None,
        no_repeat: bool = False,
    ) -> Scan: ...
    @overload
    def positions(self, *, null: bool | None = None, show: None = None) -> Iterator[Position]: ...
    @overload
    def positions(self, *, null: bool | None = None, show: Mapping[str, str]) -> Iterator[dict[str, Any]]: ...
    @overload
    def sample(
        self, size: int, *, seed: int | None = None, null: bool | None = None, show: None = None
    ) -> Iterator[Position]: ...
    @overload
    def sample(
        self, size: int, *, seed: int | None = None, null: bool | None = None, show: Mapping[str, str]
    ) -> Iterator[dict[str, Any]]: ...
    def count(self, *, null: bool | None = None) -> int: ...
    def count_by(self, keys: Mapping[str, str], *, null: bool | None = None) -> list[dict[str, int]]: ...
    def check(self, claim: str, *, limit: int = 10, first: bool = False) -> Verdict: ...

@final
class Oracle:
    def __new__(
        cls,
        table: Table | None = None,
        *,
        misere: bool = False,
        take: Iterable[SupportsIndex] | None = None,
        proofs: Sequence[Automaton] | None = None,
    ) -> Oracle: ...
    def is_null(self, position: Position | str) -> bool: ...
    def are_null(self, positions: Iterable[Position | str]) -> NDArray[np.bool_]: ...
    def moves(self, position: Position | str) -> list[Position]: ...
    def winning_moves(self, position: Position | str) -> list[Position]: ...
    def grundy(self, position: Position | str) -> int: ...
    def remoteness(self, position: Position | str) -> int: ...
    def best_move(self, position: Position | str) -> Position | None: ...
    def completion(self, position: Position | str) -> int: ...
    def completions(self, positions: Iterable[Position | str]) -> NDArray[np.int64]: ...

@final
class Period:
    @property
    def period(self) -> int: ...
    @property
    def preperiod(self) -> int: ...
    @property
    def values(self) -> list[int]: ...
    def completion(self, x: SupportsIndex) -> int: ...

@final
class Automaton:
    @property
    def states(self) -> int: ...
    @property
    def least_states(self) -> int: ...
    @property
    def views(self) -> int: ...
    def shift(self, spicy: Iterable[SupportsIndex]) -> int: ...
    def dot(self) -> str: ...
    def certificate(self) -> str: ...
    @staticmethod
    def from_certificate(text: str) -> Automaton: ...

def complete(
    pattern: str,
    ranges: Mapping[str, range] | None = None,
    *,
    where: str | None = None,
    show: Mapping[str, str] | None = None,
    table: Table | None = None,
    proofs: Sequence[Automaton] | None = None,
) -> list[dict[str, Any]]: ...
def observe_period(terms: Iterable[SupportsIndex]) -> tuple[int, int] | None: ...
def prove_period(pattern: str, *, max_steps: int | None = None) -> Period: ...
def prove_shift(bland: str | Iterable[SupportsIndex], *, max_steps: int | None = None) -> Automaton: ...
def generate(
    path: str | PathLike[str],
    max_total: int,
    *,
    bland_rows: int | None = None,
    spicy_rows: int | None = None,
    longest_bland: int | None = None,
    longest_spicy: int | None = None,
    misere: bool | None = None,
    threads: int | None = None,
    memory: int | None = None,
    compact: bool = False,
    restart: bool = False,
    progress: Callable[[str, int, int], object] | None = None,
) -> Table: ...
def run(args: Sequence[str]) -> int: ...
def solve_graph(
    names: Sequence[str], moves: Sequence[Sequence[int]], misere: bool
) -> list[tuple[str, bool, int | None]]: ...
def solve_graph_file(
    path: str | PathLike[str], misere: bool, options: dict[str, object]
) -> list[tuple[str, bool, int | None]]: ...
