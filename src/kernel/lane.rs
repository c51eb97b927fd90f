//! One thread's part in a step, when the lines are spread over several ranks.
//!
//! A lane works in **rounds**. In each it gets one letter from every other rank, and sends one. A letter has orders,
//! to gather a strip's bits from a band or to pass bits on to its lines, and then the replies to the orders that
//! have just come. The lane asks for a **window** of tiles in each round, and solves them two rounds later, while
//! its letters are on their way. So a rank may fall a round behind before any waits for it.
//!
//! The strips of a step have different lines, and all orders for one strip go through one lane. So no locks are needed.

use std::collections::VecDeque;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use super::bands::Band;
use super::bland_moves::{BlandMoves, Flow};
use super::lines::Stash;
use super::output::Task;
use super::recurrence::Shared;
use super::turn::Turn;
use crate::bits::{ROW_BITS, Tile, words_for};
use crate::error::Result;
use crate::team::{CacheLine, Letter, Mailbox, Team};

/// A window has at least this many tiles, and one for each rank: then all have as much to serve.
const LEAST_WINDOW: usize = 8;
/// About the size of a strip's list of moves.
const MOVES_BYTES: usize = 24 << 10;
const FLOWS: [Flow; 3] = [Flow::Gather, Flow::Scatter, Flow::Start];

/// The most tiles in a window, and the most strips that begin in it.
fn window(ranks: usize) -> (usize, usize) {
    (LEAST_WINDOW.next_multiple_of(ranks), (16 / ranks).max(2))
}

/// A strip's moves are needed from the round that asks for it until the one after it is solved.
fn remembered_strips(ranks: usize) -> usize {
    4 * window(ranks).1
}

/// About the most memory that a lane's letters take, with the moves of the strips that it serves.
pub(crate) fn letter_bytes(ranks: usize) -> u64 {
    let (tiles, strips) = window(ranks);
    let letter = FLOWS.len() * size_of::<Tile>() * (tiles / ranks + strips / 2);
    ((ranks - 1) * (4 * letter + remembered_strips(ranks) * MOVES_BYTES)) as u64
}

/// The bytes of an order, and of the bits that go with it or come back for it.
pub(super) fn order_bytes(cores: u64, words: usize) -> u64 {
    (size_of::<CacheLine>() * (1 + payload_blocks(cores, words))) as u64
}

fn payload_blocks(cores: u64, words: usize) -> usize {
    8 * words_for(cores as usize) * words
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
    flow: u64,
    band: u64,
    cores: [u64; 2],
    unused: [u64; 4],
}

/// What a lane keeps from step to step.
pub(super) struct Desk {
    /// By rank.
    inbox: Vec<Letter>,
    outbox: Vec<Letter>,
    next_reply: Vec<usize>,
    served: Vec<VecDeque<BlandMoves>>,
    tile: Box<Tile>,
    pub stash: Stash,
    pub sent_bytes: u64,
}

impl Desk {
    pub fn new(ranks: usize) -> Self {
        let ([inbox, outbox], served) =
            ([(); 2].map(|()| vec![Letter::default(); ranks]), (0..ranks).map(|_| VecDeque::new()));
        Self {
            inbox,
            outbox,
            next_reply: vec![0; ranks],
            served: served.collect(),
            tile: Tile::boxed(),
            stash: Stash::default(),
            sent_bytes: 0,
        }
    }
}

/// What the lanes of a rank have in common during a step.
#[derive(Clone, Copy)]
pub(super) struct SharedStep<'a> {
    pub shared: Shared<'a>,
    pub team: &'a Team,
    pub bland: u32,
    /// The tiles of every strip, each with its last column.
    pub tiles: &'a [(u64, usize)],
    /// Takes the next of the rank's tasks.
    pub claim: &'a (dyn Fn() -> Option<Task> + Sync),
    /// Fails if the run is to stop.
    pub watch: &'a (dyn Fn() -> Result<()> + Sync),
}

