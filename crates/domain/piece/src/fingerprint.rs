//! Serialises terms for the fingerprint of a checkpoint directory. The text must never change.

use boardcount_math::sort_short_list;

use super::{Hop, Offset, Ray, Term};

/// Returns one line for each term, sorted and deduplicated.
pub fn format_fingerprint_lines(terms: &[Term]) -> Vec<String> {
    let mut lines: Vec<String> = terms.iter().map(format_term).collect();
    sort_short_list(&mut lines, Ord::cmp);
    lines.dedup();
    lines
}

fn format_term(term: &Term) -> String {
    match term {
        Term::Leap(Offset { rows, cols }) => format!("leap {rows} {cols}"),
        Term::Lame(Offset { rows, cols }) => format!("lame {rows} {cols}"),
        Term::Ray(Ray { step, max_step_count, hop }) => {
            let range_suffix = max_step_count.map(|step_count| format!(" range {step_count}")).unwrap_or_default();
            let hop = match hop {
                Hop::Never => "",
                Hop::Cannon => " cannon",
                Hop::Grasshopper => " grasshopper",
                Hop::ContraGrasshopper => " contra-grasshopper",
            };
            format!("ray {} {}{range_suffix}{hop}", step.rows, step.cols)
        }
        Term::Diamond(size) => format!("diamond {size}"),
        Term::Square(size) => format!("square {size}"),
        Term::Disk(radius) => format!("disk {}", radius.value.to_scientific_string()),
        Term::Pipes => "pipes".into(),
        Term::Graph => "graph".into(),
    }
}
