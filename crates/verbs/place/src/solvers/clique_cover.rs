//! A conflict graph as bit sets, with the vertices grouped into cliques that never cross a word boundary.

use boardcount_graph::Graph;
use boardcount_graph::order::generate_straight_orders;
use rustc_hash::FxHashMap;

pub(crate) struct CliqueCover {
    /// The length of a bit set, in words.
    pub(crate) word_count: usize,
    /// The set of all bits that represent a vertex. The others are padding.
    pub(crate) all_bits: Vec<u64>,
    /// The vertex of each bit.
    pub(crate) vertices: Vec<u32>,
    /// The top bit of each clique.
    top_bits: Vec<u64>,
    /// For each bit, the mask of its clique within the word.
    clique_masks: Vec<u64>,
    /// For each bit, the set of later bits that it does not conflict with.
    compatible_sets: Vec<u64>,
    /// For each bit, how many placements each one with its first piece there represents. Of two bits that are mirror
    /// images, one has multiplicity 2 and the other 0.
    multiplicities: Vec<u8>,
}

/// Greedily partitions `order` into cliques of consecutive vertices.
pub(crate) fn partition_into_cliques(graph: &Graph, order: impl IntoIterator<Item = u32>) -> Vec<Vec<u32>> {
    let mut cliques: Vec<Vec<u32>> = Vec::new();
    for vertex in order {
        let can_extend =
            |clique: &&mut Vec<u32>| clique.len() < 64 && clique.iter().all(|&other| graph.has_edge(vertex, other));
        match cliques.last_mut().filter(can_extend) {
            Some(clique) => clique.push(vertex),
            None => cliques.push(vec![vertex]),
        }
    }
    cliques
}

/// Returns the image of each vertex under reflection along `axis`, if that preserves every edge and every clique.
fn find_reflection(graph: &Graph, cliques: &[Vec<u32>], axis: usize) -> Option<Vec<u32>> {
    let axis_coordinates = graph.coordinates.iter().map(|point| point[axis]);
    let endpoint_sum = axis_coordinates.clone().reduce(f64::min)? + axis_coordinates.reduce(f64::max)?;
    let vertex_by_point: FxHashMap<_, u32> =
        graph.coordinates.iter().map(|point| point.map(f64::to_bits)).zip(0..).collect();
    let find_image = |point: &[f64; 2]| {
        let mut point = *point;
        point[axis] = endpoint_sum - point[axis];
        vertex_by_point.get(&point.map(f64::to_bits)).copied()
    };
    let images: Vec<u32> = graph.coordinates.iter().map(find_image).collect::<Option<_>>()?;
    let reflect = |vertex: u32| images[vertex as usize];
    let preserves_cliques =
        cliques.iter().all(|clique| clique.iter().all(|&v| reflect(reflect(v)) == v && clique.contains(&reflect(v))));
    let preserves_edges = || {
        graph.vertices().all(|v| graph.neighbours(v).iter().all(|&other| graph.has_edge(reflect(v), reflect(other))))
    };
    (preserves_cliques && preserves_edges()).then_some(images)
}

impl CliqueCover {
    /// Returns the smallest clique partition among the orders from `generate_straight_orders`. A verification count
    /// uses the reversed orders.
    pub(crate) fn find_cover(graph: &Graph, is_verification: bool) -> Vec<Vec<u32>> {
        let orders =
            generate_straight_orders(graph).map(|order| if is_verification { order.to_reversed() } else { order });
        orders.map(|order| partition_into_cliques(graph, order.vertices)).min_by_key(Vec::len).unwrap_or_default()
    }