pub(super) struct Lane<'a> {
    step: SharedStep<'a>,
    mailbox: Box<dyn Mailbox + 'a>,
    desk: &'a mut Desk,
    /// Claimed, but not begun.
    tasks: VecDeque<Task>,
    /// The strips that are not all asked for, and how many tiles of the first are.
    unasked: VecDeque<Range<u64>>,
    tiles_asked: usize,
    /// The tiles of the two windows that are on their way, and those that have come and are not solved.
    awaited: [usize; 2],
    ready: usize,
    /// Whether the last letters said that there is more to come. There are none before the first round.
    said_more: Option<bool>,
}

impl<'a> Lane<'a> {
    pub fn new(step: SharedStep<'a>, number: usize, desk: &'a mut Desk) -> Self {
        desk.outbox.iter_mut().for_each(begin);
        desk.served.iter_mut().flatten().for_each(|moves| moves.strip = 0..0);
        let (tasks, unasked) = Default::default();
        Self {
            step,
            mailbox: step.team.mailbox(number),
            desk,
            tasks,
            unasked,
            tiles_asked: 0,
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
        self.unasked.extend(task.strips().filter(|_| !self.step.tiles.is_empty()));
        self.tasks.push_back(task);
        true
    }

    /// Tells whether any rank has more to come.
    fn round(&mut self, has_more: bool) -> Result<bool> {
        (self.step.watch)()?;
        let (asked, others) = (self.ask(), self.step.team.seat.others());
        for letter in &mut self.desk.outbox {
            let head =
                Head { first_reply: letter.blocks().len() as u64, has_more: has_more.into(), unused: [0; _] };
            letter.blocks_mut()[0] = cast(head);
        }
        if let Some(said_more) = self.said_more.replace(has_more) {
            self.mailbox.receive(&mut self.desk.inbox, self.step.watch)?;
            if !others.clone().try_fold(said_more, |more, rank| self.serve(rank).map(|says| more || says))? {
                return Ok(false);
            }
        }
        self.desk.sent_bytes +=
            others.map(|rank| size_of_val(self.desk.outbox[rank].blocks()) as u64).sum::<u64>();
        self.mailbox.send(&mut self.desk.outbox);
        self.desk.outbox.iter_mut().for_each(begin);
        (self.ready, self.awaited) = (self.awaited[0], [self.awaited[1], asked]);
        Ok(true)
    }

    /// Orders the next window, and gives its size.
    fn ask(&mut self) -> usize {
        let ((most_tiles, most_strips), mut strips) = (window(self.step.team.seat.ranks), 0);
        for asked in 0..most_tiles {
            strips += usize::from(self.tiles_asked == 0);
            if strips > most_strips || (self.unasked.is_empty() && !self.claim()) {
                return asked;
            }
            let Some(strip) = self.unasked.front() else { return asked };
            let (bands, (tile, last_column)) = (self.step.shared.bands, self.step.tiles[self.tiles_asked]);
            for band in bands.of_tile(tile, last_column) {
                for (_, rank) in bands.other_keepers(band) {
                    self.desk.outbox[rank].grow(1)[0] = order(Flow::Gather, band, strip);
                }
            }
            self.tiles_asked = (self.tiles_asked + 1) % self.step.tiles.len();
            if self.tiles_asked == 0 {
                self.unasked.pop_front();
            }
        }
        most_tiles
    }

    /// Carries out a rank's orders, and replies. Tells whether it has more to come.
    #[allow(unsafe_code)]
    fn serve(&mut self, rank: usize) -> Result<bool> {
        let Shared { index, bands, lines, isa, .. } = self.step.shared;
        let Desk { inbox, outbox, next_reply, served, tile, stash, .. } = &mut *self.desk;
        let (blocks, answer, served) = (inbox[rank].blocks(), &mut outbox[rank], &mut served[rank]);
        let head: Head = cast(blocks[0]);
        let mut orders = &blocks[1..head.first_reply as usize];
        next_reply[rank] = head.first_reply as usize;
        while let Some(&order) = orders.split_off_first() {
            let Order { flow, band, cores: [start, end], .. } = cast(order);
            let (flow, band) = (FLOWS[flow as usize], bands.get(band));
            let (rows, payload) =
                (64 * words_for((end - start) as usize), payload_blocks(end - start, band.words));
            let at = served.iter().position(|moves| moves.strip == (start..end)).unwrap_or_else(|| {
                let is_full = served.len() == remembered_strips(self.step.team.seat.ranks);
                let mut moves = served.pop_back_if(|_| is_full).unwrap_or_default();
                moves.list(index, self.step.bland, start..end);
                served.push_front(moves);
                0
            });
            if flow == Flow::Gather {
                tile.0[..rows].fill([0; _]);
            } else {
                unpack(orders.split_off(..payload).expect("the bits follow"), band, tile, |_, bits| bits);
            }
            // SAFETY: only this lane serves the strip, and only this step is under way.
            unsafe { served[at].transfer(isa, flow, (lines, stash), band, tile)? };
            if flow == Flow::Gather {
                pack(tile, band, answer.grow(payload));
            }
        }
        Ok(head.has_more != 0)
    }
}

// SAFETY: only one step is under way, and its strips have different lines.
#[allow(unsafe_code)]
unsafe impl Turn for Lane<'_> {
    fn enter_next(&mut self, _: u64) -> Result<()> {
        while self.ready == 0 {
            self.round(true)?;
        }
        self.ready -= 1;
        Ok(())
    }

