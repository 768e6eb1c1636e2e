//! A page of a run's journal, as a timeline and as a table.

use durable_core::{
    error::Error,
    journal::{Event, STRICT_FORMAT, Seq, Step, Timestamp},
};
use durable_operator::{Description, EventText, Narrator, Stored};
use maud::{Markup, html};

use super::{
    PageRequest, Problem,
    timeline::Timeline,
    widgets::{cut, field, hidden, number, run_path},
};

const PAGE: i64 = 200;
/// How many characters of each event's payload are shown.
const SHORT: usize = 160;

pub(super) struct Page {
    after: i64,
    /// The number of the event that the request asked to jump to.
    picked: Option<i64>,
    lines: Vec<EventRow>,
    timeline: Timeline,
    until: Timestamp,
}

/// An event, with no more of its payload than is shown.
struct EventRow {
    seq: Seq,
    at: Timestamp,
    told: EventText,
    child: Option<String>,
    failed: bool,
    /// The step that the event made, if it made one.
    made: Option<Step>,
}

impl Page {
    pub async fn read(visit: &PageRequest, run: &Description, now: Timestamp) -> Result<Self, Problem> {
        let total = run.head.last.0;
        let picked = visit.parameters.text("event").and_then(|text| text.trim().replace(',', "").parse().ok());
        let picked = picked.filter(|seq| (1..=total).contains(seq));
        // The last page is the default, since a long run's current state is at the end of its journal.
        let after =
            picked.map(|seq| (seq - 1) / PAGE * PAGE).or(visit.parameters.get("after")?).unwrap_or(total - PAGE);
        let after = after.clamp(0, (total - 1).max(0));
        let last = run.head.last.min(Seq(after + PAGE));
        let (lines, mut timeline) = lines(visit, run, Seq(after), last).await?;
        let is_current = last == run.head.last && !run.status.has_ended();
        run.waiting_on.iter().filter(|_| is_current).for_each(|wait| timeline.add_wait(wait, run.head.updated));
        let until = lines.last().filter(|_| !is_current).map_or(now, |line| line.at);
        Ok(Self { after, picked, lines, timeline, until })
    }

    pub fn render(&self, visit: &PageRequest, run: &Description) -> Markup {
        let (after, total) = (self.after, run.head.last.0);
        let page =
            |after: i64| visit.link_within("/run", &run.id, [("after", &*after.max(0).to_string())]) + "#journal";
        let event = |seq: Seq| visit.link_within("/event", &run.id, [("seq", &*seq.0.to_string())]);
        html! {
            (self.timeline.render(self.until))
            section #journal .card {
                .heading {
                    h2 { "Journal" }
                    @if total > PAGE {
                        .pager {
                            span.muted { (number(after + 1)) " to " (number(total.min(after + PAGE))) " of " (number(total)) }
                            @if after > 0 { a href=(page(0)) { "First" } a rel="prev" href=(page(after - PAGE)) { "Earlier" } }
                            @if after + PAGE < total { a rel="next" href=(page(after + PAGE)) { "Later" } a href={ (run_path(&run.id)) "#journal" } { "Latest" } }
                        }
                        (self.jump(visit, run))
                    }
                }
                table.stack {
                    thead { tr { th.n { "Event" } th { "Time (UTC)" } th { "What happened" } } }
                    tbody {
                        @for EventRow { seq, at, told, child, failed, made } in &self.lines {
                            tr id=[(self.picked == Some(seq.0)).then_some("picked")] {
                                td.n { a href=(event(*seq)) { (seq.0) } }
                                td.muted { time datetime=(at) { (at.to_string().replace('T', " ").trim_end_matches('Z')) } }
                                td.rest.text {
                                    @if let Some(child) = child { a href=(run_path(child)) { (told.words) } } @else { (told.words) }
                                    @if let Some(step) = made.filter(|_| visit.can_act()) {
                                        " " a.muted.back href=(visit.link_within("/go-back", &run.id, [("step", &*step.to_string())])) { "go back to it…" }
                                    }
                                    @if let Some(detail) = &told.detail {
                                        code.detail.error[*failed] { (detail) @if detail.ends_with('…') { " " a href=(event(*seq)) { "more" } } }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    fn jump(&self, visit: &PageRequest, run: &Description) -> Markup {
        let typed = visit.parameters.text("event");
        let mistake = ("event", format!("must be from 1 to {}", number(run.head.last.0)));
        html! {
            form.fields action="/run#picked" {
                (hidden(&[("id", &run.id)]))
                (field("Event", "event", typed, "its number", typed.filter(|_| self.picked.is_none()).map(|_| &mistake)))
                button { "Jump" }
            }
        }
    }
}

async fn lines(
    visit: &PageRequest,
    run: &Description,
    mut after: Seq,
    last: Seq,
) -> Result<(Vec<EventRow>, Timeline), Error> {
    let (operator, before) = (&visit.site.operator, after);
    let (mut lines, mut timeline, mut narrator) = (Vec::new(), None, Narrator::default());
    while after < last {
        let events;
        (events, after) = operator.some_events(&run.head, after, last).await?;
        let Some(first) = events.first() else { continue };
        let timeline = timeline.get_or_insert_with(|| Timeline::new(first.at));
        let decoded = Vec::from_iter(events.iter().filter_map(|it| Event::decode_briefly(&it.name, &it.fields).ok()));
        let mut earlier =
            Vec::from_iter(decoded.iter().filter_map(Event::closes).filter(|&step| !narrator.knows(step)));
        earlier.retain(|&step| !decoded.iter().any(|event| event.opens() == Some(step)));
        for opening in operator.openings(run.head.key, &earlier, before).await?.iter().rev() {
            narrator.recall(opening);
            timeline.recall(opening);
        }
        for stored @ &Stored { seq, at, .. } in &events {
            let (mut told, event) = narrator.tell_stored(stored);
            told.detail = told.detail.map(|text| cut(&visit.masked(&text), SHORT));
            if let Some(event) = &event {
                timeline.add(at, event);
            }
            if let Some(Event::ExecutionRewound { to, by_hand, .. }) = event {
                let is_replaced = |step: &mut Step| *step > to || *step == to && !by_hand;
                lines.iter_mut().for_each(|line: &mut EventRow| _ = line.made.take_if(is_replaced));
            }
            let made = event.as_ref().and_then(Event::creates).filter(|_| run.head.format >= STRICT_FORMAT);
            let child = if let Some(Event::ChildScheduled(child)) = event { Some(child.id) } else { None };
            lines.push(EventRow { seq, at, told, child, failed: stored.name.ends_with("Failed"), made });
        }
    }
    Ok((lines, timeline.unwrap_or_else(|| Timeline::new(run.head.created))))
}
