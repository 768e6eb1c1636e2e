//! Polls one workflow until it has nothing more to do, and catches the ways in which user code can misbehave.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    task::{self, Poll, Wake, Waker},
    thread::{self, ThreadId},
};

use futures_util::future::LocalBoxFuture;

use super::{Result, handlers::Handlers, state::Shared};
use crate::journal::{Failure, Json, kind};

pub(super) struct Task {
    /// The workflow's function, or `None` once it has ended.
    future: Option<LocalBoxFuture<'static, Result<Json>>>,
    handlers: Handlers,
    /// How the function ended. The run ends the same way once no handler is running and `detached` is empty.
    end: Option<End>,
    /// The undos of sagas that were dropped.
    detached: Vec<LocalBoxFuture<'static, Result<()>>>,
    flag: Arc<Flag>,
}

/// How a workflow stopped for good.
pub(super) enum End {
    Returned(Result<Json>),
    Panicked(Failure),
    Continued(Json),
}

struct Flag {
    thread: ThreadId,
    woken: AtomicBool,
    woken_from_outside: AtomicBool,
}

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        let flag = if thread::current().id() == self.thread { &self.woken } else { &self.woken_from_outside };
        flag.store(true, SeqCst);
    }
}

impl Task {
    pub fn new(future: LocalBoxFuture<'static, Result<Json>>) -> Self {
        let flag = Flag { thread: thread::current().id(), woken: true.into(), woken_from_outside: false.into() };
        Self {
            future: Some(future),
            handlers: Handlers::default(),
            end: None,
            detached: Vec::new(),
            flag: Arc::new(flag),
        }
    }

    /// Hands out turns until none is left. An error is a reason to stall the run.
    pub fn run(&mut self, state: &Shared) -> Result<Option<End>> {
        let end = catch_unwind(AssertUnwindSafe(|| self.run_until_quiet(state)))
            .unwrap_or_else(|panic| Some(End::Panicked(Failure::panicked(&*panic))));
        let mistake = match &end {
            _ if self.flag.woken_from_outside.load(SeqCst) => Some("was woken by another thread".into()),
            Some(End::Panicked(panic)) if panic.message().contains("Tokio") => {
                Some(format!("used tokio, which panicked ({})", panic.message()))
            }
            None if state.borrow().turns.is_idle() => Some("awaits something that its context did not give it".into()),
            _ => None,
        };
        let remedy = "use Context::sleep for time, and an activity for I/O and threads";
        let mistake =
            mistake.map(|what| Failure::new(kind::NOT_DURABLE, format_args!("the workflow {what}: {remedy}")));
        state.borrow().fault.clone().or(mistake).map_or(Ok(end), Err)
    }

    fn run_until_quiet(&mut self, state: &Shared) -> Option<End> {
        loop {
            if let Some(end) = self.poll_with_conditions(state) {
                return Some(end);
            }
            let mut state = state.borrow_mut();
            if state.fault.is_some() {
                return None;
            }
            match state.turns.next() {
                Some(waker) => waker.wake(),
                None if state.deliver_cancel() => {}
                None => return None,
            }
        }
    }

    fn poll_with_conditions(&mut self, state: &Shared) -> Option<End> {
        let mut moved = self.flag.woken.load(SeqCst);
        if let Some(end) = self.poll(state) {
            return Some(end);
        }
        while moved {
            {
                let state = &mut *state.borrow_mut();
                state.progressed = false;
                state.conditions.iter().filter_map(|&id| state.turns.waker(id)).for_each(Waker::wake);
            }
            if let Some(end) = self.poll(state) {
                return Some(end);
            }
            moved = state.borrow().progressed;
        }
        None
    }

    fn poll(&mut self, state: &Shared) -> Option<End> {
        let waker = Waker::from(self.flag.clone());
        let task = &mut task::Context::from_waker(&waker);
        while self.flag.woken.swap(false, SeqCst) {
            if let Some(polled) = self.future.as_mut().map(|future| future.as_mut().poll(task)) {
                let continued = state.borrow_mut().continuation.take().map(End::Continued);
                self.end =
                    continued.or(if let Poll::Ready(outcome) = polled { Some(End::Returned(outcome)) } else { None });
                if self.end.is_some() {
                    self.end_function(state);
                }
            }
            if (self.future.is_some() || self.handlers.is_running())
                && let Err(failure) = self.handlers.poll(state, task)
            {
                self.end = Some(End::Returned(Err(failure)));
                self.end_function(state);
            }
            self.detached.append(&mut state.borrow_mut().undos.detached);
            let mut failed = None;
            self.detached.retain_mut(|undos| {
                failed.is_some() || undos.as_mut().poll(task).map(|outcome| failed = outcome.err()).is_pending()
            });
            if let Some(failure) = failed {
                return Some(End::Returned(Err(failure)));
            }
            if self.detached.is_empty() && !self.handlers.is_running() && self.end.is_some() {
                return self.end.take();
            }
        }
        None
    }

    /// Drops the workflow's function, which has ended. The handlers are dropped too, unless the function has succeeded,
    /// in which case those that are running may finish.
    fn end_function(&mut self, state: &Shared) {
        state.borrow_mut().has_continued = matches!(self.end, Some(End::Continued(_)));
        self.handlers.adopt(state);
        let future = self.future.take();
        // A panic has been reported by its hook, and the function is over either way.
        catch_unwind(AssertUnwindSafe(|| drop(future))).ok();
        if state.borrow().is_strict() && matches!(self.end, Some(End::Returned(Ok(_)) | End::Continued(_))) {
            let bug = state.borrow().unawaited.bug(state.borrow().clock.event);
            match bug {
                Some(bug) => self.end = Some(End::Panicked(bug)),
                None if self.handlers.close(state) => return,
                None => {}
            }
        }
        let handlers = std::mem::take(&mut self.handlers);
        catch_unwind(AssertUnwindSafe(|| drop(handlers))).ok();
    }
}
