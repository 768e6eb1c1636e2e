//! A program that uses the whole public API. It stands for users' programs: add to it, and never change what is here.

use std::{
    cell::Cell,
    fmt::Debug,
    process::ExitCode,
    rc::Rc,
    time::{Duration, SystemTime},
};

use durable_tests::{World, block_on, on};
use durable_worker::{
    Activity, ActivityError, App, Attempt, Call, CatchUp, Client, Context, Either, Error, Failure, Joinable, Json,
    Limit, Never, Options, Overlap, ParentClose, Pause, Query, Reply, Result, Run, Saga, Schedule, Sending, Signal,
    Start, Status, Update, Workflow,
    testing::{TestAttempt, TestRun},
};
use sqlx::Connection;

on!(sqlite: a_program_that_uses_every_item_runs);

const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

const SHARED: Limit =
    Limit::new("shared").concurrency(4).rate(1000, SECOND).concurrency_per_key(2).rate_per_key(100, SECOND);
const ADD: Activity<u32, u32, String> = Activity::<u32, u32, String>::new("add")
    .attempts(3)
    .backoff(Duration::ZERO)
    .max_backoff(SECOND)
    .attempt_timeout(HOUR)
    .heartbeat_timeout(HOUR)
    .deadline(HOUR)
    .stall_when_exhausted()
    .limit(SHARED)
    .limit_key(u32::to_string);
const NOTE: Activity<Json, (), Never> = Activity::new("note").at_most_once().no_overlap();
const GO: Signal<u32> = Signal::new("go");
const DOUBLE: Update<u32, u32> = Update::new("double");
const SEEN: Query<u32, u32> = Query::new("seen");
const COUNTDOWN: Workflow<u32, u32> = Workflow::new("countdown").on_parent_close(ParentClose::Terminate);
const EVERYTHING: Workflow<u32, Vec<u32>> = Workflow::new("everything");

async fn add(attempt: Attempt<u32>, number: u32) -> Result<u32, ActivityError<String>> {
    attempt.heartbeat();
    match (number, attempt.last_checkpoint::<u32>()?) {
        (0, _) => Err(ActivityError::typed("nothing".into())),
        (u32::MAX, _) => Err(ActivityError::fatal("too much")),
        (_, None) => {
            attempt.checkpoint(&(number + attempt.state())).await?;
            Err(ActivityError::retry_after(Duration::ZERO, "once more"))
        }
        (_, Some(sum)) => {
            assert_eq!((attempt.number(), attempt.interruptions(), attempt.holds()), (2, 0, true));
            Ok(sum)
        }
    }
}

fn note(attempt: Attempt<u32>, note: Json) -> Result<(), ActivityError> {
    assert_eq!((attempt.run_id(), attempt.trace(), attempt.idempotency_key().len()), ("run", Some("trace"), 36));
    Ok(attempt.blocking_checkpoint(&note.as_str())?)
}

async fn countdown(cx: Context, left: u32) -> Result<u32> {
    if left == 0 { Ok(0) } else { cx.continue_as_new(COUNTDOWN, &(left - 1)).await }
}

async fn everything(cx: Context, number: u32) -> Result<Vec<u32>> {
    let seen = Rc::new(Cell::new(0));
    let shared = seen.clone();
    cx.on_query(SEEN, move |extra| shared.get() + extra);
    let _recorded: (SystemTime, u64, String, usize) =
        (cx.now(), cx.random(), cx.uuid(), cx.record("id", || cx.run_id().len())?);
    assert!(cx.changed("change"));
    cx.both(cx.sleep(Duration::ZERO), cx.sleep_until(SystemTime::UNIX_EPOCH)).await?;

    let call = |number: u32| -> Call<u32, String> { cx.call(ADD, &number) };
    assert_eq!(call(0).catch().await?, Err("nothing".into()));
    let failure: Failure = call(0).await.unwrap_err();
    assert_eq!(
        (failure.kind(), failure.details(), failure.is_retryable(), failure.is_cancelled()),
        ("typed", Some(String::from("nothing")), false, false)
    );
    let mut results = cx.all([call(number), call(number + 1)]).await?;
    results.push(cx.any([call(u32::MAX), call(number)]).await?);
    results.extend(cx.some(1, [cx.child(COUNTDOWN, &2)]).await?);
    results.extend(cx.timeout(HOUR, cx.shield(cx.child_with_id("child", COUNTDOWN, &0))).await?);

    let undone = cx.saga::<()>(async |saga: &Saga| {
        saga.undo(NOTE, "1.10".parse()?);
        Err(Failure::new("refused", "no"))
    });
    assert_eq!(undone.await.unwrap_err().message(), "no");
    cx.saga(async |saga| saga.undo_of(cx.settled(), NOTE, Json::default()).await).await?;
    if let Either::First(number) = cx.race(cx.receive(GO), cx.sleep(HOUR)).await? {
        seen.set(number);
    }
    cx.until(|| seen.get() > 0).await?;
    cx.receive_update(DOUBLE).await?.1.reject("not yet");
    let (number, reply): (u32, Reply<u32>) = cx.receive_update(DOUBLE).await?;
    reply.send(&(2 * number));
    Ok(results)
}

