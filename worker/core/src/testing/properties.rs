//! Runs generated workflows under generated orders of events. However a journal is replayed, the decisions must be the same.

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use futures_util::{FutureExt, future::LocalBoxFuture};
use proptest::{prelude::*, test_runner::RngSeed};
use serde::{Deserialize, Serialize};

use super::memory::{Memory, Queued};
use crate::{
    Activity, Context, Failure, Json, Result, Signal, Workflow,
    journal::{Entry, Event, Seq},
    rules::{Completion, Delivery},
    workflow::{Code, Journal, Pass, Replay, without_child_key},
};

const GENERATED: Workflow<Shape, String> = Workflow::new("generated");
const SIGNALS: [&str; 2] = ["a", "b"];

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Shape {
    Call,
    Sleep,
    Child,
    Record,
    Receive(usize),
    /// Waits until this many leaves have ended.
    Until(u32),
    Changed,
    Seq(Vec<Shape>),
    All(Vec<Shape>),
    Some(Vec<Shape>),
    Timeout(Box<Shape>),
    Try(Box<Shape>),
    Shield(Box<Shape>),
    /// Makes a step, and awaits it only after the rest.
    Early(Box<Shape>),
    Continue(Box<Shape>),
    /// Runs a saga that adds an undo, then makes a step with an undo of its own, and then runs the rest.
    Saga(Box<Shape>),
}

/// Runs a shape as a workflow. Every result, and the count of leaves so far, goes into later inputs, so any change of
/// order shows.
fn run<'a>(cx: &'a Context, shape: &'a Shape, ended: &'a Cell<u32>) -> LocalBoxFuture<'a, Result<String>> {
    let call = move || cx.call(Activity::<u32, String>::new("call"), &ended.get());
    let each = move |shapes: &'a [Shape]| shapes.iter().map(move |shape| run(cx, shape, ended));
    async move {
        let result = match shape {
            Shape::Call => call().await?,
            Shape::Sleep => cx.sleep(Duration::from_secs(1)).await.map(|()| "slept".into())?,
            Shape::Child => cx.child(Workflow::<u32, String>::new("child"), &ended.get()).await?,
            Shape::Record => cx.record("count", || ended.get().to_string())?,
            Shape::Receive(which) => cx.receive(Signal::<String>::new(SIGNALS[*which])).await?,
            Shape::Until(count) => cx.until(|| ended.get() >= *count).await.map(|()| "reached".into())?,
            Shape::Changed => cx.changed("change").to_string(),
            Shape::Seq(shapes) => {
                let mut results = Vec::new();
                for step in each(shapes) {
                    results.push(step.await?);
                }
                results.join(">")
            }
            Shape::All(shapes) => cx.all(each(shapes)).await?.join("&"),
            Shape::Some(shapes) => cx.some(shapes.len().div_ceil(2), each(shapes)).await?.join("|"),
            Shape::Timeout(wait) => cx.timeout(Duration::from_secs(1), run(cx, wait, ended)).await?.unwrap_or_default(),
            Shape::Try(shape) => run(cx, shape, ended).await.unwrap_or_else(|failure| failure.to_string()),
            Shape::Shield(shape) => cx.shield(run(cx, shape, ended)).await?,
            Shape::Early(rest) => {
                let early = call();
                run(cx, rest, ended).await? + &early.await?
            }
            Shape::Saga(rest) => {
                let undo = Activity::<u32, String>::new("undo");
                cx.saga(async |saga| {
                    saga.undo(undo, ended.get());
                    Ok(saga.undo_of(call(), undo, ended.get() + 100).await? + &run(cx, rest, ended).await?)
                })
                .await?
            }
            Shape::Continue(next) => cx.continue_as_new(GENERATED, next).await?,
        };
        ended.update(|ended| ended + 1);
        Ok(result)
    }
    .boxed_local()
}

fn shapes() -> impl Strategy<Value = Shape> {
    let leaf = prop_oneof![
        6 => Just(Shape::Call),
        2 => Just(Shape::Sleep),
        1 => Just(Shape::Child),
        1 => Just(Shape::Record),
        1 => Just(Shape::Changed),
        3 => (0..SIGNALS.len()).prop_map(Shape::Receive),
        1 => (0..4u32).prop_map(Shape::Until),
    ];
    let tree = leaf.prop_recursive(4, 40, 4, |inner| {
        let (many, one) = (prop::collection::vec(inner.clone(), 1..5), inner.prop_map(Box::new));
        prop_oneof![
            4 => many.clone().prop_map(Shape::Seq),
            4 => many.clone().prop_map(Shape::All),
            4 => many.prop_map(Shape::Some),
            2 => one.clone().prop_map(Shape::Timeout),
            3 => one.clone().prop_map(Shape::Try),
            1 => one.clone().prop_map(Shape::Shield),
            2 => one.clone().prop_map(Shape::Early),
            3 => one.clone().prop_map(Shape::Saga),
            1 => one.prop_map(Shape::Continue),
        ]
    });
    prop::collection::vec(tree.prop_map(|shape| Shape::Try(shape.into())), 2..5).prop_map(Shape::Seq)
}

