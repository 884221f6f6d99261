//! Deserialises the page's questions.

use std::collections::BTreeMap;

use boardcount::{Board, Piece};
use boardcount_query::{self as query, BoardOptions, BoardSource, Instance, Options, number};
use serde::Deserialize;
use serde_json::Value;

use crate::failure::{Failure, RequestResult};

/// The options that take a number. Some also take a keyword, such as `max`.
const NUMERIC_OPTIONS: [&str; 7] = ["moves", "k", "top", "bottom", "mod", "seed", "skip-lines"];

#[derive(Deserialize)]
pub(crate) struct Question {
    pub(crate) verb: String,
    piece: String,
    board: Source,
    /// The options that control how the board is parsed.
    reading: Flags,
    options: Flags,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    /// The numbers of rows and of columns.
    Size(u64, u64),
    /// The text of a board file.
    File(String),
}

/// Keyed by the names of the command's flags.
type Flags = BTreeMap<String, FlagValue>;

#[derive(Deserialize)]
#[serde(untagged)]
enum FlagValue {
    Switch(bool),
    Text(String),
    Texts(Vec<String>),
}

/// The parsed piece and board of a question.
pub(crate) struct LoadedInstance {
    pub(crate) piece: Piece,
    pub(crate) board: Board,
}

pub(crate) fn parse_piece(text: &str) -> RequestResult<Piece> {
    text.parse().map_err(|error| Failure::from(error).with_field("piece"))
}

impl FlagValue {
    /// Returns `None` unless the option `name` is numeric and this value is text other than a keyword.
    fn parse_number(&self, name: &str) -> Option<Result<u64, String>> {
        let Self::Text(text) = self else { return None };
        (NUMERIC_OPTIONS.contains(&name) && !text.starts_with(char::is_alphabetic))
            .then(|| number::parse_unsigned(text))
    }

    fn to_query_value(&self, name: &str) -> RequestResult<query::Value> {
        if let Some(number) = self.parse_number(name) {
            return number.map(Into::into).map_err(|message| Failure::invalid(message).with_field(name));
        }
        Ok(match self {
            Self::Switch(is_on) => (*is_on).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Texts(texts) => texts.clone().into(),
        })
    }
}

fn convert_flags(flags: &Flags) -> RequestResult<Options> {
    flags.iter().try_fold(Options::new(), |options, (name, value)| Ok(options.with(name, value.to_query_value(name)?)))
}

impl Question {
    pub(crate) fn to_options(&self) -> RequestResult<Options> {
        convert_flags(&self.options)
    }

    /// Validates the question, and returns its numeric options as decimal strings.
    pub(crate) fn validate_options(&self) -> RequestResult<Value> {
        self.load_instance()?;
        query::build_question(&self.verb, self.to_options()?)?;
        let flags = self.options.iter().chain(&self.reading);
        Ok(flags.filter_map(|(name, value)| Some((name, value.parse_number(name)?.ok()?.to_string()))).collect())
    }

    pub(crate) fn load_instance(&self) -> RequestResult<LoadedInstance> {
        let piece = parse_piece(&self.piece)?;
        let source = match &self.board {
            Source::Size(rows, cols) => BoardSource::Size(*rows, *cols),
            Source::File(text) => BoardSource::File(text.as_bytes()),
        };
        let board = BoardOptions::new(convert_flags(&self.reading)?)?.build_board(source, "", &piece)?;
        Ok(LoadedInstance { piece, board })
    }
}

impl LoadedInstance {
    /// The page makes its own titles, so the piece needs no name.
    pub(crate) fn as_instance(&self) -> Instance<'_> {
        Instance::new("", &self.piece, &self.board)
    }
}
