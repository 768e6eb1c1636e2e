//! A run does not succeed with work left undone: a call that nothing awaited, or a handler that is still running.

use std::{cell::Cell, rc::Rc, time::Duration};

use super::TestRun;
use crate::{Activity, Context, ParentClose, Result, Signal, Workflow};

const CHARGE: Activity<u32, ()> = Activity::new("charge");
const TEST: Workflow<u32, u32> = Workflow::new("test");
const ADD: Signal<u32> = Signal::new("add");
const GO: Signal<()> = Signal::new("go");
const HOUR: Duration = Duration::from_secs(3600);

fn run<F: Future<Output = Result<u32>> + 'static>(
    workflow: impl Fn(Context) -> F + Send + Sync + 'static,
) -> TestRun<u32> {
    let mut run = TestRun::new(TEST, move |cx, _| workflow(cx), &0);
    run.mock(CHARGE, |_| Ok(()));
    run
}

#[test]
fn a_call_that_is_never_awaited_is_a_bug_that_names_its_line() {
    let dropped = run(async |cx| {
        drop(cx.call(CHARGE, &1));
        cx.sleep(HOUR).await.map(|()| 0)
    });
    let held = run(async |cx| {
        let _held = cx.child(TEST, &1);
        cx.sleep(HOUR).await.map(|()| 0)
    });
    for (mut run, line) in [(dropped, line!() - 7), (held, line!() - 3)] {
        let bug = run.mock_child(TEST, Ok).result().unwrap_err();
        assert_eq!(bug.kind(), "panic");
        assert!(bug.message().contains(&format!("{}:{line}:", file!())), "{bug}");
    }
}

#[test]
fn a_call_that_loses_or_is_cancelled_or_abandoned_is_no_bug() {
    let mut run = run(async |cx| {
        cx.race(cx.until(|| true), cx.call(CHARGE, &1)).await?;
        cx.call(CHARGE, &2).cancel().await?;
        let later = cx.call(CHARGE, &3);
        cx.sleep(HOUR).await?;
        drop(later);
        cx.sleep(HOUR).await?;
        drop(cx.child(TEST.on_parent_close(ParentClose::Abandon), &1));
        Ok(7)
    });
    assert_eq!(run.result(), Ok(7));
}

/// Adds a handler that charges each signal's amount an hour after it comes. Returns the running total of the charges.
fn with_handler(cx: &Context) -> Rc<Cell<u32>> {
    let total = Rc::new(Cell::new(0));
    let (steps, sum) = (cx.clone(), total.clone());
    cx.on_signal(ADD, async move |cents| {
        steps.sleep(HOUR).await?;
        steps.call(CHARGE, &cents).await.map(|()| sum.update(|sum| sum + cents))
    });
    total
}

#[test]
fn a_handler_that_is_running_at_the_return_is_waited_for_and_no_other_begins() {
    let mut run = run(async |cx| {
        with_handler(&cx);
        cx.receive(GO).await.map(|()| 1)
    });
    run.signal(ADD, &700);
    run.signal(GO, &());
    run.signal(ADD, &800);
    assert_eq!((run.result(), run.calls(CHARGE)), (Ok(1), vec![700]));
    run.assert_replays();
}

#[test]
#[should_panic(expected = "wait for handlers_idle")]
fn continuing_with_state_while_a_handler_is_running_stalls_the_run() {
    let mut run = run(async |cx| {
        let total = with_handler(&cx);
        cx.receive(GO).await?;
        cx.continue_as_new(TEST, &total.get()).await
    });
    run.signal(ADD, &700);
    run.signal(GO, &());
}