    fn enter(&mut self, _: u64) -> Result<()> {
        Ok(())
    }

    fn relay(&mut self, moves: &BlandMoves, flow: Flow, band: Band, tile: &mut Tile) {
        let Shared { bands, isa, .. } = self.step.shared;
        let payload = payload_blocks(moves.strip.end - moves.strip.start, band.words);
        for (piece, rank) in bands.other_keepers(band) {
            if flow == Flow::Gather {
                let reply = &self.desk.inbox[rank].blocks()[self.desk.next_reply[rank]..][..payload];
                isa.run(
                    #[inline(always)]
                    || unpack(reply, band, tile, |known, bits| known | bits),
                );
                self.desk.next_reply[rank] += payload;
            } else if flow == Flow::Scatter || moves.starts_in(band, piece) {
                let blocks = self.desk.outbox[rank].grow(1 + payload);
                blocks[0] = order(flow, band, &moves.strip);
                pack(tile, band, &mut blocks[1..]);
            }
        }
    }

    fn leave_before(&self, _: u64) {}
}

/// Leaves room for the head.
fn begin(letter: &mut Letter) {
    letter.clear();
    letter.grow(1);
}

fn order(flow: Flow, band: Band, strip: &Range<u64>) -> CacheLine {
    cast(Order { flow: flow as u64, band: band.number, cores: [strip.start, strip.end], unused: [0; _] })
}

/// Copies a band's words from as many rows as fill the blocks.
fn pack(tile: &Tile, band: Band, blocks: &mut [CacheLine]) {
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
fn unpack(blocks: &[CacheLine], band: Band, tile: &mut Tile, merge: impl Fn(u64, u64) -> u64) {
    let packed: &[u64] = cast_slice(blocks);
    if band.words == ROW_BITS / 64 {
        return tile
            .0
            .as_flattened_mut()
            .iter_mut()
            .zip(packed)
            .for_each(|(word, &bits)| *word = merge(*word, bits));
    }
    for word in 0..band.words {
        for (row, &bits) in tile.0.iter_mut().zip(packed[word..].iter().step_by(band.words)) {
            row[band.first_word + word] = merge(row[band.first_word + word], bits);
        }
    }
}
