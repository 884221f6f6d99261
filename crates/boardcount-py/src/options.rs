//! Converts a dict of options, keyed by the names of the command's flags.

use std::path::PathBuf;

use boardcount_query::{Options, Polynomial, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Extraction takes the first variant that matches.
#[derive(FromPyObject)]
enum PyOptionValue {
    Switch(bool),
    Number(u64),
    /// The slope and the constant of a linear function of n.
    Linear(u64, u64),
    Text(String),
    Texts(Vec<String>),
    Path(PathBuf),
}

impl From<PyOptionValue> for Value {
    fn from(value: PyOptionValue) -> Self {
        match value {
            PyOptionValue::Switch(is_on) => is_on.into(),
            PyOptionValue::Number(number) => number.into(),
            PyOptionValue::Linear(slope, constant) => Polynomial::from_linear(slope, constant).into(),
            PyOptionValue::Text(text) => Self::Text(text),
            PyOptionValue::Texts(texts) => texts.into(),
            PyOptionValue::Path(path) => path.into(),
        }
    }
}

pub(crate) fn extract_options(dict: &Bound<PyAny>) -> PyResult<Options> {
    let mut options = Options::new();
    for (name, value) in dict.cast::<PyDict>()? {
        options = options.with(&name.extract::<String>()?, value.extract::<Option<PyOptionValue>>()?);
    }
    Ok(options)
}