fn app() -> App<u32> {
    let leap =
        Schedule::cron("leap", "0 0 29 2 *").timezone("UTC").overlap(Overlap::Allow).catch_up(CatchUp::All).priority(1);
    App::with_state(|| async { Ok::<_, std::io::Error>(10) })
        .workflow(EVERYTHING, everything)
        .workflow(COUNTDOWN, countdown)
        .activity(ADD, add)
        .blocking_activity(NOTE, note)
        .schedule(leap, COUNTDOWN, &0)
        .schedule(
            Schedule::every("rare", 1_000_000 * HOUR).overlap(Overlap::Skip).catch_up(CatchUp::Latest),
            COUNTDOWN,
            &0,
        )
}

async fn drive(client: Client, url: &str) -> Result<(), Error> {
    for pause in
        [Pause::Everything, Pause::Workflow("a".into()), Pause::Activity("a".into()), Pause::Schedule("a".into())]
    {
        assert!(client.pause(&pause).await? && client.resume(&pause).await?);
    }
    let start: Start<'_, _> =
        client.start(EVERYTHING, &1).id("run").delay(Duration::ZERO).deadline(HOUR).priority(2).trace("trace");
    let run: Run<Vec<u32>> = start.await?;
    let sending: Sending<'_> = run.signal(GO, &5);
    sending.key("once").await?;
    assert!(matches!(run.update(DOUBLE, &4).await, Err(Error::Failed(_))));
    assert_eq!((run.update(DOUBLE, &4).key("k").await?, run.query(SEEN, &1).await?), (8, 6));
    assert_eq!((run.id(), run.result().await?), ("run", vec![11, 12, 11, 0, 0]));
    assert!(matches!(run.cancel().await, Err(Error::RunEnded { status: Status::Completed, .. })));
    assert!(matches!(run.retry().await, Err(Error::Conflict(_))));

    let mut connection = sqlx::SqliteConnection::connect(url).await.unwrap();
    let mut tx = connection.begin_with("BEGIN IMMEDIATE").await.unwrap();
    let later: Run<Json> = client.start_by_name(COUNTDOWN.name(), &1).delay(HOUR).within(&mut tx).await?;
    later.signal_by_name(GO.name(), &1).within(&mut tx).await?;
    tx.commit().await.unwrap();
    later.retry_now().await?;
    later.terminate("enough").await?;
    let status: Status = later.status().await?;
    assert_eq!((status.has_ended(), status.as_str().parse::<Status>()?), (true, Status::Terminated));
    later.retry_from_start().await?;
    assert_eq!(client.run::<u32>(later.id()).result().await?, 0);
    assert_eq!(client.run::<()>("nobody").status().await.unwrap_err().exit_code(), 1);
    Ok(())
}

fn a_program_that_uses_every_item_runs(world: &World) {
    let options = Options::new(&world.url)
        .concurrency(8)
        .memory_budget(1 << 26)
        .lease(HOUR)
        .no_setup()
        .build("1")
        .prune_older_than(HOUR);
    let journal = options.clone().journal_role().config(world.write("durable.toml", ""));
    let activity = options.activity_role().only([ADD.name(), NOTE.name()]).except(Vec::<String>::new());
    block_on(async {
        Client::setup(&world.url).await.unwrap();
        let (stop, stopping) = tokio::sync::watch::channel(());
        let serve = |options, mut stopping: tokio::sync::watch::Receiver<()>| {
            app().serve(options, async move { drop(stopping.changed().await) })
        };
        let driving = async { (drive(Client::connect(&world.url).await.unwrap(), &world.url).await, drop(stop)).0 };
        let outcomes = tokio::join!(serve(journal, stopping.clone()), serve(activity, stopping), driving);
        <[_; 3]>::from(outcomes).into_iter().for_each(Result::unwrap);
        let misconfigured = App::new().serve(Options::from("a.db").session_database("b.db"), async {}).await;
        assert!(matches!(misconfigured, Err(Error::Config(_))));
    });
}

