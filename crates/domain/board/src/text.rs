//! Text decoding. Input is UTF-8 unless a byte-order mark indicates UTF-16. An invalid byte becomes U+FFFD.

use std::borrow::Cow;

pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Wraps `source` in a decoder to UTF-8. UTF-8 input passes through without validation.
pub fn decode_stream(source: impl std::io::Read + Send) -> impl std::io::Read + Send {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
