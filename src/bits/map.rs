//! Mapped memory for large bitsets. It starts as zeros, and costs nothing until it is touched.

use std::fs::File;
use std::io;
use std::slice;
use std::sync::atomic::AtomicU32;

use bytemuck::Pod;
use memmap2::{MmapOptions, MmapRaw};

pub(crate) struct Map(MmapRaw);

#[allow(unsafe_code)]
impl Map {
    pub fn anonymous(bytes: usize) -> io::Result<Self> {
        let map = MmapRaw::from(MmapOptions::new().len(bytes.max(1)).map_anon()?);
        // Huge pages are only asked for. Without them the map is slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    /// Maps a file of zeros that has no name, so that nothing else can change it. Its room must be
    /// allocated: a write to a hole on a full disk would end in SIGBUS.
    pub fn of_unnamed(file: File) -> io::Result<Self> {
        MmapRaw::map_raw(&file).map(Self)
    }

    pub fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        // SAFETY: the map is page-aligned and borrowed exclusively, and any bytes are a `T`.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<T>()) }
    }

    /// The map must not also be used through `start` or as atomics.
    pub fn as_slice<T: Pod>(&self) -> &[T] {
        // SAFETY: the map is page-aligned, any bytes are a `T`, and writing borrows the map exclusively.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<T>()) }
    }

    /// The map as atomics. It must not also be used through `start`.
    pub fn as_atomics(&self) -> &[AtomicU32] {
        // SAFETY: the map is page-aligned, and the only other safe access borrows it exclusively.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<AtomicU32>()) }
    }

    /// For threads that share the map by an agreement of their own.
    pub fn start(&self) -> *mut u8 {
        self.0.as_mut_ptr()
    }
}
