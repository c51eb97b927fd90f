import csv
from collections.abc import Callable
from pathlib import Path

import pytest

import spicy_nim

ROOT = Path(__file__).parents[2]

Expected = Callable[[str], list[dict[str, str]]]


@pytest.fixture(scope="session")
def table(tmp_path_factory: pytest.TempPathFactory) -> spicy_nim.Table:
    return spicy_nim.generate(tmp_path_factory.mktemp("table"), 40)


@pytest.fixture
def expected() -> Expected:
    """Reads a file of answers from independent programs."""

    def read(name: str) -> list[dict[str, str]]:
        with (ROOT / "data" / "expected" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    return read
