"""Checks a table against the rules alone. It reads the CSV of `spicy-nim list --outcome any`."""

import csv
import sys
from collections.abc import Iterator
from functools import cache

Rows = tuple[int, ...]


def moves(rows: Rows) -> Iterator[Rows]:
    for at, row in enumerate(rows):
        for left in range(row):
            yield tuple(sorted(filter(None, (*rows[:at], left, *rows[at + 1 :]))))


@cache
def is_null(bland: Rows, spicy: Rows, hot: bool) -> bool:
    if any(is_null(left, spicy, False) for left in moves(bland)):
        return False
    return hot or not any(is_null(bland, left, True) for left in moves(spicy))


checked = 0
for record in csv.DictReader(sys.stdin):
    position = record["position"]
    sides = position.strip("()H").split(";")
    bland, spicy = (tuple(sorted(map(int, side.replace(",", " ").split()))) for side in sides)
    if record["outcome"] != ("P" if is_null(bland, spicy, position.endswith("H")) else "N"):
        sys.exit(f"wrong: {position}")
    checked += 1
print(f"All {checked} outcomes follow the rules.")
