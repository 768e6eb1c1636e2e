//! Keeps a worker on standby when its code has not been accepted. The worker claims no messages, and stays only to tell
//! operators why: the supervisor has no database connection, and may have no other child left.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use durable_core::{error::Error, registry::Sources};
use durable_engine::serve::{Channel, Options, Pipe, Setup, Standby};
use durable_protocol::{Down, Up};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::{Notify, watch},
    time::sleep,
};

use super::block_on;

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// The files that a worker has loaded. Once they change, they may be the accepted ones again.
pub(super) struct Files {
    /// The executable's path and inode. The executable is too large to be read repeatedly, so only its inode is
    /// compared.
    program: Option<(PathBuf, Option<Inode>)>,
    sources: Vec<Sources>,
}

/// A file's inode number, and the seconds and nanoseconds of its last change.
type Inode = (u64, i64, i64);

impl Files {
    /// Notes the state of the files. This must be called before they are loaded, so that no change is missed.
    pub fn before_loading(options: &Options) -> Self {
        let program = std::env::current_exe().ok().map(|path| (path.clone(), inode(&path)));
        let config = options.config.clone().unwrap_or_else(|| super::args::ConfigFile::DEFAULT.into());
        Self { program, sources: vec![Sources::read([config])] }
    }

    fn have_changed(&self) -> bool {
        self.program.as_ref().is_some_and(|(path, was)| inode(path) != *was)
            || self.sources.iter().any(Sources::have_changed)
    }
}

fn inode(path: &Path) -> Option<Inode> {
    path.metadata().ok().map(|file| (file.ino(), file.ctime(), file.ctime_nsec()))
}

/// Waits on standby. Returns when this child is told to stop, or when its files have changed, so that the supervisor
/// should try a new child.
pub(super) fn stand_by(setup: Setup, mut files: Files, pipe: &Pipe) -> Result<(), Error> {
    let Setup { options, mut registry, .. } = setup;
    files.sources.append(&mut registry.app_sources);
    // Dropping the registry ends its interpreters.
    drop(registry);
    block_on(async {
        let standby = Standby::new(&options)?;
        let (refusal, dismissed) = (watch::Sender::new(None), Notify::new());
        let mut heard = |frame| match frame {
            Down::Deploy(bad) => drop(refusal.send_replace(bad)),
            Down::Drain => dismissed.notify_one(),
            _ => {}
        };
        let [mut term, mut interrupt, _, _] = [
            SignalKind::terminate(),
            SignalKind::interrupt(),
            SignalKind::user_defined1(),
            SignalKind::user_defined2(),
        ]
        .map(|kind| signal(kind).expect("these signals can be handled"));
        let watching = async {
            while !files.have_changed() {
                pipe.send(&Up::Waiting);
                sleep(LOOK_EVERY).await;
            }
            pipe.send(&Up::Draining);
        };
        tokio::select! {
            _ = pipe.listen(&mut heard) => {}
            () = dismissed.notified() => {}
            _ = term.recv() => {}
            _ = interrupt.recv() => {}
            () = watching => {}
            never = standby.report(refusal.subscribe()) => match never {},
        }
        standby.close().await;
        Ok(())
    })
}
