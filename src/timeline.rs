//! A worker's performance timeline, where profilers and benchmarks read the time of each stage.

use wasm_bindgen::JsCast;
use web_sys::WorkerGlobalScope;

/// Does `work`, and records its time.
pub async fn timed<T>(activity: &str, work: impl Future<Output = T>) -> T {
    let timeline = js_sys::global()
        .unchecked_into::<WorkerGlobalScope>()
        .performance();
    let timeline = timeline.filter(|timeline| timeline.mark(activity).is_ok());
    let result = work.await;
    if let Some(timeline) = timeline {
        (timeline.measure_with_start_mark(activity, activity)).unwrap_or_default();
    }
    result
}
