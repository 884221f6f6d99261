//! The placement rules, and the constraints of each.

use std::fmt;
use std::str::FromStr;

use boardcount_graph::Graph;
use boardcount_math::JaggedArray;
use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

/// Which sets of squares count as placements. Pieces never shield a square from one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// No piece attacks another.
    #[default]
    Independent,
    /// No piece attacks another, and none can be added.
    Maximal,
    /// Every open square holds a piece or is attacked. Pieces may attack one another.
    Dominating,
    /// Every open square is attacked, the occupied ones too.
    TotalDominating,
}

impl Rule {
    pub(crate) const ALL: [Self; 4] = [Self::Independent, Self::Maximal, Self::Dominating, Self::TotalDominating];

    /// Whether the rule requires attacks, and so depends on their direction.
    pub(crate) fn is_domination(self) -> bool {
        matches!(self, Self::Dominating | Self::TotalDominating)
    }

    /// Returns the conflicts and the covering constraints. `graph` joins two vertices if either attacks the other, and
    /// `attackers` lists the attackers of each vertex.
    pub(crate) fn build_constraints(self, graph: Graph, attackers: &JaggedArray) -> (Graph, JaggedArray) {
        let to_closed_neighbourhoods = |adjacency_lists: &JaggedArray| {
            let insert_vertex = |(neighbours, vertex): (&[u32], u32)| {
                let (before, after) = neighbours.split_at(neighbours.partition_point(|&other| other < vertex));
                [before, &[vertex], after].concat()
            };
            adjacency_lists.iter().zip(0..).map(insert_vertex).collect()
        };
        let covering_constraints = match self {
            Self::Independent => JaggedArray::new(),
            Self::Maximal => to_closed_neighbourhoods(&graph.neighbours),
            Self::Dominating => to_closed_neighbourhoods(attackers),
            Self::TotalDominating => attackers.clone(),
        };
        (if self.is_domination() { graph.with_edges(&[]) } else { graph }, covering_constraints)
    }
}

/// The name that [`FromStr`] reads.
impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Independent => "independent",
            Self::Maximal => "maximal",
            Self::Dominating => "dominating",
            Self::TotalDominating => "total-dominating",
        })
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads `independent`, `maximal`, `dominating` or `total-dominating`.
    fn from_str(text: &str) -> Result<Self> {
        parse_choice(text, &Self::ALL, "rule")
    }
}

/// Returns the choice that displays as `text`, ignoring case and accepting `_` or a space for `-`.
pub(crate) fn parse_choice<T: Copy + fmt::Display>(text: &str, choices: &[T], choice_noun: &str) -> Result<T> {
    let name = text.to_lowercase().replace(['_', ' '], "-");
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(T::to_string).collect();
        Error::invalid(format!("{} is not a {choice_noun}; choose one of {}", quote_input(text), names.join(", ")))
    })
}
