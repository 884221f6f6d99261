//! Proptest strategies for pieces, boards and graphs, and a reference implementation of move generation.

use std::collections::BTreeSet;

use boardcount_board::{Board, RepeatedEdges, Square, Wrap};
use boardcount_piece::{Hop, Offset, Piece, Term};
use proptest::prelude::*;
use proptest::sample::{Index, select};

fn arbitrary_leaper_term() -> impl Strategy<Value = String> {
    let step = (-3..=3, -3..=3)
        .prop_map(|(rows, cols)| format!("step:{rows},{}", if (rows, cols) == (0, 0) { 70 } else { cols }));
    prop_oneof![
        select(vec!["K", "N", "W", "F", "C", "Z", "AD", "fN", "gold", "pawn", "hlN", "leaper:4,1", "hex-wazir"])
            .prop_map(String::from),
        step,
        (select(vec!["diamond", "square"]), prop_oneof![0..5, 5..40])
            .prop_map(|(shape, size)| format!("{shape}:{size}")),
        (0..70).prop_map(|tenths| format!("disk:{tenths}e-1")),
    ]
}

fn arbitrary_rider_term() -> impl Strategy<Value = String> {
    select(vec![
        "R",
        "B",
        "Q",
        "NN",
        "DD",
        "R2",
        "B3",
        "fR",
        "frB",
        "sR",
        "rR3lR",
        "N2",
        "rider:1,3",
        "frW0frF0",
        "hex-rook",
    ])
    .prop_map(String::from)
}

fn arbitrary_lame_or_hopper_term() -> impl Strategy<Value = String> {
    select(vec!["nN", "nA", "fnZ", "nH", "pR", "gQ", "pB3", "fgR", "gR2", "mRcpR", "rpR"]).prop_map(String::from)
}

fn arbitrary_compound_piece(term: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop_oneof![3 => Just(1), 2 => Just(2), 1 => Just(3)]
        .prop_flat_map({
            let term = std::sync::Arc::new(term);
            move |len| proptest::collection::vec(term.clone(), len)
        })
        .prop_map(|terms| terms.join("+"))
}

pub fn arbitrary_leaper() -> BoxedStrategy<String> {
    arbitrary_compound_piece(arbitrary_leaper_term()).boxed()
}

/// Pieces that `place` accepts.
pub fn arbitrary_placeable_piece() -> BoxedStrategy<String> {
    prop_oneof![
        8 => arbitrary_compound_piece(prop_oneof![2 => arbitrary_leaper_term(), 1 => arbitrary_rider_term()]),
        1 => Just("pipes".into()),
    ]
    .boxed()
}

pub fn arbitrary_piece() -> BoxedStrategy<String> {
    prop_oneof![
        8 => arbitrary_compound_piece(prop_oneof![
            3 => arbitrary_leaper_term(),
            2 => arbitrary_rider_term(),
            1 => arbitrary_lame_or_hopper_term(),
        ]),
        1 => Just("pipes".into()),
    ]
    .boxed()
}

/// A test case: a piece and a board, with one pipe digit per square in `pipe_digits`. Unless the piece is `pipes`, a
/// digit is 0 for a blocked square and 1 for an open one.
#[derive(Clone, Debug)]
pub struct Case {
    pub piece: String,
    pub rows: i64,
    pub cols: i64,
    pub pipe_digits: Vec<u8>,
    pub wrap: Wrap,
    /// Whether blocked squares are holes, which a move may cross, rather than walls.
    pub has_holes: bool,
    /// For the piece `graph`, whose board is one row of open squares.
    pub edge_list: Option<EdgeList>,
}

#[derive(Clone, Debug)]
pub struct EdgeList {
    endpoint_pairs: Vec<(u32, u32)>,
    is_directed: bool,
}

/// Graphs with self-loops, parallel edges and isolated vertices. Some are acyclic.
pub fn arbitrary_graph_case(vertex_counts: std::ops::Range<u32>) -> impl Strategy<Value = Case> {
    let arbitrary_pairs =
        |vertex_count| proptest::collection::vec((0..vertex_count, 0..vertex_count), 0..3 * vertex_count as usize);
    let graph = vertex_counts
        .prop_flat_map(move |vertex_count| (Just(vertex_count), arbitrary_pairs(vertex_count), any::<[bool; 2]>()));
    graph.prop_map(|(vertex_count, mut endpoint_pairs, [is_directed, is_acyclic])| {
        endpoint_pairs.retain(|(from, to)| from < to || !(is_directed && is_acyclic));
        let (piece, pipe_digits, edge_list) =
            ("graph".into(), vec![1; vertex_count as usize], Some(EdgeList { endpoint_pairs, is_directed }));
        Case { piece, rows: 1, cols: vertex_count.into(), pipe_digits, wrap: Wrap::Flat, has_holes: false, edge_list }
    })
}

