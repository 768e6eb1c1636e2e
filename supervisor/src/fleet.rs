//! Runs a supervisor on its own thread, for the commands that drive a fleet from outside: the demo, `bench` and `dev`.

use std::thread::JoinHandle;

use tokio::sync::{mpsc, watch};

use crate::{
    Config, Failure, Findings, Snapshot,
    shell::{self, Order},
};

/// A running supervisor. It reaps every child of this process, so the process must spawn no others.
pub struct Fleet {
    orders: mpsc::Sender<Order>,
    snapshots: watch::Receiver<Snapshot>,
    thread: JoinHandle<(Findings, Result<(), Failure>)>,
    size: usize,
}

impl Fleet {
    /// Starts the supervisor, which spawns the children.
    pub fn start(config: Config) -> Self {
        let ((orders, to_obey), (publish, snapshots)) = (mpsc::channel(8), watch::channel(Snapshot::default()));
        let size = config.spec.journal + config.spec.activity;
        Self { orders, snapshots, thread: std::thread::spawn(|| shell::run(config, to_obey, publish)), size }
    }

    /// Returns the current state of the fleet.
    pub fn snapshot(&self) -> Snapshot {
        *self.snapshots.borrow()
    }

    /// Waits until every child is serving, or the supervisor has ended.
    pub async fn whole(&self) {
        self.snapshots.clone().wait_for(|snapshot| snapshot.ready >= self.size).await.ok();
    }

    /// Waits until a signal or a failure has ended the supervisor.
    pub async fn ended(&self) {
        self.orders.closed().await;
    }

    /// Kills a child with SIGKILL, unannounced, as another process would. A pid that is not a child's is left alone.
    pub async fn kill(&self, pid: i32) {
        self.orders.send(Order::Kill(pid)).await.ok();
    }

    /// Begins a rolling restart.
    pub async fn reload(&self) {
        self.orders.send(Order::Reload).await.ok();
    }

    /// Stops the supervisor from causing any more random faults.
    pub async fn calm(&self) {
        self.orders.send(Order::Calm).await.ok();
    }

    /// Drains the fleet, and returns how its supervisor ended.
    pub fn stop(self) -> Result<(), Failure> {
        self.orders.try_send(Order::Stop).ok();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).1
    }
}
