//! Feeds one seeded sequence of store operations to SQLite and to a real server, and requires equal answers. The
//! simulation runs only SQLite's statements, so this comparison extends its findings to the other databases.
//!
//! A real clock cannot be paused. So every wait lasts either no time or an hour, and each operation has a millisecond
//! of its own. The order of two messages that fall due together is unspecified, so the operations never make a limit
//! choose between two such messages.

use std::{collections::BTreeMap, fmt::Write, rc::Rc, sync::Arc, time::Duration};

use durable_core::{
    ambient::{
        self,
        simulated::{self, Clock},
    },
    error::Error,
    journal::{Entry, Event, Failure, Json, Priority, RunKey, Seq, Timestamp, kind},
    rules::{Body, Completion, Delivery, EagerPass, NewRun, Queue, Token},
    workflow::Replay,
};
use durable_engine::serve::{Options, Stores, Worker, sources};
use durable_protocol::Role;
use durable_store::{
    Capacity, ClaimBatch, ClaimedMessage, CommitItem, Death, Declarations, Declared, Filter, HomeWatch, Receipt,
    Registration, Retention, Retry, Revision, Scope, SessionId, SessionLock, Stamp, Store, User, Wanted,
};
use fastrand::Rng;
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, PgConnection, raw_sql};
use tokio::time::{sleep, timeout};

use super::{
    judge::Judge,
    plan::{Job, Kind, Plan, Planner, Shape},
    process::Process,
    program::{Build, GO, PLAN, Padded, Surroundings, app},
    users::pauses,
};

const SEEDS: [u64; 2] = [1, 3];
const OPERATIONS: u64 = 400;
const HOUR: Duration = Duration::from_secs(3600);
/// The prefix of the ids of runs that consist of one limited activity.
const LIMITED: &str = "limited";

/// Acts as two workers and a client.
struct Player {
    worker: Worker,
    random: Rng,
    planner: Planner,
    started: Vec<(String, Json)>,
    sessions: Vec<(SessionId, SessionLock)>,
    /// The messages that the sessions have claimed. Some of the claims have since been lost.
    in_flight: Vec<(SessionId, ClaimedMessage)>,
}

type Answer = Result<String, Error>;

impl Player {
    async fn new(url: &str, seed: u64) -> Self {
        let surroundings =
            Surroundings { judge: Arc::new(Judge::new(Default::default())), process: Process::new("".into()) };
        let (registry, options) = (app(Build::New, None, surroundings).0, Options::new(url).build("one"));
        let worker = Worker::new(options, registry, None, None, |_| {
            let journal = Store::new(url, None, User::Worker { lease: HOUR })?;
            Ok(Stores { journal, application: None, for_attempts: None })
        });
        let (worker, mut random) = (worker.unwrap(), Rng::with_seed(seed));
        worker.store.setup().await.unwrap();
        worker.store.claim_home(&mut HomeWatch::default()).await.unwrap();
        let declared = |(name, &bounds): (&String, _)| (name.clone(), Declared { bounds, ..Declared::default() });
        worker
            .store
            .declare_limits(&BTreeMap::from_iter(worker.registry.limits.iter().map(declared)), true)
            .await
            .unwrap();
        let mut planner = Planner::new(random.fork(), |random| random.u64(..2) * HOUR.as_millis() as u64);
        planner.linger = 0;
        let planner = planner.only(
            &Shape::ALL[..Shape::ALL.len() - 1],
            &[Kind::Plain, Kind::AtMostOnce, Kind::NoOverlap, Kind::Command],
        );
        Self { worker, random, planner, started: Vec::new(), sessions: Vec::new(), in_flight: Vec::new() }
    }

