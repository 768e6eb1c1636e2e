//! One run of a workflow, with mocks for its steps and a clock that skips.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    marker::PhantomData,
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    family::Family,
    memory::{Memory, Queued},
};
use crate::{
    activity::{ActivityError, Fault},
    contract::{Activity, Query, Signal, Update, Workflow},
    journal::{Event, FORMAT, Failure, Json, ProgressUpdate, Step, Timestamp, millis},
    rules::{Attempted, Body, Completion, completion_on},
    workflow::{Code, Context, Journal, MakeLink, Result, SendSignal, comparable},
};

/// A workflow that never ends must fail its test, not hang it.
const MAX_ROUNDS: usize = 100_000;

type Mock = Box<dyn FnMut(&Json) -> Result<Json, Fault>>;

/// A run of a workflow whose result is an `O`. See the [module's example](super).
///
/// Nothing runs until a method needs it to, so add the mocks first. Mocks take no time, but backoffs and deadlines
/// apply as they would in a worker. If the run would stall, or a step has no mock, the method panics and says why.
#[deny(missing_docs)]
pub struct TestRun<O> {
    family: Family,
    activities: HashMap<&'static str, Mock>,
    children: HashMap<&'static str, Mock>,
    calls: Vec<(String, Json)>,
    result: PhantomData<fn() -> O>,
}

#[deny(missing_docs)]
impl<O: Serialize + DeserializeOwned> TestRun<O> {
    /// Creates a run of `function` with this input.
    pub fn new<I, F>(
        workflow: Workflow<I, O>,
        function: impl Fn(Context, I) -> F + Send + Sync + 'static,
        input: &I,
    ) -> Self
    where
        I: Serialize + DeserializeOwned,
        F: Future<Output = Result<O>> + 'static,
    {
        Self::of_code(Code::new(function), workflow.name, encode(input))
    }

    #[doc(hidden)]
    pub fn of_code(code: Code, workflow: &str, input: Json) -> Self {
        let family = Family::new(Memory::new(code, workflow, input));
        let (activities, children, calls, result) = Default::default();
        let mut run = Self { family, activities, children, calls, result };
        run.add_mock(SendSignal::ACTIVITY, false, Box::new(|_| Ok(Json::default())));
        run.add_mock(MakeLink::ACTIVITY, false, Box::new(|_| Ok(encode(&String::from("/api/links/test")))));
        run
    }

    /// Starts the run's clock at `time`, in place of the first moment of 2025. Call this before the run is driven.
    pub fn starting_at(&mut self, time: SystemTime) -> &mut Self {
        let now = Timestamp(millis(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()));
        self.family.members[0].memory = self.memory().started_at(now);
        self
    }

    /// Mocks an activity. The mock is called once for each attempt.
    pub fn mock<I: Serialize + DeserializeOwned, R: Serialize + DeserializeOwned, E: Serialize + DeserializeOwned>(
        &mut self,
        activity: Activity<I, R, E>,
        mut mock: impl FnMut(I) -> Result<R, ActivityError<E>> + 'static,
    ) -> &mut Self {
        let mock = move |input: &Json| {
            mock(decode(input)).map(|result| encode(&result)).map_err(|error| error.into_fault(FORMAT))
        };
        self.activities.insert(activity.name, Box::new(mock));
        self
    }

    /// Mocks a child workflow.
    pub fn mock_child<I: Serialize + DeserializeOwned, R: Serialize + DeserializeOwned>(
        &mut self,
        workflow: Workflow<I, R>,
        mut mock: impl FnMut(I) -> Result<R> + 'static,
    ) -> &mut Self {
        let mock = move |input: &Json| mock(decode(input)).map(|result| encode(&result)).map_err(Fault::new);
        self.children.insert(workflow.name, Box::new(mock));
        self
    }

