//! Waits for a run that was started through an inbox. Such a run exists only a moment after the application's commit,
//! and this module hides that delay from callers.

use std::time::Duration;

use durable_core::error::Error;
use tokio::time::{Instant, sleep};

use super::{Client, retrying};

const MAX_WAIT: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(10);

#[deny(missing_docs)]
impl Client {
    /// Makes a call about a run, and repeats it for as long as the run's start may still be in an inbox.
    #[doc(hidden)]
    pub async fn once_started<T, F: Future<Output = Result<T, Error>>>(
        &self,
        id: &str,
        mut call: impl FnMut() -> F,
    ) -> Result<T, Error> {
        let began = Instant::now();
        loop {
            match call().await {
                Err(Error::UnknownRun(_)) if began.elapsed() < MAX_WAIT => {}
                outcome => return outcome,
            }
            if !retrying(|| self.store.may_be_in_an_inbox(id)).await? {
                // The start may have been drained from the inbox since the first call.
                return call().await;
            }
            sleep(PAUSE.max(began.elapsed() / 10)).await;
        }
    }
}
