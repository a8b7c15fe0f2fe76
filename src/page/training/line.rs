//! The page's line to one training worker, which answers one request at a time.

use cliffscope_core::{Error, Result};
use cliffscope_learn::Epoch;
use cliffscope_web::channel;
use cliffscope_web::training_protocol::{Message, Reply, Request};
use futures::StreamExt;
use futures::channel::mpsc;

/// Dropping it ends the worker at once, whatever that is doing.
pub struct Line {
    line: channel::Line<Request>,
    messages: mpsc::UnboundedReceiver<Result<Message>>,
}

impl Line {
    /// Starts a worker. The first one fetches the training code.
    pub fn start() -> Result<Self> {
        let (sender, messages) = mpsc::unbounded();
        let on_message = move |message| sender.unbounded_send(message).unwrap_or_default();
        let line = channel::Line::start("training", on_message)?;
        Ok(Self { line, messages })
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
        self.line.send(&request);
        loop {
            match self.messages.next().await.ok_or_else(out_of_turn)?? {
                Message::Progress(share, epochs) => on_progress(share, epochs),
                Message::Reply(reply) => return Ok(*reply),
            }
        }
    }
}

pub fn out_of_turn() -> Error {
    Error::internal("the training worker answered out of turn")
}