    /// Runs the real code of a child workflow, on the same clock and with the same mocks. The child is cancelled,
    /// terminated or abandoned as it would be in a worker.
    pub fn real_child<
        I: Serialize + DeserializeOwned,
        R: Serialize + DeserializeOwned,
        F: Future<Output = Result<R>> + 'static,
    >(
        &mut self,
        workflow: Workflow<I, R>,
        function: impl Fn(Context, I) -> F + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_real_child(workflow.name, Code::new(function));
        self
    }

    #[doc(hidden)]
    pub fn add_real_child(&mut self, name: &'static str, code: Code) {
        self.family.workflows.insert(name, code);
    }

    /// Adds the mock of an activity or a child. A child's mock replaces any real code that was added for it.
    #[doc(hidden)]
    pub fn add_mock(&mut self, name: &'static str, child: bool, mock: Mock) {
        self.family.workflows.retain(|real, _| !child || *real != name);
        if child { &mut self.children } else { &mut self.activities }.insert(name, mock);
    }

    /// Moves the clock forward, and runs everything that falls due on the way.
    pub fn advance(&mut self, time: Duration) {
        let end = Timestamp(self.memory().now().0 + millis(time));
        self.run_until(end);
        self.family.set_clock(end);
    }

    /// Sends a signal, and runs everything that follows without moving the clock.
    pub fn signal<T: Serialize + DeserializeOwned>(&mut self, signal: Signal<T>, payload: &T) {
        self.send(0, signal.name, encode(payload));
    }

    /// Like [`signal`](Self::signal), but sends to the [real child](Self::real_child) that has this id.
    pub fn signal_child<T: Serialize + DeserializeOwned>(&mut self, id: &str, signal: Signal<T>, payload: &T) {
        self.send_to_child(id, signal.name, encode(payload));
    }

    #[doc(hidden)]
    pub fn send_to_child(&mut self, id: &str, name: &str, payload: Json) {
        self.advance(Duration::ZERO);
        let child = self.family.members.iter().position(|member| *member.memory.head().id == *id);
        self.send(child.unwrap_or_else(|| panic!("no real child has the id {id:?}")), name, payload);
    }

    /// Sends an update, and skips time until it is answered.
    pub fn update<T: Serialize + DeserializeOwned, A: Serialize + DeserializeOwned>(
        &mut self,
        update: Update<T, A>,
        payload: &T,
    ) -> Result<A> {
        self.update_with(update.name, encode(payload)).map(|answer| decode(&answer))
    }

    #[doc(hidden)]
    pub fn update_with(&mut self, name: &str, payload: Json) -> Result<Json> {
        let (asked, sent) = (self.memory().entries.len(), self.send(0, name, payload));
        self.skip_until("the update is answered", |memory| {
            memory.entries[asked..].iter().find_map(|entry| match &entry.event {
                Event::SignalAnswered { key, answer } if *key == sent => Some(Ok(answer.clone())),
                Event::SignalRejected { key, error, .. } if *key == sent => Some(Err(error.clone())),
                _ => None,
            })
        })
    }

    /// Asks a query.
    pub fn query<T: Serialize + DeserializeOwned, A: Serialize + DeserializeOwned>(
        &mut self,
        query: Query<T, A>,
        argument: &T,
    ) -> Result<A> {
        self.query_with(query.name, &encode(argument)).map(|answer| decode(&answer))
    }

    #[doc(hidden)]
    pub fn query_with(&mut self, name: &str, argument: &Json) -> Result<Json> {
        self.advance(Duration::ZERO);
        let mut replay = self.memory().fresh();
        replay.inspect(self.memory().journal(self.memory().head().began, self.memory().last()))?;
        replay.query(name, argument)
    }

    /// Asks the run to cancel, and runs everything that follows without moving the clock.
    pub fn cancel(&mut self) {
        self.deliver(0, Event::CancelRequested { error: Failure::cancelled() });
    }

