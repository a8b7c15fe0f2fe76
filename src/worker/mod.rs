//! The analysis worker. The first one owns the study's results; those that it starts only help.

mod orders;
mod pool;

use std::rc::Rc;

use cliffscope_core::{Error, PartRunner};
use cliffscope_study::Pipeline;
use futures::future::{AbortHandle, abortable};
use gloo_worker::{HandlerId, Spawnable, Worker, WorkerBridge, WorkerScope};
use serde_bytes::ByteBuf;
use wasm_bindgen_futures::spawn_local;

use crate::protocol::{Reply, Request};
use pool::Pool;

#[derive(Default)]
pub struct Analysis {
    pipeline: Rc<Pipeline>,
    pool: Rc<Pool>,
    running: Option<AbortHandle>,
    /// The job that this worker helps with.
    held: Option<(u32, Result<PartRunner, Error>)>,
}

/// Starts an analysis worker.
pub fn spawn(on_reply: impl Fn(Reply) + 'static) -> WorkerBridge<Analysis> {
    let mut spawner = Analysis::spawner();
    spawner.callback(on_reply).with_loader(true).as_module(true);
    spawner.spawn(&crate::assets::analysis_worker())
}

impl Analysis {
    /// A job is a future, and ends at its next pause. The stages that it finished stay.
    fn stop(&mut self) {
        if let Some(running) = self.running.take() {
            running.abort();
        }
    }
}

impl Worker for Analysis {
    type Message = ();
    type Input = Request;
    type Output = Reply;

    fn create(_: &WorkerScope<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, asker: HandlerId) {
        let scope = scope.clone();
        let reply = move |reply| scope.respond(asker, reply);
        match request {
            Request::Open(files) => {
                self.stop();
                self.pipeline = Pipeline::new(files).into();
            }
            Request::Stop => self.stop(),
            Request::Analyse(order) => {
                self.stop();
                self.pipeline.set(&order.settings);
                let (pipeline, pool) = (Rc::clone(&self.pipeline), Rc::clone(&self.pool));
                let (job, handle) = abortable(async move {
                    let send = |report| {
                        reply(Reply::Report {
                            revision: order.revision,
                            report,
                        })
                    };
                    orders::carry_out(&pipeline, &order, &pool.runner(order.helpers, &send)).await;
                });
                self.running = Some(handle);
                spawn_local(async move { job.await.unwrap_or_default() });
            }
            Request::Ask { ticket, question } => {
                let (results, pool) = (self.pipeline.results(), Rc::clone(&self.pool));
                let pipeline = Rc::clone(&self.pipeline);
                spawn_local(async move {
                    let answer = orders::answer(&pipeline, &results, question, &pool).await;
                    reply(Reply::Answer { ticket, answer });
                });
            }
            Request::Load { job, kind, bytes } => {
                self.held = Some((job, kind.unpack(&bytes)));
                reply(Reply::Helped { job, output: None });
            }
            Request::Run { job, part } => {
                if let Some((_, runner)) = self.held.as_ref().filter(|held| held.0 == job) {
                    let output = runner
                        .as_ref()
                        .map_err(Clone::clone)
                        .and_then(|run| run(part));
                    let output = Some((part, output.map(ByteBuf::from)));
                    reply(Reply::Helped { job, output });
                }
            }
            Request::Unload => self.held = None,
        }
    }
}
