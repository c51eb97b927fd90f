#!/usr/bin/env python3
"""Checks a certificate of `spicy-nim prove shift`, and exits with 0 only if it holds.

Usage: check-certificate.py FILE

It shares nothing with the prover. docs/provers.md gives the format, and docs/proofs.md says, under
"The recurrence" and "Shift automata", why these checks prove the automaton for all spicy rows.
"""

import json
import sys
from itertools import count
from typing import Any

Rows = tuple[int, ...]
# The state after the spicy rows S; min(|S|, |A|); and for each take from 1, the states that it can leave.
View = tuple[int, int, tuple[frozenset[int], ...]]


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def numbers(items: Any, least: int, most: int, name: str) -> Rows:
    fits = isinstance(items, list) and all(type(item) is int and least <= item <= most for item in items)
    require(fits, f"{name} must be whole numbers from {least} to {most}")
    return tuple(items)


def moves(rows: Rows) -> set[Rows]:
    cuts = ((*rows[:at], left, *rows[at + 1 :]) for at, row in enumerate(rows) for left in range(row))
    return {tuple(sorted(filter(None, cut))) for cut in cuts}


def check(certificate: Any) -> str:
    require(set(certificate) == {"format", "rows", "parts", "states", "views"}, "it has the wrong fields")
    require(certificate["format"] == "spicy-nim shift certificate 1", "its format is another")
    rows = numbers(certificate["rows"], 1, 12, "rows")
    sticks = sum(rows)
    require(sticks <= 12, "rows may have 12 sticks at most")
    takes = range(1, 2 * sticks + 1)

    parts = [numbers(part, 1, 12, "a part") for part in certificate["parts"]]
    reached = {rows}
    for _ in range(sticks):
        reached |= {left for part in reached for left in moves(part)}
    require(parts == sorted(reached, key=lambda part: (sum(part), part)), "the parts are not those of rows")
    options = [[parts.index(left) for left in moves(part)] for part in parts]

    states = certificate["states"]
    last = len(states) - 1
    shifts = [numbers(state["shifts"], -sticks, sticks, "shifts") for state in states]
    first = [numbers(state["first"], 0, last, "states") for state in states]
    repeated = [numbers(state["repeated"], 0, last, "states") for state in states]
    sizes = {(len(a), len(b), len(c)) for a, b, c in zip(shifts, first, repeated, strict=True)}
    require(sizes == {(len(parts), len(first[0]), len(repeated[0]))}, "the states differ in size")
    require(len(repeated[0]) > 0, "no rows are repeated")
    # A longer row acts as a shorter one does, and so does all that a take leaves of it.
    longest = len(first[0]) + len(repeated[0]) + len(takes)
    after = [(state, *first[state], *repeated[state] * longest)[: longest + 1] for state in range(last + 1)]

    def recurrence(view: View) -> Rows:
        _, spice, left = view
        found: list[int] = []
        for part, rest in enumerate(parts):
            taken = {found[option] for option in options[part]}
            beaten = {
                null - take
                for take in takes
                for state in left[take - 1]
                for null in range(-sticks, shifts[state][part] + 1)
                if all(null != shifts[state][option] for option in options[part])
            }
            found.append(next(v for v in count(-min(sum(rest), spice)) if v not in taken | beaten))
        return tuple(found)

    def with_row(view: View, row: int) -> View:
        state, spice, left = view
        in_old_rows = [{after[other][row] for other in others} for others in left]
        for take in takes[:row]:
            in_old_rows[take - 1].add(after[state][row - take])
        return after[state][row], min(spice + row, sticks), tuple(map(frozenset, in_old_rows))

    def read_view(state: Any, spice: Any, left: Any) -> View:
        numbers([state, spice], 0, last + sticks, "a view")
        return state, spice, tuple(frozenset(numbers(others, 0, last, "a view")) for others in left)

    views = {read_view(*view) for view in certificate["views"]}
    require(len(views) == len(certificate["views"]), "a view is listed twice")
    empty: View = (0, 0, (frozenset(),) * len(takes))
    unchecked: list[tuple[View, Rows]] = [(empty, ())]
    seen = {empty}
    for view, spicy in unchecked:
        require(view in views, f"the view of the spicy rows {spicy} is missing")
        require(recurrence(view) == shifts[view[0]], f"the recurrence fails at the spicy rows {spicy}")
        for row in range(1, longest + 1):
            if (longer := with_row(view, row)) not in seen:
                seen.add(longer)
                unchecked.append((longer, (*spicy, row)))
    require(seen == views, "a view is that of no spicy rows")
    require({view[0] for view in views} == set(range(last + 1)), "some state is never reached")
    beside = ",".join(map(str, rows))
    return f"The certificate holds: beside ({beside}), {len(states)} states and {len(views)} views."


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        with open(sys.argv[1], encoding="utf-8-sig") as file:
            print(check(json.load(file)))
    except (OSError, ValueError) as fault:
        sys.exit(f"{sys.argv[1]} is refused: {fault}")
    except (LookupError, TypeError, RecursionError) as fault:
        sys.exit(f"{sys.argv[1]} is refused: it has the wrong shape ({fault!r})")
