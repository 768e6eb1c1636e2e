//! The buttons and handlers that pause and resume work. Only a pause of everything asks for confirmation.

use axum::extract::Request;
use durable_operator::Pause;
use maud::{Markup, html};

use super::{Answer, PageRequest, Parameters, Problem, go_to, own_page, widgets::hidden};
use crate::web::actor::Acting;

impl PageRequest {
    /// Renders a button that pauses or resumes `what`. `object` follows the verb in the button's label.
    pub fn pause_button(&self, what: &Pause, paused: bool, object: &str) -> Markup {
        let ((kind, name), (verb, label)) =
            (what.parts(), if paused { ("resume", "Resume") } else { ("pause", "Pause") });
        html! {
            @if self.can_act() && *what == Pause::Everything && !paused {
                form action="/pause" { (hidden(&[("back", &self.here)])) button { "Pause everything…" } }
            } @else if self.can_act() {
                form method="post" action="/pause" {
                    (hidden(&[("kind", kind), ("name", name), ("do", verb), ("back", &self.here)]))
                    button.primary[paused] aria-label={ (label) " " (what) } { (label) " " (object) }
                }
            }
        }
    }
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    let (back, (kind, _)) = (own_page(visit.parameters.text("back")), Pause::Everything.parts());
    if !visit.can_act() || visit.site.operator.queue_settings().await?.pauses.contains_key(&Pause::Everything) {
        return Ok(go_to(Some(back)));
    }
    let content = html! {
        section.card.narrow {
            h1 { "Pause everything?" }
            p { "No workflow moves on and no activity begins, on any host, until somebody resumes everything." }
            p { "What is under way finishes. Runs can still be started, and deadlines still pass." }
            form.fields method="post" action="/pause" {
                (hidden(&[("kind", kind), ("do", "pause"), ("back", back)]))
                button #confirm .primary.danger { "Pause everything" }
                a.button href=(back) { "Back" }
            }
        }
    };
    Ok(visit.instead(back.into(), Parameters::of_form("")).page("Pause everything?", content))
}

pub(super) async fn act(Acting(site): Acting, request: Request) -> Answer {
    let form = site.form(request).await?;
    let what = Pause::from_parts(form.required("kind")?, form.text("name").unwrap_or_default());
    let what = what.ok_or_else(|| Problem::invalid("that cannot be paused"))?;
    match form.required("do")? {
        "resume" => site.operator.client.resume(&what).await?,
        _ => site.operator.client.pause(&what).await?,
    };
    Ok(go_to(form.text("back")))
}
