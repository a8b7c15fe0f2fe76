//! The page's line to one training worker.

use cliffscope_core::{Error, Result};
use cliffscope_learn::Epoch;
use cliffscope_web::training_protocol::{Message, Reply, Request};
use futures::StreamExt;
use futures::channel::mpsc;
use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};

/// Dropping it ends the worker at once, whatever that is doing.
pub struct Line {
    worker: Worker,
    messages: mpsc::UnboundedReceiver<Result<Message>>,
    has_started: bool,
    _listeners: [EventListener; 2],
}

impl Drop for Line {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn unloadable() -> Error {
    Error::Device(
        "The training code could not be loaded. Check the connection, and try again.".into(),
    )
}

impl Line {
    /// Starts a worker. The first one fetches the training code.
    pub fn start() -> Result<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&cliffscope_web::assets::training_worker(), &options)
            .map_err(|_| unloadable())?;
        let (sender, messages) = mpsc::unbounded();
        let failures = sender.clone();
        let on_message = EventListener::new(&worker, "message", move |event| {
            let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
            let message = postcard::from_bytes(&bytes).map_err(Error::internal);
            sender.unbounded_send(message).unwrap_or_default();
        });
        let handled = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", handled, move |event| {
            event.prevent_default();
            let cause = event
                .dyn_ref::<ErrorEvent>()
                .map(ErrorEvent::message)
                .unwrap_or_default();
            let error = Error::Device(format!("The training worker ended unexpectedly ({cause})."));
            failures.unbounded_send(Err(error)).unwrap_or_default();
        });
        Ok(Self {
            worker,
            messages,
            has_started: false,
            _listeners: [on_message, on_error],
        })
    }

    pub async fn ask(&mut self, request: Request) -> Result<Reply> {
        self.follow(request, |_, _| {}).await
    }

    /// As [`Self::ask`], and `on_progress` gets the share that is done and the new epochs.
    pub async fn follow(
        &mut self,
        request: Request,
        on_progress: impl Fn(f64, Vec<Epoch>),
    ) -> Result<Reply> {
        if !self.has_started {
            self.next().await.map_err(|_| unloadable())?;
            self.has_started = true;
        }
        let bytes = postcard::to_vec(&request).map_err(Error::internal)?;
        let sent = self.worker.post_message(&Uint8Array::from(&*bytes));
        sent.map_err(|_| Error::Device("There is too little memory to start this job.".into()))?;
        loop {
            match self.next().await? {
                Message::Started => {}
                Message::Progress(share, epochs) => on_progress(share, epochs),
                Message::Reply(reply) => return *reply,
            }
        }
    }

    async fn next(&mut self) -> Result<Message> {
        self.messages
            .next()
            .await
            .unwrap_or_else(|| Err(out_of_turn()))
    }
}

pub fn out_of_turn() -> Error {
    Error::internal("the training worker answered out of turn")
}
