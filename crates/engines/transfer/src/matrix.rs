//! A transfer matrix A with its boundary vectors.
//! The count after t cycles is `final_vector A^t initial_vector / divisor`.

use boardcount_runtime::{ProgressTracker, Result};
use num_bigint::BigUint;

use super::arithmetic::{Floats, VectorArithmetic};
use super::automaton::Automaton;
use super::circuit::{Circuit, CircuitBuilder, ZERO_WIRE};
use super::growth::Growth;

/// Progress is reported once per this many additions, since a tiny cycle takes less time than a report.
const ADDITIONS_PER_REPORT: u64 = 1 << 12;

pub struct TransferMatrix {
    pub(super) initial_vector: Vec<BigUint>,
    /// The matrix A, which applies one cycle of steps.
    pub(super) cycle_circuit: Circuit,
    pub(super) final_vector: Vec<BigUint>,
    /// Every count is divided by this: the number of symmetries in Burnside's lemma, or 1.
    pub divisor: u64,
    pub(super) growth: Growth,
}

/// One of several automata whose counts are summed.
pub struct Summand {
    pub automaton: Automaton,
    pub multiplicity: u64,
    /// The automaton contributes after `phase` cycles of the matrix, and then after every `period` more.
    pub phase: usize,
}

impl TransferMatrix {
    /// For `period > 1`, each state becomes a delay queue of that length, and its automaton's cycle applies only at the
    /// front.
    pub fn new(summands: &[Summand], period: usize, divisor: u64) -> Self {
        let state_count = period * summands.iter().map(|summand| summand.automaton.useful_states.len()).sum::<usize>();
        let mut builder = CircuitBuilder::new(state_count);
        let (mut initial_vector, mut final_vector) =
            (vec![BigUint::ZERO; state_count], vec![BigUint::ZERO; state_count]);
        for Summand { automaton, multiplicity, phase } in summands {
            let (front_index, useful_state_count) = (builder.outputs.len(), automaton.useful_states.len());
            let mut wires = vec![ZERO_WIRE; automaton.initial_vector.len()];
            for (index, &state) in (front_index..).zip(&automaton.useful_states) {
                wires[state] = CircuitBuilder::input_wire(index);
                initial_vector[index + phase * useful_state_count] = automaton.initial_vector[state].clone();
                final_vector[index] = &automaton.final_vector[state] * *multiplicity;
            }
            let cycle_outputs =
                automaton.cycle.iter().fold(wires, |wires, transition| builder.add_transition(transition, &wires));
            builder.outputs.extend(
                (front_index + useful_state_count..front_index + period * useful_state_count)
                    .map(CircuitBuilder::input_wire),
            );
            builder.outputs.extend(automaton.useful_states.iter().map(|&state| cycle_outputs[state]));
        }
        Self {
            initial_vector,
            final_vector,
            divisor,
            growth: Growth::from_graph(&builder.to_graph()),
            cycle_circuit: builder.into_circuit(),
        }
    }

    /// Returns the matrix times `vector`, in floating point.
    pub(super) fn multiply_floats(&self, mut vector: Vec<f64>) -> Vec<f64> {
        self.cycle_circuit.multiply_vector(Floats, &mut vector, &mut Vec::new());
        vector
    }
}

/// The count in each state of a transfer matrix, between two cycles.
pub(super) struct StateVector<'a, N: VectorArithmetic> {
    matrix: &'a TransferMatrix,
    arithmetic: N,
    pub(super) values: Vec<N::Number>,
    /// Converted lazily, and empty until then.
    final_vector: Vec<N::Number>,
    registers: Vec<N::Number>,
}

impl<'a, N: VectorArithmetic> StateVector<'a, N> {
    pub(super) fn new(matrix: &'a TransferMatrix, arithmetic: N, values: Vec<N::Number>) -> Self {
        Self { matrix, arithmetic, values, final_vector: Vec::new(), registers: Vec::new() }
    }

    pub(super) fn from_initial_vector(matrix: &'a TransferMatrix, arithmetic: N) -> Self {
        Self::new(
            matrix,
            arithmetic,
            matrix.initial_vector.iter().map(|count| arithmetic.convert_count(count)).collect(),
        )
    }

    /// `progress` covers all `cycle_count` cycles.
    pub(super) fn advance_cycles(&mut self, cycle_count: u64, progress: ProgressTracker) -> Result<()> {
        let (circuit, mut remaining_cycles) = (&self.matrix.cycle_circuit, cycle_count);
        while remaining_cycles > 0 {
            let batch_size = remaining_cycles
                .min(ADDITIONS_PER_REPORT.div_ceil((circuit.additions.len() + circuit.register_count) as u64));
            (0..batch_size)
                .for_each(|_| circuit.multiply_vector(self.arithmetic, &mut self.values, &mut self.registers));
            progress.advance_by(batch_size as f64, cycle_count as f64)?;
            remaining_cycles -= batch_size;
        }
        Ok(())
    }

    /// Returns the count, before division by the matrix's `divisor`.
    pub(super) fn compute_total(&mut self) -> N::Number {
        if self.final_vector.is_empty() {
            self.final_vector =
                self.matrix.final_vector.iter().map(|path_count| self.arithmetic.convert_count(path_count)).collect();
        }
        self.arithmetic.compute_dot_product(&self.values, &self.final_vector)
    }
}
