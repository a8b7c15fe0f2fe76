//! Numbers with a decimal point or a decimal comma, with or without thousands separators.

use serde::{Deserialize, Serialize};

use super::{Table, unit};
use crate::text::quoted;
use crate::{Error, Named, Result};

/// Squares of larger values, summed over a table, would overflow.
const LARGEST: f64 = 1e100;
/// What a value that is only a limit starts with.
const INEXACT: [char; 5] = ['<', '>', '≤', '≥', '~'];

/// The mark between a number's whole and fractional digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Named for DecimalMark {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Point, "point", "Point (1,234.5)"),
        (Self::Comma, "comma", "Comma (1.234,5)"),
    ];
}

impl DecimalMark {
    fn parse(self, cell: &str) -> Option<f64> {
        let (decimal, thousands) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (sign, digits) = match cell.strip_prefix(['-', '−', '–']) {
            Some(digits) => (-1.0, digits),
            None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
        };
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
            return None;
        }
        let separators = [thousands, ' ', '\u{a0}', '\u{202f}', '\''];
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let mut groups = whole.split(separators);
        let first = groups.next()?;
        let is_grouped = first.len() < whole.len();
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        if is_grouped && (first.len() > 3 || first.starts_with('0') || !groups.all(is_group)) {
            return None;
        }
        let value: f64 = match (is_grouped, fraction) {
            (false, _) if self == Self::Point => digits.parse().ok()?,
            (_, "") => whole.replace(separators, "").parse().ok()?,
            _ => format!("{}.{fraction}", whole.replace(separators, ""))
                .parse()
                .ok()?,
        };
        // Adding zero turns −0 into 0.
        Some(sign * value + 0.0)
    }
}

/// Whether a cell is a number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    let cell = cell.trim();
    DecimalMark::Point
        .parse(cell)
        .or_else(|| DecimalMark::Comma.parse(cell))
        .is_some()
}

/// Whether a cell is a limit, such as `>100`.
fn is_censored(cell: &str) -> bool {
    let rest = cell.trim_start_matches(INEXACT).trim_start_matches('=');
    cell.starts_with(INEXACT) && is_number(unit::split_off(rest).0)
}

/// Whether a cell is a number or a limit, with or without a unit.
pub(super) fn is_value(cell: &str) -> bool {
    is_number(unit::split_off(cell).0) || is_censored(cell)
}

/// Whether a cell of a relation column says that its value is only a limit.
pub(super) fn is_inexact(relation: &str) -> bool {
    let words = ["gt", "lt", "ge", "le", "greater", "less"];
    let relation = relation.trim_matches(['\'', '"', ' ']);
    let first = relation.split(' ').next().unwrap_or("");
    relation.starts_with(INEXACT) || words.iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// Each row's number, or why it has none.
pub(crate) type Numbers = Vec<std::result::Result<f64, String>>;

/// A column's numbers, in the units that they were written in.
///
/// Only `1,234` and `1.234` can be read in two ways. The column's other cells decide those.
pub(crate) fn read_numbers(
    table: &Table,
    column: usize,
    mark: Option<DecimalMark>,
) -> Result<Numbers> {
    let cells = || table.column(column).map(|cell| unit::split_off(cell).0);
    let readings: Vec<_> = cells()
        .map(|cell| [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.parse(cell)))
        .collect();
    let shows_points = readings.iter().any(|r| matches!(r, [Some(_), None]));
    let shows_commas = readings.iter().any(|r| matches!(r, [None, Some(_)]));
    let settle = |cell: &str| match (shows_points, shows_commas) {
        (true, false) => Some(DecimalMark::Point),
        (false, true) => Some(DecimalMark::Comma),
        (true, true) => None,
        _ if cell.contains('.') => Some(DecimalMark::Point),
        // Spreadsheets save with semicolons just where the comma is the decimal mark.
        _ => (table.separator == b';').then_some(DecimalMark::Comma),
    };

    let relations = table.relation_column(column);
    let mut numbers = Vec::with_capacity(table.rows());
    for (index, (digits, &[point, comma])) in cells().zip(&readings).enumerate() {
        let cell = table.cell(index, column);
        let value = match (point, comma) {
            (Some(a), Some(b)) if a != b => match mark.or_else(|| settle(digits)) {
                Some(mark) => mark.parse(digits),
                None => {
                    return Err(Error::WhichDecimalMark {
                        row: table.row_number(index),
                        column: table.columns[column].clone(),
                        text: cell.into(),
                    });
                }
            },
            _ => point.or(comma),
        };
        let relation = relations.map_or("", |other| table.cell(index, other).trim_matches('\''));
        let limit = |text: &str| Err(format!("{} is a limit, not a value", quoted(text)));
        numbers.push(match value {
            Some(_) if is_inexact(relation) => limit(&[relation, cell].concat()),
            Some(value) if value.abs() <= LARGEST => Ok(value),
            Some(_) => Err(format!("{} is too large", quoted(cell))),
            None if cell.is_empty() => Err("the cell is empty".into()),
            None if is_censored(cell) => limit(cell),
            None => Err(format!("{} is not a number", quoted(cell))),
        });
    }
    Ok(numbers)
}