    async fn operate(&mut self) -> Answer {
        match self.random.u8(..100) {
            _ if self.sessions.len() < 2 => self.open_session().await,
            _ if self.started.is_empty() => self.start().await,
            0..10 => self.start().await,
            10..28 => self.claim_due(Role::Journal).await,
            28..42 => self.claim_due(Role::Activity).await,
            42..80 => self.complete().await,
            80..91 => self.act_on_a_run().await,
            91..94 => self.end_session().await,
            94..97 => self.let_go().await,
            97..99 => {
                let (store, pause) = (&self.worker.store, self.random.choice(pauses()).unwrap());
                let paused = store.pause(&pause, Receipt::generate(), None).await?;
                let claimed = self.claim_due(Role::Activity).await?;
                Ok(format!(
                    "paused {paused}, {claimed}, resumed {}",
                    self.worker.store.resume(&pause, Receipt::generate(), None).await?
                ))
            }
            _ => {
                let mut pruning = self
                    .worker
                    .store
                    .begin_pruning(Retention { older_than: Some(Duration::ZERO), trims: true }, false)
                    .await?;
                while self.worker.store.prune_some(&mut pruning, None).await? {}
                Ok(format!("pruned {}", pruning.runs))
            }
        }
    }

    async fn open_session(&mut self) -> Answer {
        let (store, id) = (&self.worker.store, SessionId::random());
        let lock = store.lock_session(id).await?.unwrap();
        let registration = Registration {
            host: "here".into(),
            pid: 1,
            role: "all",
            build: "one".into(),
            serves: Vec::new(),
            in_chaos_test: false,
            declares: Declarations::default(),
            started: None,
            earlier: None,
        };
        store.declare_types([PLAN.name()].into(), Default::default(), true).await?;
        store.open_session(id, registration).await?;
        self.sessions.push((id, lock));
        Ok(format!("opened, and cannot be reaped: {}", store.reap(id, None, u32::MAX).await?.is_none()))
    }

    async fn end_session(&mut self) -> Answer {
        let (store, (id, lock)) = (&self.worker.store, self.sessions.remove(self.random.usize(..2)));
        let Some(gone) = self.random.choice([None, Some(false), Some(true)]).unwrap() else {
            return store.close_session(id).await.map(|()| "closed".into());
        };
        drop(lock);
        while !store.probe(false).await?.0.contains(&(id, true)) {
            sleep(Duration::from_millis(2)).await;
        }
        let reaped = store.reap(id, Some(Death { announced: self.random.bool(), gone }), u32::MAX).await?.unwrap();
        Ok(format!("reaped {} with blame {}", reaped.messages, reaped.blamed))
    }

    /// Starts a few runs. The first may repeat an earlier run's id, with the same input or a different one.
    async fn start(&mut self) -> Answer {
        let mut runs = Vec::new();
        for index in 0..self.random.u8(1..4) {
            let (number, kind) = (self.started.len(), self.random.choice([Kind::Limited, Kind::LimitedByKey]).unwrap());
            let (id, plan) = match self.random.u8(..3) {
                0 if index == 0 => (LIMITED, Plan::Call(Job { label: self.random.u32(..), kind, ..Job::default() })),
                _ => ("Größe", self.planner.plan()),
            };
            let (mut id, mut input) = (format!("{id} {number}"), Json::encode("plan", &plan)?);
            if let Some(earlier) = self.random.choice(&self.started).filter(|_| index == 0 && self.random.u8(..5) == 0)
            {
                (id, input) = (
                    earlier.0.clone(),
                    if self.random.bool() && !earlier.0.starts_with(LIMITED) { input } else { earlier.1.clone() },
                );
            }
            self.started.push((id.clone(), input.clone()));
            let priority = Priority::new(self.random.choice([0, 0, 0, 1, -1]).unwrap())?;
            runs.push(NewRun { id, priority, ..NewRun::new(RunKey::generate(), PLAN.name(), input) });
        }
        Ok(format!("started {:?}", self.worker.store.start(|| runs).await?))
    }

