//! The threads on which workflows are polled. They have no tokio context, so a workflow that uses tokio by mistake fails at once.
//!
//! One thread is enough until a pass is slow. That pass then keeps its thread, and other runs are replayed on the next.

use std::{
    cell::{Cell, LazyCell},
    collections::VecDeque,
    rc::Rc,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use durable_core::{
    error::Error,
    journal::Failure,
    registry::{BadRuns, Debugger, Problem, Registry},
    timings,
    timings::SLOW_PASS,
};
use futures_util::{FutureExt, future::LocalBoxFuture};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep, timeout},
};

use super::copies::{Copies, Done, Place, ReplayTask};

const LOOK_AGAIN: Duration = Duration::from_millis(25);
const MOST_THREADS: usize = 6;
const STACK_BYTES: usize = 16 * 1024 * 1024;

/// Sends a request to the thread that holds the workflows.
type Sender = Rc<dyn Fn(Request)>;

pub struct Replayer {
    threads: Vec<Thread>,
    copies: Cell<u64>,
    bad_runs: Arc<BadRuns>,
    debugger: Arc<Debugger>,
}

struct Thread {
    post: Sender,
    current: Arc<Mutex<Option<Current>>>,
    /// How many events the thread has fed to workflows.
    fed: Arc<AtomicU64>,
}

/// The pass under way on a thread.
#[derive(Clone, PartialEq)]
struct Current {
    began: Instant,
    run: Arc<str>,
}

/// A handle on a workflow in a replay thread's memory. Dropping the handle drops the workflow on that thread.
pub(super) struct LiveCopy {
    pub place: Place,
    post: Sender,
}

/// The results of a batch of tasks, in the order of the tasks.
pub(super) struct Ran {
    pub done: Vec<Done>,
    /// The result of the task after those that are `done`, if that task is still running.
    pub slow: Option<LocalBoxFuture<'static, Done>>,
    pub left: VecDeque<ReplayTask>,
}

/// A request to a replay thread. The channel needs no bound: there is at most one task for each message in flight, and
/// one `Forget` for each copy.
enum Request {
    /// Runs a batch, and stops once its tasks have produced more than the given number of bytes.
    Run(Arc<Mutex<Batch>>, usize, oneshot::Sender<()>),
    Forget(u64),
}

/// The tasks for one thread. The sender can withdraw those that have not begun.
struct Batch {
    tasks: VecDeque<ReplayTask>,
    is_running: bool,
    done: Vec<Done>,
}

impl Replayer {
    /// Each thread starts when it is first needed.
    pub fn on_own_threads(registry: &Registry) -> Self {
        let (bad_runs, debugger) = (registry.bad_runs.clone(), registry.debugger.clone());
        Self {
            threads: (0..MOST_THREADS).map(|_| Thread::lazy(debugger.clone())).collect(),
            copies: 0.into(),
            bad_runs,
            debugger,
        }
    }

    /// Runs passes on the caller's thread, since a simulation has only one.
    #[cfg(feature = "simulation")]
    pub fn inline() -> Self {
        let (copies, current) = (std::cell::RefCell::new(Copies::default()), Arc::default());
        let post = Rc::new(move |request| serve(&mut copies.borrow_mut(), &Mutex::default(), request));
        let (fed, bad_runs, debugger) = Default::default();
        Self { threads: vec![Thread { post, current, fed }], copies: 0.into(), bad_runs, debugger }
    }

    pub(super) fn new_copy(&self) -> LiveCopy {
        self.copies.update(|copies| copies + 1);
        let thread = self.free_thread().unwrap_or_default();
        LiveCopy { place: Place { thread, number: self.copies.get() }, post: self.threads[thread].post.clone() }
    }

    /// Other runs wait for a pass that a debugger may have stopped, since they need the same interpreter.
    fn is_slow(&self, thread: &Thread) -> bool {
        thread.has_run_for(SLOW_PASS) && !self.debugger.is_in_use()
    }

    fn free_thread(&self) -> Option<usize> {
        self.threads.iter().position(|thread| !self.is_slow(thread))
    }

    /// Whether a copy's thread is busy with a slow pass while another thread is free. Its run is then better replayed there.
    pub(super) fn is_held_up(&self, copy: Place) -> bool {
        self.is_slow(&self.threads[copy.thread]) && self.free_thread().is_some()
    }

    /// Whether the pass under way on a copy's thread has lasted longer than `time`.
    pub(super) fn has_run_for(&self, copy: Place, time: Duration) -> bool {
        self.threads[copy.thread].has_run_for(time)
    }

