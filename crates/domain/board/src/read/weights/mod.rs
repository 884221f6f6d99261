//! Parses weight files, with one weight per square, point or vertex. The board determines the number of rows, and so
//! where they start.
//!
//! ```text
//! file = title* [header] row* | array | JSON object by name
//! ```

mod list;
mod matrix;
mod table;

use boardcount_math::Weight;
use boardcount_runtime::Result;
use boardcount_runtime::error::OptionReference;

use crate::Board;
use crate::read::syntax::{SkipLog, split_lines, strip_table_formatting};

impl Board {
    /// Reads the weights for [`Self::with_weights`] from the file in `bytes`: a matrix of the board's shape, or one
    /// number per point or vertex, in order or by name. A graph whose vertices are not all numbers has no order, unless
    /// its format defines one. Skipped lines are listed in [`Self::warnings`].
    pub fn with_weight_file(mut self, bytes: &[u8]) -> Result<Self> {
        let text = strip_table_formatting(crate::text::decode_text(bytes))?;
        let (lines, skip_log) = (split_lines(&text)?, &mut SkipLog::new(false));
        let weights = match self.has_names() {
            true if text.trim_start().starts_with('{') => list::read_json_object(&text, &self),
            true => list::read_weights(&lines, &self, skip_log),
            false => matrix::read_weights(&lines, &self, skip_log),
        }?;
        self.warnings.extend(
            skip_log
                .format_messages(OptionReference::to_string)
                .map(|warning| format!("in the weight file, {warning}")),
        );
        self.with_weights(weights.into_iter().map(Weight))
    }
}
