//! The form that picks runs, with a field for every criterion. The buttons that act on many runs are inside the form,
//! so they use the criteria as typed, even before a search.

use durable_core::journal::Status;
use durable_operator::CRITERIA;
use maud::{Markup, html};

use super::{
    PageRequest, Parameters,
    widgets::{Mistake, field},
};

const RARE: [(&str, &str, &str); 8] = [
    ("since", "Started since", "2h, or 2027-03-01"),
    ("until", "Started before", "30m"),
    ("updated_since", "Updated since", "1h"),
    ("waiting_on", "Waiting on", "timer, or signal:approve"),
    ("id_prefix", "Id begins with", "order-"),
    ("cause", "Cause", "charge: status 503"),
    ("error_like", "Error is like", "a whole error"),
    ("without_change", "Without the change", "its name"),
];

/// The criteria that a request has.
pub(super) fn criteria(parameters: &Parameters) -> Vec<(&'static str, &str)> {
    CRITERIA.into_iter().filter_map(|name| Some((name, parameters.text(name)?))).collect()
}

pub(super) fn in_words(parameters: &Parameters) -> Vec<String> {
    criteria(parameters).iter().map(|(name, text)| format!("{}: {text}", name.replace('_', " "))).collect()
}

pub(super) fn form(visit: &PageRequest, mistake: Option<&Mistake>, buttons: Markup) -> Markup {
    let given = |name| visit.parameters.text(name);
    let statuses = Status::ALL.map(Status::as_str);
    let several = given("status").filter(|given| !statuses.contains(given));
    html! {
        form.search action="/runs" role="search" {
            .fields {
                label.wide { "Id has" input #search type="search" name="id_has" value=[given("id_has")] placeholder="any part of it" aria-keyshortcuts="/"; }
                label {
                    "Status"
                    select name="status" {
                        option value="" { "any" }
                        @for status in statuses.into_iter().chain(several) {
                            option selected[given("status") == Some(status)] { (status) }
                        }
                    }
                }
                (field("Workflow", "workflow", given("workflow"), "any", mistake))
                @for (place, label) in given("label").unwrap_or_default().split('\n').enumerate() {
                    (field("Label", "label", Some(label), "customer=42", mistake.filter(|_| place == 0)))
                }
                (field("Error has", "error", given("error"), "any text", mistake))
                button { "Search" }
            }
            @if let Some((name @ ("status" | "id_has"), why)) = mistake { p.error.text role="alert" { "The " (name.replace('_', " ")) " " (why) "." } }
            details open[RARE.iter().any(|(name, ..)| given(name).is_some())] {
                summary { "More filters" }
                .fields { @for (name, label, example) in RARE { (field(label, name, given(name), example, mistake)) } }
            }
            (buttons)
        }
    }
}