#[test]
fn the_test_kit_keeps_its_api() {
    let mut run = TestRun::new(EVERYTHING, everything, &1);
    let add = |number: u32| number.checked_add(1).filter(|&sum| sum > 1).ok_or(ActivityError::typed("nothing".into()));
    run.mock(ADD, add).mock(NOTE, |_| Ok(())).mock_child(COUNTDOWN, |_| Ok(0));
    run.advance(SECOND);
    run.signal(GO, &5);
    assert!(run.update(DOUBLE, &4).is_err());
    assert_eq!((run.query(SEEN, &1), run.elapsed(), run.calls(NOTE).len()), (Ok(6), SECOND, 1));
    run.cancel();
    assert!(run.result().unwrap_err().is_cancelled());
    run.assert_replays();

    let mut attempts = TestAttempt::new(10);
    let first = attempts.attempt();
    assert_eq!(block_on(self::add(first.clone(), 1)).unwrap_err().into_failure().message(), "once more");
    assert_eq!(block_on(self::add(attempts.attempt(), 1)).ok(), Some(11));
    attempts.lose_claim();
    block_on(first.lost());
}

/// What only needs to compile.
const _: fn() = || {
    fn shareable<T: Clone + Debug + Send + Sync + 'static>() {}
    fn joinable<T: Joinable>() {}
    let _ = [shareable::<Client>, shareable::<Run<u8>>, shareable::<Attempt>, shareable::<Options>, shareable::<Error>];
    let _ = [shareable::<Failure>, shareable::<Json>, shareable::<Limit>, shareable::<Schedule>, shareable::<Pause>];
    let _ = [joinable::<sqlx::PgTransaction<'_>>, joinable::<sqlx::MySqlTransaction<'_>>];
    let _: (fn(App) -> ExitCode, App, _) = (App::main, App::default(), [DOUBLE.name(), SEEN.name()]);
    let _ = ([ParentClose::Cancel, ParentClose::Abandon], CatchUp::None, Either::<(), _>::Second(()));
    let _ = |url: &String| tokio::spawn(App::new().serve(url, async {}));
    let _ = [Status::Running, Status::Stalled, Status::Failed, Status::Cancelled];
    let _ = [Error::Invalid, Error::TooLarge, Error::UnknownRun, Error::Timeout, Error::Unavailable, Error::Internal];
};

/// What version 2 added around a run.
mod around {
    use std::time::Duration;

    use durable_tests::{World, block_on, on};
    use durable_worker::{
        Activity, ActivityError, App, Attempt, Blob, Client, Context, Error, Failure, Options, Result, Signal, Status,
        Stream, StreamEvent, Update, Workflow,
        testing::{TestAttempt, TestRun},
    };
    use sqlx::SqlitePool;

    on!(sqlite: a_program_that_uses_every_item_runs);

    const HOUR: Duration = Duration::from_secs(3600);
    const COPY: Activity<Blob, Blob> = Activity::new("copy");
    const SHOUT: Activity<(), ()> = Activity::new("shout");
    const GO: Signal<()> = Signal::new("go");
    const ASK: Update<u32, u32> = Update::new("ask");
    const MAIN: Workflow<Blob, Blob> = Workflow::new("main");
    const IDLE: Workflow<(), ()> = Workflow::new("idle");

    async fn copy(attempt: Attempt<SqlitePool>, blob: Blob) -> Result<Blob, ActivityError> {
        let mut bytes = Vec::new();
        attempt.read_blob(&blob, &mut bytes).await?;
        let copy = attempt.put_blob(&bytes[..]).await?;
        let mut tx = attempt.state().begin_with("BEGIN IMMEDIATE").await?;
        let one: i64 =
            attempt.once(&mut tx, async |db| Ok(sqlx::query_scalar("SELECT 1").fetch_one(db).await?)).await?;
        let copy = attempt.once_for("copy", &mut tx, async |_| Ok(copy)).await?;
        tx.commit().await?;
        attempt.set_progress(&one)?;
        attempt.stream(&copy.bytes()).await?;
        Ok(copy)
    }

    fn shout<S>(attempt: Attempt<S>, (): ()) -> Result<(), ActivityError> {
        Ok(attempt.blocking_stream("hey")?)
    }

    async fn idle(cx: Context, (): ()) -> Result<()> {
        cx.receive(GO).await
    }

    async fn main(cx: Context, blob: Blob) -> Result<Blob> {
        let steps = cx.clone();
        cx.on_signal(Signal::new("shout"), async move |()| steps.call(SHOUT, &()).await);
        cx.on_update(Update::new("echo"), async |number: u32| Ok(number));
        cx.set_label("bytes", blob.bytes()).and(cx.set_progress(&0)).and(cx.stream("begun"))?;
        cx.receive_update(ASK).await?.1.fail(Failure::rejection(&"no"));
        cx.child(IDLE, &()).cancel().await?;
        cx.handlers_idle().await?;
        cx.call(COPY, &blob).await
    }

