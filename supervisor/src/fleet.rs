//! A supervisor on a thread of its own, for the commands that drive a fleet from outside: the demo, the benchmark and `dev`.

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
    /// Spawns the children.
    pub fn start(config: Config) -> Self {
        let ((orders, to_obey), (publish, snapshots)) = (mpsc::channel(8), watch::channel(Snapshot::default()));
        let size = config.spec.journal + config.spec.activity;
        Self { orders, snapshots, thread: std::thread::spawn(|| shell::run(config, to_obey, publish)), size }
    }

    /// The fleet as it stands.
    pub fn snapshot(&self) -> Snapshot {
        *self.snapshots.borrow()
    }

    /// Waits until every child is serving, or the supervisor has ended.
    pub async fn whole(&self) {
        self.snapshots.clone().wait_for(|snapshot| snapshot.ready >= self.size).await.ok();
    }

    /// Waits until the supervisor has ended, of a signal or a failure.
    pub async fn ended(&self) {
        self.orders.closed().await;
    }

    /// Kills one of the children, as an outsider would. Any other pid is left alone.
    pub async fn kill(&self, pid: i32) {
        self.orders.send(Order::Kill(pid)).await.ok();
    }

    /// Begins a rolling restart.
    pub async fn reload(&self) {
        self.orders.send(Order::Reload).await.ok();
    }

    /// Ends chaos.
    pub async fn calm(&self) {
        self.orders.send(Order::Calm).await.ok();
    }

    /// Drains the fleet, and says how its supervisor ended.
    pub fn stop(self) -> Result<(), Failure> {
        self.orders.try_send(Order::Stop).ok();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).1
    }
}