/// Selects one to four squares; a single square is the most likely.
pub fn arbitrary_square_selection() -> impl Strategy<Value = Vec<Index>> {
    prop_oneof![1..2usize, 2..5usize].prop_flat_map(|len| proptest::collection::vec(any::<Index>(), len))
}

pub fn arbitrary_case(
    pieces: BoxedStrategy<String>,
    sizes: impl Strategy<Value = (i64, i64)>,
) -> impl Strategy<Value = Case> {
    let wraps = select(vec![Wrap::Flat, Wrap::Flat, Wrap::Cylinder, Wrap::Torus]);
    (pieces, sizes, wraps, proptest::bool::weighted(0.2), select(vec![0, 0, 5, 20, 45]), any::<u64>()).prop_map(
        |(piece, (rows, cols), wrap, has_holes, blocked_percent, seed)| {
            let mut random = boardcount_math::Random::new(seed);
            let sample_digit = |_| match (random.sample_below(100) < blocked_percent, piece == "pipes") {
                (false, _) => 1,
                (true, is_pipes) => {
                    if is_pipes {
                        random.sample_below(8) as u8
                    } else {
                        0
                    }
                }
            };
            Case {
                pipe_digits: (0..rows * cols).map(sample_digit).collect(),
                piece,
                rows,
                cols,
                wrap,
                has_holes,
                edge_list: None,
            }
        },
    )
}

impl Case {
    pub fn parse_piece(&self) -> Piece {
        self.piece.parse().unwrap()
    }

    pub fn build_board(&self) -> Board {
        if let Some(EdgeList { endpoint_pairs, is_directed }) = self.edge_list.clone() {
            let constructor = if is_directed { Board::from_arcs } else { Board::from_edges };
            return constructor(self.cols as u64, endpoint_pairs)
                .unwrap()
                .with_repeated_edges(RepeatedEdges::Keep)
                .unwrap();
        }
        let board = Board::from_pipe_digits(self.rows as u64, self.cols as u64, [&self.pipe_digits]).unwrap();
        board.with_holes(self.has_holes).with_wrap(self.wrap).unwrap()
    }

    pub fn get_square(&self, index: usize) -> Square {
        Square::new(index as i64 / self.cols, index as i64 % self.cols)
    }

    pub fn get_squares(&self, indices: &[usize]) -> Vec<Square> {
        indices.iter().map(|&index| self.get_square(index)).collect()
    }

    pub fn list_open_squares(&self) -> Vec<usize> {
        (0..self.pipe_digits.len()).filter(|&index| self.pipe_digits[index] != 0).collect()
    }

    fn apply_offset(&self, from: usize, rows: i64, cols: i64) -> Option<usize> {
        let (row, col) = (self.get_square(from).row + rows, self.get_square(from).col + cols);
        let row = if self.wrap == Wrap::Torus { row.rem_euclid(self.rows) } else { row };
        let col = if self.wrap == Wrap::Flat { col } else { col.rem_euclid(self.cols) };
        ((0..self.rows).contains(&row) && (0..self.cols).contains(&col)).then(|| (row * self.cols + col) as usize)
    }

    /// Returns each square's destinations by the documented rules, independently of the production move generation.
    pub fn build_reference_graph(&self, terms: &[Term]) -> Vec<Vec<usize>> {
        let list_successors = |from: usize| {
            if let Some(EdgeList { endpoint_pairs, is_directed: true }) = &self.edge_list {
                return endpoint_pairs.iter().filter(|arc| arc.0 as usize == from).map(|arc| arc.1 as usize).collect();
            }
            if let Some(EdgeList { endpoint_pairs, is_directed: false }) = &self.edge_list {
                let count_edges = |from: usize, to: usize| {
                    endpoint_pairs.iter().filter(|&&pair| pair == (from as u32, to as u32)).count()
                };
                return (0..self.pipe_digits.len())
                    .flat_map(|to| vec![to; count_edges(from, to).max(count_edges(to, from))])
                    .collect();
            }
            self.list_destinations(terms, from)
        };
        (0..self.pipe_digits.len()).map(list_successors).collect()
    }