    async fn act_on_a_run(&mut self) -> Answer {
        let (store, id) = (&self.worker.store, &self.random.choice(&self.started).unwrap().0);
        let event = match self.random.u8(..8) {
            0 => Event::CancelRequested { error: Failure::cancelled() },
            1 => Event::ExecutionTerminated { reason: "it's \"over\"".into() },
            2..5 => {
                let (key, payload) = (self.random.u8(..3).to_string(), Json::encode("payload", &7)?);
                Event::signal(GO.name(), key, payload)
            }
            _ => {
                let how = self.random.choice([Retry::FromFailure, Retry::Now, Retry::FromStart]).unwrap();
                return Ok(format!("retried {:?}", store.retry(id.as_str().into(), how, Receipt::generate()).await));
            }
        };
        Ok(format!(
            "appended {:?}",
            store.append(id.as_str().into(), event, Some(Receipt::generate())).await.map(|head| head.last)
        ))
    }

    async fn claim_due(&mut self, role: Role) -> Answer {
        let (store, session) = (&self.worker.store, self.sessions[self.random.usize(..2)].0);
        let (queue_settings, room) =
            (store.queue_settings().await?, Capacity { all: 100_000, commands: 100_000, large: 100_000 });
        let (sources, stamp) =
            (sources(&self.worker, role, &queue_settings), Stamp { session, token: Token::random() });
        let durable_store::Peek { now, firsts, .. } = store.peek(sources.iter().collect()).await?;
        let due = sources.into_iter().zip(firsts).filter(|(_, first)| first.is_some_and(|first| first <= now));
        let due: Vec<_> = due.map(|(source, _)| source).collect();
        let ClaimBatch::Done { mut messages, permits, .. } =
            store.claim_due(stamp, queue_settings.revision, &due, || room).await?
        else {
            unreachable!("nothing else is using the database");
        };
        messages.sort_by_key(|it| (it.claim.message.run, it.claim.message.step, it.queue));
        let mut answer = format!("claimed from {} lanes, with {} permits", due.len(), permits.len());
        for mut message in messages {
            let ClaimedMessage {
                claim,
                queue,
                bytes,
                has_outcome,
                has_claimed_duplicate,
                checkpoint,
                delivery,
                run,
                ..
            } = &message;
            let (run, delivery) = (run.as_ref().map(|run| (&run.id, run.last, run.status)), timeless(delivery));
            let seen =
                (run, claim.message.step, queue, bytes, has_outcome, has_claimed_duplicate, checkpoint, delivery);
            write!(answer, "\n  {seen:?}").unwrap();
            store.load(&mut message).await?;
            self.in_flight.push((session, message));
        }
        Ok(answer)
    }

    /// Releases a session's claims and permits, and forgets its stragglers.
    async fn let_go(&mut self) -> Answer {
        let (store, session) = (&self.worker.store, self.sessions[self.random.usize(..2)].0);
        let ((claims, stragglers), permits) = (store.claims_of(session).await?, store.permits_of(session).await?);
        let answer = format!("let go of {}, {} and {}", claims.len(), stragglers.len(), permits.len());
        if !claims.is_empty() {
            store.release(session, &claims).await?;
        }
        store.forget_attempts(session, &stragglers).await?;
        store.release_permits(session, permits).await.map(|()| answer)
    }

    async fn complete(&mut self) -> Answer {
        let Some(&(session, _)) = self.random.choice(&self.in_flight) else { return Ok("nothing in flight".into()) };
        let mut has_limited = false;
        let chosen = self.in_flight.extract_if(.., |(its, message)| {
            let is_limited = message.run.as_ref().is_some_and(|run| run.id.starts_with(LIMITED));
            *its == session && self.random.u8(..4) > 0 && !(is_limited && std::mem::replace(&mut has_limited, true))
        });
        let mut batch = Vec::new();
        for (_, message) in Vec::from_iter(chosen) {
            let completion = self.completion(&message).await?;
            self.in_flight.extend(completion.keeps().then(|| (session, message.clone())));
            let eager_pass = self.eager_pass(session, &message, &completion).await?;
            batch.push(Rc::new(CommitItem { eager_pass, ..CommitItem::new(&message, completion, Timestamp::NEVER) }));
        }
        if batch.is_empty() {
            return Ok("nothing chosen".into());
        }
        let Some((committed, woken)) = self.worker.store.complete(session, || batch).await? else {
            return Ok("fenced out".into());
        };
        let outcomes = Vec::from_iter(committed.iter().map(|it| (it.commit_outcome, it.next.is_some())));
        self.in_flight.extend(committed.into_iter().filter_map(|it| Some((session, *it.next?))));
        Ok(format!("completed {outcomes:?}, and woke {}", woken.len()))
    }

