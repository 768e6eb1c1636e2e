//! The thread on which workflows are polled. It has no tokio context, so a stray use of tokio shows itself at once.

use std::{
    cell::{Cell, LazyCell},
    collections::{HashMap, VecDeque},
    rc::Rc,
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use futures_util::FutureExt;
use tokio::sync::oneshot;

use crate::{
    ambient,
    error::Error,
    journal::{Failure, Json, Timestamp, kind},
    workflow::{Code, Identity, Journal, Pass, Replay, Twins},
};

const STACK_BYTES: usize = 16 * 1024 * 1024;

/// The pass under way, as its number and its run's id.
type Current = Arc<Mutex<Option<(u64, Arc<str>)>>>;

/// Sends a request to wherever the copies are.
type Post = Rc<dyn Fn(Request)>;

pub(crate) struct Replayer {
    post: Post,
    current: Current,
    copies: Cell<u64>,
}

/// A workflow in the thread's memory. Dropping this drops it there.
pub(super) struct LiveCopy {
    pub number: u64,
    post: Post,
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
    /// A second copy checks the first.
    pub twice: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly every one is a pass")]
pub(super) enum Done {
    /// With whether the copy can serve another.
    Pass(Pass, bool),
    Refused(Failure),
    /// The copy's interpreter has ended, and is `blamed` on this run if it died in its pass.
    Lost {
        cause: Failure,
        blamed: bool,
    },
    Answer(Result<Json, Failure>),
}

impl Done {
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Pass(pass, _) => pass.payload_bytes(),
            Self::Answer(answer) => answer.as_ref().map_or(0, |answer| answer.as_str().len()),
            Self::Refused(_) | Self::Lost { .. } => 0,
        }
    }
}

/// The channel is bounded by its senders: a job for each message in hand, and one request to forget for each copy.
enum Request {
    Run(VecDeque<Job>, usize, oneshot::Sender<(Vec<Done>, VecDeque<Job>)>),
    Forget(u64),
}

/// The workflows that are in memory.
struct Copies {
    replays: HashMap<u64, Twins>,
    passes: u64,
    current: Current,
}

impl Replayer {
    /// The thread starts when it is first needed.
    pub fn on_own_thread() -> Self {
        let current = Current::default();
        let shown = current.clone();
        let thread = LazyCell::new(move || {
            let ((sender, requests), span) = (mpsc::channel(), tracing::Span::current());
            let serve = move || {
                let (_span, mut copies) = (span.entered(), Copies::new(shown));
                requests.into_iter().for_each(|request| copies.serve(request));
            };
            let thread = std::thread::Builder::new().name("durable-replay".into()).stack_size(STACK_BYTES);
            thread.spawn(serve).expect("a worker can start a thread");
            sender
        });
        Self { post: Rc::new(move |request| drop(thread.send(request))), current, copies: 0.into() }
    }

    /// For a simulation, which has one thread.
    #[cfg(test)]
    pub fn inline() -> Self {
        let copies = std::cell::RefCell::new(Copies::new(Current::default()));
        let current = copies.borrow().current.clone();
        Self { post: Rc::new(move |request| copies.borrow_mut().serve(request)), current, copies: 0.into() }
    }

    pub(super) fn new_copy(&self) -> LiveCopy {
        self.copies.update(|copies| copies + 1);
        LiveCopy { number: self.copies.get(), post: self.post.clone() }
    }

    /// Stops once the jobs have made more than `most` bytes, and gives back those that are left.
    pub(super) fn run(
        &self,
        jobs: VecDeque<Job>,
        most: usize,
    ) -> impl Future<Output = (Vec<Done>, VecDeque<Job>)> + Unpin + use<> {
        let (reply, done) = oneshot::channel();
        (self.post)(Request::Run(jobs, most, reply));
        done.map(|done| done.expect("the replay thread catches a workflow's panics"))
    }

    /// Returns when one pass has gone on for `limit`. It counts ticks, so that a frozen process blames no pass.
    pub(super) async fn watch(&self, limit: Duration) -> Error {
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
}

impl Drop for LiveCopy {
    fn drop(&mut self) {
        (self.post)(Request::Forget(self.number));
    }
}

impl Copies {
    fn new(current: Current) -> Self {
        Self { replays: HashMap::new(), passes: 0, current }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Forget(copy) => drop(self.replays.remove(&copy)),
            Request::Run(mut jobs, most, reply) => {
                let (mut done, mut bytes) = (Vec::new(), 0);
                while let Some(job) = jobs.pop_front_if(|_| bytes <= most) {
                    self.passes += 1;
                    self.show(Some((self.passes, job.identity.id.clone())));
                    bytes += done.push_mut(self.run(job)).payload_bytes();
                }
                self.show(None);
                reply.send((done, jobs)).ok();
            }
        }
    }

    fn show(&self, pass: Option<(u64, Arc<str>)>) {
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = pass;
    }

    fn run(&mut self, job: Job) -> Done {
        let Job { copy, code, identity, journal, now, budget, query, twice } = job;
        let _span = tracing::error_span!("pass", run = &*identity.id, workflow = &*identity.workflow).entered();
        let fresh = || Replay::new(code.clone(), identity.clone(), ambient::entropy).within(budget);
        let mut twins =
            self.replays.remove(&copy).unwrap_or_else(|| Twins { first: fresh(), second: twice.then(fresh) });
        let done = match query {
            Some((name, argument)) => {
                Done::Answer(twins.first.inspect(journal).and_then(|()| twins.first.query(&name, &argument)))
            }
            None => twins.advance(journal, now).map_or_else(Done::Refused, |pass| {
                let live = twins.first.is_live();
                self.replays.extend(live.then_some((copy, twins)));
                Done::Pass(pass, live)
            }),
        };
        match done {
            Done::Refused(cause) | Done::Answer(Err(cause))
                if [kind::DEATHS, kind::INTERRUPTED].contains(&cause.kind()) =>
            {
                Done::Lost { blamed: cause.kind() == kind::DEATHS, cause }
            }
            done => done,
        }
    }
}
