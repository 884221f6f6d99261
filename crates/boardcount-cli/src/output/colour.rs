//! ANSI colour on standard output, if that is a terminal and the environment does not disable it.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;

use clap::builder::styling::{Ansi256Color, Style};

/// The closest approximation of viridis in the 256-colour palette.
const PALETTE: [u8; 12] = [54, 60, 61, 31, 30, 36, 35, 71, 77, 113, 149, 220];
const BLACK: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);

static IS_ENABLED: LazyLock<bool> = LazyLock::new(|| {
    is_enabled_in_environment(&|name| env::var_os(name).unwrap_or_default(), io::stdout().is_terminal())
});

/// `get_variable` returns an environment variable, or an empty string if it is unset.
fn is_enabled_in_environment(get_variable: &dyn Fn(&str) -> OsString, is_terminal: bool) -> bool {
    let is_supported = is_terminal && get_variable("TERM") != "dumb" && get_variable("CLICOLOR") != "0";
    get_variable("NO_COLOR").is_empty() && (is_supported || get_variable("CLICOLOR_FORCE") == "1")
}

pub(crate) fn is_enabled() -> bool {
    *IS_ENABLED
}

pub(crate) fn apply_style(text: &str, style: Style) -> String {
    if is_enabled() { format!("{style}{text}{style:#}") } else { text.into() }
}

pub(crate) fn get_dimmed_style() -> Style {
    Style::new().dimmed()
}

/// Returns the style for `scale_position`, which is from 0 to 1.
pub(crate) fn get_heatmap_style(scale_position: f64) -> Style {
    let palette_index = (scale_position * (PALETTE.len() - 1) as f64).round() as usize;
    let foreground = if palette_index < PALETTE.len() / 2 { WHITE } else { BLACK };
    foreground.on(Ansi256Color(PALETTE[palette_index.min(PALETTE.len() - 1)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn environment_variables_apply_in_order_of_precedence() {
        let cases = [
            ("", true, true),
            ("", false, false),
            ("CLICOLOR=0", true, false),
            ("CLICOLOR=1", false, false),
            ("TERM=dumb", true, false),
            ("CLICOLOR=0 CLICOLOR_FORCE=1", false, true),
            ("NO_COLOR=1 CLICOLOR_FORCE=1", true, false),
        ];
        for (environment, is_terminal, expected) in cases {
            let get_variable = |name: &str| {
                let value =
                    environment.split(' ').find_map(|assignment| assignment.strip_prefix(name)?.strip_prefix('='));
                value.unwrap_or_default().into()
            };
            assert_eq!(is_enabled_in_environment(&get_variable, is_terminal), expected, "{environment}");
        }
    }
}
