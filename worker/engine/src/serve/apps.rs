//! Reacts to changes in the readiness of a worker's interpreters. The worker drains if an app cannot get another one.

use std::{convert::Infallible, future::pending};

use super::{Reason, common::Worker};

pub(super) async fn watch(worker: &Worker) -> Infallible {
    let Some(interpreters) = &worker.registry.interpreters else { return pending().await };
    let mut readiness = interpreters.readiness().subscribe();
    loop {
        let spent = readiness.borrow_and_update().spent.clone();
        if let Some(why) = spent.filter(|_| !worker.lifecycle.is_draining()) {
            tracing::error!("{why}; this worker will end once its attempts have");
            worker.drain(Reason::App);
        }
        // This worker claims nothing while an app has no interpreter, so it passes on any wake-up that it may have used
        // up.
        worker.roles().filter(|&role| worker.registry.is_cold(role)).for_each(|role| worker.wakeups.announce(role));
        worker.watch.notify();
        readiness.changed().await.ok();
    }
}
