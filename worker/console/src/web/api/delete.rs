//! The routes that delete one run, or all that match a filter.

use axum::{extract::RawQuery, http::StatusCode};
use durable_engine::client::Delete;
use durable_operator::CRITERIA;

use super::{Answer, Id, RUN_KEY, reply, run_of, text};
use crate::web::{Site, actor::Acting, parameters::Parameters, problem::Problem};

const OPTIONS: [&str; 2] = ["terminate", "dry_run"];

pub(super) async fn one(Acting(site): Acting, id: Id, RawQuery(query): RawQuery) -> Answer {
    let parameters = Parameters::of(query.as_deref(), &[&OPTIONS[..], &[RUN_KEY]].concat())?;
    answer(&site, run_of(&site, &id?, &parameters)?.delete(), &parameters).await
}

pub(super) async fn matching(Acting(site): Acting, RawQuery(query): RawQuery) -> Answer {
    let parameters = Parameters::of(query.as_deref(), &[&CRITERIA[..], &OPTIONS].concat())?;
    if parameters.names().all(|name| OPTIONS.contains(&name)) {
        return Err(Problem::invalid("say which runs to delete, such as with label=customer=42"));
    }
    let keys = site.operator.keys_of(site.operator.filter(|name| parameters.text(name)).await?).await?;
    answer(&site, site.operator.client.delete_keys(keys), &parameters).await
}

async fn answer(site: &Site, chosen: Delete, parameters: &Parameters) -> Answer {
    let [terminate, dry_run] = OPTIONS.map(|name| parameters.get::<bool>(name).map(Option::unwrap_or_default));
    let (delete, _permit) = (site.operator.deletion(chosen, terminate?), site.large.acquire().await);
    let deletion = if dry_run? { delete.dry_run() } else { delete }.await?;
    Ok(reply(StatusCode::OK, text(&deletion)))
}
