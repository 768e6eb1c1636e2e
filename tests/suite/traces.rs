//! Spans, as a collector on loopback receives them.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

use durable_tests::{
    Finished, Language, Process, World, binary, block_on, eventually, free_port, in_each_language, kill, on,
};
use opentelemetry_proto::tonic::{collector::trace::v1::ExportTraceServiceRequest, trace::v1::Span};
use prost::Message;
use serde_json::json;

use crate::{call, read};

on!(postgres: one_trace_spans_a_kill_and_a_retry);
on!(sqlite:
    a_run_with_no_trace_begins_one_and_the_sampler_is_obeyed, a_collector_that_is_down_or_silent_holds_nothing_up,
);
in_each_language!(sqlite: an_sdk_gets_its_attempts_span);

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const STARTER: &str = "00f067aa0ba902b7";

struct Collector {
    url: String,
    spans: Arc<Mutex<Vec<Span>>>,
}

impl Collector {
    fn new() -> Self {
        let (listener, spans) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<Span>>>::default());
        let (url, received) = (format!("http://{}", listener.local_addr().unwrap()), spans.clone());
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = receive(stream, &received)));
        Self { url, spans }
    }

    #[track_caller]
    fn named(&self, name: &str, count: usize) -> Vec<Span> {
        let found = || Vec::from_iter(self.spans.lock().unwrap().iter().filter(|span| span.name == name).cloned());
        let mut found =
            eventually(&format!("there are {count} of {name}"), || Some(found()).filter(|it| it.len() >= count));
        found.sort_by_key(|span| span.end_time_unix_nano);
        found
    }
}

fn receive(mut stream: TcpStream, spans: &Mutex<Vec<Span>>) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head = Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    assert!(head.first()?.starts_with("POST /v1/traces "));
    let mut body = vec![0; head.iter().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let resources = ExportTraceServiceRequest::decode(&*body).unwrap().resource_spans;
    spans.lock().unwrap().extend(resources.into_iter().flat_map(|it| it.scope_spans).flat_map(|it| it.spans));
    stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n").ok()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn traceparent(span: &Span) -> String {
    format!("00-{}-{}-01", hex(&span.trace_id), hex(&span.span_id))
}

fn has_failed(span: &Span) -> bool {
    span.status.as_ref().is_some_and(|status| status.code == 2)
}

fn worker(world: &World, url: &str, args: &[&str], more: &[(&str, &str)]) -> Process {
    let mut command = world.worker_command(args);
    world.serving(
        command.env("OTEL_EXPORTER_OTLP_ENDPOINT", url).env("no_proxy", "127.0.0.1").envs(more.iter().copied()),
    )
}

fn one_trace_spans_a_kill_and_a_retry(world: &World) {
    let file = r#"
        activities.reserve.run = "true"
        activities.charge = { run = "echo $TRACEPARENT >> seen; [ -e slow ] && sleep 600; [ -e back ]", attempts = 2, backoff = "1ms" }
        workflows.order.steps = [{ activity = "reserve" }, { activity = "charge" }]
    "#;
    [("durable.toml", file), ("slow", "")].into_iter().for_each(|(name, text)| drop(world.write(name, text)));
    let (collector, client) = (Collector::new(), world.client());
    let first = worker(world, &collector.url, &[], &[]);
    block_on(client.start_by_name("order", &()).id("order-1").trace(format!("00-{TRACE}-{STARTER}-01"))).unwrap();
    collector.named("activity reserve", 1);
    durable_tests::until("it charges", || !read(world, "seen").is_empty());
    kill(first.pid());
    std::fs::remove_file(world.folder().join("slow")).unwrap();
    let mut second = worker(world, &collector.url, &["--lease=2s"], &[]);
    world.reaches("order-1", "failed");
    world.write("back", "");
    world.durable(&["retry", "order-1"]).ok();
    world.result("order-1");
    world.durable(&["replay", "order-1"]).ok();
    second.stop();

    let (runs, charges) = (collector.named("workflow order", 2), collector.named("activity charge", 3));
    let all = collector.spans.lock().unwrap().clone();
    assert_eq!((all.len(), BTreeSet::from_iter(all.iter().map(|span| &span.span_id)).len()), (6, 6));
    assert!(all.iter().all(|span| hex(&span.trace_id) == TRACE));
    assert_eq!(hex(&runs[0].parent_span_id), STARTER);
    assert_eq!(all.iter().filter(|span| span.parent_span_id == runs[0].span_id).count(), 5);
    assert_eq!(Vec::from_iter(runs.iter().chain(&charges).map(has_failed)), [true, false, true, true, false]);
    assert_eq!(Vec::from_iter(read(world, "seen").lines().skip(1)), Vec::from_iter(charges.iter().map(traceparent)));
}

