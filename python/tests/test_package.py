"""What is installed: the command, the example, and the manual's page."""

import doctest
import http.client
import importlib.metadata
import importlib.resources
import json
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import matplotlib.image
import pytest
from conftest import ROOT

import spicy_nim

SCRIPT = [str(Path(sysconfig.get_path("scripts")) / "spicy-nim")]
MODULE = [sys.executable, "-m", "spicy_nim"]


@pytest.mark.parametrize("program", [SCRIPT, MODULE])
def test_the_command_runs_the_main_job(program: list[str], tmp_path: Path) -> None:
    def run(line: str) -> tuple[int, str]:
        done = subprocess.run(
            program + line.split(), cwd=tmp_path, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout

    assert run("generate --max-total 24")[0] == 0
    assert run("lookup 2,9/6,4") == (0, "(2,9;6,4)  null      by table\n")
    assert run("lookup x") == (2, "")
    assert run("--version") == (0, f"spicy-nim {spicy_nim.__version__}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_a_command_that_waits_for_input(tmp_path: Path) -> None:
    with subprocess.Popen(
        [*MODULE, "lookup", "1", "--file", "-"],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as program:
        # This is more than a pipe holds, so it returns only once the command is reading.
        assert program.stdin
        program.stdin.write(b"1\n" * 200_000)
        program.stdin.flush()
        program.send_signal(signal.SIGINT)
        assert program.wait(timeout=30) == -signal.SIGINT


def test_the_command_serves_the_explorer(tmp_path: Path) -> None:
    with subprocess.Popen(
        [*SCRIPT, "serve", "--port", "0"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            client = http.client.HTTPConnection(server.stdout.readline().split("/")[2])
            client.request("GET", "/")
            assert b"<title>Spicy nim</title>" in client.getresponse().read()
            client.request("GET", "/api/position?position=2,9;6,4")
            assert json.load(client.getresponse())["outcome"] == "P"
            client.close()
        finally:
            server.terminate()


def test_the_package_carries_the_notices_of_its_parts() -> None:
    files = [file for file in importlib.metadata.files("spicy-nim") or [] if "licenses" in file.parts]
    notices = "".join(file.read_text() for file in files)
    assert all(part in notices for part in ["Bitstream Vera", "Zstandard", "rayon-core-", "pyo3-"])


def test_the_package_has_its_version_and_types() -> None:
    assert spicy_nim.__version__ == importlib.metadata.version("spicy-nim")
    assert {"py.typed", "_native.pyi"} <= {
        file.name for file in importlib.resources.files(spicy_nim).iterdir()
    }


def test_the_example_prints_a_frame_and_draws_a_picture(tmp_path: Path) -> None:
    printed = subprocess.check_output(
        [sys.executable, ROOT / "python/examples/census.py"], cwd=tmp_path, text=True
    )
    assert "cold_null" in printed
    assert matplotlib.image.imread(tmp_path / "census.png").std() > 0


def test_the_examples_of_the_manual_are_true(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    # A blank line in place of each fence ends the output before it.
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    for result in (doctest.DocTestRunner().run(examples), doctest.testmod(spicy_nim)):
        assert result.attempted > 0
        assert result.failed == 0
