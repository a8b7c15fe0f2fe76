//! Messages between a worker and whoever started it: postcard bytes, with any blobs beside them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use cliffscope_core::{Error, Result};
use futures::channel::mpsc;
use gloo_events::{EventListener, EventListenerOptions};
use gloo_file::Blob;
use gloo_file::futures::read_as_bytes;
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    DedicatedWorkerGlobalScope, ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType,
};

thread_local! {
    /// The message that is being packed or unpacked: its bytes, and then its blobs.
    static MESSAGE: RefCell<Array> = RefCell::default();
}

/// Bytes that travel by reference. The page hands them on without ever copying them.
#[derive(Clone, PartialEq)]
pub struct Parcel(pub Blob);

impl Parcel {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self(Blob::new(bytes.as_ref()))
    }

    pub async fn bytes(&self) -> Result<Vec<u8>> {
        // In slices, or a large file would be in memory twice.
        const SLICE: u64 = 1 << 22;
        let unreadable = |error| Error::Device(format!("A file cannot be read: {error}."));
        let size = self.0.size();
        let mut bytes = Vec::with_capacity(size as usize);
        for start in (0..size.max(1)).step_by(SLICE as usize) {
            let slice = self.0.slice(start, size.min(start + SLICE));
            bytes.extend(read_as_bytes(&slice).await.map_err(unreadable)?);
        }
        Ok(bytes)
    }
}

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let length = MESSAGE.with_borrow(|message| message.push(self.0.as_ref()));
        serializer.serialize_u32(length - 1)
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let position = u32::deserialize(deserializer)?;
        let blob = MESSAGE.with_borrow(|message| message.get(position));
        Ok(Self(blob.unchecked_into::<web_sys::Blob>().into()))
    }
}

fn pack(message: &impl Serialize) -> Result<Array> {
    MESSAGE.set(Array::of1(&JsValue::NULL));
    let bytes = postcard::to_vec(message).map_err(Error::internal)?;
    let packed = MESSAGE.take();
    packed.set(0, Uint8Array::from(&*bytes).into());
    Ok(packed)
}

fn unpack<T: DeserializeOwned>(packed: Array) -> Result<T> {
    let bytes = packed.get(0).unchecked_into::<Uint8Array>().to_vec();
    MESSAGE.set(packed);
    let message = postcard::from_bytes(&bytes).map_err(Error::internal);
    MESSAGE.take();
    message
}

fn out_of_memory(_: JsValue) -> Error {
    Error::Device("There is too little memory for this job.".into())
}

/// A line to a worker that takes `Request`s. Dropping it ends the worker, whatever that is doing.
pub struct Line<Request> {
    worker: Worker,
    /// What was sent before the worker listened; `None` once it does.
    backlog: Rc<RefCell<Option<Vec<Array>>>>,
    on_failure: Rc<dyn Fn(Error)>,
    _listeners: [EventListener; 2],
    _requests: PhantomData<Request>,
}

impl<Request> Drop for Line<Request> {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl<Request: Serialize> Line<Request> {
    /// Starts the worker of this name. After an error, it is not to be trusted again.
    pub fn start<Reply: DeserializeOwned>(
        name: &'static str,
        on_reply: impl Fn(Result<Reply>) + 'static,
    ) -> Result<Self> {
        let unloadable = move || {
            Error::Device(format!(
                "The {name} code could not be loaded. Check the connection, and try again."
            ))
        };
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&crate::assets::worker(name), &options)
            .map_err(|_| unloadable())?;
        let (backlog, on_reply) = (
            Rc::new(RefCell::new(Some(Vec::<Array>::new()))),
            Rc::new(on_reply),
        );
        let on_failure: Rc<dyn Fn(Error)> = Rc::new({
            let on_reply = Rc::clone(&on_reply);
            move |error| on_reply(Err(error))
        });

        let (waiting, port) = (Rc::clone(&backlog), worker.clone());
        let on_message = EventListener::new(&worker, "message", move |event| {
            match event.unchecked_ref::<MessageEvent>().data().dyn_into() {
                Ok(packed) => on_reply(unpack(packed).flatten()),
                Err(_) => {
                    let sent = waiting
                        .take()
                        .iter()
                        .flatten()
                        .try_for_each(|packed| port.post_message(packed));
                    sent.unwrap_or_else(|cause| on_reply(Err(out_of_memory(cause))));
                }
            }
        });
        let (waiting, fail) = (Rc::clone(&backlog), Rc::clone(&on_failure));
        let handled = EventListenerOptions::enable_prevent_default();
        // This outlives the line: an error that is still on its way would end a parent worker too.
        EventListener::new_with_options(&worker, "error", handled, |event| event.prevent_default())
            .forget();
        let on_error = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref().map(ErrorEvent::message).unwrap_or_default();
            let has_started = waiting.borrow().is_none();
            fail(match has_started {
                true => Error::Device(format!("The {name} ended unexpectedly ({cause}).")),
                false => unloadable(),
            });
        });
        Ok(Self {
            worker,
            backlog,
            on_failure,
            _listeners: [on_message, on_error],
            _requests: PhantomData,
        })
    }

    pub fn send(&self, request: &Request) {
        let sent = pack(request).and_then(|packed| match &mut *self.backlog.borrow_mut() {
            Some(backlog) => {
                backlog.push(packed);
                Ok(())
            }
            None => self.worker.post_message(&packed).map_err(out_of_memory),
        });
        if let Err(error) = sent {
            // Later, as any failure comes: the sender may hold what its handler needs.
            let fail = Rc::clone(&self.on_failure);
            wasm_bindgen_futures::spawn_local(async move { fail(error) });
        }
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// In a worker: the requests that come in from now on.
pub fn requests<Request: DeserializeOwned + 'static>() -> mpsc::UnboundedReceiver<Request> {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        fail(Error::internal(panic));
    }));
    let (sender, requests) = mpsc::unbounded();
    let listener = EventListener::new(&scope(), "message", move |event| {
        match unpack(
            event
                .unchecked_ref::<MessageEvent>()
                .data()
                .unchecked_into(),
        ) {
            Ok(request) => sender.unbounded_send(request).unwrap_or_default(),
            Err(error) => fail(error),
        }
    });
    listener.forget();
    scope().post_message(&JsValue::NULL).unwrap_or_default();
    requests
}

/// In a worker: sends a reply.
pub fn reply(reply: &impl Serialize) {
    post(Ok(reply)).unwrap_or_else(fail);
}

/// In a worker: says that it cannot go on.
pub fn fail(error: Error) {
    post(Err::<(), _>(error)).unwrap_or_default();
}

fn post(message: Result<impl Serialize>) -> Result<()> {
    let packed = pack(&message)?;
    scope().post_message(&packed).map_err(out_of_memory)
}
