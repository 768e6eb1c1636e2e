//! The conformance app in Rust. Every SDK's must leave the same journals: see `sdk/conformance/README.md`.

use std::{cell::Cell, pin::Pin, process::ExitCode, rc::Rc, time::Duration};

use durable_worker::{
    Activity, ActivityError, App, Call, Context, Either, Failure, ParentClose, Query, Result, Signal, Update, Workflow,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const SCRIPT: Workflow<Script, Value> = Workflow::new("script");
const ECHO: Activity<Value, Value> = Activity::new("echo").attempts(3).backoff(Duration::from_millis(10));
const FAIL: Activity<Value, Value> = Activity::new("fail");
const NOBODY: Activity<Value, Value> = Activity::new("nobody");
const A: Signal<i64> = Signal::new("a");
const B: Signal<i64> = Signal::new("b");
const ADD: Update<i64, i64> = Update::new("add");
const TOTAL: Query<(), i64> = Query::new("total");

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Script {
    Echo(Value),
    Fail(Value),
    Nobody(Value),
    Sleep(u64),
    Receive(()),
    Update(()),
    Seq(Vec<Script>),
    All(Vec<Script>),
    Any(Vec<Script>),
    Some(usize, Vec<Script>),
    Race(Box<Script>, Box<Script>),
    Timeout(u64, Box<Script>),
    Try(Box<Script>),
    Shield(Box<Script>),
    Saga(Vec<Script>),
    Child(String, ParentClose, Box<Script>),
    CancelChild(String, Box<Script>),
    Settled(()),
    Values(Value),
    Changed(String),
    Handle(i64),
    Continue(Box<Script>),
    Raise(String),
    Bug(()),
}

fn call(cx: &Context, script: &Script) -> Option<Call<Value>> {
    match script {
        Script::Echo(value) => Some(cx.call(ECHO, value)),
        Script::Fail(value) => Some(cx.call(FAIL, value)),
        Script::Nobody(value) => Some(cx.call(NOBODY, value)),
        _ => None,
    }
}

fn follow<'a>(cx: &'a Context, script: &'a Script) -> Pin<Box<dyn Future<Output = Result<Value>> + 'a>> {
    let next = move |script| follow(cx, script);
    Box::pin(async move {
        Ok(match script {
            Script::Echo(_) | Script::Fail(_) | Script::Nobody(_) => call(cx, script).expect("it is a call").await?,
            Script::Sleep(ms) => json!(cx.sleep(Duration::from_millis(*ms)).await?),
            Script::Receive(()) => json!(cx.receive(A).await?),
            Script::Update(()) => {
                let (number, reply) = cx.receive_update(ADD).await?;
                let more = cx.receive(A).await?;
                reply.send(&(number + more));
                json!(number)
            }
            Script::Seq(scripts) => {
                let mut results = Vec::new();
                for script in scripts {
                    results.push(next(script).await?);
                }
                json!(results)
            }
            Script::All(scripts) => json!(cx.all(scripts.iter().map(next)).await?),
            Script::Any(scripts) => cx.any(scripts.iter().map(next)).await?,
            Script::Some(count, scripts) => json!(cx.some(*count, scripts.iter().map(next)).await?),
            Script::Race(first, second) => {
                let (Either::First(won) | Either::Second(won)) = cx.race(next(first), next(second)).await?;
                won
            }
            Script::Timeout(ms, script) => {
                cx.timeout(Duration::from_millis(*ms), next(script)).await?.unwrap_or(json!("late"))
            }
            Script::Try(script) => next(script).await.unwrap_or_else(|failure| json!(failure.kind())),
            Script::Shield(script) => cx.shield(next(script)).await?,
            Script::Saga(scripts) => {
                cx.saga(async |saga| {
                    for (place, script) in scripts.iter().enumerate() {
                        match call(cx, script) {
                            Some(call) => saga.undo_of(call, ECHO, json!(format!("undo {place}"))).await?,
                            None => {
                                saga.undo(ECHO, json!(format!("undo {place}")));
                                next(script).await?
                            }
                        };
                    }
                    Ok(json!("kept"))
                })
                .await?
            }
            Script::Child(id, close, script) => cx.child_with_id(id, SCRIPT.on_parent_close(*close), script).await?,
            Script::CancelChild(id, script) => {
                let child = cx.child_with_id(id, SCRIPT, script);
                cx.receive(A).await?;
                json!(child.cancel().await?)
            }
            Script::Settled(()) => json!(cx.settled().await?),
            Script::Values(value) => {
                let _ = (cx.now(), cx.random(), cx.uuid());
                cx.set_label("seen", "yes").and(cx.set_progress(value)).and(cx.stream(value))?;
                cx.record("kept", || value.clone())?
            }
            Script::Changed(change) => json!(cx.changed(change)),
            Script::Handle(goal) => json!(handle(cx, *goal).await?),
            Script::Continue(script) => cx.continue_as_new(SCRIPT, script).await?,
            Script::Raise(kind) => return Err(Failure::new(kind, "it was asked to")),
            Script::Bug(()) => panic!("a bug"),
        })
    })
}

async fn handle(cx: &Context, goal: i64) -> Result<i64> {
    let total = Rc::new(Cell::new(0));
    let (steps, [by_signal, by_update, by_query]) = (cx.clone(), [(); 3].map(|()| total.clone()));
    cx.on_query(TOTAL, move |()| by_query.get());
    cx.on_signal(B, async move |number| {
        by_signal.update(|total| total + number);
        Ok(())
    });
    cx.on_update(ADD, async move |number| {
        if number < 0 {
            return Err(Failure::new("negative", "it was asked to"));
        }
        by_update.update(|total| total + number);
        steps.call(ECHO, &json!(number)).await?;
        Ok(by_update.get())
    });
    cx.until(|| total.get() >= goal).await?;
    cx.handlers_idle().await?;
    Ok(total.get())
}

fn main() -> ExitCode {
    App::new()
        .workflow(SCRIPT, |cx, script| async move { follow(&cx, &script).await })
        .activity(ECHO, |_, value| async { Ok(value) })
        .activity(FAIL, |_, _| async { Err(ActivityError::fatal("it was asked to")) })
        .main()
}
