//! A view of an example, as the part of an address after its `#`.

use cliffscope_core::text::quoted;
use cliffscope_core::{Error, Named, Result};
use cliffscope_learn::Model;

use crate::options::OPTIONS;
use crate::{Choices, Step};

/// Rises when a name or a default changes; older links are then read with the old ones.
const VERSION: u32 = 1;

/// What a link holds.
#[derive(Clone, PartialEq)]
pub struct Link {
    /// The step on show.
    pub step: Step,
    /// An example's name, with the settings. Of a user's own table, a link holds nothing.
    pub example: Option<(String, Choices)>,
}

impl Link {
    /// Only what differs from the defaults is written.
    pub fn write(&self) -> String {
        let mut text = form_urlencoded::Serializer::new(String::new());
        text.append_pair("v", &VERSION.to_string())
            .append_pair("step", self.step.name());
        if let Some((name, choices)) = &self.example {
            let model = Some(choices.form.setup.model)
                .filter(|&own| own != Choices::default().form.setup.model);
            text.append_pair("example", &name.to_lowercase())
                .extend_pairs(model.map(|own| ("model", own.name())))
                .extend_pairs(choices.changed(|_| true));
        }
        text.finish()
    }

    /// Refuses what it does not know, so that no link shows another view than it was made for.
    pub fn read(text: &str) -> Result<Self> {
        let refusal =
            |cause: String| Error::Import(format!("This link cannot be opened: {cause}."));
        let mut pairs = Vec::from_iter(form_urlencoded::parse(text.as_bytes()).into_owned());
        let mut take =
            |name: &str| Vec::from_iter(pairs.extract_if(.., |own| own.0 == name).map(|own| own.1));
        let unknown =
            |name: &str, word: &str| refusal(format!("{} is no value for {name}", quoted(word)));
        if take("v")
            .iter()
            .any(|own| !own.parse().is_ok_and(|own: u32| own <= VERSION))
        {
            return Err(refusal(
                "it was made by a later version of cliffscope".into(),
            ));
        }
        let step = take("step")
            .pop()
            .map(|word| Step::from_name(&word).ok_or_else(|| unknown("step", &word)));
        let model = take("model")
            .pop()
            .map(|word| Model::from_name(&word).ok_or_else(|| unknown("model", &word)));
        let mut choices = model
            .transpose()?
            .map_or_else(Choices::default, Choices::of);
        for &(name, _, field) in OPTIONS {
            let words = take(name);
            if name == "prediction-column" && !words.is_empty() {
                choices.settings.prediction_columns = Some(Vec::new());
            }
            if !words.is_empty() {
                let read = field(&mut choices).and_then(|value| value.read(&words));
                read.ok_or_else(|| unknown(name, &words.join(", ")))?;
            }
        }
        let example = take("example").pop().map(|name| (name, choices));
        match pairs.first() {
            Some((name, _)) => Err(refusal(format!("there is no setting {}", quoted(name)))),
            None => Ok(Self {
                step: step.transpose()?.unwrap_or(Step::Cliffs),
                example,
            }),
        }
    }
}
