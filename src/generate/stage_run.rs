//! Computing one stage into a directory, with checkpoints.

use super::checkpoint::{Checkpoint, Resumption};
use super::clock::Clock;
use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use super::plan::Stage;
use super::recorder::{Recorder, tally_of};
use super::request::Request;
use super::survey::Stock;
use crate::engine::Engine;
use crate::error::{ErrorKind, Result};
use crate::rank::Layout;
use crate::table::{Directory, PartSummary, PartWriter, Tally, lines_name};

/// Gives the tally, which is whole on the leader, and the new parts of all ranks.
pub(super) fn compute_stage(
    directory: &Directory,
    request: Request,
    stage: &Stage,
    stock: &Stock,
    resumption: Option<Resumption>,
    options: &GenerateOptions,
) -> Result<(Tally, Vec<PartSummary>)> {
    let GenerateOptions { team, interrupt, .. } = options;
    let schedule = &stage.schedule;
    let mut has_checkpoint = resumption.is_some();
    let mut earlier = Tally::new(stage.max_total);
    let mut chunks = Vec::new();
    let lines = match resumption {
        Some(Resumption { mut checkpoint, lines }) => {
            chunks = checkpoint.chunks.swap_remove(team.seat.rank);
            earlier = if team.seat.leads() { checkpoint.tally } else { earlier };
            lines
        }
        None => LinesFile::new(directory, team.seat),
    };
    lines.allow_memory(stage.mapped_bytes);
    let layout = Layout::new(request.space, stage.max_total)?;
    let mut engine = Engine::new(&layout, schedule, options.means(&lines), chunks)?;
    let writer =
        PartWriter::new(directory, request.space, request.form, stock.next_number).for_seat(team.seat);
    let recorder = Recorder::new(&layout, &schedule.cuts[0], &stock.coverage, &writer, options);
    let mut sinks = recorder.sinks(schedule.threads);
    let saved_bytes = schedule.saved_bytes.iter().copied().max().unwrap_or(0);
    let mut clock = Clock::start(options.checkpoint_every, recorder.share_done(), saved_bytes);

    let mut compute = || {
        while !engine.is_done() {
            engine.advance(&recorder, &mut sinks)?;
            let is_due = || Ok(clock.is_due(recorder.share_done(), engine.is_between_passes()));
            if !engine.is_done() && team.lead(interrupt, is_due)? {
                clock.time(|| {
                    writer.sync()?;
                    let tally = tally_of(earlier.clone(), &sinks);
                    Checkpoint::save(directory, request.space, tally, &mut engine, &lines, options)
                })?;
                has_checkpoint = true;
            }
        }
        Ok(())
    };
    let computed: Result<()> = compute();
    if let Err(error) = computed {
        // The error matters more than a failure to tidy up after it.
        if error.kind() == ErrorKind::Interrupted {
            let _ = writer.close_part();
        }
        if !has_checkpoint {
            let _ = directory.remove(&lines_name(team.seat));
        }
        return Err(error);
    }
    let own = (writer.flush()?, sinks.iter().map(|sink| sink.pairs).sum::<u64>(), engine.sent_bytes());
    let (parts, pairs, sent): (Vec<_>, Vec<u64>, Vec<u64>) =
        team.share(own, interrupt)?.into_iter().collect();
    if let Some(&busiest) = pairs.iter().max().filter(|_| team.seat.ranks > 1) {
        (options.listener)(Event::Shared { busiest, pairs: pairs.iter().sum(), traffic: sent.iter().sum() });
    }
    Ok((team.merge(tally_of(earlier, &sinks), Tally::merged, interrupt)?, parts.concat()))
}
