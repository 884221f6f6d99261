//! An error, with the form fields that it concerns.

use boardcount::{Error, ErrorKind};
use boardcount_query as query;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Failure {
    kind: FailureKind,
    message: String,
    /// The names of options, or `piece`. The most likely cause comes first.
    fields: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum FailureKind {
    Invalid,
    TooLarge,
    /// An internal error: a failed self-check or a malformed request.
    Broken,
}

pub(crate) type RequestResult<T> = Result<T, Failure>;

impl Failure {
    pub(crate) fn invalid(message: String) -> Self {
        Self { kind: FailureKind::Invalid, message, fields: Vec::new() }
    }

    pub(crate) fn too_large(message: String) -> Self {
        Self { kind: FailureKind::TooLarge, message, fields: Vec::new() }
    }

    pub(crate) fn with_field(mut self, field: &str) -> Self {
        self.fields.insert(0, field.into());
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Invalid => FailureKind::Invalid,
            ErrorKind::TooLarge => FailureKind::TooLarge,
            _ => FailureKind::Broken,
        };
        let fields = query::list_option_references(&error).map(|reference| reference.name.into()).collect();
        Self { kind, message: error.to_string(), fields }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self {
            kind: FailureKind::Broken,
            message: format!("the page's request is malformed: {error}"),
            fields: Vec::new(),
        }
    }
}
