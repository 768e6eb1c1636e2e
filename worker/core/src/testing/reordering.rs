//! A run whose code makes its calls in another order on replay never ends with a wrong result.

use fastrand::Rng;
use serde_json::{Value, json};

use super::memory::Memory;
use crate::{
    Activity, Context, Failure, Json, Result,
    journal::{Event, Step, kind},
    rules::Body,
    workflow::{Code, Replay},
};

/// An activity whose result is the `who` of its input.
const PAY: Activity<Value, Value> = Activity::new("pay");
const SEEDS: u64 = 400;

/// The behaviour of one build of the workflow.
#[derive(Clone)]
struct Version {
    build: &'static str,
    order: Vec<u32>,
    /// How many calls the workflow makes at once.
    width: usize,
    has_new_field: bool,
    /// Whether each input also has something that belongs to its position, as a time or a UUID does.
    is_stamped: bool,
}

impl Version {
    fn first(random: &mut Rng) -> Self {
        let (order, width) = ((0..random.u32(2..9)).collect(), random.usize(1..5));
        Self { build: "first", order, width, has_new_field: false, is_stamped: random.bool() }
    }

    /// The workflow of this build. It returns each person together with the result of that person's call.
    fn code(&self) -> Code {
        let version = self.clone();
        let workflow = move |cx: Context, (): ()| {
            let Self { order, width, has_new_field, is_stamped, .. } = version.clone();
            async move {
                let (mut paid, mut stamps) = (Vec::new(), 100..);
                for people in order.chunks(width) {
                    let mut input = |who| {
                        let mut input = json!({"who": who, "stamp": stamps.next().filter(|_| is_stamped)});
                        if has_new_field {
                            input["in"] = "EUR".into();
                        }
                        input
                    };
                    let results = cx.all(people.iter().map(|who| cx.call(PAY, &input(who)))).await?;
                    paid.extend(people.iter().copied().zip(results));
                }
                Ok(paid)
            }
        };
        Code::new(workflow).or_build(self.build)
    }

    /// Runs a pass on a fresh copy and completes one attempt. This repeats `attempts` times, or until the run ends.
    fn drive(&self, memory: &mut Memory, attempts: usize) -> Result<()> {
        for done in 0..=attempts {
            let journal = memory.journal(memory.head().began, memory.last());
            let pass = Replay::new(self.code(), memory.head().identity(), || 0).advance(journal, memory.now());
            let pass = pass.inspect_err(|cause| memory.head_mut().stall(Step::RUN, cause.clone()))?;
            memory.record(pass, memory.last());
            let next = memory.messages().next().map(|(_, it)| (it.claim.message.step, it.body.clone()));
            let Some((step, Body::Attempt { input, .. })) = next.filter(|_| done < attempts) else { break };
            let result = input.pointer("/who").unwrap();
            memory.append(Event::ActivityCompleted { step, result, attempt: 1, interruptions: 0, took_ms: None });
        }
        Ok(())
    }
}

fn begun(first: &Version, random: &mut Rng) -> Memory {
    let mut memory = Memory::new(first.code(), "payroll", Json::default());
    first.drive(&mut memory, random.usize(..first.order.len())).unwrap();
    memory
}

/// Drives the run to its end, and checks its result. Returns the cause if the run stalls instead.
fn finish(memory: &mut Memory, version: &Version) -> Option<Failure> {
    let stall = version.drive(memory, usize::MAX - 1).err();
    let mut called = Vec::from_iter(memory.entries.iter().filter_map(|entry| match &entry.event {
        Event::ActivityScheduled(it) => it.input.pointer("/who")?.decode::<u32>("who").ok(),
        _ => None,
    }));
    called.sort_unstable();
    assert!(called.is_sorted_by(|one, next| one < next), "somebody was paid twice: {called:?}");
    if stall.is_none() {
        let paid: Vec<(u32, u32)> = memory.ending().unwrap().unwrap().decode("result").unwrap();
        assert!(paid.iter().all(|(who, result)| who == result), "results were swapped: {paid:?}");
        assert_eq!(called.len(), version.order.len());
    }
    stall
}

