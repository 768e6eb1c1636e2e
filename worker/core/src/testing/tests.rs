//! Tests of the test kit, and through it of the executor's rules that need no database.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use super::TestRun;
use crate::{Activity, ActivityError, Context, Either, Failure, Result, Signal, Workflow};

const SECOND: Duration = Duration::from_secs(1);
const DOUBLE: Activity<u32, u32> = Activity::new("double");
const GO: Signal<u32> = Signal::new("go");
const OTHER: Signal<u32> = Signal::new("other");
const TEST: Workflow<(), u32> = Workflow::new("test");

fn run<F: Future<Output = Result<u32>> + 'static>(
    workflow: impl Fn(Context) -> F + Send + Sync + 'static,
) -> TestRun<u32> {
    let mut run = TestRun::new(TEST, move |cx, ()| workflow(cx), &());
    run.mock(DOUBLE, |number| Ok(number * 2));
    run
}

#[test]
fn failed_attempts_back_off_on_the_skipping_clock() {
    let mut run = run(async |cx| cx.call(DOUBLE.attempts(4), &1).await);
    run.mock(DOUBLE, |_| Err("down".into()));
    assert_eq!(run.result(), Err(Failure::new("error", "down").retryable()));
    assert_eq!((run.calls(DOUBLE).len(), run.elapsed()), (4, 7 * SECOND));
}

#[test]
fn a_deadline_cuts_a_backoff_short() {
    let mut run = run(async |cx| cx.call(DOUBLE.deadline(5 * SECOND), &1).await);
    run.mock(DOUBLE, |_| Err(ActivityError::retry_after(60 * SECOND, "later")));
    assert_eq!((run.result().unwrap_err().kind(), run.elapsed()), ("timeout", 5 * SECOND));
}

#[test]
fn waiting_as_told_spends_no_attempt_until_retry_for_or_a_day() {
    let tried = |activity: crate::Activity<u32, u32>, delay: Duration, refusals: u32| {
        let (mut run, mut calls) = (run(move |cx| async move { cx.call(activity, &1).await }), 0);
        run.mock(DOUBLE, move |_| {
            calls += 1;
            if calls > refusals { Ok(2) } else { Err(ActivityError::retry_after(delay, "429")) }
        });
        (run.result().is_ok(), run.calls(DOUBLE).len(), run.elapsed().as_secs())
    };
    assert_eq!(tried(DOUBLE.attempts(2), Duration::ZERO, 9), (true, 10, 9));
    assert_eq!(tried(DOUBLE.attempts(2), 3600 * SECOND, 99), (false, 26, 25 * 3600));
    assert_eq!(tried(DOUBLE.attempts(2).retry_for(100 * SECOND), 10 * SECOND, 99), (false, 11, 100));
    assert_eq!(tried(DOUBLE.attempts(1), SECOND, 1), (false, 1, 0));
    assert_eq!(tried(DOUBLE.at_most_once(), SECOND, 1), (false, 1, 0));
}

#[test]
fn a_race_that_is_over_before_it_begins_goes_to_the_earlier_event() {
    for (first, second, winner) in [(GO, OTHER, 1), (OTHER, GO, 2)] {
        let mut run = run(async |cx| {
            cx.sleep(SECOND).await?;
            Ok(if let Either::First(_) = cx.race(cx.receive(GO), cx.receive(OTHER)).await? { 1 } else { 2 })
        });
        run.signal(first, &0);
        run.signal(second, &0);
        assert_eq!(run.result(), Ok(winner));
        run.assert_replays();
    }
}

#[test]
fn both_fails_as_soon_as_either_does() {
    let mut run = run(async |cx| cx.both(cx.sleep(60 * SECOND), cx.call(DOUBLE, &1)).await.map(|((), two)| two));
    run.mock(DOUBLE, |_| Err(ActivityError::fatal("no")));
    assert_eq!((run.result().unwrap_err().message(), run.elapsed()), ("no", Duration::ZERO));
}

#[test]
fn sleep_until_ends_at_its_time() {
    let mut run = run(async |cx| {
        let start = cx.now();
        cx.sleep(SECOND).await?;
        cx.sleep_until(start + 10 * SECOND).await?;
        Ok(cx.now().duration_since(start)?.as_secs() as u32)
    });
    assert_eq!(run.result(), Ok(10));
    run.assert_replays();
}

