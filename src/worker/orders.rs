//! What the page asks of the pipeline: the views of its steps, and answers to its questions.

use cliffscope_core::{Error, Result, Runner, Serial, export};
use cliffscope_study::{Export, Pipeline, Results, Step, stored};
use gloo_timers::future::TimeoutFuture;

use super::pool::{Pool, PoolRunner};
use crate::channel::Parcel;
use crate::protocol::{Answer, Order, PackedTask, Question, Report};
use crate::timeline::timed;

/// Longer than the gap between two moves of a slider, in milliseconds.
const WAIT_FOR_MORE_CHANGES: u32 = 150;

/// Sends the view of each step that the page lacks, or why there is none.
pub async fn carry_out(pipeline: &Pipeline, order: &Order, runner: &PoolRunner<'_>) {
    let after_shown = Step::COMPUTED.into_iter().find(|&step| step > order.shown);
    let wanted = order.from..=order.shown.max(Step::Evaluate);
    for step in Step::COMPUTED
        .into_iter()
        .filter(|step| wanted.contains(step))
    {
        if Some(step) == after_shown && step > order.from {
            TimeoutFuture::new(WAIT_FOR_MORE_CHANGES).await;
        }
        match view(pipeline, step, order, runner).await {
            Ok(view) => runner.send(view),
            Err(error) => return runner.send(Report::Failed(error)),
        }
    }
}

async fn view(
    pipeline: &Pipeline,
    step: Step,
    order: &Order,
    runner: &PoolRunner<'_>,
) -> Result<Report> {
    Ok(match step {
        Step::Data => {
            runner.send(Report::Columns(pipeline.sources(runner).await?.columns()));
            Report::Data(pipeline.data_view(runner).await?.into())
        }
        Step::Cliffs => Report::Cliffs(pipeline.cliff_view(runner).await?.into()),
        Step::Split => Report::Split(pipeline.splits_view(runner).await?),
        Step::Learn | Step::Train | Step::Evaluate => {
            if !order.tasks.is_empty() {
                runner.send(Report::Tasks(tasks(pipeline, order, runner).await));
            }
            let baseline = order.baseline.as_deref();
            Report::Evaluate(
                pipeline
                    .evaluation_view(&order.runs, baseline, runner)
                    .await?,
            )
        }
        Step::Audit => Report::Audit(pipeline.audit(runner).await?.view.clone()),
    })
}

async fn tasks(
    pipeline: &Pipeline,
    order: &Order,
    runner: &PoolRunner<'_>,
) -> Result<Vec<PackedTask>> {
    let mut packed = Vec::new();
    for (setup, place) in &order.tasks {
        let (digest, task) = pipeline.task(setup, *place, runner).await?;
        runner.pause().await;
        let bytes = Parcel::new(postcard::to_vec(&task).map_err(Error::internal)?);
        runner.pause().await;
        let sets = export::chemprop_splits(
            &*pipeline.dataset(runner).await?,
            &pipeline.split_at(*place, runner).await?,
        )?;
        packed.push(PackedTask {
            digest,
            sets: Parcel::new(sets),
            bytes,
        });
    }
    Ok(packed)
}

/// `results` are those of the moment of asking.
pub async fn answer(
    pipeline: &Pipeline,
    results: &Results,
    question: Question,
    pool: &Pool,
) -> Result<Answer> {
    let pause = async || pool.pause().await;
    Ok(match question {
        Question::File(which) => {
            let activity = if which == Export::Report {
                "Writing the report"
            } else {
                "Writing a table"
            };
            Answer::File(Parcel::new(
                timed(activity, results.export(which, pause)).await?,
            ))
        }
        Question::Entries {
            list,
            query,
            skip,
            take,
        } => {
            let (all, mut entries) = (results.arranged(list, &query, pause).await?, Vec::new());
            for position in (skip..all.total).take(take) {
                entries.push(timed("Drawing", async { all.get(position).drawn() }).await);
                pause().await;
            }
            Answer::Entries {
                total: all.total,
                skip,
                entries,
            }
        }
        Question::Table(figure) => Answer::Table(results.table_of(&figure)?),
        Question::Lesson(lesson) => Answer::Lesson(pipeline.lesson(lesson, &Serial).await?.into()),
        Question::Conformers(known) => {
            let shapes = &pipeline.shapes;
            if let Some(known) = &known {
                shapes.read(&known.bytes().await?)?;
            }
            let all = (shapes.count() > 0).then(|| shapes.write()).transpose()?;
            let is_more =
                |all: &String| known.is_none_or(|known| known.0.size() < all.len() as u64);
            Answer::Conformers(all.filter(is_more).map(Parcel::new))
        }
        Question::Pack(entries) => {
            let mut contents = stored::Contents::new();
            for (path, entry) in entries {
                contents.insert(path, entry.bytes().await?);
            }
            let file = timed("Packing the study", async { stored::pack(&contents) });
            Answer::File(Parcel::new(file.await?))
        }
        Question::Unpack(file) => {
            let contents = stored::unpack(&file.bytes().await?)?.into_iter();
            Answer::Unpacked(
                contents
                    .map(|(path, bytes)| (path, Parcel::new(bytes)))
                    .collect(),
            )
        }
    })
}