#[test]
fn a_shuffled_replay_stalls_or_is_right_under_one_build_and_under_two() {
    for (build, has_new_field) in [("first", false), ("second", false), ("second", true)] {
        let mut stalls = 0;
        for mut random in (0..SEEDS).map(Rng::with_seed) {
            let first = Version::first(&mut random);
            let (mut memory, mut second) =
                (begun(&first, &mut random), Version { build, has_new_field, ..first.clone() });
            random.shuffle(&mut second.order);
            let Some(cause) = finish(&mut memory, &second) else { continue };
            stalls += 1;
            assert_eq!(cause.kind(), kind::DIVERGED);
            assert_eq!(cause.message().matches(r#""who":"#).count(), 2, "both inputs are shown: {cause}");
            // A later build with the same order stalls too.
            assert!(finish(&mut memory, &Version { build: "third", ..second }).is_some());
        }
        assert!((SEEDS / 2..SEEDS).contains(&stalls), "{stalls} stalled");
    }
}

#[test]
fn a_rollback_ends_a_stall_that_made_no_step() {
    let first = Version { build: "first", order: vec![0, 1, 2], width: 3, has_new_field: false, is_stamped: true };
    let mut memory = begun(&first, &mut Rng::with_seed(0));
    assert!(finish(&mut memory, &Version { build: "second", order: vec![2, 1, 0], ..first.clone() }).is_some());
    assert_eq!(finish(&mut memory, &first), None);
}

#[test]
fn adding_a_field_to_an_input_stalls_no_run() {
    for mut random in (0..SEEDS).map(Rng::with_seed) {
        let first = Version::first(&mut random);
        let mut memory = begun(&first, &mut random);
        let second = Version { build: "second", has_new_field: true, ..first.clone() };
        second.drive(&mut memory, random.usize(..2)).unwrap();
        if memory.ending().is_none() {
            assert_eq!(finish(&mut memory, if random.bool() { &first } else { &second }), None);
        }
    }
}

#[test]
fn a_changed_value_stalls_no_run_unless_it_has_moved() {
    let stalls = |before: Value, after: Value| {
        let code = |inputs: Value, build| {
            let workflow = move |cx: Context, (): ()| {
                let calls = Vec::from_iter(inputs.as_array().unwrap().iter().map(|input| cx.call(PAY, input)));
                async move { cx.all(calls).await }
            };
            Code::new(workflow).or_build(build)
        };
        let mut memory = Memory::new(code(before, "first"), "edited", Json::default());
        let pass = memory.fresh().advance(memory.journal(memory.last(), memory.last()), memory.now()).unwrap();
        memory.record(pass, memory.last());
        let journal = memory.journal(memory.head().began, memory.last());
        Replay::new(code(after, "second"), memory.head().identity(), || 0).inspect(journal).is_err()
    };
    assert!(!stalls(json!([["amy", 1], ["bob", 1]]), json!([["amy", 2], ["bob", 2]])));
    assert!(!stalls(json!([["amy", 1], ["bob", 2]]), json!([["amy", 2], ["bob", 2]])));
    assert!(!stalls(json!([["amy", true], ["bob", false]]), json!([["amy", false], ["bob", true]])));
    assert!(stalls(json!([["amy", 1], ["bob", 2]]), json!([["bob", 1], ["amy", 2]])));
}

#[test]
fn an_input_that_is_too_large_to_keep_is_compared_by_its_digest() {
    let code = |last: char| {
        let input = json!({"b": 1, "a": format!("{}{last}", "x".repeat(1000))});
        Code::new(move |cx: Context, (): ()| cx.call(PAY, &input)).or_build("one")
    };
    let mut memory = Memory::new(code('a'), "large", Json::default());
    let pass = memory.fresh().advance(memory.journal(memory.last(), memory.last()), memory.now()).unwrap();
    memory.record(pass, memory.last());
    memory.entries.iter_mut().for_each(|entry| entry.event.shorten_input(0));
    let replay = |last| {
        let journal = memory.journal(memory.head().began, memory.last());
        Replay::new(code(last), memory.head().identity(), || 0).inspect(journal).map_err(|cause| cause.disputed_step())
    };
    assert_eq!([replay('a'), replay('b')], [Ok(()), Err(Some(Step::FIRST))]);
}
