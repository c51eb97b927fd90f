"""Kernels and Grundy values of acyclic graphs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from os import PathLike
from typing import Any, Protocol, TypeVar, overload, runtime_checkable

from spicy_nim import _native

V = TypeVar("V", bound=Hashable)


@runtime_checkable
class Adjacent(Protocol):
    """A graph as NetworkX has it."""

    @property
    def adj(self) -> Mapping[Any, Any]: ...


Graph = Mapping[V, Iterable[V]] | Iterable[tuple[V, V]]
File = str | PathLike[str]


@overload
def kernel(
    graph: File,
    *,
    misere: bool = False,
    header: bool | None = None,
    weighted: bool = False,
    adjacency: bool = False,
    missing: str | Iterable[str] = (),
    as_written: bool = False,
    encoding: str | None = None,
) -> set[str]: ...
@overload
def kernel(graph: Adjacent, *, misere: bool = False, as_written: bool = False) -> set[Any]: ...
@overload
def kernel(graph: Graph[V], *, misere: bool = False, as_written: bool = False) -> set[V]: ...
def kernel(graph: File | Adjacent | Graph[Any], *, misere: bool = False, **options: Any) -> set[Any]:
    """The vertices from which the player to move loses, when a move takes a token along an edge.

    The graph is a mapping from each vertex to those that it has a move to, an iterable of (from, to) pairs, a
    NetworkX DiGraph, or the path of a file that `spicy-nim kernel` reads. A cycle raises ValueError.

    So does a file that could mean two graphs. The keywords header, weighted, adjacency, missing, as_written and
    encoding say which it is, as the command's flags do. In any other graph, a move to None or NaN needs as_written.
    """
    return {vertex for vertex, null, _ in _solve(graph, misere, options) if null}


@overload
def grundy_values(
    graph: File,
    *,
    header: bool | None = None,
    weighted: bool = False,
    adjacency: bool = False,
    missing: str | Iterable[str] = (),
    as_written: bool = False,
    encoding: str | None = None,
) -> dict[str, int]: ...
@overload
def grundy_values(graph: Adjacent, *, as_written: bool = False) -> dict[Any, int]: ...
@overload
def grundy_values(graph: Graph[V], *, as_written: bool = False) -> dict[V, int]: ...
def grundy_values(graph: File | Adjacent | Graph[Any], **options: Any) -> dict[Any, Any]:
    """The Grundy value of each vertex in normal play. The graph is given as for `kernel`."""
    return {vertex: value for vertex, _, value in _solve(graph, False, options)}


def _file_options(
    *,
    header: bool | None = None,
    weighted: bool = False,
    adjacency: bool = False,
    missing: str | Iterable[str] = (),
    as_written: bool = False,
    encoding: str | None = None,
) -> dict[str, object]:
    words = [missing] if isinstance(missing, str) else list(missing)
    return {
        "header": header,
        "weighted": weighted,
        "adjacency": adjacency,
        "missing": words,
        "as_written": as_written,
        "encoding": encoding,
    }


def _solve(
    graph: File | Adjacent | Graph[Any], misere: bool, options: dict[str, Any]
) -> Iterable[tuple[Any, bool, int | None]]:
    if isinstance(graph, str | PathLike):
        return _native.solve_graph_file(graph, misere, _file_options(**options))
    as_written = options.pop("as_written", False)
    if options:
        raise TypeError(f"a graph that is no file takes no keyword {next(iter(options))!r}")
    moves = _moves(graph)
    indexes = {vertex: index for index, vertex in enumerate(moves)}
    numbered = [[indexes.setdefault(to, len(indexes)) for to in _items(tos)] for tos in moves.values()]
    if not as_written:
        _refuse_missing_values(vertex for vertex in indexes if vertex not in moves)
    # Names only serve to show a cycle, but they must differ.
    names = [repr(vertex) for vertex in indexes]
    if len(set(names)) < len(names):
        names = [f"{name} #{index}" for index, name in enumerate(names)]
    solved = _native.solve_graph(names, numbered, misere)
    return ((vertex, null, value) for vertex, (_, null, value) in zip(indexes, solved, strict=True))


def _refuse_missing_values(ends: Iterable[Any]) -> None:
    """A data frame has one of these where a vertex has no move."""
    for end in ends:
        if not isinstance(end, str) and str(end) in ("None", "nan", "<NA>", "NaT"):
            raise ValueError(
                f"{end} may be a vertex, or mean that there is no move; leave it out, or give as_written=True"
            )


def _moves(graph: Adjacent | Graph[Any]) -> Mapping[Any, Iterable[Any]]:
    if isinstance(graph, Mapping):
        # NetworkX's view of edges is a mapping too, from each pair to its attributes.
        if not isinstance(graph, AbstractSet):
            return graph
    elif isinstance(graph, Adjacent):
        return graph.adj
    moves = defaultdict(list)
    for edge in graph:
        ends = list(_items(edge))
        if len(ends) != 2:
            raise ValueError(f"an edge is a pair (from, to), not {edge!r}")
        moves[ends[0]].append(ends[1])
    return moves


def _items(vertices: Iterable[V]) -> Iterable[V]:
    if isinstance(vertices, str | bytes):
        raise TypeError(f"expected vertices in a list or tuple, not the one string {vertices!r}")
    return vertices