    /// Runs the first task, and those after it that share its thread, until they have produced more than `most` bytes.
    pub(super) async fn run(&self, mut tasks: VecDeque<ReplayTask>, most: usize) -> Ran {
        let first = tasks[0].copy;
        let others = tasks.split_off(tasks.iter().take_while(|task| task.copy.thread == first.thread).count());
        let (batch, mut finished) = self.post(tasks, most);
        let mut is_finished = false;
        while !is_finished && !self.is_held_up(first) {
            is_finished = timeout(LOOK_AGAIN, &mut finished).await.is_ok();
        }
        let mut locked = lock(&batch);
        let (mut done, mut left) = (std::mem::take(&mut locked.done), std::mem::take(&mut locked.tasks));
        let slow = locked.is_running.then(|| sole_outcome(batch.clone(), finished).boxed_local());
        // Another caller's slow pass holds the thread, so these tasks are given back. If the slow task is from this
        // batch, the next call does that.
        if !is_finished && slow.is_none() {
            done.extend(left.drain(..).map(|_| Done::Lost { cause: Failure::no_interpreter(), blamed: false }));
        }
        left.extend(others);
        Ran { done, slow, left }
    }

    /// Runs one task, with no timeout.
    pub(super) fn run_one(&self, task: ReplayTask) -> LocalBoxFuture<'static, Done> {
        let (batch, finished) = self.post([task].into(), usize::MAX);
        sole_outcome(batch, finished).boxed_local()
    }

    fn post(&self, tasks: VecDeque<ReplayTask>, most: usize) -> (Arc<Mutex<Batch>>, oneshot::Receiver<()>) {
        let (thread, (reply, finished)) = (&self.threads[tasks[0].copy.thread], oneshot::channel());
        let batch = Arc::new(Mutex::new(Batch { tasks, is_running: false, done: Vec::new() }));
        (thread.post)(Request::Run(batch.clone(), most, reply));
        (batch, finished)
    }

    /// Reports slow passes, and returns when one has spent `limit` on one event. Time is counted in ticks, so that no pass
    /// is blamed for a freeze of the whole process.
    pub(super) async fn watch(&self, limit: Duration) -> Error {
        let (tick, mut watched) =
            ((limit / 8).min(timings::WORTH_REPORTING), vec![(None, Duration::ZERO); self.threads.len()]);
        loop {
            sleep(tick).await;
            for (thread, (pass, lasted)) in self.threads.iter().zip(&mut watched) {
                let current = lock(&thread.current).clone().map(|current| (current, thread.fed.load(Relaxed)));
                *lasted = if current == *pass && !self.debugger.is_in_use() { *lasted + tick } else { Duration::ZERO };
                *pass = current;
                let Some((Current { run, began }, _)) = pass.as_ref().filter(|_| !lasted.is_zero()) else { continue };
                if *lasted >= limit {
                    let limit = humantime::format_duration(limit);
                    return Error::Internal(format!(
                        "a pass of run {run:?} has gone on for {limit}: its workflow loops or blocks"
                    ));
                }
                if began.elapsed() >= timings::WORTH_REPORTING {
                    self.bad_runs.note(run, Problem::Loops, "the workflow's own code loops or blocks for seconds");
                }
            }
        }
    }
}

impl Thread {
    fn lazy(debugger: Arc<Debugger>) -> Self {
        let (current, fed) = (Arc::new(Mutex::default()), Arc::<AtomicU64>::default());
        let (shown, counted) = (current.clone(), fed.clone());
        let sender = LazyCell::new(move || {
            let ((sender, requests), span) = (mpsc::channel(), tracing::Span::current());
            let work = move || {
                let (_span, mut copies) = (span.entered(), Copies::new(counted, debugger));
                for request in requests {
                    serve(&mut copies, &shown, request);
                }
            };
            let thread = std::thread::Builder::new().name("durable-replay".into()).stack_size(STACK_BYTES);
            thread.spawn(work).expect("a worker can start a thread");
            sender
        });
        Self { post: Rc::new(move |request| drop(sender.send(request))), current, fed }
    }

    fn has_run_for(&self, time: Duration) -> bool {
        lock(&self.current).as_ref().is_some_and(|pass| pass.began.elapsed() > time)
    }
}

impl Drop for LiveCopy {
    fn drop(&mut self) {
        (self.post)(Request::Forget(self.place.number));
    }
}

async fn sole_outcome(batch: Arc<Mutex<Batch>>, finished: oneshot::Receiver<()>) -> Done {
    finished.await.ok();
    lock(&batch).done.pop().expect("a replay thread catches a workflow's panics")
}

fn serve(copies: &mut Copies, current: &Mutex<Option<Current>>, request: Request) {
    let (batch, most, reply) = match request {
        Request::Forget(copy) => {
            // Dropping a workflow runs its code too.
            let Some((run, forgotten)) = copies.remove(copy) else { return };
            *lock(current) = Some(Current { began: Instant::now(), run });
            drop(forgotten);
            return *lock(current) = None;
        }
        Request::Run(batch, most, reply) => (batch, most, reply),
    };
    let (mut held, mut bytes) = (lock(&batch), 0);
    while let Some(task) = held.tasks.pop_front_if(|_| bytes <= most) {
        held.is_running = true;
        drop(held);
        *lock(current) = Some(Current { began: Instant::now(), run: task.identity.id.clone() });
        let done = copies.run(task);
        *lock(current) = None;
        held = lock(&batch);
        held.is_running = false;
        bytes += held.done.push_mut(done).payload_bytes();
    }
    drop(held);
    reply.send(()).ok();
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