    /// Skips time until the run ends.
    pub fn result(&mut self) -> Result<O> {
        self.ending().map(|result| decode(&result))
    }

    #[doc(hidden)]
    pub fn ending(&mut self) -> Result<Json> {
        self.skip_until("the run ends", Memory::ending)
    }

    /// How far the clock has moved.
    pub fn elapsed(&self) -> Duration {
        self.memory().now().since(self.memory().head().created)
    }

    /// The input of each attempt at an activity so far, in order.
    pub fn calls<I: Serialize + DeserializeOwned, R, E>(&self, activity: Activity<I, R, E>) -> Vec<I> {
        self.calls.iter().filter(|(name, _)| name == activity.name).map(|(_, input)| decode(input)).collect()
    }

    /// The items that the workflow has [streamed](Context::stream) so far.
    pub fn streamed<T: DeserializeOwned>(&self) -> Vec<T> {
        self.progress_update().flat_map(ProgressUpdate::items).map(|item| parse(item)).collect()
    }

    /// The progress that the workflow last [set](Context::set_progress).
    pub fn progress<T: DeserializeOwned>(&self) -> Option<T> {
        self.progress_update().filter_map(|progress_update| progress_update.progress.as_deref()).last().map(parse)
    }

    /// The labels that the workflow has [set](Context::set_label).
    pub fn labels(&self) -> BTreeMap<String, String> {
        self.progress_update().flat_map(|progress_update| progress_update.labels.clone()).collect()
    }

    /// Checks that the workflow is deterministic: from each prefix of its journal that a crash could leave, a fresh
    /// copy must decide exactly what this run did next, inputs and result included. So must each real child.
    pub fn assert_replays(&self) {
        let passes = self.family.members.iter().flat_map(|it| it.passes.iter().map(|pass| (&it.memory, pass)));
        for (memory, (pass, [began, consumed, read], now)) in passes {
            let mut journal = Journal { consumed: *consumed, ..memory.journal(*began, *read) };
            // Recorded values may differ between copies, so the fresh copy is given the original values.
            let is_recorded = |event: &Event| matches!(event, Event::ValueRecorded { .. });
            let after = &memory.entries[read.0 as usize..];
            journal.entries.extend(
                after
                    .iter()
                    .filter(|it| is_recorded(&it.event))
                    .take(pass.decisions.iter().filter(|it| is_recorded(it)).count())
                    .cloned(),
            );
            match memory.fresh().advance(journal, *now) {
                Ok(again) => assert_eq!(
                    comparable(&again.decisions),
                    comparable(&pass.decisions),
                    "replayed up to event {}, the workflow decides what is on the left, and not what it did",
                    read.0
                ),
                Err(cause) => panic!("replayed up to event {}, the run would stall: {cause}", read.0),
            }
        }
    }

    fn memory(&self) -> &Memory {
        &self.family.members[0].memory
    }

    fn progress_update(&self) -> impl Iterator<Item = &ProgressUpdate> {
        self.family.members[0].passes.iter().map(|(pass, ..)| &pass.progress_update)
    }

    #[doc(hidden)]
    pub fn send(&mut self, place: usize, name: &str, payload: Json) -> String {
        self.advance(Duration::ZERO);
        let key = self.family.members[place].memory.last().0.to_string();
        self.deliver(place, Event::signal(name, &key, payload));
        key
    }

    fn deliver(&mut self, place: usize, event: Event) {
        self.advance(Duration::ZERO);
        let memory = &mut self.family.members[place].memory;
        assert!(memory.ending().is_none(), "the run has ended, so nothing more can reach it");
        memory.append(event);
        self.advance(Duration::ZERO);
    }

