//! Collects the doc comments of each source file that has an example, as the documentation of an empty module.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut generated_code = String::new();
    for directory in ["base", "engines", "domain", "verbs", "query"] {
        println!("cargo::rerun-if-changed=../../{directory}");
        for path in glob::glob(&format!("../../{directory}/**/*.rs"))? {
            let path = path?;
            let source = fs::read_to_string(&path)?;
            let documentation = source.lines().map(extract_doc_text).collect::<Vec<_>>().join("\n");
            if documentation.contains("```") {
                let module_name = path.with_extension("").to_string_lossy().replace(['.', '/', '\\'], "_");
                writeln!(
                    generated_code,
                    "#[doc = {documentation:?}] mod {} {{}}",
                    module_name.trim_start_matches('_')
                )?;
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), generated_code)?)
}

/// Returns the text of a doc comment line, or an empty string for any other line.
fn extract_doc_text(line: &str) -> &str {
    ["///", "//!"].iter().find_map(|marker| line.trim_start().strip_prefix(marker)).unwrap_or_default()
}
