import itertools

import numpy as np
import pytest
from conftest import Expected

from spicy_nim import Oracle, OutOfReachError, Position, Table

HUGE = "(1000,2000,3000,4000;3500,2500,1500)"


def test_the_expected_variants_are_reproduced(expected: Expected) -> None:
    for record in expected("variants"):
        take = [int(amount) for amount in record["take"].split(",")] if record["take"] else None
        assert Oracle(take=take).grundy(record["position"]) == int(record["grundy"])
        assert Oracle(take=take).is_null(record["position"]) is (record["normal"] == "P")
        assert Oracle(take=take, misere=True).is_null(record["position"]) is (record["misere"] == "P")


def test_the_expected_completions_are_reproduced(expected: Expected) -> None:
    records = expected("completions")
    rows = Oracle().completions(record["pattern"].replace("?", "0") for record in records)
    assert rows.dtype == np.int64
    assert rows.tolist() == [int(record["row"]) for record in records]
    assert Oracle().completion(Position([2], [6, 4])) == 9


def test_a_batch_is_a_boolean_array_in_order_however_long(table: Table) -> None:
    pair = ["(3,8;6,4)", "(3,7;6,4)", "(3,8;6,4)"]
    for asked in (table, Oracle(), Oracle(table)):
        nulls = asked.are_null(itertools.islice(itertools.cycle(pair), 270_000))
        assert nulls.dtype == np.bool_
        assert np.array_equal(nulls, np.tile([True, False, True], 90_000))
        assert asked.are_null(np.array(pair)).tolist() == [True, False, True]
        assert asked.are_null([]).shape == (0,)
        with pytest.raises(TypeError, match="one string"):
            asked.are_null("135")


def test_moves_are_their_results() -> None:
    assert Oracle().winning_moves("(2,8;6,4)") == [Position("(2,8;4,3)H"), Position("(2,8;6,1)H")]
    assert Oracle(misere=True, take=range(1, 4)).winning_moves("20") == [Position([17])]
    assert Oracle().moves("(2,2;1)H") == [Position("(1,2;1)"), Position("(2;1)")]
    assert len(Oracle().moves(HUGE)) == Position(HUGE).total


def test_what_is_out_of_reach_is_named_and_never_guessed() -> None:
    with pytest.raises(OutOfReachError, match="1000,2000"):
        Oracle().are_null(["1", HUGE])
    with pytest.raises(OverflowError):
        Oracle().completions([Position([2**63])])


def test_questions_without_an_answer_are_value_errors(table: Table) -> None:
    with pytest.raises(ValueError, match="no Grundy values"):
        Oracle(misere=True).grundy("1")
    with pytest.raises(ValueError, match="hot"):
        Oracle().completion("(2;3)H")
    with pytest.raises(ValueError, match="100000"):
        Oracle(take=itertools.count(1))
    with pytest.raises(ValueError, match="other rules"):
        Oracle(table, misere=True)


def test_best_moves_count_down_the_remoteness() -> None:
    oracle = Oracle()
    position: Position | None = Position("(2,2;5)")
    counted = []
    while position is not None:
        counted.append(oracle.remoteness(position))
        position = oracle.best_move(position)
    assert counted == [5, 4, 3, 2, 1, 0]
