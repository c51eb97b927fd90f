import pytest

from spicy_nim import Automaton, Oracle, OutOfReachError, Position, complete, prove_period, prove_shift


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


def test_a_period_has_all_its_values() -> None:
    period = prove_period("x,?;6,4")
    assert period.values == [period.completion(x) - x for x in range(121, 121 + 48)]


def test_a_certificate_is_checked_and_answered_from() -> None:
    text = prove_shift([2]).certificate()
    automaton = Automaton.from_certificate(text)
    assert (automaton.states, automaton.least_states) == (20, 17)
    assert Oracle(proofs=[automaton]).is_null("(2,9;6,4)")
    assert [member["row"] for member in complete("2,?;6,4", proofs=[automaton])] == [9]
    with pytest.raises(ValueError, match="does not hold"):
        Automaton.from_certificate(text.replace('"shifts":[0,1,', '"shifts":[0,-1,', 1))
    with pytest.raises(ValueError, match="normal play"):
        Oracle(misere=True, proofs=[automaton])
