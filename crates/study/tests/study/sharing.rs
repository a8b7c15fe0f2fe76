//! Links, commands and study files.

use cliffscope_learn::{Arm, Model, Plan, Setup};
use cliffscope_study::stored::{self, MANIFEST};

use super::*;

const STUDY: &[u8] = include_bytes!("../data/study-1.cliffscope");

/// Links that users hold, and so never to be changed.
#[test]
fn a_link_of_version_1_gives_its_view_and_is_written_again_alike() {
    let text = "v=1&step=train&example=esol&model=unimol&replicates=keep&where=name%21%3Da+%26+b&counts=true\
                &threshold=0.6&method=scaffold&exposure=0.5&folds=3&queue=gp&loss=base&loss=fixed%2Bpair&seeds=1%2C+2\
                &control=false&pretraining=0&width=16&clip-high=2";
    let link = Link::read(text).unwrap();
    assert_eq!(link.write(), text);
    let (_, Choices { settings, form }) = link.example.unwrap();
    assert_eq!(
        (
            link.step,
            settings.cliffs.threshold,
            settings.cliffs.fraction
        ),
        (Step::Train, 0.6, 0.1)
    );
    assert_eq!(settings.labels.filters[0].value, "a & b");
    assert_eq!(
        (form.setup.name(), form.arms.len(), form.setup.loss.clip),
        ("unimol-scratch".into(), 2, [0.25, 2.0])
    );
}

#[test]
fn a_link_that_cannot_be_followed_says_why() {
    for (text, cause) in [
        ("v=2&example=esol", "a later version"),
        (
            "example=esol&threshold=high",
            "“high” is no value for threshold",
        ),
        (
            "example=esol&model=gp&epochs=3",
            "“3” is no value for epochs",
        ),
        ("example=esol&colour=red", "no setting “colour”"),
        ("step=nowhere", "no value for step"),
    ] {
        let message = Link::read(text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_command_has_only_the_options_that_it_takes() {
    let mut settings = Settings::default();
    settings.labels.column = Some("-log Ki; x".into());
    settings.structures.strip_salts = true;
    settings.split.exposure = Some(0.5);
    settings.methods.chosen = Some(SplitMethod::Cluster);
    let runs = [Model::Mlp, Model::Dmpnn].map(|model| {
        (
            Plan {
                setup: Setup::new(model),
                arm: Arm::BASE,
                seed: 1,
            },
            Place::Split(SplitMethod::Cluster),
        )
    });
    let files = [("my data.csv".into(), Role::Data)];
    let repeat = Repeat {
        files: &files,
        settings: &settings,
        is_imported: false,
        runs: &runs,
    };
    let start = "'my data.csv' '--target=-log Ki; x' --strip-salts";
    assert_eq!(
        repeat.commands(Step::Cliffs),
        [format!("cliffscope cliffs {start}")]
    );
    assert_eq!(
        repeat.commands(Step::Split),
        [format!("cliffscope split {start} --method cluster")]
    );
    assert_eq!(
        repeat.commands(Step::Train),
        [format!(
            "cliffscope train {start} --method cluster --loss base --seeds 1 --model 'mlp,dmpnn'"
        )]
    );
}

#[test]
fn a_study_file_is_whole_or_refused() {
    let contents = stored::unpack(STUDY).unwrap();
    assert_eq!(
        stored::unpack(&stored::pack(&contents).unwrap()).unwrap(),
        contents
    );
    let refusal = |file: &[u8]| stored::unpack(file).unwrap_err().to_string();
    assert!(refusal(&STUDY[..STUDY.len() / 2]).contains("damaged"));
    for path in contents.keys().filter(|own| !own.starts_with("splits/")) {
        let mut cut = contents.clone();
        cut.get_mut(path).unwrap().truncate(40);
        assert!(
            !refusal(&stored::pack(&cut).unwrap()).contains("bug"),
            "{path}"
        );
    }
    for position in (0..STUDY.len()).step_by(251) {
        let mut flipped = STUDY.to_vec();
        flipped[position] ^= 0x10;
        assert!(
            stored::unpack(&flipped)
                .ok()
                .is_none_or(|own| own == contents),
            "{position}"
        );
    }
    let later = stored::Contents::from([(MANIFEST.into(), br#"{"version": 2}"#.to_vec())]);
    assert!(refusal(&stored::pack(&later).unwrap()).contains("later version"));
}
