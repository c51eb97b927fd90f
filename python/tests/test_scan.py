"""Scans, with and without a table."""

from collections import Counter
from pathlib import Path

import pytest

import spicy_nim
from spicy_nim import Oracle, OutOfReachError, Position, Scan, Table


def test_bounds_keep_the_positions_within_them(table: Table) -> None:
    def is_within(position: Position) -> bool:
        few = len(position.bland) <= 3 and len(position.spicy) <= 2
        return few and max(position.bland, default=0) <= 6 and max(position.spicy, default=0) <= 4

    expected = {found for found in table.null_positions(18) if is_within(found) and found.total >= 9}
    bounded = table.null_positions(
        18, min_total=9, bland_rows=3, spicy_rows=2, longest_bland=6, longest_spicy=4
    )
    assert set(bounded) == expected
    assert len(expected) > 20
    assert table.check("null == (sum(bland) == sum(spicy))", bland_rows=1)
    assert not table.check("null == (sum(bland) == sum(spicy))", bland_rows=2)


def test_bounds_that_are_left_out_are_the_tables_own(tmp_path: Path) -> None:
    narrow = spicy_nim.generate(tmp_path, 12, bland_rows=2, misere=True)
    expected = list(Scan(12, bland_rows=2, spicy_rows=1, misere=True).positions(null=True))
    assert list(narrow.null_positions(spicy_rows=1, bland_rows=None)) == expected
    with pytest.raises(OutOfReachError, match="does not hold"):
        narrow.scan(bland_rows=3).count(null=True)


def test_shown_values_belong_to_their_positions(table: Table) -> None:
    records = list(table.null_positions(14, show={"e": "sum(bland) - sum(spicy)", "few": "len(bland) < 3"}))
    assert [record["position"] for record in records] == list(table.null_positions(14))
    for record in records:
        position = record["position"]
        assert list(record) == ["position", "e", "few"]
        assert record["e"] == sum(position.bland) - sum(position.spicy)
        assert record["few"] is (len(position.bland) < 3)


def test_other_rules_give_the_oracles_answers() -> None:
    oracle = Oracle(take=[1, 3])
    records = list(Scan(9, take=[1, 3], hot=True).positions(show={"g": "grundy"}))
    assert all(record["g"] == oracle.grundy(record["position"]) for record in records)
    assert len(records) == Scan(9).count()
    for found in Scan(9, no_repeat=True, spicy_rows=0, min_total=1).positions(show={"null": "null"}):
        assert found["null"] == Oracle().is_null(",".join(f"{row}*" for row in found["position"].bland))


def test_counts_are_those_of_the_positions() -> None:
    scan = Scan(12, reduced=True)
    counts = Counter((len(found.bland), len(found.spicy)) for found in scan.positions(null=False))
    records = scan.count_by({"b": "len(bland)", "s": "len(spicy)"}, null=False)
    assert records == [{"b": b, "s": s, "count": count} for (b, s), count in sorted(counts.items())]
    assert scan.count(null=False) == counts.total() == scan.count() - scan.count(null=True)
    assert scan.count_by({}) == [{"count": scan.count()}]


def test_questions_remoteness_and_wins_can_be_shown(table: Table) -> None:
    oracle, misere = Oracle(), Oracle(misere=True)
    lengths = {}
    show = {"m": "misere_null(bland + [2], spicy)", "r": "remoteness", "w": "wins", "t": "total"}
    for record in table.scan(9).positions(show=show):
        position = record["position"]
        assert record["m"] is misere.is_null(Position([*position.bland, 2], position.spicy))
        lengths[position] = record["r"]
        assert (record["w"], record["t"]) == (len(oracle.winning_moves(position)), position.total)
    assert (lengths[Position("(2,2;5)")], lengths[Position("(;5)")]) == (5, 1)
    with pytest.raises(OutOfReachError, match="is unknown"):
        table.check("null(bland + [900,800,701,333], [600,500,400,300,77])")


def test_first_stops_at_the_first_total_that_fails(table: Table) -> None:
    claim = "!null || total % 2 == 0"
    for verdict in [Scan(58).check(claim, first=True), table.check(claim, first=True)]:
        assert (verdict.max_total, verdict.checked) == (11, Scan(11).count())
        assert verdict.counterexamples == [Position("(2,5;3,1)")]


def test_a_sample_is_a_part_of_the_positions(table: Table) -> None:
    drawn = list(Scan(14).sample(20, seed=3, null=True))
    assert len(set(drawn)) == 20
    assert set(drawn) < set(table.null_positions(14))
    records = table.scan(14).sample(20, seed=3, null=True, show={"t": "total"})
    assert list(records) == [{"position": position, "t": position.total} for position in drawn]
    assert list(Scan(14).sample(20)) != list(Scan(14).sample(20))


def test_what_cannot_be_done_is_refused(table: Table) -> None:
    with pytest.raises(OutOfReachError, match="too large for a temporary one"):
        Scan(100).count(null=True)
    with pytest.raises(OutOfReachError, match="reaches total"):
        Scan(100, take=[1, 2]).check("null")
    with pytest.raises(ValueError, match="another name"):
        table.null_positions(show={"position": "1"})
    with pytest.raises(ValueError, match="division by zero"):
        list(table.null_positions(show={"x": "1 / len(bland)"}))
    with pytest.raises(TypeError, match="blend_rows"):
        table.check("null", blend_rows=1)  # type: ignore[call-arg]
