//! The proxy that stands for an app's workflow in the engine. The proxy makes the steps that the interpreter asks for,
//! and reports their outcomes one at a time. So the code that orders waits, and matches steps against the journal, is
//! the same as for a Rust workflow.

use std::{
    cell::Cell,
    collections::BTreeMap,
    future::{pending, poll_fn},
    io,
    panic::resume_unwind,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    task::Poll,
    time::{Duration, UNIX_EPOCH},
};

use durable_core::{
    journal::{Failure, Invalid, Json, Step, check_name, kind, millis},
    limit::storable_key,
    registry::Debugger,
    secrets::mask,
    workflow::{Call, Code, Context, Received, Reply, Result, Saga, Set},
};
use futures_util::{FutureExt, TryFutureExt, future::LocalBoxFuture};

use super::connection::Host;
use crate::apps::{
    frames::{ActivityCall, Ambient, Answer, Awaited, FromWorkflow, Outcome, Question, Text, ToWorkflow, garbled},
    process::log,
};

/// One copy of a workflow in an interpreter. Dropping this has the interpreter unwind the copy.
struct Remote {
    host: Box<dyn Host>,
    number: u64,
    /// Whether the interpreter still has the copy. The interpreter forgets a copy that has ended without being told,
    /// unless the copy answers queries.
    is_kept: Cell<bool>,
}

/// The engine's side of one copy of a workflow. The fields are dropped in this order, as a Rust workflow's steps would
/// be dropped before its sagas.
struct Proxy {
    waits: Set<LocalBoxFuture<'static, Result<Arrival>>>,
    sagas: BTreeMap<usize, Saga>,
    replies: BTreeMap<String, Reply<Json>>,
    shields: Vec<LocalBoxFuture<'static, ()>>,
    /// The step of each wait for an activity or a child run.
    steps: BTreeMap<usize, Step>,
    /// The name of the signal that the interpreter is being told of, and whether it is an update.
    offered: Option<(String, bool)>,
    answers_queries: bool,
    end: Option<End>,
    remote: Rc<Remote>,
    cx: Context,
}

enum Arrival {
    Value(Json),
    Signal(Received),
}

enum End {
    Return(Result<Json>),
    Continue(Json),
    Bug(Failure),
    Stall(Failure),
}

/// The number of the wait that only a request to cancel ends. This wait is the first, so the workflow learns of a
/// cancellation before any of its steps does.
const WATCH: usize = 0;

/// Returns workflow code that runs in an interpreter. `host` returns `None` while no interpreter is available.
pub(in crate::apps) fn code(host: impl Fn() -> Option<Box<dyn Host>> + Send + Sync + 'static) -> Code {
    static COPIES: AtomicU64 = AtomicU64::new(1);
    Code::of_json(move |cx, input| {
        let remote = host().map(|host| Remote { host, number: COPIES.fetch_add(1, Relaxed), is_kept: false.into() });
        async move {
            let Some(remote) = remote.map(Rc::new) else { return cx.stall(Failure::no_interpreter()).await };
            let (sagas, replies, shields, steps, offered, answers_queries, end) = Default::default();
            Proxy { waits: Set::new([]), sagas, replies, shields, steps, offered, answers_queries, end, remote, cx }
                .run(input)
                .await
        }
        .boxed_local()
    })
}

/// Asks whether an activity would accept an input, and for its limit key. An interpreter of workflows can answer, since it loads the app's
/// activities too.
pub(in crate::apps) fn check_input(host: Box<dyn Host>, activity: &str, input: &Json, format: i64) -> Result<String> {
    let remote = Remote { host, number: 0, is_kept: false.into() };
    remote
        .ask(&ToWorkflow::Check { activity, input: Text::of_value(input), format })
        .map(|key| key.decode("limit key").unwrap_or_default())
}

