//! The permits that a worker is using. One loop releases every other that the database says its session has, which
//! covers those that were let go, those of a take whose reply was lost, and releases that a crash of the server undid.

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    convert::Infallible,
    rc::Rc,
    time::Duration,
};

use durable_protocol::Role;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::{wake, worker::Worker};
use crate::{error::Error, store::Granted};

const CHECK_ANYWAY: Duration = Duration::from_secs(10);
const AFTER_ERROR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Permits {
    in_use: RefCell<HashSet<i64>>,
    /// Those of rates that were let go with no attempt begun, and so need not linger.
    unspent: RefCell<HashSet<i64>>,
    to_check: Notify,
    /// A limit may have room that it lacked.
    pub released: Cell<bool>,
}

/// Dropping it has the permit released.
pub(super) struct InUse {
    pub granted: Granted,
    pub spent: bool,
    permits: Rc<Permits>,
}

impl Permits {
    pub fn grasp(self: &Rc<Self>, granted: Granted) -> InUse {
        self.in_use.borrow_mut().insert(granted.id);
        InUse { granted, spent: false, permits: self.clone() }
    }

    pub fn check(&self) {
        self.to_check.notify_one();
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.permits.in_use.borrow_mut().remove(&self.granted.id);
        self.permits.unspent.borrow_mut().extend((self.granted.lingers && !self.spent).then_some(self.granted.id));
        self.permits.check();
    }
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    if worker.registry.limits.is_empty() || !worker.options.serves(Role::Activity) {
        return std::future::pending().await;
    }
    loop {
        timeout(CHECK_ANYWAY, worker.permits.to_check.notified()).await.ok();
        while let Err(error) = release(worker).await {
            worker.complain("release permits", &error);
            sleep(AFTER_ERROR).await;
        }
    }
}

async fn release(worker: &Worker) -> Result<(), Error> {
    let session = worker.when(|| worker.last_session.get()).await;
    let mut permits = worker.store.permits_of(session).await?;
    permits
        .retain(|permit| !worker.permits.in_use.borrow().contains(&permit.id) && !worker.hands.is_taking(permit.token));
    let unspent = worker.permits.unspent.take();
    permits.iter_mut().filter(|permit| unspent.contains(&permit.id)).for_each(|permit| permit.linger_ms = 0);
    if !permits.is_empty() {
        worker.store.release_permits(session, permits).await?;
        worker.permits.released.set(true);
        wake::ring(worker, Role::Activity);
    }
    Ok(())
}
