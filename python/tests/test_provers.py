import pytest

from spicy_nim import Oracle, OutOfReachError, Position, prove_period, prove_shift


def test_a_period_gives_the_completion_at_any_length() -> None:
    proved = prove_period("x,?;6,4")
    assert (proved.period, proved.preperiod) == (48, 121)
    solved = Oracle().completions(Position([x], [6, 4]) for x in range(1000))
    assert [proved.completion(x) for x in range(1000)] == solved.tolist()
    assert proved.completion(121 + 48 * 10**15) == 113 + 48 * 10**15


def test_an_automaton_gives_the_shift_of_any_spicy_rows() -> None:
    proved = prove_shift([2, 1])
    assert (proved.states, proved.views) == (75, 5119)
    assert prove_shift("1,1").states == 3
    for spicy in ([6, 4], [], [31, 22, 5]):
        assert proved.shift(spicy) == Oracle().completion(Position([1, 2], spicy)) - sum(spicy)
    assert proved.dot().startswith("digraph")


def test_a_prover_refuses_bad_input_and_gives_up_at_its_limit() -> None:
    with pytest.raises(ValueError, match="one variable"):
        prove_period("2,?;6,4")
    with pytest.raises(ValueError, match="negative"):
        prove_shift([-1])
    with pytest.raises(OutOfReachError, match="1000 steps"):
        prove_period("x,?;6,4", max_steps=1000)
    with pytest.raises(OutOfReachError, match="no finite automaton"):
        prove_shift([4])