impl Remote {
    /// Runs one exchange. `hear` handles each frame, and returns the reply to a frame that needs one. What is printed
    /// goes to the log of the run `of`. Returns whether the workflow read its clock.
    fn talk(
        &self,
        frame: &ToWorkflow<'_>,
        of: Option<&Context>,
        mut hear: impl FnMut(FromWorkflow) -> io::Result<Option<Outcome>>,
    ) -> Result<bool> {
        let connection = self.host.connection().ok_or_else(Failure::no_interpreter)?;
        let mut exchange = connection.exchange().ok_or_else(Failure::no_interpreter)?;
        let mut talk = || {
            exchange.send(frame)?;
            loop {
                match exchange.next()? {
                    FromWorkflow::Idle { read_clock } => return Ok(read_clock),
                    FromWorkflow::Log { text } => log(&text, |line| of.map_or((), |cx| cx.log(line))),
                    FromWorkflow::Debugging => connection.debugger.as_deref().map_or((), Debugger::note_in_use),
                    frame => hear(frame)?.map_or(Ok(()), |reply| exchange.send(&ToWorkflow::Reply(reply)))?,
                }
            }
        };
        talk().map_err(|error| self.host.lost(error))
    }

    /// Runs an exchange in which the interpreter only returns an answer.
    fn ask(&self, question: &ToWorkflow<'_>) -> Result<Json> {
        let mut answer = Ok(Json::default());
        self.talk(question, None, |frame| {
            let FromWorkflow::Return(outcome) = frame else { return Err(garbled("a query only returns")) };
            answer = outcome.read("query's answer");
            Ok(None)
        })?;
        answer
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let Some(connection) = self.host.connection() else { return };
        for copy in connection.take_unforgotten().into_iter().chain(self.is_kept.get().then_some(self.number)) {
            if self.talk(&ToWorkflow::Forget { copy }, None, |frame| Ok(refusal(&frame))).is_err() {
                connection.forget_later(copy);
            }
        }
    }
}

/// Returns the reply to a frame from a workflow that has ended: a question is refused, and other frames get no reply.
fn refusal(frame: &FromWorkflow) -> Option<Outcome> {
    matches!(frame, FromWorkflow::Ask { .. }).then(|| Outcome::of::<()>(Err(Failure::cancelled())))
}

impl Proxy {
    async fn run(mut self, input: Json) -> Result<Json> {
        let (copy, workflow, run_id) = (self.remote.number, self.cx.workflow(), self.cx.run_id());
        self.watch();
        poll_fn(|task| Poll::Ready(self.waits.poll_next(task.waker()).is_pending())).await;
        let (input, format, ambient) = (Text::of_value(&input), self.cx.format(), self.ambient());
        self.tell(&ToWorkflow::Start { copy, workflow: &workflow, run_id: &run_id, input, format, ambient });
        loop {
            match self.end.take() {
                Some(End::Return(outcome)) => return outcome,
                Some(End::Continue(input)) => return self.cx.continue_with(input).await,
                Some(End::Stall(cause)) => return self.cx.stall(cause).await,
                Some(End::Bug(bug)) => resume_unwind(Box::new(bug)),
                None => {}
            }
            let (wait, arrival) = poll_fn(|task| self.waits.poll_next(task.waker())).await;
            let ambient = self.ambient();
            let (outcome, key, rejected) = match arrival {
                Err(failure) if wait == WATCH => {
                    self.watch();
                    self.tell(&ToWorkflow::Cancel { copy, failure: Text::of(&failure), ambient });
                    continue;
                }
                Err(failure) => (Err(failure), None, false),
                Ok(Arrival::Value(value)) => (Ok(value), None, false),
                Ok(Arrival::Signal(Received { name, key, payload, is_mistyped, reply })) => {
                    self.offered = Some((name, reply.is_some()));
                    self.replies.extend(reply.map(|reply| (key.clone(), reply)));
                    (Ok(payload), Some(key), is_mistyped)
                }
            };
            let (key, outcome) = (key.as_deref(), Outcome::of_value(outcome));
            self.tell(&ToWorkflow::Resolve { copy, wait, key, rejected, outcome, ambient });
        }
    }

    fn ambient(&self) -> Option<Ambient> {
        self.cx.clock_and_seed().map(|(now, seed)| Ambient { now, seed })
    }

