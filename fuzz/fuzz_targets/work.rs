//! Parses arbitrary bytes as a checkpoint file, and as the body of one.
#![no_main]

use boardcount_checkpoint::{Record, Version, format_entries, parse_entries};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(record) = Record::parse(bytes) {
        assert_eq!(Record::parse(record.to_text().as_bytes()), Ok(record));
    }
    if let Some(entries) = parse_entries(&String::from_utf8_lossy(bytes)) {
        let body = format_entries(&entries);
        let record = Record { version: Version::One, fingerprint: "0".into(), name: "exact".into(), body };
        assert_eq!(parse_entries(&Record::parse(record.to_text().as_bytes()).unwrap().body), Some(entries));
    }
});
