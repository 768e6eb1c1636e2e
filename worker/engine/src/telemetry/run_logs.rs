//! Copies what Rust's workflows and activities log with `tracing` into their runs' logs.

use std::fmt::{self, Write};

use tracing::{Event, Span, Subscriber, field::Field};
use tracing_subscriber::{Layer, Registry, layer::Context, registry::LookupSpan};

/// The targets of the engine's own events, which are not the run's.
const ENGINE: [&str; 5] = ["durable_core", "durable_store", "durable_engine", "durable_hosts", "sqlx"];

/// Takes the lines that are logged within a span.
struct Sink(Box<dyn Fn(&str) + Send + Sync>);

struct RunLogs;

/// Returns the layer that stores each event of a workflow or an activity with its run, for `durable logs`.
///
/// `App::main` installs it. Add it yourself if your program sets up `tracing`.
///
/// ```
/// use tracing_subscriber::prelude::*;
///
/// tracing_subscriber::fmt().finish().with(durable_worker::run_logs()).init();
/// ```
pub fn run_logs<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Layer<S> {
    RunLogs
}

/// Has the events within `span` passed to `sink`.
pub(crate) fn capture(span: &Span, sink: impl Fn(&str) + Send + Sync + 'static) {
    span.with_subscriber(|(id, dispatch)| {
        if let Some(span) = dispatch.downcast_ref::<Registry>().and_then(|registry| registry.span(id)) {
            span.extensions_mut().insert(Sink(Box::new(sink)));
        }
    });
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for RunLogs {
    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        if ENGINE.iter().any(|engine| event.metadata().target().starts_with(engine)) {
            return;
        }
        let mut spans = context.event_scope(event).into_iter().flatten();
        let Some(span) = spans.find(|span| span.extensions().get::<Sink>().is_some()) else { return };
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            match field.name() {
                "message" => write!(line, " {value:?}"),
                name => write!(line, " {name}={value:?}"),
            }
            .ok();
        });
        if let Some(Sink(sink)) = span.extensions().get() {
            sink(&line);
        }
    }
}
