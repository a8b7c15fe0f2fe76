//! One item of a list: a row, a molecule or a pair.

use cliffscope_chem::Molecule;
use cliffscope_core::{Dataset, Evidence, Fact, Named, Set, Split};
use serde::{Deserialize, Serialize};

/// An item, with all that is shown of it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// None, one or two.
    pub members: Vec<Member>,
    /// Each with its label.
    pub facts: Vec<(String, Fact)>,
    /// Q0 to Q4.
    pub group: Option<u8>,
    /// What sets a pair apart, where it is not plain chemistry.
    pub cause: Option<String>,
}

/// A molecule of an [`Entry`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Member {
    pub row: u32,
    pub name: String,
    pub smiles: String,
    pub value: f64,
    /// Where the list is about a split.
    pub set: Option<Set>,
    /// SVG markup that holds nothing of the user's text; empty if none was made.
    pub drawing: String,
}

impl Member {
    /// As in `test · row 7 · aspirin`.
    pub fn caption(&self) -> String {
        let set = self.set.map(|set| set.name().to_string());
        let name = Some(self.name.clone()).filter(|name| !name.is_empty());
        Vec::from_iter(
            [set, Some(format!("row {}", self.row)), name]
                .into_iter()
                .flatten(),
        )
        .join(" · ")
    }
}

impl Entry {
    pub(crate) fn new(dataset: &Dataset, split: Option<&Split>, evidence: &Evidence) -> Self {
        let member = |&molecule: &u32| Member {
            row: dataset.row_number(molecule),
            name: dataset.name(molecule).into(),
            smiles: dataset.smiles(molecule).into(),
            value: dataset.value(molecule),
            set: split.map(|split| split.set(molecule)),
            drawing: String::new(),
        };
        let is_identical = evidence.facts.contains(&("Similarity", Fact::Number(1.0)));
        let cause = match evidence.molecules[..] {
            [a, b] if a == b => Some("One row, listed in both sets".into()),
            [a, b] => dataset
                .cause(a, b, is_identical.into())
                .map(|own| own.to_string()),
            _ => None,
        };
        Self {
            members: evidence.molecules.iter().map(member).collect(),
            facts: Vec::from_iter(
                evidence
                    .facts
                    .iter()
                    .map(|own| (own.0.into(), own.1.clone())),
            ),
            group: evidence.group,
            cause,
        }
    }

    /// With its structures drawn, a pair aligned. Where the layout fails, the SMILES must do.
    pub fn drawn(mut self) -> Self {
        let parse = |member: &Member| Molecule::parse(&member.smiles).ok();
        let draw = || match &self.members[..] {
            [only] => Some(vec![cliffscope_chem::draw(&parse(only)?).ok()?]),
            [a, b] => Some(
                cliffscope_chem::draw_pair(&parse(a)?, &parse(b)?)
                    .ok()?
                    .into(),
            ),
            _ => None,
        };
        let drawings = draw().unwrap_or_default();
        for (member, drawing) in self.members.iter_mut().zip(drawings) {
            member.drawing = drawing;
        }
        self
    }

    /// As a table's row: each column's name, and its cell.
    pub(crate) fn columns(self) -> Vec<(String, String)> {
        let is_pair = self.members.len() == 2;
        let mut columns = Vec::new();
        for (member, end) in self.members.into_iter().zip(["_a", "_b"]) {
            let cells = [
                member.row.to_string(),
                member.name,
                member.smiles,
                member.value.to_string(),
            ];
            let names = ["row", "name", "smiles", "value"]
                .map(|name| [name, if is_pair { end } else { "" }].concat());
            columns.extend(names.into_iter().zip(cells));
            let suffix = if is_pair { end } else { "" };
            columns.extend(
                member
                    .set
                    .map(|set| (format!("set{suffix}"), set.name().into())),
            );
        }
        for (label, fact) in self.facts {
            let cell = match fact {
                Fact::Count(count) => count.to_string(),
                Fact::Number(number) => number.to_string(),
                Fact::Text(text) => text,
            };
            columns.push((label.to_lowercase().replace(' ', "_"), cell));
        }
        columns.extend(
            self.group
                .map(|group| ("group".into(), format!("Q{group}"))),
        );
        columns.extend(is_pair.then(|| ("cause".into(), self.cause.unwrap_or_default())));
        columns
    }
}