    /// Runs the eager pass that follows an attempt's outcome, and picks a claim for the first step that the pass opens.
    async fn eager_pass(
        &mut self,
        session: SessionId,
        message: &ClaimedMessage,
        completion: &Completion,
    ) -> Result<Option<(EagerPass, Revision)>, Error> {
        let store = &self.worker.store;
        let (Completion::Append(event), Some(run), Queue::Activity) = (completion, &message.run, message.queue) else {
            return Ok(None);
        };
        let Some(Ok(mut journal)) = store.histories(session, &[Wanted::whole(run)]).await?.pop() else {
            return Ok(None);
        };
        journal.entries.push(Entry { seq: run.last.next(), at: Timestamp::default(), event: event.clone() });
        let code = self.worker.registry.workflows[PLAN.name()].clone();
        let Ok(pass) = Replay::new(code, run.identity(), ambient::entropy).advance(journal, Timestamp::default())
        else {
            return Ok(None);
        };
        let claim = pass.decisions.iter().find_map(Event::opens).map(|step| (step, Token::random()));
        Ok(Some((EagerPass { pass, after: run.last, claim }, store.queue_settings().await?.revision)))
    }

    async fn completion(&mut self, message: &ClaimedMessage) -> Result<Completion, Error> {
        let (store, step, failure) = (&self.worker.store, message.claim.message.step, Failure::new(kind::ERROR, "no"));
        let give_back =
            |delay| Completion::GiveBack { delivery: Delivery { give_backs: 1, ..message.delivery.clone() }, delay };
        let (Some(run), Ok(body)) = (&message.run, &message.body) else { return Ok(Completion::Ack) };
        Ok(match (body, self.random.u8(..40)) {
            (_, 0..3) => give_back(Duration::ZERO),
            (Body::Append(event), _) => Completion::Append(event.clone()),
            (&Body::Settle { from, undone }, _) => match store.blocker(run, &Scope::Family(from, undone)).await? {
                Some(_) => give_back(Duration::ZERO),
                None => Completion::Append(Event::TimerCompleted { step }),
            },
            (_, 3) => Completion::Stall(failure),
            (Body::Attempt { .. }, 4) => give_back(HOUR),
            (Body::Attempt { .. }, 5..9) => {
                Completion::Progress { checkpoint: Some(Json::encode("checkpoint", &"é")?) }
            }
            (Body::Attempt { .. }, 9..16) => Completion::Append(Event::activity_failed(step, failure.retryable())),
            (Body::Attempt { input, .. }, _) => {
                let result = Json::encode("result", &Padded::for_job(7, &input.decode::<Padded<Job>>("job")?.0))?;
                Completion::Append(Event::ActivityCompleted {
                    step,
                    result,
                    attempt: 1,
                    interruptions: 0,
                    took_ms: None,
                })
            }
            _ => {
                let Ok(mut journal) = store.journals(&[Wanted::whole(run)]).await?.remove(0) else {
                    return Ok(Completion::Ack);
                };
                journal.entries.iter_mut().for_each(|entry| entry.at = Timestamp::default());
                let code = self.worker.registry.workflows[PLAN.name()].clone();
                let pass = Replay::new(code, run.identity(), ambient::entropy).advance(journal, Timestamp::default());
                Completion::Pass { pass: pass.map_err(Error::Failed)?, base: run.consumed, read: run.last }
            }
        })
    }

