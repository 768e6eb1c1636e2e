//! Says why a worker gets nothing done: to its supervisor for `/readyz`, and in its row for `status` and `health`.

use std::{cell::RefCell, convert::Infallible, fmt::Display, time::Duration};

use durable_protocol::Up;
use tokio::{
    sync::Notify,
    time::{Instant, sleep},
};

use super::worker::Worker;

/// Failures are worth a word once they have gone on for this long, and until there has been none for that long.
const LASTING: Duration = Duration::from_secs(1);
const OVER: Duration = Duration::from_secs(5);
const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// This keeps a frame within what a pipe takes whole.
const MAX_BYTES: usize = 900;

#[derive(Default)]
pub(super) struct Trouble {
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

    /// See [`Store::ailment`](crate::store::Store::ailment).
    pub fn saw(&self, ailment: Option<String>) {
        if ailment.is_some() {
            self.arose.notify_one();
        }
        self.ailment.replace(ailment);
    }

    fn current(&self) -> Option<String> {
        let mut failing = self.failing.borrow_mut();
        failing.take_if(|(_, last, _)| last.elapsed() > OVER);
        let lasting =
            failing.as_ref().filter(|(first, last, _)| *last - *first >= LASTING).map(|(.., text)| text.clone());
        self.ailment.borrow().clone().or(lasting).map(|text| text[..text.floor_char_boundary(MAX_BYTES)].into())
    }
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    let (trouble, mut told, mut stored) = (&worker.trouble, None, None);
    loop {
        if told.is_none() && stored.is_none() && trouble.failing.borrow().is_none() {
            trouble.arose.notified().await;
        }
        let current = trouble.current();
        if current != told {
            worker.tell(Up::Trouble(current.clone()));
            told.clone_from(&current);
        }
        if let Some(session) = worker.session.get()
            && stored != current.clone().map(|text| (session, text))
            && worker.store.report_trouble(session, current.as_deref()).await.is_ok()
        {
            stored = current.map(|text| (session, text));
        }
        sleep(LOOK_AGAIN).await;
    }
}
