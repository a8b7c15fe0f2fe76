//! Runs the engine's jobs in slices, and shares long ones with helper workers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cliffscope_core::{Error, Job, Result, Runner};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use gloo_events::EventListener;
use gloo_worker::WorkerBridge;
use js_sys::Date;
use serde_bytes::ByteBuf;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageChannel, WorkerGlobalScope};

use super::Analysis;
use crate::protocol::{Progress, Reply, Report, Request};

/// Times in milliseconds. They decide where a part runs, never what it gives.
const SLICE: f64 = 4.0;
const BETWEEN_REPORTS: f64 = 100.0;
const WORTH_STARTING_HELPERS: f64 = 600.0;
const WORTH_SHARING: f64 = 100.0;
/// Parts queued at a helper, so that it is not idle while this worker is busy with its own.
const QUEUED: usize = 4;

/// A helper's number, and its reply.
type Help = (usize, Reply);

#[derive(Default)]
pub struct Pool {
    helpers: RefCell<Vec<WorkerBridge<Analysis>>>,
    inbox: Rc<RefCell<Option<mpsc::UnboundedSender<Help>>>>,
    jobs: Cell<u32>,
    last_pause: Cell<f64>,
}

impl Pool {
    pub fn runner<'a>(&'a self, helpers: usize, send: &'a dyn Fn(Report)) -> PoolRunner<'a> {
        PoolRunner {
            pool: self,
            helpers,
            send,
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

    /// Sends a job to `count` helpers, starting those that are missing.
    fn share<J: Job>(&self, job: &J, count: usize) -> Result<Shared<'_>> {
        let bytes = postcard::to_vec(job).map_err(Error::internal)?;
        let (sender, replies) = mpsc::unbounded();
        self.inbox.replace(Some(sender));
        self.jobs.update(|jobs| jobs + 1);
        let mut helpers = self.helpers.borrow_mut();
        for number in helpers.len()..count {
            let inbox = Rc::clone(&self.inbox);
            helpers.push(super::spawn(move |reply| {
                if let Some(inbox) = &*inbox.borrow() {
                    inbox.unbounded_send((number, reply)).unwrap_or_default();
                }
            }));
        }
        let job = self.jobs.get();
        for helper in helpers.iter() {
            let bytes = ByteBuf::from(bytes.as_slice());
            helper.send(Request::Load {
                job,
                kind: J::KIND,
                bytes,
            });
        }
        Ok(Shared {
            pool: self,
            job,
            replies,
        })
    }
}

/// A job that the helpers hold, until this is dropped.
struct Shared<'a> {
    pool: &'a Pool,
    job: u32,
    replies: mpsc::UnboundedReceiver<Help>,
}

impl Drop for Shared<'_> {
    fn drop(&mut self) {
        if self.pool.jobs.get() == self.job {
            self.pool
                .helpers
                .borrow()
                .iter()
                .for_each(|helper| helper.send(Request::Unload));
        }
    }
}

pub struct PoolRunner<'a> {
    pool: &'a Pool,
    helpers: usize,
    pub send: &'a dyn Fn(Report),
}

impl PoolRunner<'_> {
    fn report(&self, activity: &str, share: Option<f64>) {
        let activity = activity.into();
        (self.send)(Report::Progress(Progress { activity, share }));
    }
}

impl Runner for PoolRunner<'_> {
    async fn begin(&self, activity: &str) {
        self.report(activity, None);
        self.pool.pause().await;
    }

    async fn run<J: Job>(
        &self,
        job: &J,
        mut accept: impl FnMut(usize, J::Output) -> Result<()> + Send,
    ) -> Result<()> {
        let (pool, parts, activity) = (self.pool, job.parts(), J::KIND.activity());
        let timeline = js_sys::global()
            .unchecked_into::<WorkerGlobalScope>()
            .performance();
        let timeline = timeline.filter(|timeline| timeline.mark(activity).is_ok());
        // The last parts of a pair search are the longest, so they must not be left to the end.
        let mut waiting = (0..parts).rev();
        let mut shared: Option<Shared> = None;
        let (start, mut reported, mut done) = (Date::now(), 0.0, 0);
        while done < parts {
            let help = match &mut shared {
                Some(shared) if waiting.len() == 0 => shared.replies.next().await,
                Some(shared) => shared.replies.try_recv().ok(),
                None => None,
            };
            match (help, &shared) {
                (Some((helper, Reply::Helped { job, output })), Some(shared))
                    if job == shared.job =>
                {
                    for part in waiting
                        .by_ref()
                        .take(if output.is_some() { 1 } else { QUEUED })
                    {
                        pool.helpers.borrow()[helper].send(Request::Run { job, part });
                    }
                    if let Some((part, bytes)) = output {
                        accept(
                            part,
                            postcard::from_bytes(&bytes?).map_err(Error::internal)?,
                        )?;
                        done += 1;
                    }
                }
                (Some(_), _) => {}
                (None, _) => {
                    let part = waiting
                        .next()
                        .ok_or_else(|| Error::internal("a part was lost"))?;
                    accept(part, job.run(part))?;
                    done += 1;
                    pool.pause().await;
                }
            }

            let now = Date::now();
            if now - reported > BETWEEN_REPORTS {
                self.report(activity, Some(done as f64 / parts as f64));
                reported = now;
            }
            let remaining = (now - start) / done as f64 * waiting.len() as f64;
            let has_helpers = !pool.helpers.borrow().is_empty();
            let worth = if has_helpers {
                WORTH_SHARING
            } else {
                WORTH_STARTING_HELPERS
            };
            if shared.is_none()
                && self.helpers > 0
                && now - start > worth / 4.0
                && remaining > worth
            {
                shared = Some(pool.share(job, self.helpers)?);
            }
        }
        // The browser's performance timeline, where profilers and benchmarks read a job's time.
        if let Some(timeline) = timeline {
            timeline
                .measure_with_start_mark(activity, activity)
                .unwrap_or_default();
        }
        Ok(())
    }
}
