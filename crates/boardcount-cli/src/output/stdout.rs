//! Writing to standard output.

use std::io::{self, BufWriter, Write};

use crate::failure::{CliResult, Failure};
use crate::terminal;

/// Writes to standard output and flushes, so that a later failure loses nothing.
pub(crate) fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CliResult<()> {
    terminal::with_bar_suspended(|| {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out).and_then(|()| out.flush()).map_err(Failure::from_write_error)
    })
}
