//! What the page asks of the pipeline: the views of its steps, and answers to its questions.

use cliffscope_core::{Error, Result};
use cliffscope_study::{Entries, Pipeline, Results, Step};
use gloo_timers::future::TimeoutFuture;

use super::pool::{Pool, PoolRunner};
use crate::protocol::{Answer, Order, PackedTask, Question, Report};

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
            Ok(view) => (runner.send)(view),
            Err(error) => return (runner.send)(Report::Failed(error)),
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
            (runner.send)(Report::Columns(pipeline.sources(runner).await?.columns()));
            Report::Data(pipeline.data_view(runner).await?.into())
        }
        Step::Cliffs => Report::Cliffs(pipeline.cliff_view(runner).await?.into()),
        Step::Split => Report::Split(pipeline.splits_view(runner).await?),
        Step::Train | Step::Evaluate => {
            if !order.tasks.is_empty() {
                (runner.send)(Report::Tasks(tasks(pipeline, order, runner).await));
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
        let bytes = postcard::to_vec(&task).map_err(Error::internal)?.into();
        packed.push(PackedTask { digest, bytes });
    }
    Ok(packed)
}

pub async fn answer(results: &Results, question: Question, pool: &Pool) -> Result<Answer> {
    match question {
        Question::File(which) => results
            .export(which, async || pool.pause().await)
            .await
            .map(Answer::File),
        Question::Entries { list, skip, take } => {
            let (Entries { total, get }, mut entries) = (results.entries(list)?, Vec::new());
            for position in (skip..total).take(take) {
                entries.push(get(position).drawn());
                pool.pause().await;
            }
            Ok(Answer::Entries { total, entries })
        }
    }
}
