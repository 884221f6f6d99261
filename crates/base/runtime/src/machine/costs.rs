//! The cost model: the time of one unit of each kind of work, in seconds on one core. The planners multiply these
//! constants by operation counts. An *item* of a graph is a vertex, an edge or an edge endpoint, and a *word* is a
//! machine word.
//!
//! The constants were fitted to the times of whole runs, not measured individually. They lie between an Intel Xeon (Ice
//! Lake) and an AMD EPYC (Zen 5), which is about twice as fast. Each module lists the commands whose time it governs.
//! `bench/costs.py` plans and times those commands, and `bench/survey.py` does so for random ones.
//!
//! No count depends on these constants. The choice between a sweep and a search does, and therefore so do the samples
//! for a given seed and the split of a new checkpoint directory.

/// The program itself, its threads and their scratch memory, in bytes.
pub const BASE_BYTES: f64 = 7e6;

/// The compiled frontier sweep for placements (broken-profile dynamic programming). Measured by:
///
/// - `place king 32 --total`
/// - `place king 24`
/// - `place king 30 --top 2`
/// - `place king 22 -k max --map`
pub mod frontier_sweep {
    /// Compiling a byte of tables.
    pub const SECONDS_PER_TABLE_BYTE: f64 = 1.5e-9;
    /// Additional cost per compiled addition of a routine.
    pub const SECONDS_PER_COMPILED_ADDITION: f64 = 1e-7;
    /// Additional cost per active output state of a routine, which the next block sorts.
    pub const SECONDS_PER_OUTPUT_STATE: f64 = 3e-7;
    /// Additional cost per compiled entry of the branch diagrams that a map or a sample needs.
    pub const SECONDS_PER_COMPILED_DIAGRAM_ENTRY: f64 = 2e-8;
    /// Building a step and looking up its block.
    pub const SECONDS_PER_STEP: f64 = 6e-7;
    /// Setup per block.
    pub const SECONDS_PER_BLOCK: f64 = 1e-6;
    /// Fetching an addition from a program.
    pub const SECONDS_PER_ADDITION: f64 = 3e-9;
    /// Adding one byte of a count that is in the processor's cache.
    pub const SECONDS_PER_ADDED_BYTE: f64 = 3e-11;
    /// A byte that is read from one layer and written to the next.
    pub const SECONDS_PER_MOVED_BYTE: f64 = 3.2e-10;
    /// Locating a range of contiguous addresses in a layer.
    pub const SECONDS_PER_SPAN: f64 = 8e-9;
    /// Extracting a digit from a count, for the join (the dot product of a forward and a backward layer).
    pub const SECONDS_PER_DIGIT: f64 = 8e-10;
    /// Multiplying two digits in the join.
    pub const SECONDS_PER_DIGIT_PRODUCT: f64 = 1.5e-11;
    /// Storing a state's bound in a pruned sweep, and testing whether the state is retained.
    pub const SECONDS_PER_STATE_BOUND: f64 = 1e-9;
    /// Turning an entry of a block's branch diagrams into a program, for a map.
    pub const SECONDS_PER_DIAGRAM_ENTRY: f64 = 6e-9;
    /// The minimum work that is worth dispatching to another thread.
    pub const MIN_TASK_SECONDS: f64 = 1e-4;

    /// Estimate before compilation: one word of one state at one step, including all of the above.
    pub const ROUGH_SECONDS_PER_WORD: f64 = 2e-10;
    /// Estimate before compilation: one state at one step, if the states must be compiled individually.
    pub const ROUGH_SECONDS_PER_COMPILED_STATE: f64 = 3e-8;
}

/// Planning a count of placements, before a solver is chosen. Measured by:
///
/// - `place disk:1 DUST --total`
/// - `place graph THIN --total --rule dominating --mod 1e9+7`
pub mod planning {
    /// Listing a vertex or an edge endpoint, and finding its connected component.
    pub const SECONDS_PER_GRAPH_ITEM: f64 = 4e-8;
    /// Processing a vertex, a conflict or a member of a covering constraint of a model.
    pub const SECONDS_PER_MODEL_ITEM: f64 = 1.5e-7;
    /// Building and evaluating a vertex order, per vertex and per edge.
    pub const SECONDS_PER_ORDER_ITEM: f64 = 1e-7;
    /// Setup per connected component.
    pub const SECONDS_PER_COMPONENT: f64 = 7e-5;
}

