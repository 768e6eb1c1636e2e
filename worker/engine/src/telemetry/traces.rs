//! Exports spans over OTLP. A run passes through many processes, so the ids of its span are derived from its key. The
//! process that ends the run exports the whole span.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use durable_core::{
    journal::{self, Failure, RunKey, Timestamp},
    rules::Head,
};
use opentelemetry::{
    Context, InstrumentationScope, KeyValue,
    propagation::TextMapPropagator,
    trace::{Link, SpanContext, SpanId, SpanKind, Status, TraceContextExt, TraceFlags, TraceId, TraceState},
};
use opentelemetry_sdk::{
    Resource,
    error::OTelSdkResult,
    propagation::TraceContextPropagator,
    trace::{
        BatchConfigBuilder, BatchSpanProcessor, Config, SamplingDecision, ShouldSample, SpanData, SpanEvents,
        SpanExporter, SpanLinks, SpanProcessor,
    },
};
use sha2::{Digest, Sha256};

use super::{Attempt, Ending};

/// Unsent spans are lost if the worker dies, so this is shorter than the usual 5 s.
const SEND_EVERY: Duration = Duration::from_millis(500);
const LAST_WAIT: Duration = Duration::from_secs(1);
const COMPLAIN_EVERY: Duration = Duration::from_secs(60);
/// The exporter's queue is bounded only by its number of spans, so this limit bounds its bytes.
const MAX_ERROR_BYTES: usize = 1000;

pub(super) struct Traces {
    processor: BatchSpanProcessor,
    sampler: Box<dyn ShouldSample>,
}

pub struct AttemptSpan {
    context: SpanContext,
    began: SystemTime,
    /// Whether the run's trace context is in a format of the user's own. Its activities expect to get that unchanged.
    is_foreign: bool,
}

fn setting(name: &str) -> Option<String> {
    std::env::var(format!("OTEL_{name}")).ok().map(|value| value.trim().to_lowercase()).filter(|it| !it.is_empty())
}

impl Traces {
    /// Returns `None` unless the standard variables ask for OTLP. The variables may be meant for an app too, so a
    /// mistake in them does not stop the worker.
    pub fn from_environment() -> Option<Self> {
        let of_otlp =
            |name| setting(&format!("EXPORTER_OTLP_TRACES_{name}")).or(setting(&format!("EXPORTER_OTLP_{name}")));
        let is_wanted = setting("TRACES_EXPORTER").map_or(of_otlp("ENDPOINT").is_some(), |it| it.contains("otlp"));
        // A simulation must not depend on its surroundings.
        if !is_wanted || setting("SDK_DISABLED").as_deref() == Some("true") || cfg!(test) {
            return None;
        }
        if let Some(other) = of_otlp("PROTOCOL").filter(|protocol| protocol != "http/protobuf") {
            let remedy = "set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf, and use the collector's port for that";
            tracing::warn!("no span is exported, since the protocol {other} is not built in: {remedy}");
            return None;
        }
        // sqlx uses this provider, and a different one would put a second cryptography library into the binary.
        #[allow(deprecated)]
        rustls::crypto::ring::default_provider().install_default().ok();
        let exporter = opentelemetry_otlp::SpanExporter::builder().with_http().build();
        let exporter =
            exporter.inspect_err(|error| tracing::warn!("no span is exported: {error}: check OTEL_*")).ok()?;
        let batches = BatchConfigBuilder::default();
        let batches =
            if setting("BSP_SCHEDULE_DELAY").is_some() { batches } else { batches.with_scheduled_delay(SEND_EVERY) };
        let exporter = LoggingExporter { exporter, complained: Mutex::default() };
        let mut processor = BatchSpanProcessor::builder(exporter).with_batch_config(batches.build()).build();
        let is_named = setting("SERVICE_NAME").is_some()
            || setting("RESOURCE_ATTRIBUTES").is_some_and(|it| it.contains("service.name"));
        let resource = if is_named { Resource::builder() } else { Resource::builder().with_service_name("durable") };
        processor.set_resource(&resource.build());
        Some(Self { processor, sampler: Config::default().sampler })
    }

    /// Returns the contexts of the span that the run was started under, if any, and of the run's own span.
    fn contexts(&self, run: &Head) -> (Option<SpanContext>, SpanContext) {
        let headers = HashMap::from([("traceparent".to_owned(), run.trace.clone())]);
        let started = TraceContextPropagator::new().extract_with_context(&Context::new(), &headers);
        let starter = Some(started.span().span_context().clone()).filter(SpanContext::is_valid);
        let trace = starter.as_ref().map_or_else(|| trace_of(run.key), SpanContext::trace_id);
        let parent = starter.is_some().then_some(&started);
        let sampling = self.sampler.should_sample(parent, trace, &run.workflow, &SpanKind::Internal, &[], &[]);
        let flags = TraceFlags::default().with_sampled(sampling.decision == SamplingDecision::RecordAndSample);
        (starter, SpanContext::new(trace, span_of(run.key), flags, false, TraceState::NONE))
    }