    fn watch(&mut self) {
        let cx = self.cx.clone();
        self.waits.insert(WATCH, async move { cx.until(|| false).await.map(|()| unreachable!()) }.boxed_local());
    }

    fn tell(&mut self, frame: &ToWorkflow<'_>) {
        let (remote, cx) = (self.remote.clone(), self.cx.clone());
        let talked = remote
            .talk(frame, Some(&cx), |frame| if self.end.is_some() { Ok(refusal(&frame)) } else { self.hear(frame) });
        if talked.is_ok() {
            remote.is_kept.set(self.end.is_none() || self.answers_queries);
        }
        match talked {
            Ok(true) => self.cx.note_clock_read(),
            Ok(false) => {}
            Err(cause) => self.end = Some(End::Stall(cause)),
        }
        self.offered = None;
    }

    fn hear(&mut self, frame: FromWorkflow) -> io::Result<Option<Outcome>> {
        let cx = &self.cx;
        match frame {
            FromWorkflow::Idle { .. } | FromWorkflow::Log { .. } | FromWorkflow::Debugging => {
                unreachable!("every exchange has these")
            }
            FromWorkflow::Ask { about } => return Ok(Some(self.reply(about))),
            FromWorkflow::Wait { wait: WATCH, .. } | FromWorkflow::Drop { wait: WATCH } => {
                return Err(garbled("waits are numbered from 1"));
            }
            FromWorkflow::Wait { wait, on } => {
                let future = self.wait(wait, on).unwrap_or_else(|failure| async { Err(failure) }.boxed_local());
                self.waits.insert(wait, future);
            }
            FromWorkflow::Drop { wait } => self.waits.remove(wait),
            FromWorkflow::Shield => self.shields.push(cx.shield(pending()).boxed_local()),
            FromWorkflow::Unshield => drop(self.shields.pop()),
            FromWorkflow::Saga { saga } => drop(self.sagas.insert(saga, Saga::new(cx))),
            FromWorkflow::Undo { saga, call, of } => {
                let (name, steps) = (call.name.clone(), cx.clone());
                let undo = async move { call_activity(&steps, call)?.outcome().await.map(drop) }.boxed_local();
                let saga = self.sagas.entry(saga).or_insert_with(|| Saga::new(cx));
                saga.add_call(of.map(|wait| self.steps.get(&wait).copied()), name, undo);
            }
            FromWorkflow::Keep { saga } => self.sagas.remove(&saga).iter().for_each(Saga::keep),
            FromWorkflow::Answer(Answer { key, outcome }) => {
                cx.answer(key.clone(), outcome.read("update's answer"));
                self.replies.remove(&key);
            }
            FromWorkflow::Reject { key, failure } => {
                let (name, is_update) = self.offered.take().ok_or_else(|| garbled("there is no signal to reject"))?;
                cx.reject(&name, key.clone(), failure.failure(), is_update);
                self.replies.remove(&key);
            }
            FromWorkflow::OnQuery { name } => {
                let (remote, query) = (self.remote.clone(), name.clone());
                cx.on_query_by_name(&name, move |argument| {
                    remote.ask(&ToWorkflow::Query {
                        copy: remote.number,
                        name: &query,
                        argument: Text::of_value(argument),
                    })
                });
                self.answers_queries = true;
            }
            FromWorkflow::Return(outcome) => {
                self.end = Some(match outcome.value().map(|text| text.value("workflow's result")) {
                    Some(Err(invalid @ Invalid::TooLarge(_))) => End::Stall(Failure::invalid(invalid)),
                    Some(result) => End::Return(result.map_err(Failure::invalid)),
                    None => End::Return(outcome.read("workflow's result")),
                })
            }
            FromWorkflow::Continue { input } => {
                let input = input.value("input").map_err(Failure::invalid);
                self.end = Some(input.map_or_else(|invalid| End::Return(Err(invalid)), End::Continue));
            }
            FromWorkflow::Bug { failure } => {
                let bug = failure.failure().of_kind(kind::PANIC);
                tracing::error!("the workflow has a bug: {:?}", mask(bug.message()));
                log(&bug.stack().unwrap_or_default(), |line| cx.log(line));
                self.end = Some(End::Bug(bug));
            }
            FromWorkflow::NotDurable { message } => {
                self.end = Some(End::Stall(Failure::new(kind::NOT_DURABLE, message)))
            }
        }
        Ok(None)
    }