    async fn drive(client: Client) -> Result<(), Error> {
        let (blob, mut read) = (client.put_blob("run", &b"bytes"[..]).await?, Vec::new());
        let start = client.start(MAIN, &blob).id("run").reuse_id().label("customer", 42);
        let run = start.signal(Signal::new("shout"), &()).signal_key("first").await?;
        assert_eq!(run.update(ASK, &1).timeout(HOUR).catch::<String>().await?, Err("no".into()));
        client.read_blob(&run.result().await?, &mut read).await?;
        assert_eq!(
            (&read[..], run.is_new(), run.labels().await?.len(), run.progress().await?),
            (&b"bytes"[..], true, 2, Some(1))
        );
        let (mut stream, mut items): (Stream, _) = (run.stream(0).await?, Vec::new());
        while let Some(event) = stream.next().await? {
            match event {
                StreamEvent::Item { id, step, value } => items.push(format!("{id} {step} {value}")),
                StreamEvent::End(status) => assert_eq!(status, Status::Completed),
                StreamEvent::Restart { id: _, step: _, attempt: _ } | StreamEvent::Gap { id: _, missed: _ } => {
                    panic!("{event:?}")
                }
                other => assert!(matches!(other, StreamEvent::Progress(_)) && other.id().is_none()),
            }
        }
        assert_eq!((items.len(), &*items[0]), (3, r#"1 0 "begun""#));
        assert_ne!(run.stream_link(HOUR).await?, run.signal_link(GO, HOUR).await?);
        client.revoke_links().await
    }

    fn a_program_that_uses_every_item_runs(world: &World) {
        let (shop, client) = (world.write("shop.db", "").display().to_string(), world.client());
        block_on(Client::setup_inbox(&shop)).unwrap();
        let options = Options::new(&world.url).inbox_database(&shop).trim_continued();
        let app = App::with_state(async move || SqlitePool::connect(&shop).await);
        let app = app.workflow(MAIN, main).workflow(IDLE, idle).activity(COPY, copy).blocking_activity(SHOUT, shout);
        block_on(app.serve(options, async { drive(client).await.unwrap() })).unwrap();

        let mut step = TestAttempt::new(());
        let blob = step.put_blob("bytes");
        shout(step.attempt(), ()).unwrap();
        assert_eq!((step.streamed::<String>(), step.progress::<u32>()), (vec!["hey".into()], None));
        assert!(step.read_blob(&blob).unwrap().len() as u64 <= Blob::MAX_BYTES);
        let mut run = TestRun::new(MAIN, main, &blob);
        run.real_child(IDLE, idle).mock(COPY, Ok).update(ASK, &1).unwrap_err();
        assert_eq!(
            (run.result(), run.streamed::<String>().len(), run.progress(), run.labels().len()),
            (Ok(blob), 1, Some(0), 1)
        );
    }
}

/// What version 3 added.
mod transactions {
    use durable_tests::{World, block_on, on};
    use durable_worker::{Activity, ActivityError, App, Attempt, Options, PoolOrConnection, Workflow};
    use sqlx::SqlitePool;

    on!(sqlite: a_program_that_uses_every_item_runs);

    const WRITE: Activity<(), u8> = Activity::new("write").attempts(1);
    const MAIN: Workflow<(), u8> = Workflow::new("main");

    async fn write(attempt: Attempt<SqlitePool>, (): ()) -> Result<u8, ActivityError> {
        let first = attempt.transact_once(attempt.state(), async |_| Ok(1)).await?;
        let mut connection = attempt.state().acquire().await?;
        let second = attempt.transact_once_for("b", PoolOrConnection::from(&mut *connection), async |_| Ok(2)).await?;
        let mut tx = attempt.state().begin().await?;
        let nested = attempt.transact_once_for("c", &mut *tx, async |_| Ok::<_, ActivityError>(())).await;
        assert!(nested.unwrap_err().into_failure().message().contains("is in a transaction"));
        // The worker knows this database only as the app's state.
        let third = attempt.once_for("d", &mut tx, async |_| Ok(3)).await?;
        tx.commit().await?;
        Ok(first + second + third)
    }

    fn a_program_that_uses_every_item_runs(world: &World) {
        let (shop, client) = (world.write("shop.db", "").display().to_string(), world.client());
        block_on(durable_worker::Client::setup_inbox(&shop)).unwrap();
        let app = App::with_state(async move || SqlitePool::connect(&shop).await);
        let app = app.workflow(MAIN, async |cx, ()| cx.call(WRITE, &()).await).activity(WRITE, write);
        let drive = async { assert_eq!(client.start(MAIN, &()).await.unwrap().result().await.unwrap(), 6) };
        block_on(app.serve(Options::new(&world.url), drive)).unwrap();
    }
}
