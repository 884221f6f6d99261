//! Atomic file writes: a crash or a full disk leaves either the old contents or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Writes `bytes` to a temporary file, syncs it, and renames it to `path`.
pub fn replace_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    // Resolves symbolic links, so that a link still points to the file.
    write_via_temporary_file(&fs::canonicalize(path).unwrap_or(path.into()), bytes, true)
        .map_err(|cause| Error::system("write", path, &cause))
}

/// Like [`replace_atomically`], but leaves an existing file unchanged. Of several concurrent processes, one writes it.
pub fn create_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_via_temporary_file(path, bytes, false).map_err(|cause| Error::system("write", path, &cause))
}

fn write_via_temporary_file(path: &Path, bytes: &[u8], may_replace: bool) -> io::Result<()> {
    let directory = path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let mut temporary_file =
        tempfile::Builder::new().make_in(directory, |temporary_path| File::create_new(temporary_path))?;
    if let Ok(old_metadata) = fs::metadata(path) {
        temporary_file.as_file().set_permissions(old_metadata.permissions())?;
    }
    temporary_file.as_file_mut().write_all(bytes)?;
    temporary_file.as_file().sync_all()?;
    if may_replace {
        temporary_file.persist(path)?;
    } else if let Err(persist_error) = temporary_file.persist_noclobber(path)
        && persist_error.error.kind() != io::ErrorKind::AlreadyExists
    {
        // Some network file systems support only a plain rename.
        persist_error.file.persist(path)?;
    }
    // Not every platform can sync a directory.
    File::open(directory).and_then(|directory| directory.sync_all()).ok();
    Ok(())
}
