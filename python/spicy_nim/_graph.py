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
def kernel(graph: File, *, misere: bool = False) -> set[str]: ...
@overload
def kernel(graph: Adjacent, *, misere: bool = False) -> set[Any]: ...
@overload
def kernel(graph: Graph[V], *, misere: bool = False) -> set[V]: ...
def kernel(graph: File | Adjacent | Graph[Any], *, misere: bool = False) -> set[Any]:
    """The vertices from which the player to move loses, when a move takes a token along an edge.

    The graph is a mapping from each vertex to those that it has a move to, an iterable of (from, to) pairs, a
    NetworkX DiGraph, or the path of a file that `spicy-nim kernel` reads. A cycle raises ValueError.
    """
    return {vertex for vertex, null, _ in _solve(graph, misere) if null}


@overload
def grundy_values(graph: File) -> dict[str, int]: ...
@overload
def grundy_values(graph: Adjacent) -> dict[Any, int]: ...
@overload
def grundy_values(graph: Graph[V]) -> dict[V, int]: ...
def grundy_values(graph: File | Adjacent | Graph[Any]) -> dict[Any, Any]:
    """The Grundy value of each vertex in normal play. The graph is given as for `kernel`."""
    return {vertex: value for vertex, _, value in _solve(graph, misere=False)}


def _solve(graph: File | Adjacent | Graph[Any], misere: bool) -> Iterable[tuple[Any, bool, int | None]]:
    if isinstance(graph, str | PathLike):
        return _native.solve_graph_file(graph, misere)
    moves = _moves(graph)
    indexes = {vertex: index for index, vertex in enumerate(moves)}
    numbered = [[indexes.setdefault(to, len(indexes)) for to in _items(tos)] for tos in moves.values()]
    # Names only serve to show a cycle, but they must differ.
    names = [repr(vertex) for vertex in indexes]
    if len(set(names)) < len(names):
        names = [f"{name} #{index}" for index, name in enumerate(names)]
    solved = _native.solve_graph(names, numbered, misere)
    return ((vertex, null, value) for vertex, (_, null, value) in zip(indexes, solved, strict=True))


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