    /// Describes everything that is stored, except the times.
    async fn dump(&self) -> Result<Vec<String>, Error> {
        let store = &self.worker.store;
        let runs = store.next_page(&mut Filter::default(), 10_000).await?.unwrap_or_default();
        let (runs, counters) = (Vec::from_iter(runs.into_iter().map(|run| run.head)), store.counters().await?);
        let mut lines =
            vec![format!("{:?} {} {}", counters.runs(), counters.timers, store.stragglers(10_000).await?.len())];
        for run in &runs {
            let (messages, children) = store.pending(run.key, 1000).await?;
            let mut messages =
                Vec::from_iter(messages.iter().map(|it| format!("{:?}", (it.id.step, timeless(&it.delivery)))));
            messages.sort();
            let head = (&run.id, run.status, run.consumed, run.bytes, &run.awaited, &run.stalled, &run.error);
            lines.push(format!("{head:?} {:?} {messages:?} {}", run.compensation, children.len()));
            let events = store.stored_events(run.key, Seq::FIRST, 10_000).await?;
            lines.extend(events.into_iter().map(|event| format!("{} {}", event.name, event.fields)));
        }
        assert_eq!(store.verify(runs).await?, []);
        Ok(lines)
    }
}

fn timeless(delivery: &Delivery) -> Delivery {
    Delivery { due: Timestamp::default(), ..delivery.clone() }
}

async fn answers(url: &str, seed: u64) -> Vec<String> {
    let (mut player, mut answers) = (Player::new(url, seed).await, Vec::new());
    for operation in 0..OPERATIONS {
        let _simulated = simulated::begin(seed * OPERATIONS + operation, Clock::Stopped);
        answers.push(timeout(Duration::from_secs(120), player.operate()).await.unwrap().unwrap());
        sleep(Duration::from_millis(2)).await;
    }
    [answers, player.dump().await.unwrap()].concat()
}

async fn compare_with_sqlite(variable: &str) {
    let server = std::env::var(variable).expect("there is no such server: use tests/run");
    for seed in SEEDS {
        let (mut url, name) = (url::Url::parse(&server).unwrap(), format!("test_{:016x}", ambient::entropy() as u64));
        let create = || raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")));
        match url.scheme() {
            "postgres" => drop(create().execute(&mut PgConnection::connect(&server).await.unwrap()).await.unwrap()),
            _ => drop(create().execute(&mut MySqlConnection::connect(&server).await.unwrap()).await.unwrap()),
        }
        url.set_path(&name);
        let folder = tempfile::tempdir().unwrap();
        let expected = answers(folder.path().join("durable.db").to_str().unwrap(), seed).await;
        let got = answers(url.as_str(), seed).await;
        for (line, (expected, got)) in expected.iter().zip(&got).enumerate() {
            assert!(expected == got, "seed {seed}, answer {line}\nSQLite: {expected}\nthe server: {got}");
        }
        assert_eq!(expected.len(), got.len());
        // The third pattern matches a commit that claimed the next attempt through eager execution.
        for tried in [
            "Stale",
            "Recorded",
            "), true)",
            "reaped",
            "Conflict",
            "retried Ok",
            "ChildScheduled",
            "ExecutionCompleted",
        ] {
            assert!(expected.iter().any(|answer| answer.contains(tried)), "seed {seed} has no {tried}");
        }
    }
}

mod gives_the_answers_of_sqlite {
    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn postgres() {
        super::compare_with_sqlite("DURABLE_TEST_POSTGRES").await;
    }

    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn mysql() {
        super::compare_with_sqlite("DURABLE_TEST_MYSQL").await;
    }

    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn mariadb() {
        super::compare_with_sqlite("DURABLE_TEST_MARIADB").await;
    }
}
