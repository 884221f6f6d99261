//! A count of paths as a sequence of passes, for checkpointing and for verification.

use std::sync::Arc;

use boardcount_board::Layout;
use boardcount_checkpoint::{Checkpointable, Entries, Pass, Split, encode_hex, verify_entries};
use boardcount_math::Modulus;
use boardcount_moves::relies_on_tolerance;
use boardcount_runtime::{Computation, Result, Run};
use hmac_sha256::Hash as Sha256;

use super::longest::probe_longest_length;
use super::path_problem::PathKind;
use super::planner::Planner;
use super::request::{CountRequest, LengthCounts, Objective, add_count, entry_key_to_moves};
use super::spec::PathSpec;

#[derive(Clone)]
pub(super) struct PathPasses {
    planner: Arc<Planner>,
    request: CountRequest,
    verify: bool,
    /// The hash that identifies the question in a checkpoint directory.
    fingerprint: String,
    description: String,
}

impl PathPasses {
    pub(super) fn new(spec: PathSpec, request: CountRequest, verify: bool, run: &Run) -> Result<Self> {
        let planner = Planner::new(Arc::new(spec.build_problem(request.objective, run)?), request.objective);
        let request_text = describe_request(spec, request);
        let description = format!("paths on {}: {request_text}", spec.board.summary());
        Ok(Self {
            planner,
            request,
            verify,
            fingerprint: compute_fingerprint(spec, request, &request_text)?,
            description,
        })
    }

    /// Returns how a new checkpoint directory splits the count.
    pub(super) fn choose_split(&self, run: &Run) -> Result<Split> {
        self.planner.choose_split(self.request.modulus, run)
    }

    /// Returns the length of the longest path if it is known without counting. The entry's count is a placeholder 0.
    pub(super) fn probe_longest_length(&self, run: &Run) -> Result<Option<Computation<'static, Entries>>> {
        let build_entries = |move_count| {
            CountRequest::without_modulus(Objective::Exactly(move_count)).build_entries(LengthCounts::new())
        };
        let move_count = probe_longest_length(&self.planner.problem, run)?;
        Ok(move_count.map(|move_count| {
            Computation::from_answer("a path that is as long as the board allows", build_entries(move_count))
        }))
    }

    /// Plans the count without checkpoints, including verification if it is requested.
    pub(super) fn plan_without_checkpoints(self, run: &Run) -> Result<Computation<'static, Entries>> {
        let modulus = self.request.modulus;
        let computation = self.plan_pass(Pass { modulus, shard: None, is_verification: false }, run)?;
        self.planner.warn_if_memory_limited(computation.cost(), modulus, run)?;
        if !self.verify {
            return Ok(computation);
        }
        let check_computation = self.plan_pass(
            Pass { modulus: Some(Modulus::select_check_modulus(modulus)), shard: None, is_verification: true },
            run,
        )?;
        let name = format!("{}; checked by {}", computation.plan.method(), check_computation.plan.method());
        let verified_computation = computation.and_then(check_computation.cost(), move |entries, progress| {
            verify_entries(&entries, modulus, &check_computation.execute_admitted(progress)?).map(|()| entries)
        });
        Ok(verified_computation.map_method_name(|_| name))
    }
}

impl Checkpointable for PathPasses {
    fn compute_fingerprint(&self, _run: &Run) -> Result<String> {
        Ok(self.fingerprint.clone())
    }

    fn describe_question(&self) -> String {
        self.description.clone()
    }

    fn modulus(&self) -> Option<Modulus> {
        self.request.modulus
    }

    fn is_verified(&self) -> bool {
        self.verify
    }

    fn plan_pass(&self, pass: Pass, run: &Run) -> Result<Computation<'static, Entries>> {
        self.planner.plan_count(pass, run)
    }

    fn select_entries(&self, summed_entries: Entries) -> Entries {
        let mut length_counts = LengthCounts::new();
        summed_entries
            .into_iter()
            .for_each(|(move_count, count)| add_count(&mut length_counts, entry_key_to_moves(&move_count), count));
        CountRequest::without_modulus(self.request.objective).build_entries(length_counts)
    }
}

/// Describes which paths count and which counts are requested. The text is shown to users and is also hashed.
fn describe_request(spec: PathSpec, CountRequest { objective, modulus }: CountRequest) -> String {
    let PathKind { is_closed, is_tour, is_undirected } = spec.kind;
    let objective_text = match objective {
        Objective::Total => "total".into(),
        Objective::ByMoves => "by moves".into(),
        Objective::Exactly(move_count) => format!("{move_count} moves"),
        Objective::Longest => "longest".into(),
    };
    let kind_flags = [(is_closed, "closed"), (is_tour, "tour"), (is_undirected, "undirected")];
    let kind_words = kind_flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, word)| word.into());
    let fragments: Vec<String> =
        kind_words.chain([objective_text]).chain(modulus.map(|modulus| format!("modulo {}", modulus.get()))).collect();
    fragments.join(", ")
}

/// Checkpoint directories store this hash, so the hashed text must never change. A new feature adds lines only when it
/// is used.
fn compute_fingerprint(spec: PathSpec, request: CountRequest, request_text: &str) -> Result<String> {
    let (resolved_spec, mut hasher) = (spec.resolve_squares(request.objective)?, Sha256::new());
    let mut hash_line = |text: String| hasher.update(text + "\n");
    hash_line(format!("paths: {request_text}"));
    boardcount_piece::format_fingerprint_lines(&spec.piece.moves).into_iter().for_each(&mut hash_line);
    let grid = resolved_spec.board.as_grid();
    for (name, squares) in [("from", &resolved_spec.starts), ("to", &resolved_spec.ends)] {
        for square in squares.iter().flatten().map(|&square| grid.to_user_square(square)) {
            hash_line(format!("{name} {},{}", square.row, square.col));
        }
    }
    if relies_on_tolerance(&spec.piece.moves, &grid) {
        hash_line("tolerance".into());
    }
    match &resolved_spec.board.layout {
        Layout::Graph(network) => {
            hash_line(format!("vertices {} directed {}", network.vertex_count, network.is_directed));
            let mut links = if network.is_directed { network.links.clone() } else { network.collect_simple_edges() };
            links.sort_unstable();
            links.dedup();
            links.iter().for_each(|(a, b)| hash_line(format!("link {a} {b}")));
        }
        Layout::Plane => hash_line("plane".into()),
        Layout::Rectangle { .. } | Layout::Points(_) => {
            hash_line(grid.fingerprint_line());
            hasher.update(grid.cells.unwrap_or_default());
        }
    }
    Ok(encode_hex(&hasher.finalize()))
}
