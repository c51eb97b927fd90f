import pickle
from typing import Any

import numpy as np
import pytest

from spicy_nim import Position


def test_text_and_rows_give_the_same_position() -> None:
    position = Position([9, 0, 2], np.array([4, 6]), hot=True)
    assert {position, Position("9 2 / 4 6 h"), Position(position)} == {Position("(2,9;6,4)H")}
    assert position != Position([2, 9], [6, 4])
    assert (position.bland, position.spicy, position.hot, position.total) == ((2, 9), (6, 4), True, 21)
    assert (str(position), repr(position)) == ("(2,9;6,4)H", "Position('(2,9;6,4)H')")


@pytest.mark.parametrize("text", ["(;)", "(1,2;4,3|5)H2", "(1,2;3) + (4;1)H", f"({2**64 - 1};1)"])
def test_a_position_survives_pickling(text: str) -> None:
    assert str(pickle.loads(pickle.dumps(Position(text)))) == text


@pytest.mark.parametrize("part", ["bland", "spicy", "hot"])
def test_a_sum_does_not_pass_for_its_first_component(part: str) -> None:
    with pytest.raises(ValueError, match="several"):
        getattr(Position("(1,2;3) + (4;1)H"), part)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (["(1,x)"], ValueError, "character 4"),
        ([[-1]], ValueError, "negative"),
        ([[2**64]], ValueError, "large"),
        ([[1.5]], TypeError, "float"),
        ([20], TypeError, "not iterable"),
        ([b"12"], TypeError, "string"),
        ([[1], "64"], TypeError, "string"),
        (["2,9", [6, 4]], TypeError, "whole position"),
    ],
)
def test_bad_rows_raise_ordinary_exceptions(arguments: list[Any], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        Position(*arguments)
