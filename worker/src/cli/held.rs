//! A worker whose code has not been accepted. It takes no work, and stays only to tell operators why: the supervisor has
//! no database to tell them through, and may have no other child left.

use std::{
    cell::Cell,
    convert::Infallible,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use durable_protocol::{BadDeploy, Down, Up};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::block_on;
use crate::{
    error::Error,
    registry::Sources,
    serve::{Channel, Options, Pipe, Setup},
    store::{Declarations, HomeWatch, Registration, SessionId, Store, User},
};

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// The files that a worker has loaded. Once they change, they may be the accepted ones again.
pub(super) struct Files {
    /// The executable is too large to be read again and again, so its inode stands for it.
    program: Option<(PathBuf, Option<Inode>)>,
    sources: Vec<Sources>,
}

/// A file's number, and when it was last changed.
type Inode = (u64, i64, i64);

impl Files {
    /// This comes before the loading, so that no change is missed.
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

/// Returns when the supervisor has no more use for this child, or should try another.
pub(super) fn stand_by(setup: Setup, mut files: Files, pipe: &Pipe) -> Result<(), Error> {
    let Setup { options, mut registry, .. } = setup;
    files.sources.append(&mut registry.app_sources);
    // Its interpreters end with it.
    drop(registry);
    block_on(async {
        let user = User::Worker { lease: options.lease };
        let store = Store::new(&options.database, options.session_database.as_deref(), user)?;
        let (refusal, dismissed) = (watch::Sender::new(None), Notify::new());
        let session = Cell::new(None);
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
        let reporting = async {
            loop {
                let Err(error) = report(&store, &options, &session, refusal.subscribe()).await;
                tracing::debug!("a worker that is held back cannot say so in the database: {error}");
                sleep(LOOK_EVERY * 4).await;
            }
        };
        tokio::select! {
            _ = pipe.listen(&mut heard) => {}
            () = dismissed.notified() => {}
            _ = term.recv() => {}
            _ = interrupt.recv() => {}
            () = watching => {}
            () = reporting => {}
        }
        if let Some(id) = session.get() {
            // If this fails, the session is swept like any other.
            timeout(LOOK_EVERY, store.close_session(id)).await.ok();
        }
        Ok(())
    })
}

/// Keeps a session that has neither role, and so is given nothing and counted on for nothing.
async fn report(
    store: &Store,
    options: &Options,
    session: &Cell<Option<SessionId>>,
    mut refusal: watch::Receiver<Option<BadDeploy>>,
) -> Result<Infallible, Error> {
    store.check_schema().await?;
    store.claim_home(&mut HomeWatch::default()).await?;
    let id = SessionId::random();
    let lock = store.lock_session(id).await?;
    let mut lock = lock.ok_or_else(|| Error::Unavailable("a new session's lock is held".into()))?;
    let (host, pid) = crate::ambient::process();
    let registration = Registration {
        host,
        pid,
        role: "held",
        build: "none".into(),
        workflows: Vec::new(),
        serves: Vec::new(),
        on_trial: false,
        declares: declarations(options, refusal.borrow_and_update().clone()),
        started: None,
        earlier: None,
    };
    store.open_session(id, registration).await?;
    session.set(Some(id));
    loop {
        sleep(LOOK_EVERY).await;
        lock.ping().await?;
        if refusal.has_changed().unwrap_or(false) {
            let declares = declarations(options, refusal.borrow_and_update().clone());
            store.declare_again(id, &declares).await?;
        }
    }
}

fn declarations(options: &Options, refusal: Option<BadDeploy>) -> Declarations {
    let held = format!(
        "a new {} worker is held back, since the accepted release was edited in place and has not passed the check",
        options.role_name()
    );
    let bad = match refusal {
        Some(BadDeploy { run, message }) => BadDeploy { run, message: format!("{held}; {message}") },
        None => BadDeploy { run: None, message: held },
    };
    Declarations { bad_deploy: Some(bad), ..Declarations::default() }
}
