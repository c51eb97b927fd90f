//! Allocation that fails with an error, where the usual kind would abort the program.

use bytemuck::Zeroable;

use crate::error::{Error, Result};

/// What must stay free for small allocations, whose failure cannot be caught. A search makes less than 8 MiB of
/// them between two checks.
const HEADROOM: usize = 16 << 20;
/// Less than this comes out of the headroom, with no check that it is still there.
const SMALL: usize = 1 << 20;

/// It is out of reach, so that another method may still answer.
pub fn refused() -> Error {
    Error::out_of_reach("the system refused the memory that it takes")
}

/// Fails if the process is close to its limit. The pages are never touched, so this is quick.
pub fn check_headroom() -> Result<()> {
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(HEADROOM).map_err(|_| refused())?;
    std::hint::black_box(&probe);
    Ok(())
}

fn check_headroom_after<T>(items: usize) -> Result<()> {
    if items * size_of::<T>() < SMALL { Ok(()) } else { check_headroom() }
}

pub fn zeroed<T: Zeroable>(items: usize) -> Result<Vec<T>> {
    let zeros = bytemuck::try_zeroed_vec(items).map_err(|()| refused())?;
    check_headroom_after::<T>(items).map(|()| zeros)
}

pub fn with_capacity<T>(items: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    reserve(&mut list, items).map(|()| list)
}

/// Makes room for so many more items.
pub fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() >= more {
        return Ok(());
    }
    list.try_reserve(more).map_err(|_| refused())?;
    check_headroom_after::<T>(list.capacity())
}

/// What the machine allows, or these bytes if they are surely allowed. A container
/// does not refuse memory, but kills the process that touches too much.
pub fn limit_for(bytes: u64) -> u64 {
    // Asking takes a millisecond, which is longer than most solutions do.
    #[cfg(not(target_family = "wasm"))]
    if bytes > HEADROOM as u64 {
        static BUDGET: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
        return *BUDGET.get_or_init(crate::machine::shared_budget);
    }
    bytes
}
