//! The CPU and the GPU, and which of them is faster for a job.

use burn::tensor::wgpu::wgpu::DeviceType;
use cliffscope_core::{Error, Features, Result};
use cliffscope_learn::{
    DeviceChoice, Epoch, Fit, Networks, Plan, Scaler, Setup, Stopwatch, Task, Weights,
};

use crate::backbones::Design;
use crate::network::Network;
use crate::training::Trainer;
use crate::{pretraining, retrieval};

/// Steps that a device is timed over, after as many to warm it up.
const TIMED_STEPS: usize = 4;
/// A job that the CPU ends in fewer seconds is over before a GPU has compiled its kernels.
const WORTH_A_GPU: f64 = 8.0;

/// Where networks run.
#[derive(Clone)]
pub struct Device {
    burn: burn::tensor::Device,
    adapter: Option<Adapter>,
}

#[derive(Clone)]
struct Adapter {
    name: String,
    is_software: bool,
}

impl Device {
    /// The processor. One run uses one core.
    pub fn cpu() -> Self {
        Self {
            burn: burn::tensor::Device::flex(),
            adapter: None,
        }
    }

    /// Whether this is a WebGPU adapter, which takes one run at a time.
    pub fn is_gpu(&self) -> bool {
        self.adapter.is_some()
    }

    /// Whether this is a WebGPU adapter that the processor only imitates.
    pub fn is_software(&self) -> bool {
        self.adapter
            .as_ref()
            .is_some_and(|adapter| adapter.is_software)
    }

    /// The seconds that a run of `plan` would take here.
    async fn estimate(&self, task: &Task, plan: &Plan) -> Result<f64> {
        let scaler = Scaler::new(&task.train);
        let mut trainer = Trainer::new(task, plan, Design::Whole, &scaler, &self.burn)?;
        let batch = plan
            .setup
            .recipe
            .map_or(1, |recipe| recipe.batch)
            .min(task.train.len());
        let examples = Vec::from_iter(task.train.iter().cycle().take(batch * TIMED_STEPS));
        trainer.take_steps(&examples).await?;
        let start = Stopwatch::start();
        let steps = trainer.take_steps(&examples).await?.len();
        Ok(start.seconds() / steps as f64 * trainer.steps() as f64)
    }
}

impl Networks for Device {
    fn name(&self) -> String {
        match &self.adapter {
            None => "CPU".into(),
            Some(Adapter {
                is_software: true, ..
            }) => "WebGPU (software adapter)".into(),
            Some(Adapter { name, .. }) if name.is_empty() => "WebGPU".into(),
            Some(Adapter { name, .. }) => format!("WebGPU ({name})"),
        }
    }

    async fn fit(
        &self,
        task: &Task,
        plan: &Plan,
        scaler: &Scaler,
        report: &mut dyn FnMut(f64, Option<&Epoch>),
    ) -> Result<Fit> {
        if plan.setup.gate.is_some() {
            return retrieval::fit(task, plan, scaler, &self.burn, report).await;
        }
        if task.val.is_empty() {
            // An ensemble's member keeps its last epoch.
            let trainer = Trainer::new(task, plan, Design::Whole, scaler, &self.burn)?;
            let weights = trainer
                .rehearse(&mut |share| report(share, None))
                .await?
                .weights()
                .await?;
            return Ok(Fit {
                weights,
                ..Fit::default()
            });
        }
        if let Some(epochs @ 1..) = plan.setup.pretraining {
            return pretraining::fit(task, plan, epochs, scaler, &self.burn, report).await;
        }
        Trainer::new(task, plan, Design::Whole, scaler, &self.burn)?
            .fit(report)
            .await
    }

    async fn predict(
        &self,
        setup: &Setup,
        weights: &Weights,
        scaler: &Scaler,
        molecules: &[&Features],
    ) -> Result<Vec<f64>> {
        let network = Network::load(setup, Design::Whole, weights, &self.burn)?;
        if setup.gate.is_none() {
            return network.predict(molecules, scaler).await;
        }
        let recalled = retrieval::recalled(setup, weights, scaler, molecules, &self.burn).await?;
        network.predict(&Vec::from_iter(&recalled), scaler).await
    }
}

/// The devices of this machine. The GPU is opened when it is first wanted, and only once.
#[derive(Default)]
pub struct Devices {
    gpu: Option<Result<Device>>,
}

impl Devices {
    /// The WebGPU adapter, be it a real one or not.
    pub async fn gpu(&mut self) -> Result<Device> {
        if let Some(gpu) = &self.gpu {
            return gpu.clone();
        }
        let opened = burn::tensor::Device::wgpu_options()
            .init_with_setup_async()
            .await;
        let device = opened.map(|(burn, setup)| {
            let info = setup.adapter.get_info();
            let is_software = info.device_type == DeviceType::Cpu;
            Device {
                burn,
                adapter: Some(Adapter {
                    name: info.name,
                    is_software,
                }),
            }
        });
        let missing = |_| Error::Device("There is no WebGPU adapter here. Choose the CPU.".into());
        self.gpu.insert(device.map_err(missing)).clone()
    }

    /// The device for light work, such as predicting: the GPU only where it is asked for.
    pub async fn named(&mut self, choice: DeviceChoice) -> Result<Device> {
        match choice {
            DeviceChoice::Gpu => self.gpu().await,
            DeviceChoice::Auto | DeviceChoice::Cpu => Ok(Device::cpu()),
        }
    }

    /// The device for `runs` runs like `plan`, of which the CPU can make `cores` at once. Left to
    /// choose, this times a few steps on each.
    pub async fn choose(
        &mut self,
        task: &Task,
        plan: &Plan,
        runs: usize,
        cores: usize,
    ) -> Result<Device> {
        let cpu = Device::cpu();
        match plan.setup.device {
            _ if !plan.setup.model.is_network() => return Ok(cpu),
            DeviceChoice::Auto => {}
            choice => return self.named(choice).await,
        }
        let on_cpu = cpu.estimate(task, plan).await? * runs.div_ceil(cores.max(1)) as f64;
        if on_cpu > WORTH_A_GPU
            && let Ok(gpu) = self.gpu().await
            && !gpu.is_software()
            && let Ok(on_gpu) = gpu.estimate(task, plan).await
            && on_gpu * (runs as f64) < on_cpu
        {
            return Ok(gpu);
        }
        Ok(cpu)
    }
}
