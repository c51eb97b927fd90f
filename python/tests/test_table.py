import multiprocessing
import pickle
from pathlib import Path

import pytest
from conftest import Expected

from spicy_nim import DamagedTableError, Oracle, OutOfReachError, Position, Table, generate


def test_the_table_has_the_expected_positions(table: Table, expected: Expected) -> None:
    records = [record for record in expected("positions") if Position(record["position"]).total <= 40]
    assert len(records) > 100
    for column, suffix in [("cold", ""), ("hot", "H")]:
        texts = [record["position"] + suffix for record in records]
        nulls = [record[column] == "P" for record in records]
        assert table.are_null(texts).tolist() == nulls
        assert [table.is_null(text) for text in texts] == nulls


@pytest.mark.parametrize(
    ("name", "by_sides", "count"), [("census", False, 41), ("census-by-sides", True, 861)]
)
def test_the_census_is_as_expected(
    table: Table, expected: Expected, name: str, by_sides: bool, count: int
) -> None:
    records = [{key: int(value) for key, value in record.items()} for record in expected(name)]
    assert table.census(by_sides=by_sides) == records[:count]


def test_the_fingerprints_are_as_expected_in_every_format(table: Table, expected: Expected) -> None:
    known = [record["fingerprint"] for record in expected("fingerprints")]
    assert table.fingerprints() == known[:41]
    assert Table(Path(__file__).parents[2] / "data/fixtures/2/extended").fingerprints() == known[:33]


@pytest.mark.parametrize("hot", [False, True])
def test_iteration_gives_each_null_position_once_by_rising_total(table: Table, hot: bool) -> None:
    positions = list(table.null_positions(22, hot=hot))
    census = table.census()[:23]
    totals = [row["total"] for row in census for _ in range(row["hot_null" if hot else "cold_null"])]
    assert [position.total for position in positions] == totals
    assert len(set(positions)) == len(positions)
    assert Oracle().are_null(positions).all()


def test_iteration_can_be_narrowed(table: Table) -> None:
    where = "len(bland) == 2 && spicy == [6,4] && bland[0] <= 4"
    assert {position.bland for position in table.null_positions(where=where)} == {
        (1, 11),
        (2, 9),
        (3, 8),
        (4, 6),
    }
    assert len(list(table.null_positions(where=where, reduced=True))) == 3


def test_a_verdict_is_true_only_if_the_claim_holds(table: Table) -> None:
    assert table.check("null == (sum(bland) == sum(spicy))", where="len(bland) == 1")
    verdict = table.check("!null || (sum(bland) + sum(spicy)) % 2 == 0", 20, limit=1)
    census = table.census()[:21]
    assert not verdict
    assert verdict.checked == sum(row["positions"] for row in census)
    assert verdict.failures == sum(row["cold_null"] for row in census[1::2])
    assert verdict.counterexamples == [Position("(2,5;3,1)")]


def test_a_table_is_extended_in_its_own_space(tmp_path: Path) -> None:
    generate(tmp_path / "é 1", 10, bland_rows=3, longest_spicy=4, misere=True)
    extended = generate(str(tmp_path / "é 1"), 20, bland_rows=3, threads=1, memory=2**28)
    direct = generate(tmp_path / "2", 20, bland_rows=3, longest_spicy=4, misere=True)
    assert (extended.max_total, extended.misere, extended.digest) == (20, True, direct.digest)
    assert extended.check("len(bland) <= 3 && max(spicy) <= 4")
    assert Oracle(misere=True).are_null(extended.null_positions()).all()
    with pytest.raises(ValueError, match="misère"):
        generate(extended.path, 20, misere=False)


def test_a_table_survives_a_change_of_directory_and_pickling(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    tables = [generate("table", 21), Table("table")]
    monkeypatch.chdir("table")
    assert all(table.is_null("(2,9;6,4)") for table in [*tables, pickle.loads(pickle.dumps(tables[0]))])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork")
def test_a_forked_child_answers_batches(table: Table) -> None:
    batch = ["(2,9;6,4)"] * 10_000
    assert table.are_null(batch).all()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(table.are_null, [batch]).get(timeout=60).all()


def test_bad_requests_raise_ordinary_exceptions(table: Table, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="absent"):
        Table(tmp_path / "absent")
    with pytest.raises(ValueError, match="not a table"):
        Table(tmp_path)
    with pytest.raises(ValueError, match="too large"):
        generate(tmp_path / "huge", 5000)
    with pytest.raises(OutOfReachError, match="total 40"):
        table.is_null("(20,30;5)")
    with pytest.raises(OutOfReachError, match="total 41"):
        table.null_positions(41)
    with pytest.raises(ValueError, match="nul"):
        table.check("nul")
    with pytest.raises(ValueError, match="no position matches"):
        table.check("null", 10, where="false")


def test_a_scan_that_failed_keeps_failing(table: Table) -> None:
    positions = table.null_positions(where="1 / (10 - sum(bland)) >= 0")
    for _ in range(2):
        with pytest.raises(ValueError, match="zero"):
            list(positions)


def test_damage_names_the_file(tmp_path: Path) -> None:
    generate(tmp_path, 21)
    (part,) = tmp_path.glob("*.part")
    part.write_bytes(part.read_bytes()[:100])
    with pytest.raises(DamagedTableError, match=part.name):
        Table(tmp_path).is_null("(2,9;6,4)")


def test_a_table_is_made_verified_and_compacted_with_progress(tmp_path: Path) -> None:
    news: list[tuple[str, int, int]] = []

    def finished(doing: str) -> bool:
        return news[-1][0] == doing and news[-1][1] == news[-1][2] > 0

    full = generate(tmp_path / "full", 30, progress=lambda *told: news.append(told))
    assert finished("total 30")
    copy = full.compact(tmp_path / "copy", 25, progress=lambda *told: news.append(told))
    assert finished("compacting")
    direct = generate(tmp_path / "direct", 25, compact=True)
    assert (full.is_compact, copy.is_compact, direct.is_compact) == (False, True, True)
    copy.verify(digest=direct.digest, sample=100, deep=True, progress=lambda *told: news.append(told))
    assert finished("digest")
    with pytest.raises(DamagedTableError, match="the digest is not"):
        copy.verify(digest=full.digest)
    with pytest.raises(ValueError, match="keeps its form"):
        generate(full.path, 31, compact=True)
    with pytest.raises(ZeroDivisionError):
        generate(tmp_path / "stopped", 88, threads=1, progress=lambda *_: 1 // 0)
