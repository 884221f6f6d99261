//! Compiles a sweep, at a cost of about the square root of its number of states.
//!
//! A *block* is a few consecutive steps. The flags that it uses are *active*, and the rest of the frontier is
//! *passive*: the block leaves those flags unchanged. So it is compiled only once for each set of active states.
//!
//! # An example
//!
//! Wazirs are placed on a board of four columns. The next row has the squares a, b, c and d; z is below a, and y is
//! below b. A square's flag is on if the square is attacked. The row above can leave eight states: those with no two
//! adjacent flags on.
//!
//! ```text
//!     a b c d      The block is the one step for square a. It has two branches:
//!     z y . .        empty:  nothing happens
//!                    piece:  needs a off, sets b and z, and multiplies by x
//! ```
//!
//! The flags a, b and z are active, and c and d passive. Flag z is new, so it is still off in every state. Here are the
//! values of the eight states, arranged by their two parts:
//!
//! ```text
//!                        active part, ab
//!                        00   10   01
//!     passive     00     p1   q1   r1    }  These have the same active states,
//!     part, cd    01     p2   q2   r2    }  and are processed together: a *batch*
//!                 10     p3   q3            Another batch
//! ```
//!
//! The step is executed symbolically, once for each batch's active states. Flag a retires.
//!
//! ```text
//!     ab   value   empty     piece            bz   first batch   second batch, which has no r
//!     00   p       bz = 00   bz = 11          00   p + q         p + q
//!     10   q       bz = 00   -          =>    10   r             -
//!     01   r       bz = 10   bz = 11          11   x (p + r)     x p
//! ```
//!
//! The first batch gets a *routine* of two additions. It runs on (p1, q1, r1) and on (p2, q2, r2) in parallel, in SIMD
//! lanes. A real block has about 16 steps, and a real batch has hundreds of passive states or more. Batches with the
//! same active states share their routine.
//!
//! | Module | Purpose |
//! |---|---|
//! | `block_splitter` | Chooses where a block ends |
//! | `block_steps` | Translates its steps to bit sets |
//! | `frontier` | Represents the states without enumerating them |
//! | `batches` | Partitions the states into batches, and computes their addresses |
//! | `routine`, `program` | Executes the steps symbolically, which gives the additions in both directions |
//! | `branch_diagram` | Also records the branches, if individual paths will be requested |
//! | `block` | Combines those, and lays out the next frontier |
//! | `schedule` | Compiles all blocks in order |

mod batches;
mod block;
mod block_splitter;
mod block_steps;
mod branch_diagram;
mod frontier;
mod program;
mod routine;
mod schedule;

pub(super) use batches::{Batch, Segment};
pub(super) use block::Block;
pub use block_splitter::{CompileLimits, MAX_CACHED_STATES};
pub(super) use branch_diagram::BranchDiagram;
pub(super) use program::{Addition, Program, ShiftedSlot};
pub use schedule::Schedule;