    fn skip_until<T>(&mut self, what: &str, found: impl Fn(&Memory) -> Option<T>) -> T {
        for _ in 0..MAX_ROUNDS {
            self.run_until(self.family.now());
            if let Some(found) = found(self.memory()) {
                return found;
            }
            match self.family.next_message() {
                Some((due, ..)) => self.family.set_clock(due),
                None => {
                    let live = self.family.live().into_iter().map(|place| self.family.members[place].memory.head());
                    let awaited = Vec::from_iter(live.flat_map(|head| &head.awaited));
                    panic!("no amount of time will do until {what}: the workflow waits for the signals {awaited:?}")
                }
            }
        }
        panic!("the clock was moved {MAX_ROUNDS} times, and still not until {what}");
    }

    /// Runs everything that is due by `end`. Work that is due at the same time is ordered by run, and then by step.
    fn run_until(&mut self, end: Timestamp) {
        for _ in 0..MAX_ROUNDS {
            if self.family.move_on() {
                continue;
            }
            let next = self
                .family
                .next_message()
                .filter(|(due, ..)| *due <= end)
                .map(|(due, place, it)| (due, place, it.clone()));
            let due_now = next.as_ref().filter(|(due, ..)| *due <= self.family.now());
            let mocked = self.family.live().into_iter().find_map(|place| {
                let before =
                    due_now.filter(|(_, its, _)| *its == place).map_or(Step::LAST, |(.., it)| it.claim.message.step);
                Some((place, self.family.members[place].memory.take_child_before(before)?))
            });
            match (mocked, next) {
                (Some((place, (step, child))), _) => {
                    let outcome = call(&mut self.children, &child.workflow, &child.input);
                    self.family.members[place]
                        .memory
                        .append(Event::child_ended(step, outcome.map_err(|it| it.failure)));
                }
                (None, Some((due, place, message))) => {
                    self.family.set_clock(due);
                    self.handle(place, message);
                }
                (None, None) => return,
            }
        }
        panic!("the workflow has gone on {MAX_ROUNDS} times without a pause: it probably loops");
    }

    fn handle(&mut self, place: usize, Queued { claim, name, body, delivery }: Queued) {
        let step = claim.message.step;
        let completion = match body {
            Body::Append(event) => Completion::Append(event),
            Body::Attempt { input, policy, since, .. } => {
                let outcome = call(&mut self.activities, &name, &input);
                self.calls.push((name.clone(), input));
                let (name, policy, delivery) = (&*name, &policy, &delivery);
                let age = since.map(|since| self.family.now().since(since));
                let retry_for = policy.retry_for_ms.map(|ms| Duration::from_millis(ms.max(0) as u64));
                let time_left = retry_for.zip(age).map(|(limit, age)| limit.saturating_sub(age));
                completion_on(
                    Attempted { step, name, policy, delivery, took: None, time_left, age, jitter: 0.0 },
                    outcome,
                )
            }
            // A mock takes no time, so there is never a straggler to wait for.
            Body::Settle { .. } => Completion::Append(Event::TimerCompleted { step }),
            Body::Resume { .. } | Body::Query { .. } => Completion::Ack,
        };
        if let Completion::Stall(cause) = completion {
            panic!("the run would stall: {cause}");
        }
        self.family.members[place].memory.complete(claim, completion);
    }
}

fn call(mocks: &mut HashMap<&'static str, Mock>, name: &str, input: &Json) -> Result<Json, Fault> {
    mocks.get_mut(name).unwrap_or_else(|| panic!("the workflow asks for {name:?}, which has no mock"))(input)
}

impl<O> fmt::Debug for TestRun<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.family.members[0].memory.entries.iter().map(|entry| &entry.event)).finish()
    }
}

fn encode<T: Serialize + DeserializeOwned>(value: &T) -> Json {
    Json::send("value", value, FORMAT).unwrap_or_else(|invalid| panic!("{invalid}"))
}

fn decode<T: Serialize + DeserializeOwned>(value: &Json) -> T {
    value.receive("value", FORMAT).unwrap_or_else(|invalid| panic!("{invalid}"))
}

pub fn parse<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{text} does not have the expected type: {error}"))
}
