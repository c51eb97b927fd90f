//! Whether `generate` runs alone or as one rank under `mpirun`.

use crate::cli::status::Status;
use crate::error::Result;

/// Where Open MPI and MPICH, and Slurm's PMI, tell a process how many ranks there are.
const SIZE_VARIABLES: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"];

pub fn run(job: impl FnOnce() -> Result<Status>) -> Result<Status> {
    let ranks = SIZE_VARIABLES.iter().find_map(|name| std::env::var(name).ok()?.parse::<usize>().ok());
    // Under PMIx the size is not in the environment.
    let is_launched =
        ranks.map_or(cfg!(feature = "mpi") && std::env::var_os("PMIX_RANK").is_some(), |ranks| ranks > 1);
    if is_launched { as_rank(ranks, job) } else { job() }
}

#[cfg(feature = "mpi")]
fn as_rank(ranks: Option<usize>, job: impl FnOnce() -> Result<Status>) -> Result<Status> {
    let cluster = crate::generate::Cluster::join()?;
    if ranks.is_some_and(|ranks| ranks != cluster.size()) {
        let error = crate::Error::input("the ranks that were started cannot see one another");
        return Err(error.advise("use the mpirun of the MPI that spicy-nim was built with"));
    }
    let share = || {
        if cluster.rank() == 0 && cluster.size() > 1 {
            crate::cli::status::note(format_args!("one of the {} ranks does all the work", cluster.size()));
        }
        let status = if cluster.rank() == 0 { job()? } else { Status::Done };
        cluster.await_all();
        Ok::<_, crate::Error>(status)
    };
    // After a failure the other ranks are waiting for this one, and would for ever.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(share)) {
        Ok(Ok(status)) => Ok(status),
        Ok(Err(error)) => {
            let error = error.advise(format_args!("rank {} ends the job", cluster.rank()));
            cluster.abort(crate::cli::status::report(&error) as i32)
        }
        Err(_) => cluster.abort(Status::Failure as i32),
    }
}

#[cfg(not(feature = "mpi"))]
fn as_rank(_ranks: Option<usize>, _job: impl FnOnce() -> Result<Status>) -> Result<Status> {
    let problem = "several MPI ranks were started, but this spicy-nim was built without MPI";
    Err(crate::Error::input(problem).advise("build it with `--features mpi`, or run it without mpirun"))
}