/// Improving a vertex order by simulated annealing. Measured by:
///
/// - `place graph CUBIC --total`
pub mod simulated_annealing {
    /// Evaluating a proposed move of one vertex within the order.
    pub const SECONDS_PER_PROPOSAL: f64 = 5e-8;
    /// Additional cost of a proposal per unit of the graph's mean neighbour degree.
    pub const SECONDS_PER_NEIGHBOUR: f64 = 3e-8;
}

/// Cutset conditioning: one sweep per assignment of the cutset. Measured by:
///
/// - `place wazir 18 --torus --total`
pub mod cutset_conditioning {
    /// Building the model and the steps of one subproblem, per vertex.
    pub const SECONDS_PER_VERTEX: f64 = 4e-6;
    /// Enumerating a pattern (an assignment of the cutset), and finding that it is not the minimum of its orbit.
    pub const SECONDS_PER_PATTERN: f64 = 1e-7;
}

/// Variable elimination over a tree decomposition. Measured by:
///
/// - `place graph THIN --total`
/// - `place graph THIN -k 200`
pub mod variable_elimination {
    /// Planning, per node and per edge endpoint.
    pub const PLANNING_SECONDS_PER_ITEM: f64 = 5e-7;
    /// Processing a row of a table, for each child table that is joined to it.
    pub const SECONDS_PER_TABLE_ROW: f64 = 3e-7;
    /// Additional cost per term of the row's polynomial.
    pub const SECONDS_PER_TERM: f64 = 1.5e-7;
}

/// A sweep with a sparse polynomial per state. Measured by:
///
/// - `place king 18 --total --fugacity 11.09 --map --share`
pub mod sparse_polynomial {
    /// Taking a branch.
    pub const SECONDS_PER_BRANCH: f64 = 1e-8;
    /// Additional cost per term of the polynomial.
    pub const SECONDS_PER_TERM: f64 = 1.5e-8;
    /// Additional cost per term if the exponents (total weights) exceed 128 bits.
    pub const SECONDS_PER_WIDE_EXPONENT: f64 = 1e-7;
    /// Additional cost per word of a count that exceeds one word.
    pub const SECONDS_PER_WORD: f64 = 8e-9;
}

/// Backtracking that branches on one covering constraint at a time. Measured by:
///
/// - `place queen 12 --rule maximal --total`
/// - `place queen 11 --rule dominating -k 6`
pub mod backtracking {
    /// Placing one more piece.
    pub const SECONDS_PER_BRANCH: f64 = 4e-8;
    /// Additional cost per bit set word that is read.
    pub const SECONDS_PER_BITSET_WORD: f64 = 1.5e-9;
}

/// Backtracking over bit sets, for placements. Measured by:
///
/// - `place queen 11 -k 8`
/// - `place queen 14 -k 14 --map`
pub mod bitset_search {
    /// Placing one more piece.
    pub const SECONDS_PER_BRANCH: f64 = 7e-9;
    /// Additional cost of a branch per bit set word.
    pub const SECONDS_PER_BITSET_WORD: f64 = 8e-10;
    /// The slowdown factor of a search that must record the positions of the pieces.
    pub const ENUMERATION_SLOWDOWN: f64 = 5.0;
}

/// The meet-in-the-middle solver. Measured by:
///
/// - `place queen 17 -k 17`
/// - `place queen 12x16 -k 12`
pub mod meet_in_the_middle {
    /// Setup of a set of columns, per square of its halves.
    pub const SETUP_SECONDS_PER_SQUARE: f64 = 2.5e-8;
    /// Placing one more piece in a half.
    pub const SECONDS_PER_BRANCH: f64 = 1.5e-9;
    /// Encoding a piece of a lower half as a bit.
    pub const SECONDS_PER_ENCODED_PIECE: f64 = 8e-10;
    /// Testing a piece of an upper half against a cache line of bits.
    pub const SECONDS_PER_CACHE_LINE_TEST: f64 = 6e-10;
    /// The slowdown factor if a half has more than 64 squares.
    pub const WIDE_MASK_SLOWDOWN: f64 = 1.5;
}

