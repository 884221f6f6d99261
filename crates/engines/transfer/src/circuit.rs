//! A square matrix as a straight-line program of additions.
//!
//! Each value is a *wire*, as in an arithmetic circuit. A state with one incoming arc shares the wire of its source, so
//! only additions cost anything, and the loop has no branch. A wire's register is reused after its last read, which
//! keeps the working set within the CPU cache.

use petgraph::graph::DiGraph;

use super::arithmetic::AdditiveArithmetic;
use super::automaton::Transition;

/// Wire 0 holds zero. The inputs follow it, and then a wire for each sum.
pub(super) type Wire = u32;

pub(super) const ZERO_WIRE: Wire = 0;

/// A circuit under construction. It has as many outputs as inputs.
pub(super) struct CircuitBuilder {
    input_count: usize,
    /// The operand wires of each addition.
    additions: Vec<[Wire; 2]>,
    pub(super) outputs: Vec<Wire>,
}

pub(super) struct Circuit {
    pub(super) additions: Vec<Addition>,
    pub(super) output_registers: Vec<u32>,
    pub(super) register_count: usize,
}

/// One addition, as register indices.
pub(super) struct Addition {
    operand_registers: [u32; 2],
    result_register: u32,
}

impl CircuitBuilder {
    pub(super) fn new(input_count: usize) -> Self {
        Self { input_count, additions: Vec::new(), outputs: Vec::new() }
    }

    pub(super) fn input_wire(index: usize) -> Wire {
        index as Wire + 1
    }

    fn add_wires(&mut self, a: Wire, b: Wire) -> Wire {
        if a == ZERO_WIRE || b == ZERO_WIRE {
            return a.max(b);
        }
        self.additions.push([a, b]);
        (self.input_count + self.additions.len()) as Wire
    }

    /// Given the `wires` of the states before `transition`, returns the wires of the states after it.
    pub(super) fn add_transition(&mut self, transition: &Transition, wires: &[Wire]) -> Vec<Wire> {
        let mut target_wires = vec![ZERO_WIRE; transition.target_count];
        for arc in &transition.arcs {
            target_wires[arc.to as usize] = self.add_wires(target_wires[arc.to as usize], wires[arc.from as usize]);
        }
        target_wires
    }

    /// Iterates over the additions as `(result wire, operand wires)` pairs.
    fn iter_additions(&self) -> impl Iterator<Item = (Wire, [Wire; 2])> {
        (Self::input_wire(self.input_count)..).zip(self.additions.iter().copied())
    }

    /// Returns the wires as a graph, in which each output is fed back to its input.
    pub(super) fn to_graph(&self) -> DiGraph<(), ()> {
        let feedback_edges = self.outputs.iter().enumerate().map(|(state, &wire)| (wire, Self::input_wire(state)));
        DiGraph::from_edges(self.iter_additions().flat_map(|(sum, [a, b])| [(a, sum), (b, sum)]).chain(feedback_edges))
    }

    pub(super) fn into_circuit(self) -> Circuit {
        let mut last_reader_by_wire = vec![ZERO_WIRE; 1 + self.input_count + self.additions.len()];
        self.iter_additions()
            .for_each(|(sum, [a, b])| (last_reader_by_wire[a as usize], last_reader_by_wire[b as usize]) = (sum, sum));
        self.outputs.iter().for_each(|&wire| last_reader_by_wire[wire as usize] = Wire::MAX);
        let mut register_by_wire: Vec<u32> = (0..Self::input_wire(self.input_count)).collect();
        let (mut register_count, mut free_registers, mut additions) = (register_by_wire.len(), Vec::new(), Vec::new());
        for (sum, [a, b]) in self.iter_additions() {
            let result_register = free_registers.pop().unwrap_or(register_count as u32);
            register_count = register_count.max(result_register as usize + 1);
            register_by_wire.push(result_register);
            additions.push(Addition {
                operand_registers: [a, b].map(|operand| register_by_wire[operand as usize]),
                result_register,
            });
            let distinct_operands = [Some(a), (b != a).then_some(b)].into_iter().flatten();
            free_registers.extend(
                distinct_operands
                    .filter(|&operand| last_reader_by_wire[operand as usize] == sum)
                    .map(|operand| register_by_wire[operand as usize]),
            );
        }
        Circuit {
            additions,
            output_registers: self.outputs.iter().map(|&wire| register_by_wire[wire as usize]).collect(),
            register_count,
        }
    }
}

impl Circuit {
    /// Multiplies `vector` by the matrix in place. `registers` is scratch memory, initially empty.
    pub(super) fn multiply_vector<N: AdditiveArithmetic>(
        &self,
        arithmetic: N,
        vector: &mut [N::Number],
        registers: &mut Vec<N::Number>,
    ) {
        registers.resize(self.register_count, Default::default());
        registers[1..=vector.len()].swap_with_slice(vector);
        for &Addition { operand_registers: [a, b], result_register } in &self.additions {
            let mut sum = std::mem::take(&mut registers[result_register as usize]);
            arithmetic.add(&mut sum, &registers[a as usize], &registers[b as usize]);
            registers[result_register as usize] = sum;
        }
        vector
            .iter_mut()
            .zip(&self.output_registers)
            .for_each(|(value, &register)| value.clone_from(&registers[register as usize]));
    }
}
