//! Turning a study's entries into a file.

use std::collections::BTreeMap;

use cliffscope_core::{Error, Result};
use cliffscope_study::stored::{self, ENDING, RunCard, json};
use cliffscope_study::{Export, Step};
use cliffscope_web::channel::Parcel;
use cliffscope_web::protocol::{Answer, Question};
use leptos::prelude::*;

use super::{CHANGED, Shelf};
use crate::download;

impl Shelf {
    /// Hands the user the open study as one file.
    pub async fn save(self) -> Result<()> {
        let unread =
            || Error::Import("There is no study to save until its table has been read.".into());
        let id = untrack(|| self.keep_view()).ok_or_else(unread)?;
        let name = self.study.file_name(&format!("study.{ENDING}"));
        let mut contents = BTreeMap::from_iter(self.split_in_use().await?);
        self.exchange_conformers().await?;

        // Of the files, only the open ones travel, and those that a hidden run was made from.
        let mut used = Vec::from_iter(self.study.origin().basis());
        for (card, model) in untrack(|| self.runs_of(&id)) {
            contents.insert(stored::model_path(&card.path()), model);
            contents.insert(card.path(), Parcel::new(json(&card)));
            used.push(card.basis);
        }
        let is_wanted = |path: &str| match path.split_once('/') {
            Some(("files", _)) => used
                .iter()
                .flat_map(|basis| &basis.files)
                .any(|file| file.path() == path),
            Some(("runs", _)) => false,
            _ => path != CHANGED,
        };
        let wanted = self
            .entries
            .of(&id)
            .into_iter()
            .filter(|(path, _)| is_wanted(path));
        contents.extend(wanted.map(|(path, blob)| (path, Parcel(blob))));
        stored::check_size(contents.values().map(|entry| entry.0.size()).sum())?;
        if let Answer::File(file) = self.study.ask(Question::Pack(contents)).await? {
            download::blob(&name, file.0);
        }
        Ok(())
    }

    /// Its entry, for other programs.
    async fn split_in_use(self) -> Result<Option<(String, Parcel)>> {
        let study = self.study;
        let Some(view) = untrack(|| study.splits.get().filter(|_| study.is_fresh(Step::Split)))
        else {
            return Ok(None);
        };
        let export = Export::ChempropSplits(view.shown[0].summary.method);
        Ok(match study.ask(Question::File(export)).await? {
            Answer::File(sets) => Some((stored::split_path(view.shown[0].digest), sets)),
            _ => None,
        })
    }

    /// A study's runs with their models: those on show, and those under its other settings.
    fn runs_of(self, id: &str) -> Vec<(RunCard, Parcel)> {
        let (shown, mut hidden) = (self.shown_runs(), self.training.all());
        hidden.retain(|run| !shown.iter().any(|other| other.is_same(run)));
        let cards = shown
            .into_iter()
            .chain(hidden)
            .filter_map(|run| Some((run.card()?, Parcel(run.file))));
        cards.filter(|(card, _)| card.basis.id() == id).collect()
    }
}
