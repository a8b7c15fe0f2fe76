//! Units of measurement, and one column's values in one of them.

use super::companion::{is_logarithm, is_potency};
use super::filter::tally;
use super::target::is_missing;
use super::{Numbers, Table};
use crate::Transform;
use crate::text::{counted, list, quoted};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Quantity {
    Molarity,
    MassConcentration,
    Time,
    Temperature,
}

/// A unit that others of its quantity convert to.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Unit {
    quantity: Quantity,
    /// A value is `(value + offset) × factor × 10^−exponent` in the quantity's base unit.
    exponent: u8,
    factor: f64,
    offset: f64,
}

/// Rarer units than these have no say in which one is used.
const MOST_UNITS: usize = 50;
/// Each prefix's letter, its word, and its negative power of ten.
const PREFIXES: [(&str, &str, u8); 6] = [
    ("", "", 0),
    ("m", "milli", 3),
    ("u", "micro", 6),
    ("n", "nano", 9),
    ("p", "pico", 12),
    ("f", "femto", 15),
];

impl Unit {
    fn new(quantity: Quantity, exponent: u8) -> Self {
        Self {
            quantity,
            exponent,
            factor: 1.0,
            offset: 0.0,
        }
    }

    /// In any letter case, and as ChEMBL and PubChem spell units.
    fn parse(text: &str) -> Option<Self> {
        let text = folded(text);
        let time = |factor| Self {
            factor,
            ..Self::new(Quantity::Time, 0)
        };
        let temperature = |offset| Self {
            offset,
            ..Self::new(Quantity::Temperature, 0)
        };
        let with_prefix = |&(letter, word, exponent): &(&str, &str, u8)| {
            let rest = (text.strip_prefix(word)).or_else(|| text.strip_prefix(letter))?;
            match rest {
                "m" | "molar" | "mol/l" => Some(Self::new(Quantity::Molarity, exponent)),
                "g/ml" => Some(Self::new(Quantity::MassConcentration, exponent)),
                "g/l" => Some(Self::new(Quantity::MassConcentration, exponent + 3)),
                _ => None,
            }
        };
        match text.as_str() {
            "s" | "sec" => Some(time(1.0)),
            "min" => Some(time(60.0)),
            "h" | "hr" => Some(time(3600.0)),
            "k" => Some(temperature(0.0)),
            "c" | "°c" | "degreesc" => Some(temperature(273.15)),
            _ => PREFIXES.iter().find_map(with_prefix),
        }
    }

    fn is_concentration(self) -> bool {
        [Quantity::Molarity, Quantity::MassConcentration].contains(&self.quantity)
    }

    fn convert(self, value: f64, to: Self) -> f64 {
        if self == to {
            return value;
        }
        // Through decimal text, 0.22 µM is 220 nM to the last bit.
        let shift = i32::from(to.exponent) - i32::from(self.exponent);
        let shifted: f64 = format!("{value}e{shift}").parse().unwrap_or(value);
        (shifted + self.offset) * self.factor / to.factor - to.offset
    }

    /// The transform that suits positive values in this unit, if they are concentrations.
    fn logarithm(self) -> Option<Transform> {
        match (self.quantity, self.exponent) {
            (Quantity::Molarity, exponent @ ..=12) => Some(Transform::NegativeLog { exponent }),
            _ => self.is_concentration().then_some(Transform::Log10),
        }
    }
}

fn folded(unit: &str) -> String {
    let unit = unit
        .to_lowercase()
        .replace(['µ', 'μ'], "u")
        .replace(' ', "");
    unit.replace(".ml-1", "/ml").replace(".l-1", "/l")
}

/// A cell such as `5 nM` as its number and its unit. Any other is left whole.
pub(super) fn split_off(cell: &str) -> (&str, Option<&str>) {
    let number = cell.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '/');
    let (number, unit) = (number.trim_end(), &cell[number.len()..]);
    // In a paper's numbering, 5m is a compound.
    let is_unit = || unit != "m" && Unit::parse(unit).is_some_and(Unit::is_concentration);
    match !unit.is_empty() && !number.is_empty() && is_unit() {
        true => (number, Some(unit)),
        false => (cell, None),
    }
}