    pub(crate) fn new(graph: &Graph, cliques: &[Vec<u32>], uses_symmetry: bool) -> Self {
        let (mut vertex_bits, mut clique_masks, mut top_bits) = (vec![0; graph.len()], Vec::new(), Vec::new());
        for clique in cliques {
            if clique_masks.len() % 64 + clique.len() > 64 {
                clique_masks.resize(clique_masks.len().next_multiple_of(64), 0);
            }
            clique.iter().zip(clique_masks.len()..).for_each(|(&vertex, bit)| vertex_bits[vertex as usize] = bit);
            clique_masks.resize(
                clique_masks.len() + clique.len(),
                u64::MAX >> (64 - clique.len()) << (clique_masks.len() % 64),
            );
            top_bits.push(clique_masks.len() - 1);
        }
        let word_count = clique_masks.len().div_ceil(64);
        let to_bit_set = |members: &[usize]| {
            let mut set = vec![0u64; word_count];
            members.iter().for_each(|bit| set[bit / 64] |= 1 << (bit % 64));
            set
        };
        let (all_bits, top_bits) = (to_bit_set(&vertex_bits), to_bit_set(&top_bits));
        let images = (0..2).filter(|_| uses_symmetry).find_map(|axis| find_reflection(graph, cliques, axis));
        let (mut compatible_sets, mut multiplicities) =
            (vec![0; clique_masks.len() * word_count], vec![1; clique_masks.len()]);
        for (vertex, &bit) in graph.vertices().zip(&vertex_bits) {
            let set = &mut compatible_sets[bit * word_count..][..word_count];
            set[bit / 64..].copy_from_slice(&all_bits[bit / 64..]);
            set[bit / 64] &= u64::MAX << (bit % 64) << 1;
            for other in graph.neighbours(vertex).iter().map(|&other| vertex_bits[other as usize]) {
                set[other / 64] &= !(1 << (other % 64));
            }
            if let Some(image) = images.as_ref().map(|images| images[vertex as usize]) {
                multiplicities[bit] = u8::from(vertex <= image) + u8::from(vertex < image);
            }
        }
        let mut vertices = vec![0; clique_masks.len()];
        graph.vertices().zip(&vertex_bits).for_each(|(vertex, &bit)| vertices[bit] = vertex);
        Self { word_count, all_bits, vertices, top_bits, clique_masks, compatible_sets, multiplicities }
    }

    #[inline(always)]
    pub(crate) fn get_compatible_set(&self, bit: usize) -> &[u64] {
        &self.compatible_sets[bit * self.word_count..][..self.word_count]
    }

    #[inline(always)]
    pub(crate) fn get_clique_mask(&self, bit: usize) -> u64 {
        self.clique_masks[bit]
    }

    /// Returns the fraction of all bits that lie in or after the clique of `bit`.
    pub(crate) fn compute_suffix_fraction(&self, bit: usize) -> f64 {
        1.0 - (bit / 64 * 64 + self.clique_masks[bit].trailing_zeros() as usize) as f64 / self.clique_masks.len() as f64
    }

    pub(crate) fn get_multiplicity(&self, bit: usize) -> u8 {
        self.multiplicities[bit]
    }

    /// Counts the cliques that intersect `set`. Adding ones to a clique's low bits carries into its top bit if any is
    /// set.
    #[inline(always)]
    pub(crate) fn count_intersecting_cliques(&self, set: &[u64]) -> usize {
        let top_bits = set.iter().zip(&self.top_bits[..set.len()]);
        top_bits
            .map(|(&set, &top_bits)| {
                (((set & !top_bits).wrapping_add(!top_bits) | set) & top_bits).count_ones() as usize
            })
            .sum()
    }

    /// Returns the members of `set` in the first `clique_count` cliques that intersect it.
    pub(crate) fn list_members_of_first_cliques(&self, set: &[u64], mut clique_count: usize) -> Vec<usize> {
        let mut members = Vec::new();
        for (word_index, mut word) in set.iter().copied().enumerate() {
            while word != 0 && clique_count > 0 {
                let mask = self.clique_masks[64 * word_index + word.trailing_zeros() as usize];
                while word & mask != 0 {
                    members.push(64 * word_index + word.trailing_zeros() as usize);
                    word &= word - 1;
                }
                clique_count -= 1;
            }
        }
        members
    }
}
