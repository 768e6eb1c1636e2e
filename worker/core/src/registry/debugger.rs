//! Whether a debugger may stop this worker's apps. From then on, the worker takes no silence for a fault.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Default)]
pub struct Debugger(AtomicBool);

impl Debugger {
    pub fn is_in_use(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn note_in_use(&self) {
        if !self.0.swap(true, Relaxed) {
            tracing::info!("a debugger is in use, so passes and attempts have no time limits until the next reload");
        }
    }
}