/// The size of a maximum independent set, without a count. Measured by:
///
/// - `place knight 1000 -k max --size`
/// - `place king FILE -k max --size`, on 60x60 with a fifth of the squares blocked
pub mod max_independent_set {
    /// Visiting an edge endpoint during matching.
    pub const SECONDS_PER_MATCHING_ARC: f64 = 1.5e-7;
    /// One search step: reading an edge endpoint or a bit set word.
    pub const SECONDS_PER_SEARCH_STEP: f64 = 2.5e-9;
    /// A state of the sweep at one vertex.
    pub const SECONDS_PER_STATE: f64 = 3e-7;
    /// Additional cost per pair of states.
    pub const SECONDS_PER_STATE_PAIR: f64 = 1e-10;
}

/// The local expansion: Weitz's recursion on the neighbourhood of each vertex. Measured by:
///
/// - `place king 300 -k 5 --occupied 9,9`
pub mod local_expansion {
    /// Computing one occupation ratio, of which there is one per non-backtracking walk.
    pub const SECONDS_PER_RATIO: f64 = 5e-9;
    /// Planning the alternative solvers (a sweep and a search), per vertex and per edge endpoint.
    pub const PLANNING_SECONDS_PER_ITEM: f64 = 3e-7;
}

/// Big integers. Measured by:
///
/// - `place bishop 1000 -k 1000`
/// - `place king 1x1000000000 -k 1500`
/// - `formula step:0,1 -k 200`
pub mod bigint {
    /// Multiplying a word by a small number, and adding.
    pub const SECONDS_PER_WORD: f64 = 3e-9;
    /// A term of Newton's identity in a series, excluding the per-digit cost.
    pub const SECONDS_PER_SERIES_TERM: f64 = 2e-7;
    /// Multiplying a word by a word.
    pub const SECONDS_PER_WORD_PRODUCT: f64 = 1e-9;
    /// Computing the coefficients of the formula for k pieces takes this many seconds times k^4.
    pub const FORMULA_BASE_SECONDS: f64 = 7e-10;

    /// Returns the time to multiply two numbers of `word_count` words. The exponent is that of Toom-3.
    pub fn estimate_product_seconds(word_count: f64) -> f64 {
        3e-8 * word_count.powf(1.47)
    }

    /// Finding a prime and preparing it for the Chinese remainder theorem.
    pub const SECONDS_PER_PRIME: f64 = 5e-6;

    /// Returns the time to reconstruct one number from its residues modulo `prime_count` primes, by the Chinese
    /// remainder theorem.
    pub fn estimate_crt_seconds(prime_count: f64) -> f64 {
        3e-7 * prime_count + 3e-9 * prime_count.powf(1.5)
    }
}

/// Walks by a stencil. Measured by:
///
/// - `walks knight 1000 --from any --moves 2000 --mod 1e9+7`
/// - `walks knight 100 --from 0,0 --moves 2000`
pub mod stencil {
    /// Fixed setup cost.
    pub const SETUP_SECONDS: f64 = 2e-5;
    /// Preparing a square.
    pub const SETUP_SECONDS_PER_SQUARE: f64 = 8e-9;
    /// Adding one 32-bit count to another, on vector lanes.
    pub const SECONDS_PER_LOOKUP: f64 = 7e-11;
}

/// Walks by sparse matrix-vector products, and jumps to a huge length by polynomial exponentiation. Measured by:
///
/// - `walks R3+nN IN --from 4000,4000 --moves 150 --mod 1e9+7`
/// - `walks king 60x61 --from 1,2 --moves 1e18 --mod 1e9+7`
/// - `walks king 30x31 --from 1,2 --moves 1e18 --mod 1e9`
pub mod sparse_matrix {
    /// Listing a move, to find the reachable squares.
    pub const SECONDS_PER_LISTED_MOVE: f64 = 6e-8;
    /// Building an entry of the matrix.
    pub const BUILD_SECONDS_PER_MATRIX_ENTRY: f64 = 1e-8;
    /// Building a square's entry in a table of counts or of prefix sums.
    pub const BUILD_SECONDS_PER_TABLE_ENTRY: f64 = 1e-7;
    /// Reading an entry of the matrix during a matrix-vector product.
    pub const SECONDS_PER_MATRIX_ENTRY: f64 = 1e-9;
    /// Multiplying two residues while a jump computes its polynomial.
    pub const SECONDS_PER_RESIDUE_PRODUCT: f64 = 2e-9;
    /// Squaring a polynomial in a jump, excluding the per-term cost.
    pub const SECONDS_PER_SQUARING: f64 = 1e-6;
}

