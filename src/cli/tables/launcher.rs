//! Whether `generate` runs alone, or as one rank of a job that `mpirun` or `srun` has started.

use std::time::Duration;

use crate::cli::status::{Status, note};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::team::Team;

/// Where Open MPI, MPICH and `srun` tell a process how many were started. `SLURM_NTASKS` would not do: it is also
/// set for a batch script's own commands.
const SIZE_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

fn started_ranks() -> Option<usize> {
    SIZE_VARIABLES.iter().find_map(|name| std::env::var(name).ok()?.parse().ok())
}

/// A rank that keeps the others waiting for longer than `patience` ends the job.
pub fn run(patience: Duration, job: impl FnOnce(Team) -> Result<Status>) -> Result<Status> {
    // Under PMIx the size may not be in the environment.
    let is_one_of_many = started_ranks()
        .map_or(cfg!(feature = "mpi") && std::env::var_os("PMIX_RANK").is_some(), |ranks| ranks > 1);
    if is_one_of_many { as_rank(patience, job) } else { job(Team::alone()) }
}

/// Launchers bind a rank to a core or a socket unless told otherwise.
pub fn check_binding(team: &Team, threads: Option<usize>, interrupt: &Interrupt) -> Result<()> {
    let fewest = team.share(crate::machine::cores(), interrupt)?.into_iter().zip(0..).min();
    if let (Some((cores, rank)), Some(threads)) = (fewest, threads)
        && cores < threads
        && team.seat.leads()
        && (team.seat.ranks > 1 || started_ranks().is_some())
    {
        let cores = if cores == 1 { "one core".to_owned() } else { format!("{cores} cores") };
        note(format_args!(
            "rank {rank} may use only {cores} for its {threads} threads; \
             try `mpirun --bind-to none` or `srun --cpus-per-task {threads}`"
        ));
    }
    Ok(())
}

#[cfg(feature = "mpi")]
fn as_rank(patience: Duration, job: impl FnOnce(Team) -> Result<Status>) -> Result<Status> {
    let place = crate::team::MpiJob::join()?;
    let team = place.team(patience);
    let seat = team.seat;
    if started_ranks().is_some_and(|ranks| ranks != seat.ranks) {
        return Err(Error::input("the ranks that were started cannot see one another").advise(
            "use the mpirun of the MPI that spicy-nim was built with, or give srun --mpi=pmi2 or --mpi=pmix",
        ));
    }
    // After a failure the other ranks are waiting for this one.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(team))) {
        Ok(Ok(status)) => Ok(status),
        Ok(Err(error)) => {
            let error = error.advise(format_args!("rank {} ends the job", seat.rank));
            place.abort(crate::cli::status::report(&error) as i32)
        }
        Err(_) => place.abort(Status::Failure as i32),
    }
}

#[cfg(not(feature = "mpi"))]
fn as_rank(_patience: Duration, _job: impl FnOnce(Team) -> Result<Status>) -> Result<Status> {
    let problem = "several MPI ranks were started, but this spicy-nim was built without MPI";
    Err(Error::input(problem).advise("build it with `--features mpi`, or run it without mpirun or srun"))
}
