//! Splits a contest's input into whitespace-separated tokens. Line breaks are counted only for error messages.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};

use boardcount_runtime::{Error, Result};

/// No row of a board that fits in memory is longer.
const MAX_TOKEN_BYTES: usize = 1 << 26;

pub(super) struct Tokenizer {
    source: BufReader<Box<dyn Read + Send>>,
    token: Vec<u8>,
    /// Whether `token` was peeked and not yet consumed.
    is_peeked: bool,
    /// The line and column, from 1, of the next byte.
    position: (u64, u64),
    /// The line and column, from 1, of the last token.
    token_start: (u64, u64),
}

/// Whether `byte` is white space, one of the two bytes of a no-break space, or the Ctrl-Z that ends a DOS file.
fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, 0xc2 | 0xa0 | 0x1a)
}

impl Tokenizer {
    pub(super) fn new(source: Box<dyn Read + Send>) -> Self {
        let source =
            BufReader::with_capacity(1 << 17, Box::new(boardcount_board::text::decode_stream(source)) as Box<_>);
        Self { source, token: Vec::new(), is_peeked: false, position: (1, 1), token_start: (1, 1) }
    }

    fn format_position(&self) -> String {
        format!("line {}, column {}", self.position.0, self.position.1)
    }

    /// An invalid-input error, located `offset` bytes into the last token.
    pub(super) fn build_error(&self, offset: usize, message: impl Display) -> Error {
        Error::invalid(message.to_string()).with_location(self.format_token_position(offset))
    }

    fn format_token_position(&self, offset: usize) -> String {
        let (line, column) = self.token_start;
        format!("line {line}, column {}", column + offset as u64)
    }

    /// Consumes bytes while they satisfy `predicate`, and appends them to the token if `should_append`.
    fn consume_while(&mut self, predicate: impl Fn(u8) -> bool, should_append: bool) -> Result<()> {
        loop {
            let bytes = self.source.fill_buf().map_err(Error::from_read_error)?;
            let consumed_bytes = &bytes[..bytes.iter().position(|&byte| !predicate(byte)).unwrap_or(bytes.len())];
            self.position =
                match (!should_append).then(|| consumed_bytes.iter().rposition(|&byte| byte == b'\n')).flatten() {
                    Some(newline_index) => (
                        self.position.0 + consumed_bytes.iter().filter(|&&byte| byte == b'\n').count() as u64,
                        (consumed_bytes.len() - newline_index) as u64,
                    ),
                    None => (self.position.0, self.position.1 + consumed_bytes.len() as u64),
                };
            self.token.extend(if should_append { consumed_bytes } else { &[] });
            let (consumed_len, is_finished) =
                (consumed_bytes.len(), consumed_bytes.len() < bytes.len() || bytes.is_empty());
            self.source.consume(consumed_len);
            if self.token.len() > MAX_TOKEN_BYTES {
                return Err(Error::too_large(format!("a token exceeds the limit of {MAX_TOKEN_BYTES} bytes"))
                    .with_location(self.format_token_position(0)));
            } else if is_finished {
                return Ok(());
            }
        }
    }

    pub(super) fn is_at_end(&mut self) -> Result<bool> {
        Ok(!self.is_peeked && self.skip_separators()?)
    }

    /// Returns whether the source is exhausted.
    fn skip_separators(&mut self) -> Result<bool> {
        self.consume_while(is_separator, false)?;
        Ok(self.source.buffer().is_empty())
    }

    /// Returns the next token, which [`Self::read_token`] then returns again.
    pub(super) fn peek_token(&mut self) -> Result<&[u8]> {
        self.read_token("a token")?;
        self.is_peeked = true;
        Ok(&self.token)
    }

    pub(super) fn has_fewer_than_two_tokens(&mut self) -> Result<bool> {
        Ok(self.is_at_end()? || self.peek_token().map(drop).and_then(|()| self.skip_separators())?)
    }

    /// Returns the next token. `description` names it in the error for a premature end of the input.
    pub(super) fn read_token(&mut self, description: impl Display) -> Result<&[u8]> {
        if std::mem::take(&mut self.is_peeked) {
            return Ok(&self.token);
        }
        if self.is_at_end()? {
            return Err(
                Error::invalid(format!("the input ends before {description}")).with_location(self.format_position())
            );
        }
        self.token.clear();
        self.token_start = self.position;
        self.consume_while(|byte| !is_separator(byte), true)?;
        Ok(&self.token)
    }

    fn quote_token(&self) -> String {
        format!("{:?}", String::from_utf8_lossy(&self.token[..self.token.len().min(40)]))
    }

    pub(super) fn read_number(&mut self, description: &str) -> Result<u64> {
        let number = str::from_utf8(self.read_token(description)?).ok().and_then(|token| token.parse().ok());
        number.ok_or_else(|| {
            self.build_error(
                0,
                format_args!("{} is not {description}; expected an integer from 0 to 2^64-1", self.quote_token()),
            )
        })
    }

    /// Reads a row of `col_count` digits from 0 to 7, as one token each or as a single token.
    pub(super) fn read_pipe_row(&mut self, col_count: u64, description: impl Display) -> Result<Vec<u8>> {
        let (mut digits, mut remaining_count) = (Vec::new(), col_count);
        while remaining_count > 0 {
            self.is_at_end()?;
            remaining_count -= self.read_spaced_digits(remaining_count - 1, &mut digits);
            let token = self.read_token(&description)?;
            if (token.len() != 1 && (token.len() as u64, remaining_count) != (col_count, col_count))
                || token.iter().any(|digit| !(b'0'..=b'7').contains(digit))
            {
                return Err(self.build_error(
                    0,
                    format_args!("{} is not a pipe; pipes are the digits 0 to 7", self.quote_token()),
                ));
            }
            digits.extend(token.iter().map(|digit| digit - b'0'));
            remaining_count -= token.len() as u64;
        }
        Ok(digits)
    }

    /// Fast path: consumes up to `max_count` buffered digits that are each followed by one space, and returns their
    /// number.
    fn read_spaced_digits(&mut self, max_count: u64, digits: &mut Vec<u8>) -> u64 {
        const CHUNK_LEN: usize = 256;
        let pairs = self.source.buffer().as_chunks::<2>().0;
        let pairs = &pairs[..pairs.len().min(max_count.try_into().unwrap_or(usize::MAX))];
        let decode_pair = |pair: &[u8; 2]| u16::from_le_bytes(*pair).wrapping_sub(u16::from_le_bytes(*b"0 "));
        let is_valid_chunk = |chunk: &&[[u8; 2]]| {
            decode_pair(&chunk[0]) < 8
                && chunk.iter().fold(0, |combined_bits, pair| combined_bits | decode_pair(pair)) < 8
        };
        let digit_count: usize = pairs.chunks(CHUNK_LEN).take_while(is_valid_chunk).map(<[_]>::len).sum();
        digits.extend(pairs[..digit_count].iter().map(|pair| decode_pair(pair) as u8));
        self.source.consume(2 * digit_count);
        self.position.1 += 2 * digit_count as u64;
        digit_count as u64
    }
}
