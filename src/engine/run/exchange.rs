//! One thread's part in a step, when the lines are spread over several ranks.
//!
//! The thread works in **rounds**. In each it gets one letter from the thread of its number on every other rank, and
//! sends one. A letter has **orders**, to gather a strip's bits from a band or to pass bits on to its lines, and then
//! the replies to the orders that have just come. The thread asks for a **window** of tiles in each round, and solves
//! them two rounds later, while its letters are on their way. So a rank may fall a round behind before any waits.

use std::collections::VecDeque;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};
use itertools::iproduct;

use crate::bits::{Isa, ROW_BITS, Tile};
use crate::engine::lines::{Access, Band, Flow, Pages, Remote, Routes};
use crate::engine::recurrence::{Edges, Recurrence, Sheet, Task};
use crate::error::Result;
use crate::rank::{Side, length_of};
use crate::team::{CacheLine, Letter, Mailbox, Team};

/// A window has at least this many tiles, and one for each rank: then all have as much to serve.
const LEAST_WINDOW: usize = 8;
/// About the size of a strip's routes.
const ROUTES_BYTES: usize = 56 << 10;
/// An order names its flow by the place here.
const FLOWS: [Flow; 8] = [
    Flow::Gather(Side::Bland),
    Flow::Gather(Side::Spicy),
    Flow::Scatter(Side::Bland),
    Flow::Scatter(Side::Spicy),
    Flow::Start(Sheet::ALL[0]),
    Flow::Start(Sheet::ALL[1]),
    Flow::Start(Sheet::ALL[2]),
    Flow::Start(Sheet::ALL[3]),
];

/// The most tiles in a window.
fn window_tiles(ranks: usize) -> usize {
    LEAST_WINDOW.next_multiple_of(ranks)
}

/// The most strips that begin in a window.
fn window_strips(ranks: usize) -> usize {
    (16 / ranks).max(2)
}

/// A strip's routes are needed from the round that asks for it until the one after it is solved.
fn remembered_strips(ranks: usize) -> usize {
    4 * window_strips(ranks)
}

/// About the most memory that a thread's letters take, with the routes of the strips that it serves. Each rank has
/// one letter coming in, one going out, and one under way.
pub(crate) fn letter_bytes(ranks: usize) -> u64 {
    let letter = FLOWS.len() * size_of::<Tile>() * (window_tiles(ranks) / ranks + 1);
    ((ranks - 1) * (3 * letter + remembered_strips(ranks) * ROUTES_BYTES)) as u64
}

fn payload_blocks(cores: &Range<u64>, band: &Band) -> usize {
    length_of(cores).next_multiple_of(64) as usize * band.words * size_of::<u64>() / size_of::<CacheLine>()
}

/// The first block of a letter.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// The block at which the orders end.
    first_reply: u64,
    has_more: u64,
    unused: [u64; 6],
}

/// Unless it is to gather, the bits follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Order {
    /// A place in `FLOWS`.
    flow: u64,
    /// The number of the band whose lines it is about.
    band: u64,
    /// The start and the end of the strip.
    cores: [u64; 2],
    /// Fills the block.
    unused: [u64; 4],
}

/// The routes of another rank's strip.
#[derive(Default)]
struct Served {
    cores: Range<u64>,
    routes: Routes,
}

/// What a thread keeps from step to step for its exchanges.
pub(super) struct Correspondence {
    isa: Isa,
    /// These four are by rank.
    inbox: Vec<Letter>,
    outbox: Vec<Letter>,
    /// The block of the inbox that has the next reply.
    next_reply: Vec<usize>,
    /// The latest first.
    served: Vec<VecDeque<Served>>,
    /// For carrying out orders.
    access: Access,
    edges: Edges,
    tile: Box<Tile>,
    pub sent_bytes: u64,
}

impl Correspondence {
    pub fn new(ranks: usize, isa: Isa) -> Self {
        Self {
            isa,
            inbox: vec![Letter::default(); ranks],
            outbox: vec![Letter::default(); ranks],
            next_reply: vec![0; ranks],
            served: (0..ranks).map(|_| VecDeque::new()).collect(),
            access: Access::new(isa),
            edges: Edges::default(),
            tile: Tile::boxed(),
            sent_bytes: 0,
        }
    }
}