    pub fn run_ended(&self, run: &Head) {
        let (starter, own) = self.contexts(run);
        let (context, parent) = match (&starter, run.parent) {
            // A retried run used its own span's id when it first ended, so this ending gets a new span under that one.
            _ if run.failure_info.revived => (beside(&own), own.span_id()),
            (Some(_), Some(parent)) => (own, span_of(parent.key)),
            _ => (own, starter.as_ref().map_or(SpanId::INVALID, SpanContext::span_id)),
        };
        let time = |at: Timestamp| SystemTime::UNIX_EPOCH + at.since(Timestamp::default());
        let error = run.error.as_ref().filter(|_| run.status == journal::Status::Failed);
        let mut span = span(run, format!("workflow {}", run.workflow), context, parent, error);
        (span.start_time, span.end_time) = (time(run.created), time(run.updated));
        span.attributes.push(KeyValue::new("durable.status", run.status.as_str()));
        // With no trace to inherit, a child has its own trace and links to its parent's span. It cannot join the root
        // run's trace, since it knows only its parent's key.
        span.links.links.extend(run.parent.filter(|_| starter.is_none()).map(|parent| {
            let (trace, id) = (trace_of(parent.key), span_of(parent.key));
            Link::with_context(SpanContext::new(trace, id, TraceFlags::SAMPLED, false, TraceState::NONE))
        }));
        self.export(span);
    }

    pub fn begin_attempt(&self, run: &Head) -> AttemptSpan {
        let (starter, of_run) = self.contexts(run);
        AttemptSpan {
            context: beside(&of_run),
            began: SystemTime::now(),
            is_foreign: starter.is_none() && !run.trace.is_empty(),
        }
    }

    pub fn end_attempt(&self, AttemptSpan { context, began, .. }: AttemptSpan, attempt: &Attempt<'_>) {
        let &Attempt { run, activity, step, number, interruptions, took, ending } = attempt;
        let error = if let Ending::Failed(error) = ending { Some(error) } else { None };
        let mut span = span(run, format!("activity {activity}"), context, span_of(run.key), error);
        (span.start_time, span.end_time) = (began, began + took);
        span.attributes.extend([
            KeyValue::new("durable.activity", activity.to_owned()),
            KeyValue::new("durable.step", step.0),
            KeyValue::new("durable.attempt", i64::from(number)),
            KeyValue::new("durable.interruptions", i64::from(interruptions)),
            KeyValue::new("durable.outcome", ending.as_str()),
        ]);
        self.export(span);
    }

    fn export(&self, span: SpanData) {
        if span.span_context.is_sampled() {
            self.processor.on_end(span);
        }
    }

    pub fn finish(&self) {
        self.processor.shutdown_with_timeout(LAST_WAIT).ok();
    }
}

impl AttemptSpan {
    /// The `traceparent` that the activity gets in place of the run's trace context.
    pub fn traceparent(&self) -> Option<String> {
        let Self { context: it, is_foreign, .. } = self;
        (!is_foreign).then(|| format!("00-{}-{}-{:02x}", it.trace_id(), it.span_id(), it.trace_flags()))
    }
}

/// Builds a span, whose start and end times the caller must set.
fn span(run: &Head, name: String, context: SpanContext, parent: SpanId, error: Option<&Failure>) -> SpanData {
    let short = |text: &str| text[..text.floor_char_boundary(MAX_ERROR_BYTES)].to_owned();
    let names =
        [KeyValue::new("durable.run_id", run.id.clone()), KeyValue::new("durable.workflow", run.workflow.clone())];
    SpanData {
        span_context: context,
        parent_span_id: parent,
        parent_span_is_remote: parent != SpanId::INVALID,
        span_kind: SpanKind::Internal,
        name: name.into(),
        start_time: SystemTime::UNIX_EPOCH,
        end_time: SystemTime::UNIX_EPOCH,
        attributes: names.into_iter().chain(error.map(|it| KeyValue::new("error.type", short(it.kind())))).collect(),
        dropped_attributes_count: 0,
        events: SpanEvents::default(),
        links: SpanLinks::default(),
        status: error
            .map_or(Status::Unset, |error| Status::error(short(&durable_core::secrets::mask(error.message())))),
        instrumentation_scope: InstrumentationScope::builder("durable-worker")
            .with_version(env!("CARGO_PKG_VERSION"))
            .build(),
    }
}

/// Derives a trace id by hashing. A sampler assumes that the whole id is random, and a run's key is not.
fn trace_of(run: RunKey) -> TraceId {
    TraceId::from_bytes(*Sha256::digest(run.0).first_chunk().expect("a digest has 32 bytes"))
}

fn span_of(run: RunKey) -> SpanId {
    SpanId::from_bytes(*Sha256::digest(run.0).last_chunk().expect("a digest has 32 bytes"))
}

/// Returns the context of a new span in the same trace.
fn beside(other: &SpanContext) -> SpanContext {
    SpanContext::new(other.trace_id(), fastrand::u64(1..).into(), other.trace_flags(), false, TraceState::NONE)
}

/// An exporter that logs when spans are lost, which the batch processor would not report.
#[derive(Debug)]
struct LoggingExporter {
    exporter: opentelemetry_otlp::SpanExporter,
    complained: Mutex<Option<Instant>>,
}

impl SpanExporter for LoggingExporter {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        self.exporter.export(batch).await.inspect_err(|error| {
            let mut complained = self.complained.lock().unwrap_or_else(PoisonError::into_inner);
            if complained.is_none_or(|last| last.elapsed() > COMPLAIN_EVERY) {
                *complained = Some(Instant::now());
                tracing::warn!(
                    "spans are being dropped: {error}: check the collector, and OTEL_EXPORTER_OTLP_ENDPOINT"
                );
            }
        })
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.exporter.set_resource(resource);
    }
}
