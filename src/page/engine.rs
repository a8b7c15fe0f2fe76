//! The page's line to the analysis worker.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use cliffscope_core::Error;
use cliffscope_web::channel::Line;
use cliffscope_web::protocol::{Answer, Question, Reply, Report, Request};
use futures::channel::oneshot;

type Askers = HashMap<u32, oneshot::Sender<Result<Answer, Error>>>;

pub struct Engine {
    line: Line<Request>,
    askers: Rc<RefCell<Askers>>,
    tickets: Cell<u32>,
}

impl Engine {
    /// Starts a worker. `on_report` gets each report with the revision that it answers.
    pub fn start(
        on_report: impl Fn(u32, Report) + 'static,
        on_failure: impl Fn(Error) + 'static,
    ) -> Result<Self, Error> {
        let askers = Rc::new(RefCell::new(Askers::new()));
        let waiting = Rc::clone(&askers);
        let line = Line::start("analysis", move |reply| match reply {
            Err(error) => on_failure(error),
            Ok(Reply::Report { revision, report }) => on_report(revision, report),
            Ok(Reply::Answer { ticket, answer }) => {
                // The asker may have lost interest.
                let asker = waiting.borrow_mut().remove(&ticket);
                asker.map(|asker| asker.send(answer));
            }
            Ok(Reply::Helped { .. }) => {}
        })?;
        Ok(Self {
            line,
            askers,
            tickets: Cell::new(0),
        })
    }

    pub fn send(&self, request: Request) {
        self.line.send(&request);
    }

    pub fn ask(&self, question: Question) -> oneshot::Receiver<Result<Answer, Error>> {
        self.tickets.update(|tickets| tickets + 1);
        let (ticket, (asker, answer)) = (self.tickets.get(), oneshot::channel());
        self.askers.borrow_mut().insert(ticket, asker);
        self.send(Request::Ask { ticket, question });
        answer
    }
}