/// What the threads of a rank have in common during a step.
#[derive(Clone, Copy)]
pub(super) struct SharedStep<'a> {
    pub recurrence: &'a Recurrence<'a>,
    pub pages: &'a Pages<'a>,
    pub team: &'a Team,
    pub weight: u32,
    /// Those that have lines.
    pub sides: &'a [Side],
    /// Takes the next of the rank's tasks.
    pub claim: &'a (dyn Fn() -> Option<Task> + Sync),
    /// Fails if the run is to stop.
    pub watch: &'a (dyn Fn() -> Result<()> + Sync),
}

pub(super) struct Exchange<'a> {
    step: SharedStep<'a>,
    mailbox: Box<dyn Mailbox + 'a>,
    letters: &'a mut Correspondence,
    /// Claimed, but not begun.
    tasks: VecDeque<Task>,
    /// The cores and the columns of each tile that is claimed, but not asked for.
    unasked: VecDeque<(Range<u64>, Range<u64>)>,
    /// The tiles of the two windows that are on their way, and those that have come and are not solved.
    awaited: [usize; 2],
    ready: usize,
    /// Whether the last letters said that there is more to come. There are none before the first round.
    said_more: Option<bool>,
}

impl<'a> Exchange<'a> {
    pub fn new(step: SharedStep<'a>, thread: usize, letters: &'a mut Correspondence) -> Self {
        letters.outbox.iter_mut().for_each(begin);
        letters.served.iter_mut().flatten().for_each(|served| served.cores = 0..0);
        Self {
            step,
            mailbox: step.team.mailbox(thread),
            letters,
            tasks: VecDeque::new(),
            unasked: VecDeque::new(),
            awaited: [0; 2],
            ready: 0,
            said_more: None,
        }
    }

    /// When the rank has no more, this serves the others until they have none either.
    pub fn next_task(&mut self) -> Result<Option<Task>> {
        if self.tasks.is_empty() && !self.claim() {
            while self.round(false)? {}
            self.mailbox.flush(self.step.watch)?;
        }
        Ok(self.tasks.pop_front())
    }

    fn claim(&mut self) -> bool {
        let Some(task) = (self.step.claim)() else { return false };
        self.unasked.extend(iproduct!(task.strips(), task.tiles.iter().cloned()));
        self.tasks.push_back(task);
        true
    }

    /// Tells whether any rank has more to come.
    fn round(&mut self, has_more: bool) -> Result<bool> {
        (self.step.watch)()?;
        let asked = self.ask();
        let others = self.step.team.seat.others();
        for letter in &mut self.letters.outbox {
            let head =
                Head { first_reply: letter.blocks().len() as u64, has_more: has_more.into(), unused: [0; _] };
            letter.blocks_mut()[0] = cast(head);
        }
        if let Some(said_more) = self.said_more.replace(has_more) {
            self.mailbox.receive(&mut self.letters.inbox, self.step.watch)?;
            if !others.clone().try_fold(said_more, |more, rank| self.serve(rank).map(|says| more || says))? {
                return Ok(false);
            }
        }
        let outbox = &mut self.letters.outbox;
        self.letters.sent_bytes += others.map(|rank| size_of_val(outbox[rank].blocks()) as u64).sum::<u64>();
        self.mailbox.send(outbox);
        outbox.iter_mut().for_each(begin);
        self.ready = self.awaited[0];
        self.awaited = [self.awaited[1], asked];
        Ok(true)
    }

    /// Orders the next window, and gives its size.
    fn ask(&mut self) -> usize {
        let ranks = self.step.team.seat.ranks;
        let bands = &self.step.pages.bands;
        let mut strips = 0;
        let mut last_strip = None;
        for asked in 0..window_tiles(ranks) {
            while self.unasked.is_empty() && self.claim() {}
            let Some((cores, columns)) = self.unasked.front() else { return asked };
            strips += usize::from(last_strip.replace(cores.start) != Some(cores.start));
            if strips > window_strips(ranks) {
                return asked;
            }
            for (band, &side) in iproduct!(bands.of(columns), self.step.sides) {
                for rank in bands.other_keepers(band) {
                    self.letters.outbox[rank].grow(1)[0] = order(Flow::Gather(side), band, cores);
                }
            }
            self.unasked.pop_front();
        }
        window_tiles(ranks)
    }

