#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh environment, and runs pytest, ruff and the type checks there.
#
# Usage: scripts/check-python.sh [--build-only]      ($PYTHON chooses the interpreter)
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 MYPY_CACHE_DIR=$work/mypy RUFF_NO_CACHE=true
unset PYTHONPATH SPICY_NIM_TABLE

# Cargo rebuilds pyo3 whenever the interpreter's path changes, so the build names the lasting one.
python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
"$python" -m venv "$work/venv"
bin=$work/venv/bin
"$bin/pip" install --quiet --no-compile maturin
"$bin/maturin" build --quiet --profile dev --strip --interpreter "$python" --out "$work/wheels"
[[ ${1-} != --build-only ]] || exit 0

scripts/wheel-licences.sh | cmp - python/LICENCES.txt
wheel=$(echo "$work"/wheels/spicy_nim-*-abi3-*.whl)
"$bin/pip" install --quiet --no-compile "${wheel}[test]"

"$bin/pytest" --quiet -p no:cacheprovider
"$bin/ruff" check .
"$bin/ruff" format --check .
"$bin/mypy" python scripts/check-certificate.py
# Away from the sources, this compares the installed stubs with the installed module.
(cd "$work" && "$bin/stubtest" spicy_nim)
