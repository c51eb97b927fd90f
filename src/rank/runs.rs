//! Which lines each core reads, as runs.
//!
//! Adding a row of one length keeps cores in order. So the cores that have such a row meet the lines of
//! the smaller total one after another, and neighbours form runs: no core is ever ranked in the kernel.

use std::ops::Range;

use rayon::prelude::*;

use super::cores::Cores;

/// The cores in a strip: as bits, one cache line.
pub(crate) const STRIP: usize = 512;

/// The cores `core..core + len` of a strip lose one row of length `row` to give the strip's lines
/// `line..line + len` of that length.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub row: u16,
    pub core: u16,
    pub line: u16,
    pub len: u16,
}

impl Run {
    /// The words of the run's cores and of its lines, at `stride` words each.
    #[inline(always)]
    pub fn words(self, stride: usize) -> (Range<usize>, Range<usize>) {
        let [core, line, len] = [self.core, self.line, self.len].map(|rows| usize::from(rows) * stride);
        (core..core + len, line..line + len)
    }
}

/// Consecutive cores of one total, and the lines that they touch.
pub(crate) struct Strip {
    pub cores: usize,
    /// One entry for each core and distinct row length in it.
    pub runs: Box<[Run]>,
    /// The cores with room for another row. They lose a row of length 0 to start their own line.
    pub starts: Box<[Run]>,
    /// By row length, the strip's lines among those of the total that is left. Strips never overlap.
    pub lines: Box<[Range<u32>]>,
}

/// The strips of one total.
pub(crate) struct Runs(pub Vec<Strip>);

impl Runs {
    pub fn new(cores: &Cores, total: u32) -> Self {
        let strips = (0..cores.count(total).div_ceil(STRIP)).into_par_iter().with_min_len(16);
        Self(strips.map(|at| Walk::strip(cores, total, at)).collect())
    }

    /// About how much memory `new` takes. Spaces differ threefold in runs per core, so this samples.
    pub fn bytes(cores: &Cores, total: u32) -> usize {
        let strips = cores.count(total).div_ceil(STRIP);
        let samples = strips.min(8);
        let sample = |nth: usize| {
            let Strip { runs, starts, lines, .. } =
                Walk::strip(cores, total, (2 * nth + 1) * strips / (2 * samples));
            size_of::<Strip>() + size_of_val(&*runs) + size_of_val(&*starts) + size_of_val(&*lines)
        };
        (0..samples).map(sample).sum::<usize>() * strips / samples.max(1)
    }
}

/// By row length, how many cores before `rank` have such a row; at 0, how many have room for another.
fn lines_before(cores: &Cores, total: u32, rank: usize) -> Vec<u32> {
    let mut before = vec![0; cores.longest.min(total as usize) + 1];
    let (rows, mut left, mut room) = (cores.unrank(total, rank), total as usize, cores.room);
    for (depth, &row) in rows.iter().enumerate() {
        // These are the cores that share `rows[..depth]` and go on with a shorter row.
        let (cap, less_room) = (row as usize - 1, room - cores.row_cost);
        before[0] += cores.within(left, cap, less_room) as u32;
        for (length, before) in before.iter_mut().enumerate().take(cap + 1).skip(cores.shortest) {
            *before += cores.within(left - length, cap, less_room) as u32;
        }
        for shared in rows[..depth].chunk_by(u32::eq) {
            before[shared[0] as usize] += cores.within(left, cap, room) as u32;
        }
        (left, room) = (left - row as usize, less_room);
    }
    before
}

/// A descent through the cores of a strip, a row a level.
struct Walk<'a> {
    cores: &'a Cores,
    ranks: Range<usize>,
    next_line: Vec<u16>,
    runs: Vec<Run>,
    starts: Vec<Run>,
}

impl<'a> Walk<'a> {
    fn strip(cores: &'a Cores, total: u32, at: usize) -> Strip {
        let ranks = at * STRIP..cores.count(total).min((at + 1) * STRIP);
        let before = lines_before(cores, total, ranks.start);
        let runs = Vec::with_capacity(2 * ranks.len());
        let mut walk =
            Self { cores, ranks: ranks.clone(), next_line: vec![0; before.len()], runs, starts: vec![] };
        if cores.row_cost == 0 || (total == 0 && cores.room > 0) {
            walk.add(0, ranks.clone());
        }
        if total > 0 {
            walk.descend(total as usize, cores.longest + 1, cores.room, 0);
        }
        let lines =
            before.iter().zip(walk.next_line).map(|(&first, len)| first..first + u32::from(len)).collect();
        Strip { cores: ranks.len(), runs: walk.runs[..].into(), starts: walk.starts[..].into(), lines }
    }

    /// Visits the ways to lay `left` more sticks after a row of length `last`. The first has rank `rank`.
    fn descend(&mut self, left: usize, last: usize, room: usize, mut rank: usize) {
        let cores = self.cores;
        let bounded = cores.row_cost > 0;
        let least = if bounded { left.div_ceil(room) } else { cores.shortest };
        let less_room = room - cores.row_cost;
        for row in least..=left.min(last).min(cores.longest) {
            let sharing = rank..rank + cores.within(left - row, row, less_room);
            rank = sharing.end;
            let shown = sharing.start.max(self.ranks.start)..sharing.end.min(self.ranks.end);
            if shown.is_empty() {
                continue;
            }
            if row < last {
                self.add(row, shown.clone());
            }
            if row < left && row > cores.shortest {
                self.descend(left - row, row, less_room, sharing.start);
            } else if bounded && left / row < room {
                self.add(0, shown);
            }
        }
    }

    fn add(&mut self, row: usize, ranks: Range<usize>) {
        let (core, len) = ((ranks.start - self.ranks.start) as u16, ranks.len() as u16);
        let runs = if row == 0 { &mut self.starts } else { &mut self.runs };
        match runs.last_mut() {
            Some(last) if usize::from(last.row) == row && last.core + last.len == core => last.len += len,
            _ => runs.push(Run { row: row as u16, core, line: self.next_line[row], len }),
        }
        self.next_line[row] += len;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::cores::tests::{listed, random_side};
    use super::*;

    #[test]
    fn runs_pair_every_core_with_the_line_of_each_row_that_it_can_lose() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..120 {
            let ((bounds, folded), total) = (random_side(&mut random), random.u32(0..30));
            let has_room = |rows: &Vec<u32>| bounds.rows.is_none_or(|most| rows.len() < most as usize);
            let lines: Vec<Vec<_>> = (0..=total)
                .map(|n| listed(bounds, folded, n).into_iter().filter(has_room).collect())
                .collect();
            let mut expected = BTreeSet::new();
            for (rank, rows) in listed(bounds, folded, total).iter().enumerate() {
                for lost in 0..=rows.len() {
                    let mut rest = rows.clone();
                    let row = if lost < rows.len() { rest.remove(lost) } else { 0 };
                    expected.extend(
                        lines[(total - row) as usize].binary_search(&rest).map(|line| (rank, row, line)),
                    );
                }
            }
            let mut found = Vec::new();
            for (at, strip) in Runs::new(&Cores::new(bounds, folded, 30).unwrap(), total).0.iter().enumerate()
            {
                for run in strip.runs.iter().chain(&strip.starts) {
                    let core = at * STRIP + usize::from(run.core);
                    let line = strip.lines[usize::from(run.row)].start as usize + usize::from(run.line);
                    found.extend((0..usize::from(run.len)).map(|i| (core + i, u32::from(run.row), line + i)));
                }
            }
            found.sort();
            assert_eq!(found, Vec::from_iter(expected), "{bounds:?} {folded} {total}");
        }
    }
}
