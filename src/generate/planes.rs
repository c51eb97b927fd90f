//! The finished planes that blocks read: in memory while a block of the stage awaits them, else on disk.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::plan::Step;
use crate::bits::{Arena, Buffer};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{BlockId, Index};
use crate::table::{Shape, Shelf};

/// `None` stands for a plane of zeros.
pub(super) type SharedPlane<'a> = Option<Arc<Buffer<'a>>>;

/// The moves that change the number of single sticks, which no chain follows. A space that does not
/// fold has none.
impl BlockId {
    /// A bland row of this block's lines cut to one stick: the block whose cold plane starts them.
    pub(super) fn bland_seed(self) -> Option<Self> {
        Some(Self { bland: self.bland.checked_sub(2)?, singles: self.singles + 1, ..self })
    }

    /// The same for a spicy row, and a hot plane.
    pub(super) fn spicy_seed(self) -> Option<Self> {
        Some(Self { spicy: self.spicy.checked_sub(2)?, singles: self.singles - 1, ..self })
    }

    /// The plane that taking a single stick leads to.
    pub(super) fn single_taken(self) -> Option<(Self, Heat)> {
        let heat = if self.singles > 0 { Heat::Cold } else { Heat::Hot };
        (self.singles != 0).then_some((Self { singles: self.singles - self.singles.signum(), ..self }, heat))
    }

    /// The blocks up to layer `last` that read this plane by one of those moves.
    pub(super) fn readers(self, heat: Heat, index: &Index, last: u32) -> impl Iterator<Item = Self> {
        let Self { bland, spicy, singles } = self;
        let (seeded, sign) = match heat {
            Heat::Cold => (Self { bland: bland + 2, spicy, singles: singles - 1 }, 1),
            Heat::Hot => (Self { bland, spicy: spicy + 2, singles: singles + 1 }, -1),
        };
        let with_single = (singles * sign >= 0).then_some(Self { bland, spicy, singles: singles + sign });
        let is_computed =
            move |block: &Self| index.space.folds() && block.layer() <= last && index.is_stored(*block);
        [seeded].into_iter().chain(with_single).filter(is_computed)
    }
}

struct Kept<'a> {
    words: Arc<Buffer<'a>>,
    until: Step,
}

pub(super) struct Planes<'a> {
    pub index: &'a Index,
    pub arena: &'a Arena,
    pub shelf: &'a Shelf,
    interrupt: &'a Interrupt,
    kept: Mutex<FxHashMap<(BlockId, Heat), Kept<'a>>>,
}

impl<'a> Planes<'a> {
    pub fn new(index: &'a Index, arena: &'a Arena, shelf: &'a Shelf, interrupt: &'a Interrupt) -> Self {
        Self { index, arena, shelf, interrupt, kept: Mutex::default() }
    }

    /// A settled block reads as zeros, which is right for its cold plane. No block reads its hot one.
    pub fn get(&self, block: BlockId, heat: Heat) -> Result<SharedPlane<'a>> {
        self.interrupt.check()?;
        debug_assert!(heat == Heat::Cold || !self.index.is_settled(block));
        if !self.index.is_stored(block) {
            return Ok(None);
        }
        if let Some(kept) = self.kept.lock().unwrap().get(&(block, heat)) {
            return Ok(Some(Arc::clone(&kept.words)));
        }
        if self.shelf.null_count(block, heat)? == 0 {
            return Ok(None);
        }
        let mut words = self.blank(block);
        self.shelf.decode(self.index, block, heat, &mut words)?;
        Ok(Some(Arc::new(words)))
    }

    /// The plane of a seed, if the space has seeds.
    pub fn seed(&self, block: Option<BlockId>, heat: Heat) -> Result<SharedPlane<'a>> {
        block.filter(|_| self.index.space.folds()).map_or(Ok(None), |block| self.get(block, heat))
    }

    /// Room for a plane, to be overwritten whole.
    pub fn blank(&self, block: BlockId) -> Buffer<'a> {
        self.arena.dirty(Shape::of(self.index, block).words())
    }

    pub fn keep(&self, block: BlockId, heat: Heat, words: Buffer<'a>, until: Step) {
        self.kept.lock().unwrap().insert((block, heat), Kept { words: Arc::new(words), until });
    }

    pub fn release(&self, done: Step) {
        self.kept.lock().unwrap().retain(|_, kept| kept.until > done);
    }
}
