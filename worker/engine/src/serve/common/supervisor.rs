//! What a worker knows of its supervisor, and how it speaks to it. With no supervisor, what it says goes nowhere.

use std::{
    cell::{Ref, RefCell},
    error::Error,
    fs::File,
    rc::Rc,
    sync::Arc,
};

use durable_protocol::{BadDeploy, Down, Settings, Up};
use futures_util::future::LocalBoxFuture;

use super::watch::Watch;

/// What carries frames between a worker and its supervisor.
pub trait Channel: Send + Sync {
    /// Never waits, and returns false if the frame is lost.
    fn send(&self, frame: &Up) -> bool;

    /// Hands on each frame, until the supervisor is gone.
    fn listen<'a>(&'a self, heard: &'a mut dyn FnMut(Down)) -> LocalBoxFuture<'a, Result<(), Box<dyn Error>>>;

    /// The supervisor takes this worker's commands for gone once nobody holds this.
    fn tether(&self) -> Option<Arc<File>>;
}

pub struct Supervisor {
    channel: Option<Arc<dyn Channel>>,
    settings: RefCell<Option<Settings>>,
    bad_deploy: RefCell<Option<BadDeploy>>,
    /// Each at-most-once attempt under way has a clone.
    unrepeatable: Rc<()>,
    watch: Watch,
}

impl Supervisor {
    pub(super) fn new(channel: Option<Arc<dyn Channel>>, watch: Watch) -> Self {
        Self {
            channel,
            settings: RefCell::default(),
            bad_deploy: RefCell::default(),
            unrepeatable: Rc::default(),
            watch,
        }
    }

    pub fn channel(&self) -> Option<&dyn Channel> {
        self.channel.as_deref()
    }

    pub fn tell(&self, frame: Up) {
        self.channel().map(|channel| channel.send(&frame));
    }

    pub fn configure(&self, settings: Settings) {
        self.settings.replace(Some(settings));
        self.watch.notify();
    }

    pub fn note_deploy(&self, bad: Option<BadDeploy>) {
        self.bad_deploy.replace(bad);
        self.watch.notify();
    }

    pub fn bad_deploy(&self) -> Ref<'_, Option<BadDeploy>> {
        self.bad_deploy.borrow()
    }

    /// While this is kept, a rolling restart does not kill the worker at the end of its grace.
    pub fn hold_off_restart(&self) -> Rc<()> {
        self.unrepeatable.clone()
    }

    /// For a worker that drains to call at each heartbeat.
    pub fn ask_for_time_if_needed(&self) {
        if Rc::strong_count(&self.unrepeatable) > 1 {
            self.tell(Up::NeedsTime);
        }
    }

    /// For when the supervisor is gone.
    pub fn forget(&self) -> Option<Settings> {
        self.settings.take()
    }

    /// Waits for the supervisor's first frame, if there is a supervisor.
    pub async fn configured(&self) {
        self.watch.until(|| self.channel.is_none() || self.settings.borrow().is_some()).await;
    }

    /// `None` if there is no supervisor.
    pub fn setting<T>(&self, read: impl FnOnce(&Settings) -> T) -> Option<T> {
        self.settings.borrow().as_ref().map(read)
    }

    /// Whether a job falls to this worker. With no supervisor, every job does.
    pub fn has_job(&self, given: impl FnOnce(&Settings) -> bool) -> bool {
        self.setting(given).unwrap_or(true)
    }
}
