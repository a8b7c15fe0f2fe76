//! Runs the engine's jobs in slices, and shares long ones with helper workers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cliffscope_core::{Error, Job, Result, Runner};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use gloo_events::EventListener;
use js_sys::Date;
use serde_bytes::ByteBuf;
use wasm_bindgen::JsValue;
use web_sys::MessageChannel;

use crate::channel::{Line, reply};
use crate::protocol::{Progress, Reply, Report, Request};
use crate::timeline::timed;

/// Times in milliseconds. They decide where a part runs, never what it gives.
const SLICE: f64 = 8.0;
const BETWEEN_REPORTS: f64 = 100.0;
const WORTH_STARTING_HELPERS: f64 = 200.0;
const WORTH_SHARING: f64 = 20.0;
/// Parts queued at a helper, so that it is not idle while this worker is busy with its own.
const QUEUED: usize = 3;

/// A helper's number, and its reply.
type Help = (usize, Result<Reply>);

#[derive(Default)]
pub struct Pool {
    helpers: RefCell<Vec<Line<Request>>>,
    inbox: Rc<RefCell<Option<mpsc::UnboundedSender<Help>>>>,
    /// Whether a helper has failed.
    is_broken: Rc<Cell<bool>>,
    jobs: Cell<u32>,
    last_pause: Cell<f64>,
}

fn pack(job: &impl Job) -> Result<ByteBuf> {
    Ok(postcard::to_vec(job).map_err(Error::internal)?.into())
}

impl Pool {
    pub fn runner(&self, helpers: usize, revision: u32) -> PoolRunner<'_> {
        PoolRunner {
            pool: self,
            helpers,
            revision,
        }
    }

    /// Lets waiting messages in, once a slice is up. A timer would do, but is held to 4 ms or more.
    pub async fn pause(&self) {
        if Date::now() - self.last_pause.get() < SLICE {
            return;
        }
        if let Ok(channel) = MessageChannel::new() {
            let (wake, woken) = oneshot::channel();
            let port = channel.port1();
            let _listener =
                EventListener::once(&port, "message", |_| wake.send(()).unwrap_or_default());
            port.start();
            if channel.port2().post_message(&JsValue::NULL).is_ok() {
                woken.await.unwrap_or_default();
            }
            port.close();
        }
        self.last_pause.set(Date::now());
    }

    /// Starts helpers until there are `count`.
    pub fn start_helpers(&self, count: usize) -> Result<()> {
        let mut helpers = self.helpers.borrow_mut();
        if self.is_broken.take() {
            helpers.clear();
        }
        for number in helpers.len()..count {
            let (inbox, is_broken) = (Rc::clone(&self.inbox), Rc::clone(&self.is_broken));
            helpers.push(Line::start("analysis", move |reply: Result<Reply>| {
                is_broken.update(|was| was || reply.is_err());
                if let Some(inbox) = &*inbox.borrow() {
                    inbox.unbounded_send((number, reply)).unwrap_or_default();
                }
            })?);
        }
        Ok(())
    }

    /// Sends a job to `count` helpers.
    fn share<J: Job>(&self, job: &J, count: usize) -> Result<Shared<'_>> {
        let (sender, replies) = mpsc::unbounded();
        self.inbox.replace(Some(sender));
        self.jobs.update(|jobs| jobs + 1);
        self.start_helpers(count)?;
        let bytes = pack(job.piece(0).as_ref().unwrap_or(job))?;
        let load = Request::Load {
            job: self.jobs.get(),
            kind: J::KIND,
            bytes,
        };
        self.helpers.borrow()[..count]
            .iter()
            .for_each(|helper| helper.send(&load));
        Ok(Shared {
            pool: self,
            job: self.jobs.get(),
            replies,
            is_stuck: !job.is_brief(),
        })
    }
}

/// A job that the helpers hold, until this is dropped.
struct Shared<'a> {
    pool: &'a Pool,
    job: u32,
    replies: mpsc::UnboundedReceiver<Help>,
    /// Whether they may be in the middle of a long part, and so must be ended.
    is_stuck: bool,
}