/// What became of a column's units.
#[derive(Default)]
pub(crate) struct Units {
    /// What a reader should know.
    pub note: Option<String>,
    /// The logarithm to take, where the values are raw concentrations.
    pub logarithm: Option<Transform>,
}

impl Table {
    /// Brings the `numbers` of a column into one unit, and takes out those that cannot be. That is
    /// the unit which `transform` starts from, or else the commonest.
    pub(crate) fn unify(
        &self,
        column: usize,
        numbers: &mut Numbers,
        transform: Transform,
    ) -> Units {
        let (units, stated) = (self.unit_column(column), self.stated_unit(column));
        let written = |index: usize| {
            let beside = || Some(self.cell(index, units?)).filter(|cell| !is_missing(cell));
            split_off(self.cell(index, column))
                .1
                .or_else(beside)
                .or(stated)
        };
        let rows = Vec::from_iter((0..self.rows()).filter(|&index| numbers[index].is_ok()));
        let counts = tally(rows.iter().filter_map(|&index| written(index)));
        let name = &self.columns[column];
        // Rows in nM and in µM outvote those in % together.
        let quantity = |unit: &str| {
            Unit::parse(unit)
                .map(|own| own.quantity)
                .ok_or(folded(unit))
        };
        let kinds = Vec::from_iter(
            counts
                .iter()
                .take(MOST_UNITS)
                .map(|own| (quantity(own.0), own.1)),
        );
        let votes = |own: &usize| -> usize {
            let alike = kinds.iter().filter(|other| other.0 == kinds[*own].0);
            alike.map(|other| other.1).sum()
        };
        let Some((commonest, _)) = (0..kinds.len())
            .rev()
            .max_by_key(votes)
            .map(|own| counts[own])
        else {
            let logarithm = is_potency(name).then_some(Transform::Log10);
            return Units {
                note: None,
                logarithm,
            };
        };
        let is_by_row = units.is_some() || stated.is_none();
        let (label, main) = match (transform, Unit::parse(commonest)) {
            (Transform::NegativeLog { exponent }, Some(unit))
                if is_by_row && unit.quantity == Quantity::Molarity =>
            {
                let letter = PREFIXES.iter().find(|prefix| prefix.2 == exponent);
                let label = format!("{}M", letter.map_or("", |prefix| prefix.0));
                (label, Some(Unit { exponent, ..unit }))
            }
            (_, unit) => (commonest.to_string(), unit),
        };

        let mut converted = Vec::new();
        for index in rows
            .into_iter()
            .filter(|&index| written(index) != Some(&label))
        {
            let own = written(index);
            match (
                own,
                own.and_then(Unit::parse).zip(main),
                &mut numbers[index],
            ) {
                (Some(own), Some((from, to)), Ok(value)) if from.quantity == to.quantity => {
                    *value = from.convert(*value, to);
                    converted.extend((from != to).then_some(own));
                }
                (Some(own), ..) if folded(own) == folded(&label) => {}
                (Some(own), _, number) => {
                    let [own, label] = [own, &label].map(quoted);
                    *number = Err(format!("the unit {own} does not convert to {label}"));
                }
                (None, _, number) => {
                    let label = quoted(&label);
                    *number = Err(format!(
                        "the value has no unit, where others are in {label}"
                    ));
                }
            }
        }
        let from = tally(converted.iter().copied()).into_iter();
        let from = list(&Vec::from_iter(from.map(|own| own.0)));
        let values = counted(converted.len(), "value");
        let logarithm = main.and_then(Unit::logarithm);
        Units {
            note: (!converted.is_empty())
                .then(|| format!("Converted {values} from {from} to {label}.")),
            logarithm: logarithm.or(is_potency(name).then_some(Transform::Log10)),
        }
    }

    /// The concentration unit that a header gives, as in `IC50 (nM)`, `ki_nm` or PubChem's own row.
    fn stated_unit(&self, column: usize) -> Option<&str> {
        let name = &self.columns[column];
        let below = (self.unit_record).map(|record| self.records.cell(record, column));
        let mut last = name
            .trim_end_matches([')', ']'])
            .rsplit(['(', '[', '_', ' ']);
        let is_unit =
            |text: &&str| *text != "m" && Unit::parse(text).is_some_and(Unit::is_concentration);
        let stated = below.filter(is_unit).or(last.next().filter(is_unit));
        stated.filter(|_| !is_logarithm(name))
    }
}
