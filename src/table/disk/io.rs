//! Reading, writing and syncing a file, where systems differ.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::error::{Error, ErrorKind};

/// Makes a file durable.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // There Rust asks for `F_FULLFSYNC`, which network shares refuse.
        #[cfg(target_vendor = "apple")]
        #[expect(unsafe_code, reason = "the standard library has no plain fsync there")]
        Err(cause) if cause.raw_os_error() == Some(libc::ENOTSUP) => {
            // SAFETY: the descriptor is open while `file` is borrowed.
            let status = unsafe { libc::fsync(std::os::fd::AsRawFd::as_raw_fd(file)) };
            if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        }
        result => result,
    }
}

/// Parts are read rather than mapped, because a map of a truncated file ends in SIGBUS.
#[cfg(unix)]
pub(crate) fn read_exact_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// `positioned_io` would map the file for each read.
#[cfg(windows)]
pub(crate) fn read_exact_at(file: &File, mut offset: u64, mut bytes: &mut [u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => (offset, bytes) = (offset + read as u64, &mut bytes[read..]),
        }
    }
    Ok(())
}

/// Any number of threads may write through one `file`, since each write names its own offset. No copy of the
/// descriptor is made: closing one could take the only report of a failed write.
#[cfg(unix)]
pub(crate) fn write_all_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(windows)]
pub(crate) fn write_all_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    positioned_io::WriteAt::write_all_at(&mut file.try_clone()?, offset, bytes)
}

pub(crate) fn write_error(path: &Path, cause: io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let is_full = matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge);
    let error = Error::new(ErrorKind::Io, format!("cannot write: {cause}")).at(path);
    if is_full {
        error.advise("the disk is full or a limit is reached: make room, then run the same command again")
    } else {
        error
    }
}

/// Has the system begin to read some bytes into its cache. It is only a hint, and only Linux is given it.
#[allow(unsafe_code)]
pub(crate) fn read_ahead(file: &File, offset: u64, bytes: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open while `file` is borrowed, and the call touches no memory of ours.
    unsafe {
        libc::posix_fadvise(
            std::os::fd::AsRawFd::as_raw_fd(file),
            offset as _,
            bytes as _,
            libc::POSIX_FADV_WILLNEED,
        );
    }
    let _ = (file, offset, bytes);
}
