//! What all of a worker's interpreters share: the thread that manages them, and the state that the worker reads.

use std::{
    sync::{Arc, Mutex, Weak, mpsc},
    time::Instant,
};

use durable_core::{
    error::Error,
    registry::{BadRuns, Debugger, Interpreters, Readiness, Registry},
};
use futures_util::future::join_all;
use tokio::{
    runtime::{Builder, Handle},
    sync::watch,
};

use super::{
    process::{Process, lock},
    spec::Purpose,
};

pub(super) struct Runtime {
    pub purpose: Purpose,
    pub handle: Handle,
    pub bad_runs: Arc<BadRuns>,
    /// This is `None` unless the worker allows debuggers.
    pub debugger: Option<Arc<Debugger>>,
    /// For each slow exchange with an interpreter of workflows, the time when it became slow. Each such exchange holds
    /// one of the worker's few replay threads.
    pub slow_exchanges: Arc<Mutex<Vec<Instant>>>,
    pub readiness: watch::Sender<Readiness>,
    /// The interpreters' processes, or `None` once they have been shut down.
    processes: Mutex<Option<Vec<Weak<Process>>>>,
}

/// Owns the runtime. Dropping the guard has every interpreter run its hooks and exit, and waits until all are gone.
pub(super) struct ShutdownGuard {
    runtime: Arc<Runtime>,
    threads: Option<tokio::runtime::Runtime>,
}

impl Runtime {
    /// Runs `work` on the runtime, and blocks until it ends. Any thread but the runtime's own may call this. Returns
    /// `None` if the runtime has ended.
    pub fn wait_for<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (done, outcome) = mpsc::sync_channel(1);
        self.handle.spawn(async move { done.send(work.await).ok() });
        outcome.recv().ok()
    }

    pub fn enrol(&self, process: &Arc<Process>) {
        if let Some(processes) = &mut *lock(&self.processes) {
            processes.retain(|it| it.strong_count() > 0);
            processes.push(Arc::downgrade(process));
        }
    }

    pub fn is_debugged(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| debugger.is_in_use())
    }

    pub fn is_shut_down(&self) -> bool {
        lock(&self.processes).is_none()
    }

    fn living(&self) -> Vec<Arc<Process>> {
        let all = Vec::from_iter(lock(&self.processes).iter().flatten().filter_map(Weak::upgrade));
        all.into_iter().filter(|it| it.has_connected() && it.is_alive()).collect()
    }
}

impl ShutdownGuard {
    pub fn new(purpose: Purpose, registry: &Registry) -> Result<Self, Error> {
        let threads = Builder::new_multi_thread().worker_threads(1).thread_name("durable-apps").enable_all().build();
        let threads = threads.map_err(|error| Error::Internal(format!("cannot start a thread: {error}")))?;
        let (handle, processes) = (threads.handle().clone(), Some(Vec::new()).into());
        let runtime = Runtime {
            debugger: purpose.debuggers.as_ref().map(|_| registry.debugger.clone()),
            purpose,
            handle,
            bad_runs: registry.bad_runs.clone(),
            slow_exchanges: Arc::default(),
            readiness: watch::Sender::default(),
            processes,
        };
        Ok(Self { runtime: runtime.into(), threads: Some(threads) })
    }

    pub fn runtime(&self) -> Arc<Runtime> {
        self.runtime.clone()
    }
}

impl Interpreters for ShutdownGuard {
    fn readiness(&self) -> &watch::Sender<Readiness> {
        &self.runtime.readiness
    }

    fn resident_bytes(&self) -> u64 {
        self.runtime.living().iter().map(|process| process.resident_bytes()).sum()
    }

    fn kill_one(&self, pick: u32) {
        let living = self.runtime.living();
        if let Some(index) = (pick as usize).checked_rem(living.len()) {
            living[index].kill("was killed by chaos".into(), false);
        }
    }
}

impl Drop for ShutdownGuard {
    fn drop(&mut self) {
        let enrolled = lock(&self.runtime.processes).take().unwrap_or_default();
        let all = Vec::from_iter(enrolled.iter().filter_map(Weak::upgrade));
        for process in &all {
            if process.has_connected() {
                process.close();
            } else {
                process.kill("was still starting as its worker ended".into(), false);
            }
        }
        self.runtime.wait_for(async move { drop(join_all(all.iter().map(|process| process.gone())).await) });
        if let Some(threads) = self.threads.take() {
            threads.shutdown_background();
        }
    }
}
