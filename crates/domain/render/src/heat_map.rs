//! Converts a map to shades on a colour scale, and computes the scale's ticks.

use boardcount_board::Map;
use colorous::Color;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// The number of distinct colours on the scale.
pub(super) const SHADE_COUNT: u8 = 64;

/// Larger maps have no space for numeric labels.
const MAX_LABELLED_SQUARES: usize = 1600;

/// The shading and labels of each square, and the ticks of the colour scale.
pub(super) struct HeatMap {
    pub(super) caption: String,
    /// The legend text for an open square with no shade.
    pub(super) unshaded_label: &'static str,
    /// Each square's shade, below `SHADE_COUNT`, in row-major order. `None` if the square has no value.
    pub(super) shades: Vec<Option<u8>>,
    /// Each square's value as text, in row-major order. Empty if the map is too large for labels.
    pub(super) labels: Vec<String>,
    /// Each tick is a position on the scale, from 0 to 1, and its label.
    pub(super) ticks: Vec<(f32, String)>,
}

/// Uses Viridis, which is colour-blind safe. Its darkest end is reserved for walls.
pub(super) fn shade_to_colour(shade: u8) -> Color {
    colorous::VIRIDIS.eval_continuous(0.16 + 0.84 * f64::from(shade) / f64::from(SHADE_COUNT - 1))
}

fn compute_log10(count: &BigUint) -> f64 {
    let dropped_bits = count.bits().saturating_sub(64);
    (count >> dropped_bits).to_f64().unwrap_or_default().log10() + dropped_bits as f64 * 2f64.log10()
}

/// Formats 10 to the power `log_value` in at most about six characters.
fn format_power_of_ten(log_value: f64) -> String {
    if log_value < 5.0 {
        return format!("{:.0}", 10f64.powf(log_value));
    }
    let exponent = (log_value - 9.95f64.log10()).floor() + 1.0;
    format!("{:.1}e{exponent}", 10f64.powf(log_value - exponent))
}

impl HeatMap {
    /// `get_value` returns a square's value on the scale, `format_value` formats a value as a label, and `round_tick`
    /// rounds a value to the nearest one that may have a tick.
    fn new<T>(
        caption: &str,
        unshaded_label: &'static str,
        map: &Map<T>,
        get_value: impl Fn(&T) -> Option<f64>,
        format_value: impl Fn(f64) -> String,
        round_tick: impl Fn(f64) -> f64,
    ) -> Self {
        let values: Vec<Option<f64>> = map.rows().flatten().map(|cell| cell.as_ref().and_then(&get_value)).collect();
        let [min_value, max_value] = [f64::min, f64::max].map(|select| values.iter().flatten().copied().reduce(select));
        let (min_value, value_range) =
            (min_value.unwrap_or_default(), max_value.unwrap_or_default() - min_value.unwrap_or_default());
        let normalise = |value: f64| if value_range > 0.0 { (value - min_value) / value_range } else { 0.5 };
        let to_shade =
            |value: &Option<f64>| value.map(|value| (normalise(value) * f64::from(SHADE_COUNT - 1)).round() as u8);
        let ticks = (0..=4)
            .filter(|_| max_value.is_some())
            .map(|quarter| round_tick(min_value + value_range * f64::from(quarter) / 4.0));
        let mut ticks: Vec<_> = ticks.map(|value| (normalise(value) as f32, format_value(value))).collect();
        ticks.dedup_by(|a, b| a.1 == b.1);
        let labelled_values = values.iter().filter(|_| values.len() <= MAX_LABELLED_SQUARES);
        let labels = labelled_values.map(|value| value.map(&format_value).unwrap_or_default()).collect();
        Self { caption: caption.into(), unshaded_label, shades: values.iter().map(to_shade).collect(), labels, ticks }
    }

    pub(super) fn from_counts(caption: &str, map: &Map<BigUint>) -> Self {
        let round_to_integer =
            |log_value: f64| if log_value < 5.0 { 10f64.powf(log_value).round().log10() } else { log_value };
        Self::new(
            &format!("{caption} (log scale)"),
            "0",
            map,
            |count| (!count.is_zero()).then(|| compute_log10(count)),
            format_power_of_ten,
            round_to_integer,
        )
    }

    pub(super) fn from_fractions(map: &Map<BigUint>, placement_count: &BigUint) -> Self {
        let to_percent = |count: &BigUint| {
            (!count.is_zero()).then(|| 100.0 * 10f64.powf(compute_log10(count) - compute_log10(placement_count)))
        };
        let format_value = |percent: f64| match percent {
            ..0.095 => format!("{percent:.1e}").replace(".0e", "e"),
            ..9.95 => format!("{percent:.1}"),
            _ => format!("{percent:.0}"),
        };
        Self::new("% of placements with a piece here", "never", map, to_percent, format_value, |percent| percent)
    }

    pub(super) fn from_distances(map: &Map<Option<u64>>) -> Self {
        Self::new(
            "moves",
            "not reached",
            map,
            |move_count| move_count.map(|move_count| move_count as f64),
            |move_count| format_power_of_ten(move_count.log10()),
            f64::round,
        )
    }
}