#[test]
fn children_are_mocked_and_recorded_values_replay() {
    const CHILD: Workflow<u64, u32> = Workflow::new("child");
    let mut run = run(async |cx| cx.child(CHILD, &(cx.random() | 1)).await);
    run.mock_child(CHILD, |odd| Ok((odd % 2) as u32));
    assert_eq!(run.result(), Ok(1));
    run.assert_replays();
}

#[test]
#[should_panic(expected = "decides what is on the left")]
fn an_input_that_differs_between_replays_is_caught() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let mut run = run(async |cx| cx.call(DOUBLE, &CALLS.fetch_add(1, Relaxed)).await);
    assert_eq!(run.result(), Ok(0));
    run.assert_replays();
}

#[test]
#[should_panic(expected = r#"waits for the signals ["go"]"#)]
fn waiting_for_a_signal_that_never_comes_says_so() {
    run(async |cx| cx.receive(GO).await).result().ok();
}

#[test]
#[should_panic(expected = "woken by another thread")]
fn a_wake_up_from_another_thread_stalls_the_run() {
    let foreign = |task: &mut std::task::Context<'_>| {
        let waker = task.waker().clone();
        std::thread::spawn(|| waker.wake()).join().unwrap();
        std::task::Poll::<Result<u32>>::Pending
    };
    run(move |cx| async move { cx.race(std::future::poll_fn(foreign), cx.receive(GO)).await.map(|_| 0) }).result().ok();
}

#[test]
fn a_shield_is_up_before_it_is_awaited() {
    let mut run = run(async |cx| {
        let shielded = cx.shield(cx.sleep(2 * SECOND));
        cx.sleep(SECOND).await?;
        shielded.await?;
        cx.receive(GO).await
    });
    run.cancel();
    assert_eq!((run.result().unwrap_err().is_cancelled(), run.elapsed()), (true, 2 * SECOND));
}

#[test]
fn a_failed_undo_keeps_its_typed_error() {
    const UNDO: Activity<(), (), u32> = Activity::new("undo");
    let mut run = run(async |cx| {
        let undone = cx.saga::<()>(async |saga| {
            saga.undo(UNDO, ());
            Err(Failure::new("refused", "no"))
        });
        Ok(undone.await.unwrap_err().details().unwrap())
    });
    run.mock(UNDO, |()| Err(ActivityError::typed(51)));
    assert_eq!(run.result(), Ok(51));
}

const UNDO: Activity<u32, ()> = Activity::new("undo");

async fn waiting_saga(cx: &Context) -> Result<u32> {
    cx.saga(async |saga| {
        saga.undo(UNDO, 1);
        cx.call(DOUBLE, &1).await?;
        saga.undo(UNDO, 2);
        cx.receive(GO).await
    })
    .await
}

#[test]
fn a_saga_that_times_out_is_undone_before_the_run_ends() {
    let mut run = run(async |cx| Ok(cx.timeout(SECOND, waiting_saga(&cx)).await?.unwrap_or(7)));
    run.mock(UNDO, |_| Ok(()));
    assert_eq!((run.result(), run.calls(UNDO)), (Ok(7), vec![2, 1]));
    run.assert_replays();
}

#[test]
fn an_undo_of_a_dropped_saga_that_fails_fails_the_run() {
    let mut run = run(async |cx| {
        cx.timeout(SECOND, waiting_saga(&cx)).await?;
        cx.receive(OTHER).await
    });
    run.mock(UNDO, |_| Err(ActivityError::fatal("no")));
    assert_eq!(
        run.result().unwrap_err().message(),
        "no (while undoing after error: the saga was dropped before it had ended)"
    );
}

#[test]
fn a_run_continues_as_new_only_after_the_undos_of_its_dropped_saga() {
    const ROUNDS: Workflow<bool, u32> = Workflow::new("rounds");
    let rounds = async |cx: Context, first: bool| {
        if first {
            let again = async { cx.sleep(SECOND).await.and(cx.continue_as_new(ROUNDS, &false).await) };
            cx.race(waiting_saga(&cx), again).await?;
        }
        Ok(3)
    };
    let mut run = TestRun::new(ROUNDS, rounds, &true);
    run.mock(DOUBLE, Ok).mock(UNDO, |_| Ok(()));
    assert_eq!((run.result(), run.calls(UNDO)), (Ok(3), vec![2, 1]));
}