    /// Carries out a rank's orders, and replies. Tells whether it has more to come.
    fn serve(&mut self, rank: usize) -> Result<bool> {
        let SharedStep { recurrence, pages, team, weight, .. } = self.step;
        let Correspondence { inbox, outbox, next_reply, served, access, edges, tile, .. } =
            &mut *self.letters;
        let served = &mut served[rank];
        let head: Head = cast(inbox[rank].blocks()[0]);
        let mut orders = &inbox[rank].blocks()[1..head.first_reply as usize];
        next_reply[rank] = head.first_reply as usize;
        while let Some(&order) = orders.split_off_first() {
            let Order { flow, band, cores: [start, end], .. } = cast(order);
            let flow = FLOWS[flow as usize];
            let band = &pages.bands.all[band as usize];
            let payload = payload_blocks(&(start..end), band);
            let at = served.iter().position(|strip| strip.cores == (start..end)).unwrap_or_else(|| {
                let is_full = served.len() == remembered_strips(team.seat.ranks);
                let mut strip = served.pop_back_if(|_| is_full).unwrap_or_default();
                strip.cores = start..end;
                recurrence.list_edges(weight, start..end, edges);
                strip.routes.fill(edges);
                served.push_front(strip);
                0
            });
            if let Flow::Gather(_) = flow {
                tile.0[..(end - start).next_multiple_of(64) as usize].fill([0; _]);
                access.serve(pages, flow, band, Some(&served[at].routes), tile)?;
                pack(tile, band, outbox[rank].grow(payload));
            } else {
                unpack(orders.split_off(..payload).expect("the bits follow"), band, tile, |_, bits| bits);
                access.serve(pages, flow, band, Some(&served[at].routes), tile)?;
            }
        }
        Ok(head.has_more != 0)
    }
}

impl Remote for Exchange<'_> {
    fn await_tile(&mut self) -> Result<()> {
        while self.ready == 0 {
            self.round(true)?;
        }
        self.ready -= 1;
        Ok(())
    }

    fn relay(&mut self, flow: Flow, band: &Band, cores: &Range<u64>, tile: &mut Tile) {
        let Correspondence { isa, inbox, outbox, next_reply, .. } = &mut *self.letters;
        let payload = payload_blocks(cores, band);
        for rank in self.step.pages.bands.other_keepers(band) {
            if let Flow::Gather(_) = flow {
                let reply = &inbox[rank].blocks()[next_reply[rank]..][..payload];
                isa.run(
                    #[inline(always)]
                    || unpack(reply, band, tile, |known, bits| known | bits),
                );
                next_reply[rank] += payload;
            } else {
                let blocks = outbox[rank].grow(1 + payload);
                blocks[0] = order(flow, band, cores);
                pack(tile, band, &mut blocks[1..]);
            }
        }
    }
}

/// Leaves room for the head.
fn begin(letter: &mut Letter) {
    letter.clear();
    letter.grow(1);
}

fn order(flow: Flow, band: &Band, cores: &Range<u64>) -> CacheLine {
    let flow = FLOWS.iter().position(|&known| known == flow).expect("every flow is listed") as u64;
    cast(Order { flow, band: band.number.into(), cores: [cores.start, cores.end], unused: [0; _] })
}

/// Copies a band's words from as many rows as fill the blocks.
fn pack(tile: &Tile, band: &Band, blocks: &mut [CacheLine]) {
    let packed: &mut [u64] = cast_slice_mut(blocks);
    if band.words == ROW_BITS / 64 {
        return packed.copy_from_slice(&tile.0.as_flattened()[..packed.len()]);
    }
    for word in 0..band.words {
        let places = packed[word..].iter_mut().step_by(band.words);
        places.zip(&tile.0).for_each(|(place, row)| *place = row[band.first_word + word]);
    }
}

/// The reverse. `merge` makes a word of the tile from itself and the new one.
#[inline(always)]
fn unpack(blocks: &[CacheLine], band: &Band, tile: &mut Tile, merge: impl Fn(u64, u64) -> u64) {
    let packed: &[u64] = cast_slice(blocks);
    if band.words == ROW_BITS / 64 {
        let words = tile.0.as_flattened_mut().iter_mut();
        return words.zip(packed).for_each(|(word, &bits)| *word = merge(*word, bits));
    }
    for word in 0..band.words {
        for (row, &bits) in tile.0.iter_mut().zip(packed[word..].iter().step_by(band.words)) {
            row[band.first_word + word] = merge(row[band.first_word + word], bits);
        }
    }
}
