//! The runs of the soak. Each drives one of the fixture's workflows, checks how it ends, and says what it must have done.

use std::{path::PathBuf, time::Duration};

use durable_worker::{Client, Error, Query, Status, Update};
use serde_json::{Value, json};
use tokio::time::sleep;

const HOUR_MS: u64 = 3_600_000;
/// Any higher number plays a run of one activity.
pub const SCENARIOS: u32 = 19;

/// What the ledger must say of a run. A job whose label ends in `/aside` is left to the run's result to check.
#[derive(Default)]
pub struct Expected {
    /// The jobs that it must have done, in order.
    pub done: Vec<String>,
    /// One that it may have begun, but only once.
    pub at_most_once: Option<String>,
    /// One whose attempts must not have overlapped.
    pub apart: Option<String>,
    /// Jobs, each with its undo. If it had any effect, the undo must have been done, and begun only after that.
    pub undone: Vec<(String, String)>,
}

impl Expected {
    fn of(done: &[&str]) -> Self {
        Self { done: done.iter().map(|&label| label.into()).collect(), ..Self::default() }
    }
}

pub struct Scenario {
    pub client: Client,
    pub folder: PathBuf,
    pub id: String,
}

impl Scenario {
    pub async fn play(&self, which: u32) -> Expected {
        let [a, b, aside] = ["a", "b", "aside"].map(|name| format!("{}/{name}", self.id));
        let (call, run) = (|label: &str| json!({"call": {"label": label}}), self.client.run::<Value>(&self.id));
        let (one, both) = (Expected::of(&[&a]), Expected::of(&[&a, &b]));
        let effect = |label: &str, ms: u64| json!({"label": label, "does": {"effect": ms}});
        let [un_a, un_b] = [&a, &b].map(|label| format!("undo/{label}"));
        let start = async |name: &str, input: Value| {
            drop(insist(|| self.client.start_by_name(name, &input).id(&self.id)).await.unwrap())
        };
        let gives = async |script: Value, result: Value| {
            start("script", script).await;
            assert_eq!(run.result().await.unwrap(), result, "{}", self.id);
        };
        match which {
            0 => {
                gives(json!({"seq": [call(&a), {"sleep": 20}, call(&b)]}), json!([a, null, b])).await;
                return both;
            }
            1 => gives(json!({"all": [call(&a), {"shield": call(&aside)}]}), json!([a, aside])).await,
            2 => gives(json!({"call": {"label": a, "fails": 2, "takes_ms": 30}}), json!(a)).await,
            3 => gives(json!({"child": {"runs": call(&a)}}), json!(a)).await,
            4 => gives(json!({"any": [{"child": {"runs": {"sleep": HOUR_MS}}}, {"some": [1, [call(&a)]]}]}), json!([a])).await,
            5 => gives(json!({"seq": [{"timeout": [10, {"receive": "a"}]}, {"guarded": [call(&a), "fail"]}]}), json!(["late", a])).await,
            6 => gives(json!({"seq": [{"catch": {"label": aside, "does": "decline"}}, {"call": {"label": a, "activity": "blocking_job"}}]}), json!([51, a])).await,
            7 => {
                start("script", json!({"seq": ["record", {"timeout": [HOUR_MS, {"receive": "a"}]}, call(&a)]})).await;
                insist(|| run.signal_by_name("a", &7).key("k")).await.unwrap();
                assert_eq!(run.result().await.unwrap().as_array().unwrap()[1..], [json!(7), json!(a)]);
            }
            8 => {
                let steps = json!([[call(&a), {"label": b}], [{"call": {"label": aside, "does": "fatal"}}, {"label": format!("undo/{aside}")}]]);
                gives(json!({"try": {"saga": steps}}), json!("error")).await;
                return both;
            }
            9 | 10 => {
                start("script", json!({"all": [{"receive": "a"}, {"sleep": HOUR_MS}]})).await;
                let ended = if which == 9 { insist(|| run.cancel()).await } else { insist(|| run.terminate("enough")).await };
                assert!(matches!(ended.and(run.result().await), Err(Error::Failed(_))));
                assert_eq!(insist(|| run.status()).await.unwrap(), if which == 9 { Status::Cancelled } else { Status::Terminated });
                return Expected::default();
            }
            11 => {
                start("counter", json!(5)).await;
                assert_eq!(insist(|| run.update(Update::<i64, i64>::new("add"), &5).key("k")).await.unwrap(), 5);
                assert_eq!(insist(|| run.query(Query::<i64, i64>::new("total"), &2)).await.unwrap(), 10);
                assert_eq!(run.result().await.unwrap(), 5);
                return Expected::default();
            }
            12 => {
                start("collect", json!([4, []])).await;
                for item in 1..=4 {
                    insist(|| run.signal_by_name("item", &item).key(item.to_string())).await.unwrap();
                }
                assert_eq!(run.result().await.unwrap(), json!([1, 2, 3, 4]));
                return Expected::default();
            }
            13 => {
                start("script", json!({"try": {"call": {"label": a, "at_most_once": true, "takes_ms": 30}}})).await;
                let result = run.result().await.unwrap();
                assert!(result == a || result == "interrupted", "{result}");
                return Expected { done: Vec::from_iter((result == a).then(|| a.clone())), at_most_once: Some(a), ..Expected::default() };
            }
            14 | 15 => {
                let (label, stalls) = (self.id.clone(), which == 14);
                start("script", json!({"call": {"label": label, "does": "fail_until_open", "attempts": 1, "stalls": stalls}})).await;
                while insist(|| run.status()).await.unwrap() == Status::Running {
                    sleep(Duration::from_millis(250)).await;
                }
                std::fs::write(self.folder.join(format!("open-{label}")), "").unwrap();
                // A client gives up on an outage after two seconds, and a new call may find the run going on already.
                assert!(matches!(insist(|| run.retry()).await, Ok(()) | Err(Error::Conflict(_))));
                assert_eq!(run.result().await.unwrap(), label);
                return Expected::of(&[&label]);
            }
            16 => {
                let steps = json!([[effect(&a, 50), effect(&un_a, 0)], [effect(&b, 5_000), effect(&un_b, 20)]]);
                start("script", json!({"tied_saga": steps})).await;
                sleep(Duration::from_millis(1500)).await;
                let cancelled = insist(|| run.cancel()).await.and(run.result().await);
                // The cancel may have been kept out by an outage for as long as the run took.
                if !matches!(cancelled, Err(Error::Failed(failure)) if failure.is_cancelled()) {
                    assert_eq!(run.result().await.unwrap(), "done");
                    return both;
                }
                return Expected { undone: vec![(b, un_b), (a, un_a)], ..Expected::default() };
            }
            17 => {
                let mut charge = effect(&a, 1500);
                charge["at_most_once"] = json!(true);
                start("script", json!({"try": {"saga": [[{"seq": [{"call": charge}, "fail"]}, effect(&un_a, 0)]]}})).await;
                let result = run.result().await.unwrap();
                assert!(result == "refused" || result == "interrupted", "{result}");
                return Expected { at_most_once: Some(a.clone()), undone: vec![(a, un_a)], ..Expected::default() };
            }
            18 => {
                let mut job = effect(&a, 500);
                job["no_overlap"] = json!(true);
                gives(json!({"call": job}), json!(a)).await;
                return Expected { apart: Some(a), ..one };
            }
            _ => gives(call(&a), json!(a)).await,
        }
        one
    }
}

/// Repeats a call for as long as the database is away.
async fn insist<T, F: IntoFuture<Output = Result<T, Error>>>(call: impl Fn() -> F) -> Result<T, Error> {
    loop {
        match call().await {
            Err(Error::Unavailable(_) | Error::Timeout(_)) => {}
            outcome => return outcome,
        }
        sleep(Duration::from_millis(100)).await;
    }
}
