//! The analysis worker. The first one owns the study's results; those that it starts only help.

mod orders;
mod pool;

use std::rc::Rc;

use cliffscope_core::{PartRunner, Result};
use cliffscope_study::{File, Pipeline};
use futures::StreamExt;
use futures::future::{AbortHandle, abortable};
use serde_bytes::ByteBuf;
use wasm_bindgen_futures::spawn_local;

use crate::channel::{self, reply};
use crate::protocol::{Reply, Request};
use pool::Pool;

/// Takes requests, one after another.
pub async fn serve() {
    let (mut worker, mut requests) = (Analysis::default(), channel::requests());
    while let Some(request) = requests.next().await {
        worker.take(request).await.unwrap_or_else(channel::fail);
    }
}

#[derive(Default)]
struct Analysis {
    pipeline: Rc<Pipeline>,
    pool: Rc<Pool>,
    running: Option<AbortHandle>,
    /// The job that this worker helps with.
    held: Option<(u32, PartRunner)>,
}

impl Analysis {
    /// A job is a future, and ends at its next pause. The stages that it finished stay.
    fn stop(&mut self) {
        if let Some(running) = self.running.take() {
            running.abort();
        }
    }

    async fn take(&mut self, request: Request) -> Result<()> {
        let (pipeline, pool) = (Rc::clone(&self.pipeline), Rc::clone(&self.pool));
        match request {
            Request::Open(given) => {
                self.stop();
                let mut files = Vec::new();
                for (name, role, content) in given {
                    let bytes = content
                        .bytes()
                        .await
                        .map_err(|error| error.in_file(&name))?;
                    files.push(File { name, role, bytes });
                }
                self.pipeline = Pipeline::new(files).into();
            }
            Request::Stop => self.stop(),
            Request::Analyse(order) => {
                self.stop();
                pipeline.set(&order.settings);
                let (job, handle) = abortable(async move {
                    let runner = pool.runner(order.helpers, order.revision);
                    orders::carry_out(&pipeline, &order, &runner).await;
                    // Ready for the next table. If they cannot start now, that job will say so.
                    pool.start_helpers(order.helpers).unwrap_or_default();
                });
                self.running = Some(handle);
                spawn_local(async move { job.await.unwrap_or_default() });
            }
            Request::Ask { ticket, question } => {
                let results = pipeline.results();
                spawn_local(async move {
                    let answer = orders::answer(&pipeline, &results, question, &pool).await;
                    reply(&Reply::Answer { ticket, answer });
                });
            }
            Request::Load { job, kind, bytes } => {
                self.held = Some((job, kind.unpack(&bytes)?));
                reply(&Reply::Helped { job, output: None });
            }
            Request::Run { job, part, piece } => {
                if let Some((_, run)) = self.held.as_ref().filter(|held| held.0 == job) {
                    let output = match piece {
                        Some((kind, bytes)) => kind.unpack(&bytes)?(0),
                        None => run(part),
                    };
                    let output = Some((part, ByteBuf::from(output?)));
                    reply(&Reply::Helped { job, output });
                }
            }
            Request::Unload => self.held = None,
        }
        Ok(())
    }
}
