//! The worker's end of the pipe to its supervisor.

use std::{
    convert::Infallible,
    fs::File,
    io::Write,
    os::{
        fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd},
        unix::fs::FileTypeExt,
    },
    sync::Arc,
    time::Duration,
};

use durable_protocol::{Decoder, Down, PIPE_VARIABLE, Role, Up, encode, greeting};
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use tokio::{io::AsyncReadExt, net::unix::pipe::Receiver, time::sleep};

use super::{Reason, worker::Worker};
use crate::{
    error::Error,
    store::{Death, SessionId},
};

const MEASURE_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) struct Pipe {
    from_supervisor: File,
    to_supervisor: Arc<File>,
}

impl Pipe {
    /// Takes over the descriptors that a supervisor left for this process, if one did, and greets it.
    pub fn adopt() -> Option<Self> {
        let named = std::env::var(PIPE_VARIABLE).ok()?;
        let (read, write) = named.split_once(',')?;
        let pipe =
            Self { from_supervisor: inherit(read.parse().ok()?)?, to_supervisor: inherit(write.parse().ok()?)?.into() };
        (&*pipe.to_supervisor).write_all(&greeting()).ok();
        Some(pipe)
    }

    /// Never waits. A pipe takes a write of this size whole or not at all, so a supervisor that has stopped reading
    /// loses frames, and never half of one.
    pub fn send(&self, frame: &Up) -> bool {
        let bytes = encode(frame).ok().filter(|bytes| bytes.len() <= nix::libc::PIPE_BUF);
        bytes.is_some_and(|bytes| (&*self.to_supervisor).write(&bytes).is_ok())
    }

    /// The supervisor takes this worker's commands for gone once nobody holds this.
    pub fn tether(&self) -> Arc<File> {
        self.to_supervisor.clone()
    }

    /// Hands on each frame, until the supervisor is gone.
    pub async fn listen(&self, mut heard: impl FnMut(Down)) -> Result<(), Box<dyn std::error::Error>> {
        let mut receiver = Receiver::from_file(self.from_supervisor.try_clone()?)?;
        let (mut decoder, mut buffer) = (Decoder::default(), [0; 1024]);
        while let read @ 1.. = receiver.read(&mut buffer).await? {
            let mut input = &buffer[..read];
            while let Some(frame) = decoder.decode(&mut input)? {
                heard(frame);
            }
        }
        Ok(())
    }
}

/// A process that a worker spawned inherits the variable without the descriptors, so the numbers are not trusted.
#[allow(unsafe_code)]
fn inherit(fd: RawFd) -> Option<File> {
    if fd <= 2 {
        return None;
    }
    // SAFETY: this is only given to `fcntl` and `dup`, which report a descriptor that is not open.
    let borrowed = unsafe { BorrowedFd::borrow_raw(fd) };
    let inherited = fcntl(borrowed, FcntlArg::F_GETFD).ok()? & FdFlag::FD_CLOEXEC.bits() == 0;
    if !inherited || !File::from(borrowed.try_clone_to_owned().ok()?).metadata().ok()?.file_type().is_fifo() {
        return None;
    }
    // Or whatever this worker spawns would hold the pipe open after its death.
    fcntl(borrowed, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).ok()?;
    fcntl(borrowed, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).ok()?;
    // SAFETY: whatever this process opens or adopts is close-on-exec and this was not, so nothing else owns it.
    Some(unsafe { OwnedFd::from_raw_fd(fd) }.into())
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    let Some(pipe) = &worker.pipe else { return std::future::pending().await };
    tokio::select! {
        heard = listen(worker, pipe) => if let Err(error) = heard {
            tracing::error!("the supervisor's pipe cannot be read, so this worker is stopping: {error}");
        },
        () = beat(worker) => {}
        () = measure(worker) => {}
    }
    worker.drain(Reason::SupervisorGone);
    let grace = worker.supervisor.take().map(|settings| settings.grace);
    sleep(grace.unwrap_or(worker.options.hang_timeout)).await;
    worker.fail(Error::Internal(
        "the supervisor is gone, and attempts were still running at the end of its grace".into(),
    ));
    std::future::pending().await
}

async fn listen(worker: &Worker, pipe: &Pipe) -> Result<(), Box<dyn std::error::Error>> {
    pipe.listen(|frame| match frame {
        Down::Settings(settings) => {
            worker.supervisor.replace(Some(settings));
            worker.notify();
        }
        // The sweep that a sibling has made returned messages with old due times.
        Down::Wake if !worker.news.is_empty() => worker.wakes.look_back(),
        Down::StandBy => worker.news.stand_by(),
        Down::Wake => Role::ALL.into_iter().for_each(|role| worker.wakes.wake_own(role)),
        Down::SessionEnded { session, announced } => {
            worker.news.add(SessionId(session), Death { announced, gone: false })
        }
        Down::WorkerGone { session, announced } => worker.news.add(SessionId(session), Death { announced, gone: true }),
        Down::Drain => worker.drain(Reason::Supervisor),
        Down::Cut(down) => {
            worker.cut.set(Some(down));
            worker.notify();
        }
        _ => {}
    })
    .await
}

async fn beat(worker: &Worker) {
    let interval = worker.when(|| worker.supervisor.borrow().as_ref().map(|settings| settings.heartbeat)).await;
    let mut reported = 0;
    loop {
        worker.tell(Up::Heartbeat(worker.take_counters()));
        let dropped = worker.process.map_or(0, |process| (process.dropped_log_lines)());
        if dropped > reported {
            worker.tell(Up::LogLinesDropped(dropped - std::mem::replace(&mut reported, dropped)));
        }
        sleep(interval).await;
    }
}

/// Apart from the heartbeat, since waiting for the database is not being hung.
async fn measure(worker: &Worker) {
    let asked = || worker.supervisor.borrow().as_ref().is_some_and(|settings| settings.measure_queues);
    loop {
        worker.until(|| asked() && worker.session.get().is_some()).await;
        let began = tokio::time::Instant::now();
        if let Ok(census) = worker.store.census().await {
            worker.tell(Up::Heartbeat(durable_protocol::Counters { queues: census.queues(), ..Default::default() }));
        }
        // Counting a long queue takes time, and must stay a small part of what the database does.
        sleep(MEASURE_INTERVAL.max(began.elapsed() * 50)).await;
    }
}
