//! Elapsed time, natively and in the browser.

/// For reports and for choosing a device. Nothing else may depend on the clock.
pub struct Stopwatch(web_time::Instant);

impl Stopwatch {
    /// Starts it.
    #[allow(
        clippy::disallowed_methods,
        reason = "in the browser this is another type"
    )]
    pub fn start() -> Self {
        Self(web_time::Instant::now())
    }

    /// The time since its start.
    pub fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }
}
