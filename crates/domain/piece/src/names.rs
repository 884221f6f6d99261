//! The named pieces.

use super::Piece;

/// The names of each piece, and its definition.
const NAMED_PIECES: &[(&[&str], &str)] = &[
    (&["king", "mann", "commoner"], "K"),
    (&["queen"], "Q"),
    (&["rook"], "R"),
    (&["bishop"], "B"),
    (&["knight"], "N"),
    (&["pawn"], "fmWfcF"),
    (&["berolina-pawn", "berolina"], "fmFfcW"),
    (&["wazir"], "W"),
    (&["ferz"], "F"),
    (&["dabbaba"], "D"),
    (&["alfil"], "A"),
    (&["threeleaper"], "H"),
    (&["tripper"], "G"),
    (&["camel"], "C"),
    (&["zebra"], "Z"),
    (&["giraffe"], "leaper:4,1"),
    (&["antelope"], "leaper:4,3"),
    (&["flamingo"], "leaper:6,1"),
    (&["nightrider"], "NN"),
    (&["dabbabarider"], "DD"),
    (&["archbishop", "princess", "cardinal"], "BN"),
    (&["chancellor", "empress", "marshal"], "RN"),
    (&["amazon", "superqueen"], "QN"),
    (&["centaur"], "KN"),
    (&["dragon-king"], "RF"),
    (&["dragon-horse"], "BW"),
    (&["gold", "gold-general"], "WfF"),
    (&["silver", "silver-general"], "FfW"),
    (&["copper", "copper-general"], "fFvW"),
    (&["lance"], "fR"),
    (&["shogi-knight"], "fN"),
    (&["shogi-pawn"], "fW"),
    (&["soldier"], "fsW"),
    (&["mao", "xiangqi-horse"], "nN"),
    (&["xiangqi-elephant"], "nA"),
    (&["janggi-elephant"], "nZ"),
    (&["pao", "xiangqi-cannon"], "mRcpR"),
    (&["janggi-cannon"], "pR"),
    (&["vao"], "mBcpB"),
    (&["grasshopper"], "gQ"),
    (&["gnu", "wildebeest"], "NC"),
    (&["bison"], "CZ"),
    (&["alibaba"], "AD"),
    (&["squirrel"], "NAD"),
    (&["champion"], "WAD"),
    (&["wizard"], "FC"),
    (&["phoenix", "waffle"], "WA"),
    (&["kirin"], "FD"),
    (&["frog"], "FH"),
    (&["hex-wazir"], "W+frF+blF"),
    (&["hex-rook"], "R+frB+blB"),
];

/// Names that mean different pieces in different games, each with the unambiguous alternatives.
const AMBIGUOUS_NAMES: &[(&str, &str)] = &[
    ("elephant", "alfil, xiangqi-elephant or janggi-elephant"),
    ("cannon", "xiangqi-cannon or janggi-cannon"),
    ("horse", "knight, xiangqi-horse or dragon-horse"),
];

impl Piece {
    /// Each named piece with its definition. Later releases may add names.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        NAMED_PIECES.iter().flat_map(|(names, definition)| names.iter().map(move |name| (*name, *definition)))
    }
}

pub(super) fn find_definition(name: &str) -> Option<&'static str> {
    Piece::names().find(|(known_name, _)| *known_name == name).map(|(_, definition)| definition)
}

pub(super) fn find_ambiguous_meanings(name: &str) -> Option<&'static str> {
    AMBIGUOUS_NAMES.iter().find(|(known_name, _)| *known_name == name).map(|(_, meanings)| *meanings)
}

/// Returns the candidate with the smallest Damerau-Levenshtein distance to `input`, if `input` is plausibly a typo of
/// it.
pub(super) fn find_closest_match<'a>(input: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let edit_distance = |candidate: &str| strsim::damerau_levenshtein(input, candidate);
    let closest = candidates.into_iter().min_by_key(|candidate| edit_distance(candidate))?;
    (edit_distance(closest) <= closest.len().div_ceil(3)).then_some(closest)
}