fn a_run_with_no_trace_begins_one_and_the_sampler_is_obeyed(world: &World) {
    let (collector, client) = (Collector::new(), world.client());
    let mut worker = worker(world, &collector.url, &[], &[]);
    let start = |id: &str, trace: &str| {
        let script = json!({"child": {"runs": call("job")}});
        block_on(block_on(client.start_by_name("script", &script).id(id).trace(trace)).unwrap().result()).unwrap();
    };
    start("unsampled", &format!("00-{TRACE}-{STARTER}-00"));
    start("traced", &format!("00-{TRACE}-{STARTER}-01"));
    start("untraced", "");
    world.start("stopped", json!({"receive": "a"}));
    let mut terminate = world.command(binary("durable"), &["terminate", "stopped"]);
    Finished::of(terminate.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url).env("no_proxy", "127.0.0.1")).ok();
    worker.stop();
    let (runs, jobs) = (collector.named("workflow script", 5), collector.named("activity job", 2));
    assert_eq!((runs.len(), jobs.len()), (5, 2));
    let with_id = |id: &[u8]| runs.iter().find(|span| span.span_id == id).unwrap();
    let [traced, untraced] = [0, 1].map(|at| with_id(&jobs[at].parent_span_id));
    assert_eq!(hex(&with_id(&traced.parent_span_id).parent_span_id), STARTER);
    assert!(untraced.trace_id == jobs[1].trace_id && with_id(&untraced.links[0].span_id).parent_span_id.is_empty());
}

fn a_collector_that_is_down_or_silent_holds_nothing_up(world: &World) {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let [down, silent] =
        [free_port(), silent.local_addr().unwrap().port()].map(|port| format!("http://127.0.0.1:{port}"));
    // Were a worker to wait for an export, it would outlast the test.
    let forever =
        [("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000"), ("OTEL_BSP_MAX_QUEUE_SIZE", "8"), ("OTEL_BSP_SCHEDULE_DELAY", "1")];
    for (id, url, more, said) in [
        ("silent", &silent, &forever[..], ""),
        ("down", &down, &[], "spans are being dropped"),
        ("grpc", &down, &[("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")], "the protocol grpc is not built in"),
    ] {
        let mut worker = worker(world, url, &[], more);
        world.start(id, json!({"seq": vec![call("job"); 50]}));
        world.result(id);
        worker.logs(said);
        worker.stop();
    }
}

fn an_sdk_gets_its_attempts_span(world: &World, language: Language) {
    let collector = Collector::new();
    let (command, file) = language.command("app");
    language.lend(world);
    let source = match language {
        Language::Python => {
            "from durable_worker import App, Attempt\napp = App()\n@app.activity\n\
             def new_job(attempt: Attempt, _: object) -> str | None:\n    return attempt.trace\napp.main()"
        }
        Language::Php => {
            "<?php require 'vendor/autoload.php'; use DurableWorker\\{Activity, App, Attempt};
             final class A { #[Activity] public function new_job(mixed $_): ?string { return Attempt::current()->trace; } }
             (new App())->add(A::class)->main();"
        }
        Language::Typescript => {
            "import { activity, App } from 'durable-worker'; new App([activity('new_job', (attempt) => attempt.trace)]).main();"
        }
    };
    world.write(&file, source);
    let _worker = worker(world, &collector.url, &["--app", &command], &[]);
    world.start("run", json!({"call": {"activity": "new_job"}}));
    assert_eq!(world.result("run"), traceparent(&collector.named("activity new_job", 1)[0]));
}
