//! Completion scripts and the man page, generated from the argument definitions.

use std::io::{self, Write};

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Arguments;
use crate::failure::CliResult;
use crate::output;

pub(crate) fn print_completions(shell: Shell) -> CliResult<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "boardcount", &mut script);
    output::write_stdout(|out| out.write_all(&script))
}

/// Prints one page, with a section for each subcommand.
pub(crate) fn print_man_page() -> CliResult<()> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    output::write_stdout(|out| {
        let page = Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        writeln!(out, ".SH DESCRIPTION\n{}.", env!("CARGO_PKG_DESCRIPTION"))?;
        write_verbatim(out, command.get_after_help().unwrap_or_default())?;
        command.get_subcommands().try_for_each(|verb| write_section(out, verb))
    })
}

fn write_section(out: &mut dyn Write, verb: &Command) -> io::Result<()> {
    let (page, mut text) = (Man::new(verb.clone()), Vec::new());
    page.render_options_section(&mut text)?;
    writeln!(out, ".SH {}\n{}.", verb.get_name().to_uppercase(), verb.get_about().unwrap_or_default())?;
    write_verbatim(out, &verb.clone().render_usage())?;
    write!(out, "{}", String::from_utf8_lossy(&text).replace(".SH ", ".SS "))?;
    write_verbatim(out, verb.get_after_help().unwrap_or_default())
}

/// Writes `text` in roff's no-fill mode, which preserves its line breaks.
fn write_verbatim(out: &mut dyn Write, text: &StyledStr) -> io::Result<()> {
    writeln!(out, ".PP\n.nf\n{}\n.fi", text.to_string().replace('-', "\\-"))
}
