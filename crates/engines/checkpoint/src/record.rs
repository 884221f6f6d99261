//! The text format of one checkpoint file. `docs/long-runs.md` specifies it, and it must stay backward compatible.

use hmac_sha256::Hash as Sha256;

use super::entries::Entries;

const MAGIC: &str = "boardcount-work ";

/// The version of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    One = 1,
    /// Adds [`Split::Cutset`](super::Split::Cutset).
    Two = 2,
}

const VERSIONS: [Version; 2] = [Version::One, Version::Two];

/// The contents of one checkpoint file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub version: Version,
    /// The fingerprint of the question.
    pub fingerprint: String,
    /// Identifies the contents, and equals the file's stem.
    pub name: String,
    /// Newline-terminated lines.
    pub body: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum RecordError {
    Corrupt,
    /// Written in this later version of the format.
    NewerVersion(u64),
}

pub fn encode_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn format_checksum_line(text: &str) -> String {
    format!("sha256 {}\n", encode_hex(&Sha256::hash(text.as_bytes())))
}

impl Record {
    pub fn to_text(&self) -> String {
        let Self { version, fingerprint, name, body } = self;
        let text = format!("{MAGIC}{}\nquestion {fingerprint}\nholds {name}\n{body}", *version as u64);
        format!("{text}{}", format_checksum_line(&text))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, RecordError> {
        // A copy in text mode on Windows may have added a byte order mark and CRLF line endings.
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (version_text, remaining_text) =
            text.strip_prefix(MAGIC).and_then(|text| text.split_once('\n')).ok_or(RecordError::Corrupt)?;
        match (
            version_text.parse(),
            VERSIONS.into_iter().find_map(|known_version| Self::parse_as_version(known_version, remaining_text)),
        ) {
            (_, Some(record)) if version_text == (record.version as u64).to_string() => Ok(record),
            // If the checksum is valid for a known version, the version digit itself is corrupt.
            (Ok(newer_version), None) if newer_version > VERSIONS.len() as u64 => {
                Err(RecordError::NewerVersion(newer_version))
            }
            _ => Err(RecordError::Corrupt),
        }
    }

    fn parse_as_version(version: Version, text: &str) -> Option<Self> {
        let (content, checksum) = text.split_at(text.rfind("\nsha256 ")? + 1);
        let (fingerprint, remaining_text) = content.strip_prefix("question ")?.split_once('\n')?;
        let (name, body) = remaining_text.strip_prefix("holds ")?.split_once('\n')?;
        let expected_checksum = format_checksum_line(&format!("{MAGIC}{}\n{content}", version as u64));
        (checksum.trim_end() == expected_checksum.trim_end()).then(|| Self {
            version,
            fingerprint: fingerprint.into(),
            name: name.into(),
            body: body.into(),
        })
    }
}

pub fn format_entries(entries: &Entries) -> String {
    entries.iter().map(|(size, count)| format!("{size} {count}\n")).collect()
}

pub fn parse_entries(body: &str) -> Option<Entries> {
    let parse_entry =
        |line: &str| line.split_once(' ').and_then(|(size, count)| size.parse().ok().zip(count.parse().ok()));
    body.lines().map(parse_entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bit_flip_and_truncation_is_detected() {
        VERSIONS.into_iter().for_each(assert_corruption_is_detected);
        assert_eq!(Record::parse(b"boardcount-work 3\nanything at all"), Err(RecordError::NewerVersion(3)));
    }

    fn assert_corruption_is_detected(version: Version) {
        let record = Record { version, fingerprint: "ab12".into(), name: "modulo-7".into(), body: "0 1\n1 5\n".into() };
        let file_bytes = record.to_text().into_bytes();
        assert_eq!(Record::parse(record.to_text().replace('\n', "\r\n").as_bytes()).as_ref(), Ok(&record));
        for index in 0..file_bytes.len() - 1 {
            assert_eq!(Record::parse(&file_bytes[..index]), Err(RecordError::Corrupt));
            for bit in 0..8 {
                let mut corrupted_bytes = file_bytes.clone();
                corrupted_bytes[index] ^= 1 << bit;
                assert_eq!(Record::parse(&corrupted_bytes), Err(RecordError::Corrupt), "bit {bit} of byte {index}");
            }
        }
    }
}
