//! The threads and the memory that every rank of a job uses. All must plan alike, so the least counts.

use super::options::GenerateOptions;
use super::request::Request;
use crate::error::Result;
use crate::machine::{core_names, cores, host_name, process_budget, shared_budget};

/// By default, ranks divide among them the cores and the memory that they have in common.
pub(super) fn shared_out(options: &GenerateOptions) -> Result<GenerateOptions> {
    let team = &options.team;
    let interrupt = &options.interrupt;
    if team.seat.ranks == 1 {
        return Ok(options.clone());
    }
    team.agree(&env!("CARGO_PKG_VERSION"), interrupt, "run the same spicy-nim on every machine")?;
    let places = team.share((host_name(), core_names()), interrupt)?;
    let own = &places[team.seat.rank];
    let on_host = places.iter().filter(|(host, _)| *host == own.0).count() as u64;
    let on_cores = places.iter().filter(|&place| place == own).count();
    let threads = match options.threads {
        Some(_) => Request::new(options)?.threads,
        None => (cores() / on_cores).max(1),
    };
    let memory = options.memory.unwrap_or_else(|| (shared_budget() / on_host).min(process_budget()));
    let all = team.share((threads, memory), interrupt)?;
    let (threads, memory) = all.into_iter().fold((threads, memory), |a, b| (a.0.min(b.0), a.1.min(b.1)));
    Ok(options.clone().threads(threads).memory(memory))
}
