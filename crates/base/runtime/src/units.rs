//! Formats byte counts and durations for messages.

pub const SECONDS_PER_YEAR: f64 = 365.25 * 86400.0;

pub fn format_bytes(bytes: f64) -> String {
    const KIB: f64 = 1024.0;
    format_with_unit(
        bytes.max(KIB),
        &[(KIB, "KiB"), (KIB * KIB, "MiB"), (KIB * KIB * KIB, "GiB"), (KIB * KIB * KIB * KIB, "TiB")],
    )
}

pub fn format_duration(seconds: f64) -> String {
    let units =
        [(1e-3, "ms"), (1.0, "s"), (60.0, "min"), (3600.0, "h"), (86400.0, "days"), (SECONDS_PER_YEAR, "years")];
    format_with_unit(seconds.max(1e-3), &units)
}

/// Formats `amount` in the largest of `units` that it reaches. Each unit is a size and a name, in ascending order.
fn format_with_unit(amount: f64, units: &[(f64, &str)]) -> String {
    let (unit_size, unit_name) = units.iter().rev().find(|(unit_size, _)| amount >= *unit_size).unwrap_or(&units[0]);
    match amount / unit_size {
        scaled_amount if scaled_amount < 10.0 => format!("{scaled_amount:.1} {unit_name}"),
        scaled_amount if scaled_amount < 1e4 => format!("{scaled_amount:.0} {unit_name}"),
        scaled_amount if scaled_amount < 1e280 => format!("{scaled_amount:.0e} {unit_name}"),
        _ => format!("1e280 {unit_name} or more"),
    }
}
