//! What all of a worker's interpreters share: a thread that looks after them, and what the worker is told of them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};

use futures_util::future::join_all;
use tokio::{
    runtime::{Builder, Handle, Runtime},
    sync::watch,
};

use super::{Purpose, process::Process};
use crate::{
    error::Error,
    registry::{Interpreters, Readiness},
};

pub(super) struct Crew {
    pub purpose: Purpose,
    pub runtime: Handle,
    pub readiness: watch::Sender<Readiness>,
    /// `None` once they have been dismissed.
    processes: Mutex<Option<Vec<Weak<Process>>>>,
}

/// Dropping it has every interpreter run its hooks and exit, and waits for that.
pub(super) struct Dismissal {
    crew: Arc<Crew>,
    runtime: Option<Runtime>,
}

impl Crew {
    /// Blocks, and may be called from any thread but the crew's own. `None` if that has ended.
    pub fn wait_for<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (done, outcome) = mpsc::sync_channel(1);
        self.runtime.spawn(async move { done.send(work.await).ok() });
        outcome.recv().ok()
    }

    pub fn enrol(&self, process: &Arc<Process>) {
        if let Some(processes) = &mut *lock(&self.processes) {
            processes.retain(|it| it.strong_count() > 0);
            processes.push(Arc::downgrade(process));
        }
    }

    pub fn is_dismissed(&self) -> bool {
        lock(&self.processes).is_none()
    }

    fn living(&self) -> Vec<Arc<Process>> {
        lock(&self.processes).iter().flatten().filter_map(Weak::upgrade).filter(|it| it.is_alive()).collect()
    }
}

impl Dismissal {
    pub fn new(purpose: Purpose) -> Result<Self, Error> {
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("durable-apps").enable_all().build();
        let runtime = runtime.map_err(|error| Error::Internal(format!("cannot start a thread: {error}")))?;
        let (handle, processes) = (runtime.handle().clone(), Some(Vec::new()).into());
        let crew = Crew { purpose, runtime: handle, readiness: watch::Sender::default(), processes };
        Ok(Self { crew: crew.into(), runtime: Some(runtime) })
    }

    pub fn crew(&self) -> Arc<Crew> {
        self.crew.clone()
    }
}

impl Interpreters for Dismissal {
    fn readiness(&self) -> &watch::Sender<Readiness> {
        &self.crew.readiness
    }

    fn resident_bytes(&self) -> u64 {
        self.crew.living().iter().map(|process| process.resident_bytes()).sum()
    }

    fn kill_one(&self, pick: u32) {
        let living = self.crew.living();
        if let Some(index) = (pick as usize).checked_rem(living.len()) {
            living[index].kill("was killed by chaos".into(), false);
        }
    }
}

impl Drop for Dismissal {
    fn drop(&mut self) {
        let living = self.crew.living();
        lock(&self.crew.processes).take();
        living.iter().for_each(|process| process.close());
        self.crew.wait_for(async move { drop(join_all(living.iter().map(|process| process.gone())).await) });
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
