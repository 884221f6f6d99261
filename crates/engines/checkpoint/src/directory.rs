//! The checkpoint directory, which stores a count's finished passes. Many processes may use it concurrently without
//! locks: files are written atomically, only one process creates the first file, and after that any two that write the
//! same name write the same contents.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use boardcount_math::sort_short_list;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result, Run, file};

use super::record::{Record, RecordError, Version};

const EXTENSION: &str = "work";

/// No count that fits in memory produces a longer file, so further bytes are not read.
const MAX_FILE_BYTES: u64 = 1 << 32;

pub(super) struct CheckpointDirectory<'a> {
    path: &'a Path,
    fingerprint: String,
}

enum FileStatus {
    /// Holds the body of the file.
    Valid(String),
    Missing,
    Corrupt,
}

/// Builds the error for a `file` that belongs to another question or to a newer version.
fn build_foreign_file_error(file: &Path, cause: &str, remedy: &str) -> Error {
    let advice = message![remedy, ", or give ", option("work"), " another folder"];
    Error::invalid(format!("{} {cause}", file.display())).with_advice(advice)
}

impl<'a> CheckpointDirectory<'a> {
    /// Rejects a directory that belongs to another question, and warns about corrupt files. It writes nothing.
    pub(super) fn open(path: &'a Path, fingerprint: String, run: &Run) -> Result<Self> {
        let directory = Self { path, fingerprint };
        let files =
            fs::read_dir(path).and_then(|files| files.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>());
        let mut files = match files {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            files => files.map_err(|cause| Error::system("read the work folder", path, &cause))?,
        };
        files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION) && file.is_file());
        sort_short_list(&mut files, Ord::cmp);
        let mut corrupt_files = Vec::new();
        for file in files {
            if matches!(directory.inspect_file(&file)?, FileStatus::Corrupt) {
                corrupt_files.push(file);
            }
        }
        corrupt_files.iter().for_each(|file| {
            run.emit_warning(format!("{} is damaged, so its result is treated as missing", file.display()))
        });
        Ok(directory)
    }

    fn get_file_path(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.{EXTENSION}"))
    }

    fn inspect_file(&self, file: &Path) -> Result<FileStatus> {
        let mut bytes = Vec::new();
        match File::open(file).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(FileStatus::Missing),
            result => result.map_err(|cause| Error::system("read", file, &cause))?,
        };
        match Record::parse(&bytes) {
            Err(RecordError::NewerVersion(version)) => Err(build_foreign_file_error(
                file,
                &format!("is in work format {version}, from a newer version of boardcount"),
                "upgrade",
            )),
            Ok(record) if record.fingerprint != self.fingerprint => Err(build_foreign_file_error(
                file,
                "belongs to another question, described in that folder's split.work",
                "repeat the piece, the board and every option of the question that created it",
            )),
            Ok(record) if file.file_stem().is_some_and(|stem| *stem == *record.name) => {
                Ok(FileStatus::Valid(record.body))
            }
            _ => Ok(FileStatus::Corrupt),
        }
    }

    /// Returns the body of the file `name`, or `None` if it is missing or corrupt.
    pub(super) fn read_body(&self, name: &str) -> Result<Option<String>> {
        Ok(if let FileStatus::Valid(body) = self.inspect_file(&self.get_file_path(name))? { Some(body) } else { None })
    }

    pub(super) fn write_body(&self, version: Version, name: &str, body: String) -> Result<()> {
        // Another question may have claimed the directory since it was opened.
        self.read_body(name)?;
        file::replace_atomically(&self.get_file_path(name), self.prepare_write(version, name, body)?.as_bytes())
    }

    /// Creates the file that assigns the directory to this question, unless it exists. Fails if another question
    /// claimed it first.
    pub(super) fn claim_ownership(&self, version: Version, name: &str, body: String) -> Result<()> {
        if self.read_body(name)?.is_none() {
            file::create_atomically(
                &self.get_file_path(name),
                self.prepare_write(version, name, body.clone())?.as_bytes(),
            )?;
        }
        // If it is still unreadable, a corrupt file prevented its creation.
        if self.read_body(name)?.is_none() { self.write_body(version, name, body) } else { Ok(()) }
    }

    /// Creates the directory if necessary, and returns the text of the file.
    fn prepare_write(&self, version: Version, name: &str, body: String) -> Result<String> {
        fs::create_dir_all(self.path).map_err(|cause| Error::system("create", self.path, &cause))?;
        Ok(Record { version, fingerprint: self.fingerprint.clone(), name: name.into(), body }.to_text())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn exactly_one_concurrent_claim_succeeds() {
        for _ in 0..50 {
            let (root, barrier) = (tempfile::tempdir().unwrap(), Barrier::new(2));
            let try_claim = |question: &str| {
                let directory = CheckpointDirectory::open(root.path(), question.into(), &Run::new()).unwrap();
                barrier.wait();
                directory.claim_ownership(Version::One, "split", "whole\n".into()).is_ok()
            };
            let has_claimed = std::thread::scope(|scope| {
                [scope.spawn(|| try_claim("a")), scope.spawn(|| try_claim("b"))].map(|thread| thread.join().unwrap())
            });
            let can_resume =
                ["a", "b"].map(|question| CheckpointDirectory::open(root.path(), question.into(), &Run::new()).is_ok());
            assert!(has_claimed[0] != has_claimed[1] && can_resume == has_claimed);
        }
    }
}
