//! Which pages a step needs brought in before it begins, and which can go when it is over.
//!
//! Both go through the pages in the order of their numbers. So pages that leave together come back together, and
//! the disk sees few large requests.

use std::ops::Range;

use super::bands::{Band, Bands, CLASSES, page_shift};
use super::lines::{Lines, Stash};
use super::pass::Pass;
use crate::error::Result;
use crate::rank::Index;

/// One of some equal shares of the pages of a step.
#[derive(Clone, Copy)]
pub(super) struct PageShare {
    pub bland: u32,
    pub nth: u64,
    pub of: u64,
}

/// How many shares are worth making of this many bytes of lines.
pub(super) fn shares(bytes: u64, threads: usize) -> u64 {
    (bytes >> 22).clamp(1, 4 * threads as u64)
}

/// The share of the pages that `pages_of` names: each page with a band, and its numbers in that band and its like.
fn pages_in<P: Iterator<Item = Range<u64>>>(
    share: PageShare,
    (index, bands): (&Index, &Bands),
    pages_of: impl Fn(Band) -> P,
) -> impl Iterator<Item = (Band, u64, Range<u64>)> {
    let blocks: Vec<_> = bands
        .kept_of_total(index, share.bland)
        .flat_map(|(band, count)| {
            pages_of(band).map(move |pages| (band, count, pages.start..pages.end.min(band.pages)))
        })
        .filter(|(_, _, pages)| !pages.is_empty())
        .collect();
    let all: u64 = blocks.iter().map(|(_, count, pages)| count * (pages.end - pages.start)).sum();
    let (ends, mut before) = ([share.nth, share.nth + 1].map(|nth| all * nth / share.of), 0);
    blocks.into_iter().flat_map(move |(band, count, pages)| {
        let [start, end] =
            ends.map(|end| pages.end.min(pages.start + end.saturating_sub(before).div_ceil(count)));
        before += count * (pages.end - pages.start);
        let kept = (start..end).filter(move |page| band.keeps(page << page_shift(band.class())));
        kept.map(move |page| (band, page, band.number_of(page)..band.number_of(page) + count))
    })
}

pub(super) struct Paging<'a> {
    pub index: &'a Index,
    pub bands: &'a Bands,
    pub lines: &'a Lines<'a>,
    pub pass: &'a Pass<'a>,
}

impl Paging<'_> {
    /// Brings in the pages that were put away.
    pub fn fetch(&self, share: PageShare, stash: &mut Stash) -> Result<()> {
        let touched: [Vec<_>; CLASSES] =
            std::array::from_fn(|class| self.pass.pages(share.bland, class).collect());
        let pages = pages_in(share, (self.index, self.bands), |band| touched[band.class()].iter().cloned());
        self.lines.fetch(pages.flat_map(|(_, _, numbers)| numbers), stash)
    }

    /// Releases the pages, but for those that the next `STEPS_AHEAD` steps touch.
    ///
    /// # Safety
    ///
    /// This step and all before it must be over, and only the next `STEPS_AHEAD` may be under way.
    #[allow(unsafe_code)]
    pub unsafe fn release(&self, share: PageShare, stash: &mut Stash) -> Result<()> {
        let uses: [_; CLASSES] = std::array::from_fn(|class| self.pass.next_uses(share.bland, class));
        let pages = pages_in(share, (self.index, self.bands), |band| {
            let leaving = uses[band.class()]
                .iter()
                .filter(move |(_, next)| next.is_none_or(|next| next > band.last_total));
            leaving.map(|(pages, _)| pages.clone())
        });
        let pages = pages.flat_map(|(band, page, numbers)| {
            let is_alive = self.pass.is_alive(share.bland, band, page);
            numbers.map(move |number| (number, is_alive))
        });
        // SAFETY: the pages of the steps that may be under way are left out.
        unsafe { self.lines.release(pages, stash) }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::rank::Space;
    use crate::team::Seat;

    /// A page that was released twice would be given to two lines.
    #[test]
    fn the_shares_of_a_step_have_each_page_once_and_about_as_many() {
        let index = Index::new(Space::default(), 56).unwrap();
        let bands = Bands::new(&index, Seat::ALONE);
        let numbers = |nth, of| {
            let pages =
                pages_in(PageShare { bland: 30, nth, of }, (&index, &bands), |_| [2..9, 11..40].into_iter());
            pages.flat_map(|(_, _, numbers)| numbers).collect_vec()
        };
        let all = numbers(0, 1);
        for of in [2, 3, 8] {
            let shares = (0..of).map(|nth| numbers(nth, of)).collect_vec();
            assert_eq!(shares.concat(), all);
            assert!(shares.iter().all(|share| share.len() * 2 * of as usize > all.len()), "{of}");
        }
    }
}
