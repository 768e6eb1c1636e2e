//! Why a worker gets nothing done, if that has gone on for long enough to be worth saying.

use std::{cell::RefCell, fmt::Display, time::Duration};

use tokio::{sync::Notify, time::Instant};

/// Failures are worth a word once they have gone on for this long, and until there has been none for that long.
const LASTING: Duration = Duration::from_secs(1);
const OVER: Duration = Duration::from_secs(5);
/// This keeps a frame within what a pipe takes whole.
const MAX_BYTES: usize = 900;

#[derive(Default)]
pub struct Trouble {
    /// When failures began, when the last was, and what it said.
    failing: RefCell<Option<(Instant, Instant, String)>>,
    ailment: RefCell<Option<String>>,
    arose: Notify,
}

impl Trouble {
    pub fn failed(&self, doing: &str, error: impl Display) {
        let (now, mut failing) = (Instant::now(), self.failing.borrow_mut());
        *failing = Some((failing.as_ref().map_or(now, |(first, ..)| *first), now, format!("cannot {doing}: {error}")));
        self.arose.notify_one();
    }

    pub fn mended(&self) {
        self.failing.take();
    }

    /// See [`Store::ailment`](durable_store::Store::ailment).
    pub fn saw(&self, ailment: Option<String>) {
        if ailment.is_some() {
            self.arose.notify_one();
        }
        self.ailment.replace(ailment);
    }

    /// Waits until there may be something to say.
    pub async fn arisen(&self) {
        if self.failing.borrow().is_none() {
            self.arose.notified().await;
        }
    }

    pub fn current(&self) -> Option<String> {
        let mut failing = self.failing.borrow_mut();
        failing.take_if(|(_, last, _)| last.elapsed() > OVER);
        let lasting =
            failing.as_ref().filter(|(first, last, _)| *last - *first >= LASTING).map(|(.., text)| text.clone());
        self.ailment.borrow().clone().or(lasting).map(|text| text[..text.floor_char_boundary(MAX_BYTES)].into())
    }
}
