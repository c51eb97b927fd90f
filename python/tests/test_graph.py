"""Kernels of graphs, in every form that is taken."""

from pathlib import Path
from typing import Any

import networkx as nx
import pytest

from spicy_nim import grundy_values, kernel

STICKS = {n: [n - taken for taken in (1, 2, 3) if taken < n] for n in range(1, 13)}
EDGES = [(n, left) for n, lefts in STICKS.items() for left in lefts]


def test_every_form_gives_the_kernel_of_twelve_sticks(tmp_path: Path) -> None:
    assert kernel(STICKS) == kernel(EDGES) == kernel(iter(EDGES)) == {1, 5, 9}
    assert kernel(STICKS, misere=True) == {2, 6, 10}
    assert grundy_values(EDGES) == {n: (n - 1) % 4 for n in STICKS}
    path = tmp_path / "sticks.txt"
    path.write_text("".join(f"{n} {left}\n" for n, left in EDGES))
    assert kernel(path) == kernel(str(path)) == {"1", "5", "9"}


def test_a_networkx_graph_is_read_by_its_edges_even_if_its_vertices_are_pairs() -> None:
    nim: nx.DiGraph[tuple[int, int]] = nx.DiGraph()
    nim.add_edges_from(((a, b), (left, b)) for a in range(4) for b in range(4) for left in range(a))
    nim.add_edges_from(((a, b), (a, left)) for a in range(4) for b in range(4) for left in range(b))
    assert grundy_values(nim) == grundy_values(nim.edges) == {(a, b): a ^ b for a, b in nim}


def test_vertices_that_print_alike_stay_apart() -> None:
    class Anonymous:
        def __repr__(self) -> str:
            return "vertex"

    first, second = Anonymous(), Anonymous()
    edges: list[tuple[object, object]] = [(first, second), (1, "1")]
    assert kernel(edges) == {second, "1"}
    assert kernel({"alone": []}) == {"alone"}


def test_what_is_no_acyclic_graph_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="'a' -> 'b' -> 'a'"):
        kernel([("a", "b"), ("b", "a")])
    with pytest.raises(ValueError, match="cycle"):
        kernel(nx.path_graph(2))
    with pytest.raises(ValueError, match="an edge is a pair"):
        kernel([(1, 2, 3)])  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="one string 'end'"):
        kernel({"start": "end"})
    with pytest.raises(FileNotFoundError):
        kernel(tmp_path / "absent")


@pytest.mark.parametrize(
    ("text", "advice", "options", "values"),
    [
        (
            "Cause,Effect\nrain,mud\nmud,slip",
            "header=True",
            {"header": True},
            {"rain": 0, "mud": 1, "slip": 0},
        ),
        ("from,to\n1,0\n0,NA", 'missing="NA"', {"missing": "NA"}, {"1": 1, "0": 0}),
        ("from,to\n1,NA\n0,-", 'missing="NA"', {"missing": ["NA", "-"]}, {"1": 0, "0": 0}),
        ("digraph { a -> b [dir=back] }", "as_written=True", {"as_written": True}, {"a": 1, "b": 0}),
        ("2 1 0\n1 0", "adjacency=True", {"adjacency": True}, {"2": 2, "1": 1, "0": 0}),
        ("2 1 0\n1 0", "weighted=True", {"weighted": True}, {"2": 0, "1": 1, "0": 0}),
        ("café thé", "encoding=", {"encoding": "latin1"}, {"café": 1, "thé": 0}),
    ],
)
def test_a_doubt_is_an_error_that_names_the_keyword_which_settles_it(
    tmp_path: Path, text: str, advice: str, options: dict[str, Any], values: dict[str, int]
) -> None:
    path = tmp_path / "graph"
    path.write_text(text, encoding="latin1")
    with pytest.raises(ValueError, match=advice):
        kernel(path)
    assert grundy_values(path, **options) == values
    assert kernel(path, **options) == {name for name, value in values.items() if value == 0}


def test_a_keyword_for_files_is_refused_with_any_other_graph() -> None:
    with pytest.raises(TypeError, match="'missing'"):
        kernel(EDGES, missing="NA")  # type: ignore[call-overload]


@pytest.mark.parametrize("blank", [None, float("nan")])
def test_a_move_to_a_missing_value_is_refused_unless_it_is_meant(blank: object) -> None:
    edges: list[tuple[object, object]] = [(1, 0), (0, blank)]
    with pytest.raises(ValueError, match="as_written=True"):
        kernel(edges)
    assert kernel(edges, as_written=True) == {1, blank}
