//! Says what is wrong, to the supervisor for `/readyz`, and in the worker's row for `status` and `health`.

use std::{convert::Infallible, time::Duration};

use durable_protocol::Up;
use tokio::time::sleep;

use super::Session;

const LOOK_AGAIN: Duration = Duration::from_millis(250);

impl Session {
    /// Passes on what the supervisor says of the last deploy.
    pub(super) async fn report_deploy(&self) -> Infallible {
        let (worker, mut stored) = (&self.worker, None);
        loop {
            let id = worker.watch.when(|| self.id().filter(|_| *worker.supervisor.bad_deploy() != stored)).await;
            let declares = self.registration().declares;
            match worker.store.declare_again(id, &declares).await {
                Ok(()) => stored = declares.bad_deploy,
                Err(_) => sleep(LOOK_AGAIN).await,
            }
        }
    }

    /// Says why the worker gets nothing done.
    pub(super) async fn report_trouble(&self) -> Infallible {
        let (worker, mut told, mut stored) = (&self.worker, None, None);
        loop {
            if told.is_none() && stored.is_none() {
                worker.trouble.arisen().await;
            }
            let current = worker.trouble.current();
            if current != told {
                worker.supervisor.tell(Up::Trouble(current.clone()));
                told.clone_from(&current);
            }
            if let Some(id) = self.id()
                && stored != current.clone().map(|text| (id, text))
                && worker.store.report_trouble(id, current.as_deref()).await.is_ok()
            {
                stored = current.map(|text| (id, text));
            }
            sleep(LOOK_AGAIN).await;
        }
    }
}
