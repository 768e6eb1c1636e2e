//! Shows one whole event as a page, or serves its payload as a file.

use axum::{
    http::{StatusCode, header},
    response::IntoResponse,
};
use durable_core::journal::Seq;
use durable_operator::{Narrator, Stored};
use maud::{Markup, html};

use super::{Answer, PageRequest, Problem, widgets::run_link};

impl PageRequest {
    /// Renders the links that show and download all of an event's payload.
    pub fn whole(&self, id: &str, seq: Seq) -> Markup {
        let to = |path| self.link_within(path, id, [("seq", &*seq.0.to_string())]);
        html! { .pager { a href=(to("/event")) { "Show all" } a href=(to("/download")) download { "Download" } } }
    }

    async fn event(&self) -> Result<Stored, Problem> {
        let (operator, id) = (&self.site.operator, self.parameters.required("id")?);
        let seq = self.parameters.get::<u32>("seq")?.unwrap_or(1);
        let found =
            operator.stored_events(operator.client.outcome(id).await?.head.key, Seq(seq.into()), 1).await?.pop();
        found.ok_or_else(|| {
            Problem::new(StatusCode::NOT_FOUND, "no_route", format_args!("run {id:?} has no event {seq}"))
        })
    }
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    let _permit = visit.site.large.acquire().await;
    let (event, id) = (visit.event().await?, visit.parameters.required("id")?);
    let seq = event.seq.0.to_string();
    let content = html! {
        .heading { h1 { "Event " (seq) " of " (run_link(id)) } }
        section.card {
            .heading {
                h2 { (event.name) " at " (event.at) }
                .pager {
                    a href={ (visit.link_within("/run", id, [("event", &*seq)])) "#picked" } { "In its journal" }
                    a href=(visit.link_within("/download", id, [("seq", &*seq)])) download { "Download" }
                }
            }
            .whole { (visit.payload(&event.fields, usize::MAX)) }
        }
    };
    Ok(visit.page(id, content))
}

/// Serves an event's payload as it was written, with nothing masked. An event with no payload, such as a failure, is
/// served with all its fields.
pub(super) async fn download(visit: PageRequest) -> Answer {
    let _permit = visit.site.large.acquire().await;
    let stored = visit.event().await?;
    let (told, event) = Narrator::default().tell_stored(&stored);
    let payload = told.detail.filter(|_| event.is_some_and(|event| event.payload_bytes() > 0));
    let name = format!(r#"attachment; filename="event-{}.json""#, stored.seq.0);
    let headers = [(header::CONTENT_TYPE, "application/json".into()), (header::CONTENT_DISPOSITION, name)];
    Ok((headers, payload.unwrap_or(stored.fields)).into_response())
}
