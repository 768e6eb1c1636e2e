//! The thread on which workflows are polled. It has no tokio context, so a stray use of tokio shows itself at once.

use std::{
    cell::{Cell, OnceCell},
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use tokio::sync::oneshot;

use crate::{
    ambient,
    error::Error,
    journal::{Failure, Json, Timestamp},
    workflow::{Code, Identity, Journal, Pass, Replay},
};

const STACK_BYTES: usize = 16 * 1024 * 1024;

/// The pass under admission, as its number and its run's id.
type Current = Arc<Mutex<Option<(u64, Arc<str>)>>>;

#[derive(Default)]
pub(super) struct Replayer {
    thread: OnceCell<mpsc::Sender<Request>>,
    current: Current,
    copies: Cell<u64>,
}

/// A workflow in the thread's memory. Dropping this drops it there.
pub(super) struct LiveCopy {
    pub number: u64,
    thread: mpsc::Sender<Request>,
}

pub(super) struct Job {
    pub copy: u64,
    pub code: Code,
    pub identity: Identity,
    pub journal: Journal,
    pub now: Timestamp,
    /// The most that its steps may hold.
    pub budget: usize,
    /// The name and argument of a query to answer, instead of running a pass.
    pub query: Option<(String, Json)>,
}

pub(super) enum Done {
    /// With whether the copy can serve another.
    Pass(Pass, bool),
    Refused(Failure),
    Answer(Result<Json, Failure>),
}

impl Done {
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Pass(pass, _) => pass.payload_bytes(),
            Self::Answer(answer) => answer.as_ref().map_or(0, |answer| answer.as_str().len()),
            Self::Refused(_) => 0,
        }
    }
}

/// The channel is bounded by its senders: a job for each message in hand, and one request to forget for each copy.
enum Request {
    Run(VecDeque<Job>, usize, oneshot::Sender<(Vec<Done>, VecDeque<Job>)>),
    Forget(u64),
}

impl Replayer {
    pub fn new_copy(&self) -> LiveCopy {
        self.copies.update(|copies| copies + 1);
        LiveCopy { number: self.copies.get(), thread: self.thread().clone() }
    }

    /// Stops once the jobs have made more than `most` bytes, and gives back those that are left.
    pub async fn run(&self, jobs: VecDeque<Job>, most: usize) -> (Vec<Done>, VecDeque<Job>) {
        let (reply, done) = oneshot::channel();
        self.thread().send(Request::Run(jobs, most, reply)).ok();
        done.await.expect("the replay thread catches a workflow's panics")
    }

    /// Returns when one pass has gone on for `limit`. It counts ticks, so that a frozen process blames no pass.
    pub async fn watch(&self, limit: Duration) -> Error {
        let (mut watched, mut ticks) = (None, 0);
        loop {
            tokio::time::sleep(limit / 8).await;
            let current = self.current.lock().unwrap_or_else(PoisonError::into_inner).clone();
            ticks = if current == watched { ticks + 1 } else { 0 };
            if let Some((_, run)) = current.as_ref().filter(|_| ticks >= 8) {
                let limit = humantime::format_duration(limit);
                return Error::Internal(format!(
                    "a pass of run {run:?} has gone on for {limit}: its workflow loops or blocks"
                ));
            }
            watched = current;
        }
    }

    fn thread(&self) -> &mpsc::Sender<Request> {
        self.thread.get_or_init(|| {
            let ((sender, requests), current, span) = (mpsc::channel(), self.current.clone(), tracing::Span::current());
            let thread = std::thread::Builder::new().name("durable-replay".into()).stack_size(STACK_BYTES);
            thread.spawn(move || span.in_scope(|| serve(requests, &current))).expect("a worker can start a thread");
            sender
        })
    }
}

impl Drop for LiveCopy {
    fn drop(&mut self) {
        self.thread.send(Request::Forget(self.number)).ok();
    }
}

fn serve(requests: mpsc::Receiver<Request>, current: &Current) {
    let mut copies = HashMap::new();
    let show = |pass| *current.lock().unwrap_or_else(PoisonError::into_inner) = pass;
    let mut passes = 0;
    for request in requests {
        match request {
            Request::Forget(copy) => drop(copies.remove(&copy)),
            Request::Run(mut jobs, most, reply) => {
                let (mut done, mut bytes) = (Vec::new(), 0);
                while let Some(job) = jobs.pop_front_if(|_| bytes <= most) {
                    passes += 1;
                    show(Some((passes, job.identity.id.clone())));
                    bytes += done.push_mut(run(&mut copies, job)).payload_bytes();
                }
                show(None);
                reply.send((done, jobs)).ok();
            }
        }
    }
}

fn run(copies: &mut HashMap<u64, Replay>, job: Job) -> Done {
    let Job { copy, code, identity, journal, now, budget, query } = job;
    let _span = tracing::error_span!("pass", run = &*identity.id, workflow = &*identity.workflow).entered();
    let mut replay =
        copies.remove(&copy).unwrap_or_else(|| Replay::new(code, identity, ambient::entropy).within(budget));
    if let Some((name, argument)) = query {
        return Done::Answer(replay.inspect(journal).and_then(|()| replay.query(&name, &argument)));
    }
    match replay.advance(journal, now) {
        Ok(pass) => {
            let live = replay.is_live();
            copies.extend(live.then_some((copy, replay)));
            Done::Pass(pass, live)
        }
        Err(cause) => Done::Refused(cause),
    }
}
