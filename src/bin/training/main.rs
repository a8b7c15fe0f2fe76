//! The training worker. It never pauses for a Stop: the page ends it, and starts another.

mod predictions;

use cliffscope_core::{Error, Result, Serial};
use cliffscope_learn::{Epoch, Networks, Plan, Predictor, SavedModel, Task, train};
use cliffscope_neural::{Device, Devices};
use cliffscope_web::channel::{self, Parcel};
use cliffscope_web::timeline::timed;
use cliffscope_web::training_protocol::{DeviceView, Message, Reply, Request};
use futures::StreamExt;
use js_sys::Date;

use predictions::Predictions;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Milliseconds between two reports of progress.
const BETWEEN_REPORTS: f64 = 100.0;

fn main() {
    // Unless they are called by hand once, the linker runs Burn's thousands of constructors on
    // every call into the module, and a WebGPU step takes a second.
    #[cfg(target_arch = "wasm32")]
    #[allow(
        unsafe_code,
        reason = "the linker defines this function, and nothing has run yet"
    )]
    unsafe {
        unsafe extern "C" {
            fn __wasm_call_ctors();
        }
        __wasm_call_ctors();
    }
    wasm_bindgen_futures::spawn_local(async {
        let (mut worker, mut requests) = (Worker::default(), channel::requests());
        while let Some(request) = requests.next().await {
            match worker.answer(request).await {
                Ok(reply) => channel::reply(&Message::Reply(reply.into())),
                Err(error) => channel::fail(error),
            }
        }
    });
}

#[derive(Default)]
struct Worker {
    devices: Devices,
    task: Option<Task>,
    predictor: Option<Predictor>,
    predictions: Option<Predictions>,
}

fn held<T>(item: &Option<T>) -> Result<&T> {
    item.as_ref()
        .ok_or_else(|| Error::internal("a request came out of turn"))
}

fn describe(device: &Device) -> Reply {
    Reply::Device(DeviceView {
        name: device.name(),
        is_gpu: device.is_gpu(),
        is_software: device.is_software(),
    })
}

impl Worker {
    async fn answer(&mut self, request: Request) -> Result<Reply> {
        Ok(match request {
            Request::Probe => describe(&self.devices.gpu().await.unwrap_or_else(|_| Device::cpu())),
            Request::Hold(task) => {
                let bytes = task.bytes().await?;
                self.task = Some(postcard::from_bytes(&bytes).map_err(Error::internal)?);
                Reply::Done
            }
            Request::Choose { plan, runs, cores } => describe(
                &self
                    .devices
                    .choose(held(&self.task)?, &plan, runs, cores)
                    .await?,
            ),
            Request::Train { plan, on_gpu } => {
                let device = if on_gpu {
                    self.devices.gpu().await?
                } else {
                    Device::cpu()
                };
                run(held(&self.task)?, &plan, &device).await?
            }
            Request::Load(file) => {
                let bytes = file.bytes().await?;
                let predictor = Predictor::new(SavedModel::read(&bytes)?, &Serial).await?;
                Reply::Text(self.predictor.insert(predictor).sentence())
            }
            Request::Predict(molecules, device) => {
                let device = self.devices.named(device).await?;
                let predictions =
                    Predictions::new(held(&self.predictor)?, molecules, &device).await?;
                Reply::Page(self.predictions.insert(predictions).page(0))
            }
            Request::Page(skip) => Reply::Page(held(&self.predictions)?.page(skip)),
            Request::Csv => Reply::File(Parcel::new(
                held(&self.predictions)?.csv(held(&self.predictor)?)?,
            )),
        })
    }
}

async fn run(task: &Task, plan: &Plan, device: &Device) -> Result<Reply> {
    let (mut unsent, mut reported) = (Vec::new(), 0.0);
    let mut report = |share, epoch: Option<&Epoch>| {
        unsent.extend(epoch);
        if Date::now() - reported > BETWEEN_REPORTS && (epoch.is_some() || unsent.is_empty()) {
            channel::reply(&Message::Progress(share, std::mem::take(&mut unsent)));
            reported = Date::now();
        }
    };
    let (run, model) = timed("Training", train(task, plan, device, &mut report)).await?;
    Ok(Reply::Trained(Box::new(run), Parcel::new(model.write()?)))
}
