#!/usr/bin/env bash
# A batch script for Slurm. It passes its arguments to `generate`, and sets --threads and --memory itself. Options
# of sbatch override the lines below:
#
#     sbatch --ntasks 32 --cpus-per-task 2 --mem-per-cpu 4G scripts/slurm-job.sh --max-total 110 --compact --table /scratch/t110
#
# Give --mem or --mem-per-cpu. Neither is set below, because Slurm refuses a job that has both.
# If the time runs out, submit it again, with any number of tasks: it goes on from its last checkpoint.
# SPICY_NIM names a program built with `--features mpi`. SLURM_MPI_TYPE is pmix for Open MPI, and pmi2 for MPICH.
#SBATCH --job-name spicy-nim
#SBATCH --ntasks 2
#SBATCH --cpus-per-task 1
#SBATCH --time 12:00:00
set -euo pipefail

threads=${SLURM_CPUS_PER_TASK:-1}
# A tenth of the memory is left to MPI and the system. With --mem, the ranks of a machine divide it by themselves.
memory=(${SLURM_MEM_PER_CPU:+--memory "$((SLURM_MEM_PER_CPU * threads * 9 / 10))M"})

# Without --kill-on-bad-exit, the other ranks would wait for a dead one.
srun --mpi "${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit=1 --cpus-per-task "$threads" \
  "${SPICY_NIM:-spicy-nim}" generate --threads "$threads" ${memory[@]+"${memory[@]}"} "$@"