    pub fn list_destinations(&self, terms: &[Term], from: usize) -> Vec<usize> {
        let destinations: BTreeSet<usize> =
            terms.iter().flat_map(|term| self.list_term_destinations(term, from)).collect();
        destinations
            .into_iter()
            .filter(|&to| to != from && self.pipe_digits[to] != 0 && self.pipe_digits[from] != 0)
            .collect()
    }

    fn list_term_destinations(&self, term: &Term, from: usize) -> Vec<usize> {
        let is_wall = |square: usize| self.pipe_digits[square] == 0 && !self.has_holes;
        let list_region_squares = |size: i64, contains: &dyn Fn(i64, i64) -> bool| {
            let (row_extent, col_extent) = (size.min(self.rows), size.min(self.cols));
            let offsets =
                (-row_extent..=row_extent).flat_map(|rows| (-col_extent..=col_extent).map(move |cols| (rows, cols)));
            offsets
                .filter(|&(rows, cols)| contains(rows, cols))
                .filter_map(|(rows, cols)| self.apply_offset(from, rows, cols))
                .collect()
        };
        match *term {
            Term::Leap(leap) => self.apply_offset(from, leap.rows, leap.cols).into_iter().collect(),
            Term::Diamond(size) => {
                list_region_squares(size as i64, &|rows, cols| rows.abs() + cols.abs() <= size as i64)
            }
            Term::Square(size) => list_region_squares(size as i64, &|_, _| true),
            Term::Disk(ref radius) => list_region_squares(8, &|rows, cols| {
                (rows * rows + cols * cols) as u128 <= radius.compute_max_squared_distance()
            }),
            Term::Lame(leap) => {
                let mut remaining_offset = leap;
                loop {
                    let (row_extent, col_extent) = (remaining_offset.rows.abs(), remaining_offset.cols.abs());
                    remaining_offset = Offset::new(
                        remaining_offset.rows - remaining_offset.rows.signum() * i64::from(row_extent >= col_extent),
                        remaining_offset.cols - remaining_offset.cols.signum() * i64::from(col_extent >= row_extent),
                    );
                    match self.apply_offset(from, leap.rows - remaining_offset.rows, leap.cols - remaining_offset.cols)
                    {
                        Some(to) if remaining_offset == Offset::ZERO => return vec![to],
                        Some(intermediate) if !is_wall(intermediate) => {}
                        _ => return Vec::new(),
                    }
                }
            }
            Term::Ray(ray) => {
                let ray_squares = (1..=ray.max_step_count.unwrap_or(9999) as i64)
                    .map_while(|n| self.apply_offset(from, n * ray.step.rows, n * ray.step.cols));
                let ray_squares: Vec<usize> = ray_squares.take_while(|&square| square != from).collect();
                let mut wall_free_segments = ray_squares.split(|&square| is_wall(square));
                match ray.hop {
                    Hop::Never => wall_free_segments.next().unwrap_or_default().to_vec(),
                    Hop::Cannon => wall_free_segments.nth(1).unwrap_or_default().to_vec(),
                    _ => wall_free_segments.nth(1).and_then(<[usize]>::first).into_iter().copied().collect(),
                }
            }
            Term::Pipes => {
                let is_open_toward = |square: usize, side: char| {
                    ["", "NESW", "NS", "EW", "NE", "SE", "SW", "NW"][self.pipe_digits[square] as usize].contains(side)
                };
                let sides = [(-1, 0, 'N', 'S'), (1, 0, 'S', 'N'), (0, 1, 'E', 'W'), (0, -1, 'W', 'E')].into_iter();
                sides
                    .filter_map(|(rows, cols, side, opposite_side)| {
                        self.apply_offset(from, rows, cols)
                            .filter(|&to| is_open_toward(from, side) && is_open_toward(to, opposite_side))
                    })
                    .collect()
            }
            Term::Graph => {
                let arcs = self
                    .edge_list
                    .iter()
                    .flat_map(|edge_list| &edge_list.endpoint_pairs)
                    .flat_map(|&(a, b)| [(a, b), (b, a)]);
                arcs.filter(|arc| arc.0 as usize == from).map(|arc| arc.1 as usize).collect()
            }
        }
    }
}
