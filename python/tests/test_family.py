"""Patterns, and the periods that they show."""

import pytest

from spicy_nim import Oracle, OutOfReachError, Position, Table, complete, observe_period


def test_members_are_completed_as_the_oracle_completes_them(table: Table) -> None:
    ranges = {"m": range(3), "x": range(2, 6)}
    records = complete("x,?;[3]*m,x-1", ranges, where="x != 4", show={"odd": "total % 2 == 1"}, table=table)
    assert [(record["m"], record["x"]) for record in records] == [(m, x) for m in range(3) for x in (2, 3, 5)]
    for record in records:
        x, spicy = record["x"], [3] * record["m"] + [record["x"] - 1]
        row = Oracle().completion(Position([x], spicy))
        assert list(record) == ["position", "row", "m", "x", "shift", "odd"]
        assert (record["position"], record["row"]) == (Position([x, row], spicy), row)
        assert record["shift"] == row - sum(spicy)
        assert record["odd"] is (record["position"].total % 2 == 1)
    assert complete("2,?;6,4") == [{"position": Position("(2,9;6,4)"), "row": 9, "shift": -1}]


def test_a_period_is_observed_in_any_numbers() -> None:
    assert observe_period(record["shift"] for record in complete("2,?;x,x", {"x": range(61)})) == (1, 8)
    assert observe_period(range(50)) is None


def test_what_cannot_be_done_is_refused() -> None:
    for pattern, ranges, cause in [
        ("x,?", {"x": range(0, 9, 2)}, "a step of 1"),
        ("x,?", {"x": range(0)}, "must have a value"),
        ("x,?", {"x": range(-1, 3)}, "neither negative"),
        ("x,?", {}, "needs a range"),
        ("row,?", {"row": range(3)}, "another name"),
        ("x-1,?", {"x": range(3)}, "a negative row"),
        ("x,y,?", {"x": range(4096), "y": range(4096)}, "more than"),
    ]:
        with pytest.raises(ValueError, match=cause):
            complete(pattern, ranges)
    with pytest.raises(OutOfReachError, match="900,800"):
        complete("900,800,701,333,?;600,500,400,300,77")
