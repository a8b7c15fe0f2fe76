//! One network, with and without CliffLoss.

use cliffscope_core::text::number;
use cliffscope_learn::Arm;
use cliffscope_study::{Form, Step};
use leptos::prelude::*;

use super::{Part, ZOOM};
use crate::components::Chart;
use crate::steps::{Progress, curves};
use crate::study::Study;
use crate::training::Training;

#[component]
pub fn WithAndWithout() -> impl IntoView {
    let (study, training) = (Study::current(), Training::current());
    let form = StoredValue::new(Form {
        arms: vec![Arm::ABLATION[0], Arm::ABLATION[1]],
        also_control: false,
        ..Form::default()
    });
    let curve = Signal::derive(move || {
        curves(study, training, form.read_value().setup)?
            .into_iter()
            .next()
    });
    let compared =
        Signal::derive(move || Some(study.evaluation.get()?.compared.as_ref()?[0].clone()));
    let sentence = move || {
        let view = study.evaluation.get().filter(|_| !training.is_busy())?;
        let [_, plain, weighted] =
            &view.series[..view.series.iter().filter(|own| !own.is_control).count()]
        else {
            return None;
        };
        let [without, with] = [plain, weighted]
            .map(|own| own.metrics.group_mae[4].map_or("–".into(), |own| number(own.value)));
        let is_clear = weighted.against_base.as_ref()?.group_mae[4]
            .ok()?
            .change
            .excludes(0.0);
        let size = if is_clear { "beyond" } else { "within" };
        Some(format!(
            "On the sharpest cliffs, the mean error is {without} without CliffLoss and {with} with it. That difference is {size} noise."
        ))
    };
    view! {
        <Part title="Can training help?"
            text="A network learns by making its errors smaller. CliffLoss makes the errors of molecules on cliffs count for more. Train a small network without it (base) and with it (fixed), three times each, because every training starts from other random numbers. The test molecules are then put in groups, from Q1, the mildest, to Q4, the sharpest cliffs."
            conclusion="Either network does far better on cliffs than knn, which only copies from look-alikes. A gain from CliffLoss counts only if it is larger than the noise.">
            <div class="verdict">
                <p class="result" role="status">{move || sentence().unwrap_or(if training.is_busy() { "Training…" } else { "It takes a few seconds." }.into())}</p>
                <button class="primary" disabled=move || !study.is_fresh(Step::Train) || training.is_busy()
                    on:click=move |_| training.start(form.read_value().jobs(&study.places()))>"Train both"</button>
            </div>
            <Progress />
            <Show when=move || curve.read().is_some()>
                <div class="grid two even">
                    <Chart figure=curve zoom=ZOOM />
                    <Show when=move || compared.read().is_some()><Chart figure=compared zoom=ZOOM /></Show>
                </div>
            </Show>
        </Part>
    }
}
