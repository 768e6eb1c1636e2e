//! The routes on which a client's concurrent calls share one request.
//!
//! Each call has its own answer: the text that the route for one run would give, or `null`. The client repeats a call with
//! no answer on that route, which has the errors, the warnings and the long waits. So no call holds up the others.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use axum::{
    extract::{Request, State},
    http::StatusCode,
};
use durable_core::{
    error::Error,
    journal::{Json, RunKey},
};
use futures_util::future::join_all;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::{Answer, fields, reading::ending_text, reply, start};
use crate::web::{Site, parameters::Parameters};

const MAX_CALLS: usize = 100;
/// How long a call may keep the others waiting, as a start does if another transaction has reserved its id.
const LONGEST_CALL: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Calls<T> {
    runs: Vec<T>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Address {
    id: String,
    run_key: Option<Uuid>,
}

pub(super) async fn starts(State(site): State<Site>, request: Request) -> Answer {
    let trace = start::traceparent(&request).unwrap_or_default();
    let one = async |text: Box<RawValue>| {
        let wanted = serde_json::from_str(text.get()).ok().filter(start::NewRun::is_safe_to_repeat)?;
        let (answer, warnings) = start::make(&site, wanted, &trace).await.ok()?;
        warnings.is_empty().then_some(answer)
    };
    answer_each(&site, request, r#"{"runs": [{"workflow": "order", "run_key": "…"}]}"#, one).await
}

pub(super) async fn results(State(site): State<Site>, request: Request) -> Answer {
    let room = AtomicUsize::new(Json::ROW_BYTES);
    let one = async |Address { id, run_key }| {
        let _permit = site.large.acquire().await;
        let outcome =
            site.operator.client.run_with_key::<Json>(&id, run_key.map(RunKey)).latest_outcome().await.ok()?;
        let text = outcome.ending.is_some().then(|| ending_text(&id, outcome))?;
        room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(text.len())).is_ok().then_some(text)
    };
    answer_each(&site, request, r#"{"runs": [{"id": "order-42"}]}"#, one).await
}

async fn answer_each<T: DeserializeOwned, F: Future<Output = Option<String>>>(
    site: &Site,
    request: Request,
    example: &str,
    answer: impl Fn(T) -> F,
) -> Answer {
    Parameters::of(request.uri().query(), &[])?;
    let (body, _permit) = site.body(request).await?;
    let Calls { runs } = fields(&body, example)?;
    if runs.len() > MAX_CALLS {
        let count = runs.len();
        return Err(Error::TooLarge(format!("{count} runs are over the limit of {MAX_CALLS}: split them")).into());
    }
    let deadline = Instant::now() + LONGEST_CALL;
    let answers = join_all(runs.into_iter().map(|call| timeout_at(deadline, answer(call)))).await;
    let answers = Vec::from_iter(answers.into_iter().map(Result::unwrap_or_default));
    Ok(reply(StatusCode::OK, json!({"answers": answers}).to_string()))
}