/// Counting walks of any length on a directed acyclic graph by dynamic programming. Measured by:
///
/// - `walks frWfrFfnN 1000 --from -1,0 --wall 9,9 --moves any`
pub mod walk_dag_dp {
    /// Following a move.
    pub const SECONDS_PER_ARC: f64 = 1.2e-7;
    /// Additional cost per byte of the propagated count.
    pub const SECONDS_PER_COUNT_BYTE: f64 = 1e-10;
}

/// Counting walks of any length by scanline dynamic programming. Measured by:
///
/// - `walks frRfrB 10000 --from -1,0 --to 0,-1 --moves any --mod 1e9+7`
/// - `walks frRfrB 1500 --from -1,0 --to 0,-1 --moves any`
pub mod scanline_dp {
    /// Processing a square, including the moves within its scanline.
    pub const SECONDS_PER_SQUARE: f64 = 2.5e-9;
    /// Additional cost of fetching the square's cell if the scanlines are not rows.
    pub const SECONDS_PER_GATHER: f64 = 2e-9;
    /// Additional cost of storing the square's count in a map.
    pub const SECONDS_PER_MAP_ENTRY: f64 = 4e-8;
    /// Setup of a scanline, for each addition that a square needs.
    pub const SECONDS_PER_SCANLINE: f64 = 2e-8;
    /// Adding two residues.
    pub const SECONDS_PER_RESIDUE_ADDITION: f64 = 2e-10;
    /// Adding two big integers, excluding the per-byte cost.
    pub const SECONDS_PER_BIGINT_ADDITION: f64 = 1e-8;
    /// Additional cost per byte of that addition.
    pub const SECONDS_PER_BIGINT_BYTE: f64 = 8e-11;
}

/// Moves as segments of squares or of offsets. Measured by:
///
/// - `walks queen 1000000 --from 0,0 --to 5,7 --moves 3`
/// - `place queen 1000000 -k 3`
pub mod segment_arithmetic {
    /// Generating a segment.
    pub const SECONDS_PER_SEGMENT: f64 = 3e-8;
    /// Additional cost of testing a blocked square against the segment.
    pub const SECONDS_PER_BLOCKED_SQUARE: f64 = 2e-9;
    /// Following a ride or a leap to one square.
    pub const SECONDS_PER_DESTINATION: f64 = 1e-8;
    /// Intersecting two segments.
    pub const SECONDS_PER_INTERSECTION: f64 = 1e-8;
    /// Summing, along a segment, the number of positions at which two offsets fit.
    pub const SECONDS_PER_QUADRATIC_SUM: f64 = 6e-8;
    /// Summing how many offsets of one segment fit along another.
    pub const SECONDS_PER_CONCAVE_SUM: f64 = 3e-7;
}

/// Triangle counting: placements of three pieces, from the degrees and triangles of the conflict graph. Measured by:
///
/// - `place queen 1000 -k 3 --wall 9,9`
/// - `place queen 150 -k 3 --wall 9,9 --torus`
pub mod triangle_counting {
    /// Listing a conflict from one of its squares, including the amortised cost of its triangles.
    pub const SECONDS_PER_CONFLICT: f64 = 1.2e-7;
    /// Computing a square's visibility along one ride or leap.
    pub const SECONDS_PER_VISIBILITY_ENTRY: f64 = 2e-8;
    /// Testing a triangle shape at a square, on vector lanes.
    pub const SECONDS_PER_SHAPE_TEST: f64 = 3e-10;
    /// Setup per edge.
    pub const SECONDS_PER_EDGE: f64 = 1e-8;
    /// Testing whether a vertex is marked.
    pub const SECONDS_PER_LOOKUP: f64 = 5e-10;
    /// The population count of the intersection of two words.
    pub const SECONDS_PER_BITSET_WORD: f64 = 7e-10;
}

/// The number of shortest routes. Measured by:
///
/// - `walks wazir 3000 --from 0,0 --to -1,-1 --moves min --mod 1e9+7`
pub mod shortest_route_count {
    /// Following a move.
    pub const SECONDS_PER_MOVE: f64 = 2.2e-8;
}

/// Breadth-first search. Measured by:
///
/// - `reach knight 5000 --from 0,0`
/// - `reach wazir IN --from 4000,4000`
pub mod breadth_first_search {
    /// Looking up a square.
    pub const SECONDS_PER_LOOKUP: f64 = 5e-9;
    /// Following an arc of a graph, which may lead anywhere in memory. `bench/graphs.py` times such searches.
    pub const SECONDS_PER_ARC: f64 = 2e-8;
    /// Allocating a page of visited flags.
    pub const SECONDS_PER_PAGE: f64 = 1e-6;
    /// A square in a search over tiles, all its moves included.
    pub const SECONDS_PER_TILED_SQUARE: f64 = 3e-9;
}