/// Appends up to three events that could come next.
fn happen(memory: &mut Memory, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(..4) {
        let mut open = BTreeMap::new();
        for Entry { event, .. } in &memory.entries {
            open.extend(event.opens().map(|step| (step, event)));
            event.closes().and_then(|step| open.remove(&step));
        }
        let (key, fails) = (memory.last().0.to_string(), random.u8(..8) == 0);
        let (result, error) = (Json::encode("result", &key).unwrap(), Failure::new("error", &key));
        let event = match (random.u8(..40), random.choice(open)) {
            (0..2, _) => Event::CancelRequested { error: Failure::cancelled() },
            (2..10, _) | (_, None) => Event::signal(SIGNALS[random.usize(..2)], key, result),
            (_, Some((step, Event::TimerScheduled { .. }))) => Event::TimerCompleted { step },
            (_, Some((step, Event::ChildScheduled(_)))) => {
                Event::child_ended(step, if fails { Err(error) } else { Ok(result) })
            }
            (_, Some((step, _))) if fails => Event::activity_failed(step, error),
            (_, Some((step, _))) => {
                Event::ActivityCompleted { step, result, attempt: 1, interruptions: 0, took_ms: None }
            }
        };
        memory.append(event);
        let first = memory.messages().next();
        if let Some((_, Queued { claim, delivery, .. })) = first.filter(|_| random.bool()) {
            let delivery = Delivery { interruptions: 1, ..delivery.clone() };
            memory.complete(*claim, Completion::GiveBack { delivery, delay: Duration::from_secs(9) });
        }
    }
}

/// The events that a pass would add to the journal, as text.
fn effect(memory: &Memory, pass: &Pass) -> Vec<String> {
    let mut after = memory.clone();
    after.record(pass.clone(), memory.last());
    let added = after.entries[memory.entries.len()..].iter().map(|entry| without_child_key(&entry.event));
    // A cached copy does not read its own decisions back, and it makes no difference whether those count as consumed.
    let waiting =
        after.entries[after.head().consumed.0 as usize..].iter().filter(|entry| !is_decision(&entry.event)).count();
    added.chain([format!("{waiting} events to consume; awaits {:?}", pass.awaited)]).collect()
}

/// Feeds a fresh copy what was consumed before, and then the new events one pass at a time.
fn event_by_event(memory: &Memory) -> Pass {
    let (mut replay, known) = (memory.fresh(), memory.entries.iter().rposition(|entry| is_decision(&entry.event)));
    let known = Seq(known.map_or(0, |index| index as i64 + 1)).max(memory.head().began).max(memory.head().consumed);
    let mut whole = replay.advance(memory.journal(memory.head().began, known), memory.now()).unwrap();
    for seq in (known.next().0..=memory.last().0).map(Seq) {
        if !replay.is_live() {
            // Events that the workflow never got to are carried, as one pass would have carried them.
            let carried = matches!(
                memory.entries[seq.0 as usize - 1].event,
                Event::SignalReceived { .. } | Event::CancelRequested { .. }
            );
            whole.decisions.last_mut().unwrap().carry(carried.then_some(seq));
            continue;
        }
        let pass =
            replay.advance(Journal { consumed: whole.consumed, ..memory.journal(seq, seq) }, memory.now()).unwrap();
        whole = Pass { decisions: [whole.decisions, pass.decisions].concat(), ..pass };
    }
    whole
}

fn is_decision(event: &Event) -> bool {
    event.creates().is_some() || matches!(event, Event::StepCancelled { .. } | Event::VersionMarked { .. })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn cached_cold_and_prefix_replay_decide_the_same(shape in shapes(), seed: u64) {
        let code = Code::new(async |cx, shape| run(&cx, &shape, &Cell::new(0)).await);
        let mut memory = Memory::new(code, GENERATED.name(), Json::encode("input", &shape).unwrap());
        // The caches stand for two workers. Each one's copy is stale whenever the other has run a pass.
        let (mut caches, mut random) = ([None::<(Replay, Seq, Seq)>, None], fastrand::Rng::with_seed(seed));
        for _ in 0..40 {
            let (cache, read) = (&mut caches[random.usize(..2)], memory.last());
            let cached = cache.take().filter(|(_, began, _)| *began == memory.head().began);
            let (mut replay, began, seen) = cached.unwrap_or_else(|| (memory.fresh(), memory.head().began, memory.head().began.previous()));
            let pass = replay.advance(memory.journal(seen.next(), read), memory.now()).unwrap();
            let cold = memory.fresh().advance(memory.journal(began, read), memory.now()).unwrap();
            prop_assert_eq!(effect(&memory, &pass), effect(&memory, &cold));
            prop_assert_eq!(effect(&memory, &pass), effect(&memory, &event_by_event(&memory)));

            // Events can be appended while a pass is under way.
            if random.bool() {
                happen(&mut memory, &mut random);
            }
            // A step that is cancelled may be found never to have been attempted, and the copy then reads that back.
            let seen = memory.record(pass, read);
            *cache = replay.is_live().then_some((replay, began, seen));
            prop_assert_eq!(memory.fresh().inspect(memory.journal(memory.head().began, memory.last())), Ok(()));
            if memory.ending().is_some() {
                break;
            }
            happen(&mut memory, &mut random);
        }
    }
}
