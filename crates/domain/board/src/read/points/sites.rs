//! Extracts points from the named columns of a table, and converts them to a board.

use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::quote_input;
use boardcount_runtime::{Error, Result};

use crate::names::Names;
use crate::read::syntax::{
    Row, Table, are_distinct, check_thousands_separators, find_column, parse_decimal, parse_weight,
};
use crate::{Board, GraphOptions, Point};

/// The parsed points (atom positions), with their names and weights.
pub(crate) struct Sites {
    pub(super) points: Vec<Point>,
    names: Names,
    weights: Option<Result<Vec<Decimal>>>,
}

/// Returns the column named exactly `axis` in any case, or else the columns named like `x_um` or `x (m)`.
pub(super) fn find_axis_columns(names: &[String], axis: &str) -> Vec<usize> {
    let find_columns_with_unit =
        || (0..names.len()).filter(|&index| get_lowercase_first_word(&names[index]) == axis).collect();
    find_column(names, &[axis]).map_or_else(find_columns_with_unit, |column| vec![column])
}

fn get_lowercase_first_word(name: &str) -> String {
    name.split([' ', '_', '(', '[', '/']).next().unwrap_or_default().to_lowercase()
}

impl Sites {
    /// The column `names` must include x and y. `units` is the table's row of units, or is empty.
    pub(super) fn from_table(table: &Table, names: &[String], units: &[String]) -> Result<Self> {
        let find_axis = |axis: &str| match find_axis_columns(names, axis)[..] {
            [column] => Ok(column),
            _ => {
                Err(Error::invalid(format!("several columns could hold {axis}; name the correct one exactly '{axis}'")))
            }
        };
        let (x_column, y_column) = (find_axis("x")?, find_axis("y")?);
        // Beside `x_um`, the column `z_um` is a coordinate.
        let z_column = find_column(names, &["z", &format!("z{}", &names[x_column][1..])]);
        let may_be_z = |&column: &usize| {
            ["z", "height", "depth", "altitude", "elevation"]
                .contains(&get_lowercase_first_word(&names[column]).as_str())
                && table.rows().any(|row| row.get(column) != table.row(0).get(column))
        };
        if let Some(column) = (0..names.len()).filter(|_| z_column.is_none()).find(may_be_z) {
            let error = Error::invalid(format!("{} may be a third coordinate", quote_input(&names[column])));
            return Err(error.with_advice("if it is, name it z and use the unit of x and y; otherwise rename it"));
        }
        let get_unit =
            |column: usize| (units.get(column).cloned().unwrap_or_default() + &names[column][1..]).to_lowercase();
        let units: Vec<String> =
            [x_column, y_column].into_iter().chain(z_column).map(get_unit).filter(|unit| !unit.is_empty()).collect();
        if units.iter().any(|unit| *unit != units[0]) {
            let error = Error::invalid(format!("the coordinates have different units ({})", units.join(", ")));
            return Err(error.with_advice("convert them to one unit"));
        }
        let parse_coordinate = |row: Row, column: usize| {
            let field = row.get(column);
            parse_decimal(field).ok_or_else(|| {
                let cause = match field {
                    "" => "a coordinate is missing; each point needs all of them".into(),
                    _ => format!("{} is not a number such as 4.1 or 5e-6", quote_input(field)),
                };
                row.build_field_error(column, cause)
            })
        };
        let parse_point = |row| {
            Ok([
                parse_coordinate(row, x_column)?,
                parse_coordinate(row, y_column)?,
                z_column.map_or(Ok(Decimal::ZERO), |z_column| parse_coordinate(row, z_column))?,
            ])
        };
        // An unnamed first column is an index. Unless the labels are distinct and non-empty, points are named by
        // number.
        let name_column = ["name", "id", "qid", "label"].into_iter().find_map(|name| find_column(names, &[name]));
        let labels =
            name_column.or(names[0].is_empty().then_some(0)).map(|column| table.rows().map(move |row| row.get(column)));
        let labels = labels.filter(|labels| are_distinct(labels.clone().chain([""])));
        let weights = find_column(names, &["weight"]).map(|column| {
            check_thousands_separators(table.rows().map(|row| (row, column)))?;
            table
                .rows()
                .map(|row| parse_weight(row.get(column)).map_err(|cause| row.build_field_error(column, cause)))
                .collect()
        });
        let points = table.rows().map(parse_point).collect::<Result<_>>()?;
        Ok(Self { points, names: labels.map_or(Names::Numbered(0), Iterator::collect), weights })
    }

    pub(crate) fn into_board(self, options: GraphOptions) -> Result<Board> {
        Board::from_points(self.points, self.names).with_source_weights(self.weights, options.is_weighted)
    }
}