/// The frontier sweep for paths. Measured by:
///
/// - `paths wazir 17 --from 0,0 --to -1,-1`
/// - `paths king 10 --from 0,0 --to -1,-1`
/// - `paths knight 8x6 --closed --tour`
/// - `paths wazir 12 --closed --by-moves`
pub mod path_frontier_sweep {
    /// Finding a vertex order, per vertex.
    pub const PLANNING_SECONDS_PER_VERTEX: f64 = 5e-6;
    /// Building and setting up a step.
    pub const SECONDS_PER_STEP: f64 = 5e-6;
    /// Compiling a pattern at one step.
    pub const SECONDS_PER_PATTERN: f64 = 1e-8;
    /// Compiling an addition.
    pub const SECONDS_PER_COMPILED_ADDITION: f64 = 1e-7;
    /// Computing an entry of a transition table, which maps one pairing of path ends to another.
    pub const SECONDS_PER_TABLE_ENTRY: f64 = 4e-8;
    /// Setup of an addition of two vectors.
    pub const SECONDS_PER_VECTOR_ADDITION: f64 = 1e-8;
    /// A word that is added.
    pub const SECONDS_PER_WORD: f64 = 6e-10;
    /// Additional cost per vector entry if path lengths are tracked.
    pub const SECONDS_PER_LENGTH_ENTRY: f64 = 3e-9;
}

/// Backtracking (depth-first search) for paths. Measured by:
///
/// - `paths wazir plane --moves 22`
/// - `paths knight 12 --closed --moves 10`
pub mod path_backtracking {
    /// Setup per vertex.
    pub const SETUP_SECONDS_PER_VERTEX: f64 = 1e-7;
    /// Examining a move.
    pub const SECONDS_PER_MOVE: f64 = 3e-9;
    /// Examining a move of a tour, including the check for dead-end vertices.
    pub const SECONDS_PER_TOUR_MOVE: f64 = 1e-8;
    /// The minimum work that is worth dispatching to other threads.
    pub const MIN_TASK_SECONDS: f64 = 1e-3;
}

/// Held-Karp dynamic programming over sets of squares. Measured by:
///
/// - `paths queen 4x6 --from any`
pub mod held_karp {
    /// Computing a state: a set of visited vertices, and the one at which the path ends.
    pub const SECONDS_PER_STATE: f64 = 1e-8;
    /// Additional cost per move to that end.
    pub const SECONDS_PER_MOVE: f64 = 2e-9;
}

/// Counting paths on a directed acyclic graph by dynamic programming. Measured by:
///
/// - `paths frWfrF 200 --from a1 --by-moves`
pub mod path_dag_dp {
    /// Adding a count for one length.
    pub const SECONDS_PER_TERM: f64 = 8e-8;
    /// Additional cost per word of the count.
    pub const SECONDS_PER_WORD: f64 = 1e-9;
}

/// Transfer matrices along a strip. Measured by:
///
/// - `place king 17xn --total --recurrence`
/// - `paths wazir 10xn --closed --tour --recurrence`
/// - `place king 20x100000 --total --mod 1e9+7`
/// - `place king 12x100000 --total`
pub mod transfer_matrix {
    /// Following an arc of the automaton and adding it to a circuit.
    pub const SECONDS_PER_ARC: f64 = 1.6e-7;
    /// Bytes per arc, including the amortised size of the state tables.
    pub const BYTES_PER_ARC: f64 = 50.0;
    /// Adding two residues.
    pub const SECONDS_PER_RESIDUE_ADDITION: f64 = 1e-9;
    /// Adding two big integers, excluding the per-word cost.
    pub const SECONDS_PER_BIGINT_ADDITION: f64 = 1.5e-8;
    /// Additional cost per word of that addition.
    pub const SECONDS_PER_BIGINT_WORD: f64 = 8e-10;
    /// Adding one word of two counts whose digits are stored in SIMD lanes.
    pub const SECONDS_PER_SIMD_WORD: f64 = 9e-10;
    /// The size of a big integer, excluding its words.
    pub const BIGINT_OVERHEAD_BYTES: f64 = 64.0;
    /// The planning time of any other solver, per square.
    pub const PLANNING_SECONDS_PER_SQUARE: f64 = 1e-6;
}
