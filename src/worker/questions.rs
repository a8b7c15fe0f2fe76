//! Answers to the page's questions: drawn entries, and files.

use cliffscope_chem::Molecule;
use cliffscope_core::{Result, export};

use super::lists::{self, Entries};
use super::pipeline::{Results, ready};
use super::pool::Pool;
use crate::protocol::{Answer, Entry, Export, Fact, Member, Question};

pub async fn answer(results: &Results, question: Question, pool: &Pool) -> Result<Answer> {
    let (Entries { total, get }, skip, take) = match question {
        Question::Entries { list, skip, take } => (lists::entries(results, list)?, skip, take),
        Question::Describe(subject) => (lists::describe(results, subject)?, 0, 1),
        Question::File(which) => return file(results, which, pool).await.map(Answer::File),
    };
    let mut entries = Vec::new();
    for position in (skip..total).take(take) {
        let mut entry = get(position);
        let drawings = draw(&entry.members).unwrap_or_default();
        for (member, drawing) in entry.members.iter_mut().zip(drawings) {
            member.drawing = drawing;
        }
        entries.push(entry);
        pool.pause().await;
    }
    Ok(Answer::Entries { total, entries })
}

/// `None` where the layout fails; the page then shows the SMILES.
fn draw(members: &[Member]) -> Option<Vec<String>> {
    let parse = |member: &Member| Molecule::parse(&member.smiles).ok();
    match members {
        [only] => Some(vec![cliffscope_chem::draw(&parse(only)?).ok()?]),
        [a, b] => Some(
            cliffscope_chem::draw_pair(&parse(a)?, &parse(b)?)
                .ok()?
                .into(),
        ),
        _ => None,
    }
}

async fn file(results: &Results, which: Export, pool: &Pool) -> Result<String> {
    let dataset = ready(&results.dataset)?;
    match which {
        Export::Pairs => export::pairs_table(dataset, ready(&results.graph)?),
        Export::ChempropSplits(method) => {
            export::chemprop_splits(dataset, &results.split(method)?.0)
        }
        Export::TrainingTable(method) => {
            let (split, severity) = results.split(method)?;
            export::training_table(dataset, split, severity)
        }
        Export::InspectionTable(method) => {
            let (split, severity) = results.split(method)?;
            export::inspection_table(dataset, split, severity, &results.groups(method)?)
        }
        Export::List(list) => {
            let Entries { total, get } = lists::entries(results, list)?;
            let mut rows = Vec::new();
            for position in 0..total {
                let (header, cells): (Vec<_>, Vec<_>) = columns(get(position)).into_iter().unzip();
                rows.extend((position == 0).then_some(header));
                rows.push(cells);
                pool.pause().await;
            }
            export::csv(rows)
        }
    }
}

/// An entry as a table's row: each column's name, and its cell.
fn columns(entry: Entry) -> Vec<(String, String)> {
    let is_pair = entry.members.len() == 2;
    let mut columns = Vec::new();
    for (member, end) in entry.members.into_iter().zip(["_a", "_b"]) {
        let cells = [
            member.row.to_string(),
            member.name,
            member.smiles,
            member.value.to_string(),
        ];
        let names = ["row", "name", "smiles", "value"]
            .map(|name| [name, if is_pair { end } else { "" }].concat());
        columns.extend(names.into_iter().zip(cells));
    }
    for (label, fact) in entry.facts {
        let cell = match fact {
            Fact::Count(count) => count.to_string(),
            Fact::Number(number) => number.to_string(),
            Fact::Text(text) => text,
        };
        columns.push((label.to_lowercase().replace(' ', "_"), cell));
    }
    columns.extend(
        entry
            .group
            .map(|group| ("group".into(), format!("Q{group}"))),
    );
    columns.extend(is_pair.then(|| ("cause".into(), entry.cause.unwrap_or_default())));
    columns
}
