//! A checkpoint: the cut that a run has reached, its counts so far, and the chunks that hold its lines.
//!
//! Each rank has its own file of lines. The checkpoint names every chunk with its checksum, and so vouches for them.

use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use crate::engine::{Chunk, Cut, Engine};
use crate::error::{Error, ErrorKind, Result};
use crate::rank::{Layout, Space};
use crate::table::{
    CHECKPOINT, Destination, Directory, Files, StoredSpace, Tally, lines_name, seal, unless_damaged, unseal,
};
use crate::team::Seat;

/// Raise this when the engine numbers or squeezes its pages in another way.
const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    version: u32,
    #[serde(with = "StoredSpace")]
    space: Space,
    pub solved: Cut,
    /// Of the solved cores. It tells the total that the run is for.
    pub tally: Tally,
    /// By rank.
    pub chunks: Vec<Vec<Chunk>>,
}

/// A checkpoint whose every chunk has passed its checksum, and is this number of ranks'.
pub(super) struct Resumption {
    pub checkpoint: Checkpoint,
    pub lines: LinesFile,
}

impl Checkpoint {
    /// The records of the rank's solved cores must be durable, and `tally` is theirs. The last checkpoint stays
    /// whole until this one is.
    pub fn save(
        directory: &Directory,
        space: Space,
        tally: Tally,
        engine: &mut Engine,
        lines: &LinesFile,
        options: &GenerateOptions,
    ) -> Result<()> {
        let chunks = engine.save_lines()?;
        let tally = options.team.merge(tally, Tally::merged, &options.interrupt)?;
        let mut checkpoint =
            Self { version: VERSION, space, solved: engine.solved().clone(), tally, chunks: Vec::new() };
        checkpoint.commit(directory, chunks, lines, options)
    }

    /// Afterwards it has the chunks of all ranks only on the leader, but each has its own.
    fn commit(
        &mut self,
        directory: &Directory,
        own: Vec<Chunk>,
        lines: &LinesFile,
        options: &GenerateOptions,
    ) -> Result<()> {
        let GenerateOptions { team, interrupt, .. } = options;
        lines.sync()?;
        self.chunks = team.merge(vec![own.clone()], |lower, higher| [lower, higher].concat(), interrupt)?;
        team.lead(interrupt, || directory.replace(CHECKPOINT, &seal(self)))?;
        lines.freeze(own.iter().map(|chunk| &chunk.stored))?;
        self.chunks.resize(team.seat.ranks, Vec::new());
        self.chunks[team.seat.rank] = own;
        Ok(())
    }

    /// Gives `None` if there is none that this engine can use for this space.
    pub fn read(directory: &Directory, space: Space) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Version {
            version: Option<u32>,
        }
        let source: &dyn Files = directory;
        let Some(text) = source.read_if_there(CHECKPOINT)? else { return Ok(None) };
        if unseal::<Version>(&text, &source.path(CHECKPOINT))?.1.version != Some(VERSION) {
            return Ok(None);
        }
        let (_, checkpoint): (_, Self) = unseal(&text, &source.path(CHECKPOINT))?;
        Ok((checkpoint.space == space).then_some(checkpoint))
    }

    /// Tests every chunk, and deals the pages anew if another number of ranks saved them. Damage that any rank
    /// finds is an error on all.
    pub fn resumption(mut self, directory: &Directory, options: &GenerateOptions) -> Result<Resumption> {
        let GenerateOptions { team, interrupt, .. } = options;
        let lines = LinesFile::new(directory, team.seat);
        let saving_ranks = self.chunks.len();
        let own = if saving_ranks == team.seat.ranks {
            self.read_chunks(directory, [team.seat.rank], options, &|chunk, _| Ok(Some(chunk.clone())))
        } else {
            let layout = Layout::new(self.space, self.tally.max_total())?;
            // Ranks begin at different files, so as not to queue for one.
            let ranks = (0..saving_ranks).map(|nth| (team.seat.rank + nth) % saving_ranks);
            self.read_chunks(directory, ranks, options, &Chunk::adopter(&layout, team.seat, &lines))
        };
        let own = unless_damaged(own)?;
        let damage = team.share(own.as_ref().err().map(Error::to_string), interrupt)?;
        if let Some(damage) = damage.into_iter().flatten().next() {
            return Err(Error::new(ErrorKind::Damaged, damage));
        } else if saving_ranks == team.seat.ranks {
            lines.freeze(own?.iter().map(|chunk| &chunk.stored))?;
        } else {
            self.commit(directory, own?, &lines, options)?;
            let mut old = (0..saving_ranks).map(|rank| lines_name(Seat { rank, ranks: saving_ranks }));
            team.lead(interrupt, || old.try_for_each(|name| directory.remove(&name)))?;
        }
        Ok(Resumption { checkpoint: self, lines })
    }

    /// Tests the chunks of some of the ranks that saved them, and gives what `keep` makes of each and its bytes.
    fn read_chunks(
        &self,
        directory: &Directory,
        ranks: impl IntoIterator<Item = usize>,
        options: &GenerateOptions,
        keep: &(impl Fn(&Chunk, &mut Vec<u8>) -> Result<Option<Chunk>> + Sync),
    ) -> Result<Vec<Chunk>> {
        let ranks = ranks.into_iter().collect_vec();
        let total =
            ranks.iter().flat_map(|&rank| &self.chunks[rank]).map(|chunk| chunk.stored.bytes as u64).sum();
        let done = AtomicU64::new(0);
        let mut kept = Vec::new();
        for rank in ranks {
            let file = LinesFile::new(directory, Seat { rank, ranks: self.chunks.len() });
            let read = |bytes: &mut Vec<u8>, chunk: &Chunk| {
                options.interrupt.check()?;
                file.read(&chunk.stored, bytes)?;
                let done = done.fetch_add(bytes.len() as u64, Ordering::Relaxed) + bytes.len() as u64;
                (options.listener)(Event::Checked { done, total });
                keep(chunk, bytes)
            };
            let chunks: Result<Vec<_>> = self.chunks[rank].par_iter().map_init(Vec::new, read).collect();
            kept.extend(chunks?.into_iter().flatten());
        }
        Ok(kept)
    }
}
