#!/usr/bin/env bash
# Installs MPICH and libclang from conda-forge into a directory, without root, and prints the settings
# that a build with `--features mpi` needs:
#
#     eval "$(scripts/install-mpi.sh ~/.local/spicy-nim-mpi)"
set -euo pipefail

prefix=$(realpath -m "${1:?usage: scripts/install-mpi.sh DIRECTORY}")
if [[ ! -x $prefix/bin/mpirun || ! -e $prefix/lib/libclang.so ]]; then
  if [[ -n $(ls -A "$prefix" 2>/dev/null) && ! -d $prefix/conda-meta ]]; then
    echo "install-mpi.sh: $prefix holds other files; name a new directory" >&2
    exit 2
  fi
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  if [[ -z $conda ]]; then
    echo "install-mpi.sh: this needs micromamba, mamba or conda on the PATH" >&2
    exit 1
  fi
  [[ -d $prefix/conda-meta ]] && action=install || action=create
  "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge mpich libclang >&2
fi

# MPICH's wrapper would look for conda's C compiler, and libclang for clang's own headers.
printf 'export PATH="$PATH":%q\n' "$prefix/bin"
printf 'export MPICC=%q MPIRUN=%q MPICH_CC=cc\n' "$prefix/bin/mpicc" "$prefix/bin/mpirun"
printf 'export LIBCLANG_PATH=%q\n' "$prefix/lib"
printf 'export BINDGEN_EXTRA_CLANG_ARGS=%q\n' "-isystem $(cc -print-file-name=include)"
printf 'export LD_RUN_PATH=%q\n' "$prefix/lib"