    fn wait(&mut self, wait: usize, on: Awaited) -> Result<LocalBoxFuture<'static, Result<Arrival>>> {
        let cx = self.cx.clone();
        let null = |()| Arrival::Value(Json::default());
        let mut step = |call: Call<Json>| {
            self.steps.extend(call.step().map(|step| (wait, step)));
            call.outcome().map_ok(Arrival::Value).boxed_local()
        };
        Ok(match on {
            Awaited::Activity(call) => step(call_activity(&cx, call)?),
            Awaited::Child { name, input, id, on_parent_close } => {
                let input = input.value("child's input").map_err(Failure::invalid)?;
                step(cx.child_with(id.as_deref(), &name, on_parent_close, Ok(input)))
            }
            Awaited::Sleep { ms } => cx.sleep(Duration::from_millis(ms)).map_ok(null).boxed_local(),
            Awaited::SleepUntil { unix_ms } => {
                cx.sleep_until(UNIX_EPOCH + Duration::from_millis(unix_ms)).map_ok(null).boxed_local()
            }
            Awaited::Settled { undone } => {
                cx.settled_with(undone.and_then(|wait| self.steps.get(&wait).copied())).map_ok(null).boxed_local()
            }
            Awaited::Signal { name } => {
                async move { cx.receive_any_type(name, false).await.map(Arrival::Signal) }.boxed_local()
            }
            Awaited::Update { name } => {
                async move { cx.receive_any_type(name, true).await.map(Arrival::Signal) }.boxed_local()
            }
            Awaited::Unwind { saga, cause } => {
                let saga = self.sagas.remove(&saga).unwrap_or_else(|| Saga::new(&cx));
                saga.unwind(cause.failure()).map_ok(null).boxed_local()
            }
        })
    }

    fn reply(&self, question: Question) -> Outcome {
        let (cx, value) = (&self.cx, |text: Text, what| text.value(what).map_err(Failure::invalid));
        let record = |name: &str, value| {
            check_name("value's name", name).map_err(Failure::invalid)?;
            cx.record_json(name, || value)
        };
        match question {
            Question::Now => Outcome::of(Ok(millis(cx.now().duration_since(UNIX_EPOCH).unwrap_or_default()))),
            Question::Random => Outcome::of(Ok(cx.random())),
            Question::Uuid => Outcome::of(Ok(cx.uuid())),
            Question::Recall { .. } if cx.next_step_is_new() => Outcome::default(),
            Question::Recall { name } => Outcome::of_value(record(&name, Json::default())),
            Question::Record { name, value: text } => {
                let recorded = cx.for_step("recorded value", text.value("recorded value")).map_err(Failure::invalid);
                Outcome::of_value(recorded.and_then(|value| record(&name, value)))
            }
            Question::Changed { name } => {
                Outcome::of(check_name("change's name", &name).map_err(Failure::invalid).map(|()| cx.changed(&name)))
            }
            Question::HasSignal { name } => Outcome::of(Ok(cx.has_signal(&name))),
            Question::AllowLate { name } => Outcome::of(cx.allow_late_by_name(&name)),
            Question::Progress { value: text } => {
                Outcome::of(value(text, "progress").and_then(|it| cx.set_progress(&it)))
            }
            Question::Stream { value: text } => Outcome::of(value(text, "stream's item").and_then(|it| cx.stream(&it))),
            Question::Label { name, value } => Outcome::of(cx.set_label(&name, value)),
        }
    }
}

fn call_activity(cx: &Context, ActivityCall { name, input, options, limit_key }: ActivityCall) -> Result<Call<Json>> {
    let input = input.value("activity's input").map_err(Failure::invalid)?;
    Ok(cx.call_with(&name, options.into(), limit_key.map(storable_key).unwrap_or_default(), Ok(input)))
}
