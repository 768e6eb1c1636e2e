//! The page that says what going back to a step would do, and the handler of its button.

use axum::{extract::Request, http::StatusCode, response::IntoResponse};
use durable_core::{error::Error, journal::Json};
use durable_operator::plan_in_words;
use maud::html;

use super::{
    Answer, PageRequest, Problem, go_to, link,
    widgets::{hidden, run_link, run_path},
};

fn step_of(visit: &PageRequest) -> Result<i64, Problem> {
    visit.parameters.get("step")?.ok_or_else(|| Problem::invalid("the parameter step is missing"))
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    page_with(visit, None).await
}

/// `refusal` says why the button did nothing.
async fn page_with(visit: PageRequest, refusal: Option<String>) -> Answer {
    let (id, step) = (visit.parameters.required("id")?, step_of(&visit)?);
    let (run, _permit) = (visit.site.operator.client.run::<Json>(id), visit.site.large.acquire().await);
    let plan = match run.retry_from_step(step).dry_run().await {
        Err(Error::Conflict(why)) => Err(why),
        planned => Ok(planned?),
    };
    let takes_result = match run.retry_from_step(step).result(&()).dry_run().await {
        Err(Error::Conflict(_)) => false,
        planned => planned.map(|_| true)?,
    };
    let content = html! {
        section.card.narrow {
            h1 { "Go back to step " (step) " of " (run_link(id)) "?" }
            @if let Some(refusal) = &refusal { p.alert.text role="alert" { "Nothing was done: " (refusal) "." } }
            @match &plan {
                Ok(plan) => pre #plan .text { (plan_in_words(plan, false).join("\n")) },
                Err(why) if refusal.is_none() => p.alert.text { "The " (why) "." @if takes_result { " It can still be given a result." } },
                Err(_) => {},
            }
            @if visit.can_act() && (plan.is_ok() || takes_result) {
                form.fields method="post" action="/go-back" {
                    (hidden(&[("id", id), ("step", &step.to_string())]))
                    @if takes_result {
                        label.wide {
                            "The step's result, as JSON. Leave it empty to run the step again"
                            textarea name="result" rows="4" required[plan.is_err()] { (visit.parameters.text("result").unwrap_or_default()) }
                        }
                    }
                    button #confirm .primary.danger { "Go back" }
                    a.button href=(run_path(id)) { "Leave it" }
                }
            } @else {
                p { a href=(run_path(id)) { "Back" } }
            }
        }
    };
    let status = if refusal.is_some() { StatusCode::CONFLICT } else { StatusCode::OK };
    Ok((status, visit.page(id, content)).into_response())
}

pub(super) async fn act(visit: PageRequest, request: Request) -> Answer {
    let form = visit.site.form(request).await?;
    let here = link("/go-back", [("id", form.required("id")?), ("step", form.required("step")?)]);
    let visit = visit.instead(here, form);
    let id = visit.parameters.required("id")?.to_owned();
    let rewind = visit.site.operator.client.run::<Json>(&id).retry_from_step(step_of(&visit)?);
    let done = match visit.parameters.text("result").filter(|text| !text.trim().is_empty()).map(str::parse::<Json>) {
        None => rewind.await,
        Some(Ok(result)) => rewind.result(&result).await,
        Some(Err(error)) => Err(Error::Invalid(format!("the result is not JSON: {error}"))),
    };
    match done {
        Ok(_) => Ok(go_to(Some(&run_path(&id)))),
        Err(Error::Conflict(why) | Error::Invalid(why)) => page_with(visit, Some(why)).await,
        Err(error) => Err(error.into()),
    }
}