impl Drop for Shared<'_> {
    fn drop(&mut self) {
        if self.pool.jobs.get() == self.job {
            let mut helpers = self.pool.helpers.borrow_mut();
            helpers.retain(|_| !self.is_stuck);
            helpers
                .iter()
                .for_each(|helper| helper.send(&Request::Unload));
        }
    }
}

pub struct PoolRunner<'a> {
    pool: &'a Pool,
    helpers: usize,
    revision: u32,
}

impl PoolRunner<'_> {
    pub fn send(&self, report: Report) {
        reply(&Reply::Report {
            revision: self.revision,
            report,
        });
    }

    fn report(&self, activity: &str, share: Option<f64>) {
        let activity = activity.into();
        self.send(Report::Progress(Progress { activity, share }));
    }

    async fn run_parts<J: Job>(
        &self,
        job: &J,
        mut accept: impl FnMut(usize, J::Output) -> Result<()>,
    ) -> Result<()> {
        let (pool, parts, is_brief) = (self.pool, job.parts(), job.is_brief());
        // The last parts of a pair search are the longest, so they must not be left to the end.
        let mut waiting = (0..parts).rev();
        // This worker must stay free to hear a Stop, so one more helper takes its place.
        let stand_ins =
            (!is_brief && parts > 0).then(|| pool.share(job, parts.min(self.helpers + 1)));
        let mut shared = stand_ins.transpose()?;
        let (start, mut reported, mut done) = (Date::now(), Date::now(), 0);
        while done < parts {
            let help = match &mut shared {
                Some(shared) if waiting.len() == 0 || !is_brief => shared.replies.next().await,
                Some(shared) => shared.replies.try_recv().ok(),
                None => None,
            };
            match help {
                Some((
                    helper,
                    Ok(Reply::Helped {
                        job: number,
                        output,
                    }),
                )) if number == pool.jobs.get() => {
                    let more = if output.is_none() && is_brief {
                        QUEUED
                    } else {
                        1
                    };
                    for part in waiting.by_ref().take(more) {
                        let piece = job.piece(part).map(|piece| pack(&piece)).transpose()?;
                        let piece = piece.map(|bytes| (J::KIND, bytes));
                        pool.helpers.borrow()[helper].send(&Request::Run {
                            job: number,
                            part,
                            piece,
                        });
                    }
                    if let Some((part, bytes)) = output {
                        accept(part, postcard::from_bytes(&bytes).map_err(Error::internal)?)?;
                        done += 1;
                    }
                }
                Some((_, stale)) => drop(stale?),
                None => {
                    let part = waiting
                        .next()
                        .ok_or_else(|| Error::internal("a part was lost"))?;
                    accept(part, job.run(part))?;
                    done += 1;
                    pool.pause().await;
                }
            }

            let now = Date::now();
            if now - reported > BETWEEN_REPORTS && done > 0 {
                self.report(J::KIND.activity(), Some(done as f64 / parts as f64));
                reported = now;
            }
            let remaining = (now - start) / done as f64 * waiting.len() as f64;
            let worth = match pool.helpers.borrow().is_empty() {
                true => WORTH_STARTING_HELPERS,
                false => WORTH_SHARING,
            };
            if shared.is_none()
                && self.helpers > 0
                && now - start > worth / 4.0
                && remaining > worth
            {
                shared = Some(pool.share(job, self.helpers)?);
            }
        }
        if let Some(shared) = &mut shared {
            shared.is_stuck = false;
        }
        Ok(())
    }
}

impl Runner for PoolRunner<'_> {
    async fn pause(&self) {
        self.pool.pause().await;
    }

    async fn named<T>(&self, activity: &str, work: impl Future<Output = T>) -> T {
        self.report(activity, None);
        self.pause().await;
        let result = timed(activity, work).await;
        self.pause().await;
        result
    }

    async fn run<J: Job>(
        &self,
        job: &J,
        accept: impl FnMut(usize, J::Output) -> Result<()> + Send,
    ) -> Result<()> {
        self.named(J::KIND.activity(), self.run_parts(job, accept))
            .await
    }
}
