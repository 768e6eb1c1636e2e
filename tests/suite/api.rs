//! The HTTP API: its routes, its errors, its guards, and its place under the supervisor.

use std::collections::BTreeSet;

use durable_tests::{Api, Process, World, binary, eventually, is_alive, kill, on, until};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{call, hold};

on!(dialects: a_run_is_started_signalled_awaited_and_shown);
on!(postgres: errors_are_problems_with_the_right_status);
on!(sqlite:
    lists_and_journals_come_in_pages, foreign_hosts_and_sites_are_refused, another_address_needs_a_token,
    the_supervisor_keeps_the_api_up, every_documented_route_is_served,
);

const TOKEN: &str = "0123456789abcdef0123";

pub fn ui(world: &World, args: &[&str]) -> (Process, Api) {
    world.setup();
    let process = world.spawn(world.command(binary("durable"), &["ui"]).args(args).env("DURABLE_UI", "0"));
    let api = Api::of(&process);
    (process, api)
}

/// The key of the run that is at this path now.
pub fn run_key(api: &Api, path: &str) -> String {
    let answer = api.get(&format!("{path}/result"));
    answer.json(answer.status)["run_key"].as_str().unwrap().to_owned()
}

fn start(id: &str, script: Value) -> Value {
    json!({"workflow": "script", "id": id, "input": script})
}

fn a_run_is_started_signalled_awaited_and_shown(world: &World) {
    let (_worker, (mut process, api)) = (world.worker(&[]), ui(world, &[]));
    let (id, path) = ("shop/order 1?é", "/api/runs/shop%2Forder%201%3F%C3%A9");
    let post = || api.post("/api/runs", start(id, json!({"seq": [{"receive": "a"}, {"receive": "a"}]}))).json(201);
    let (answers, key) = ([post(), post()], run_key(&api, path));
    assert_eq!(answers, [true, false].map(|started| json!({"id": id, "run_key": key, "started": started})));
    api.post(&format!("{path}/signals/a?key=k"), 1).json(204);
    api.with("Idempotency-Key", "k").post(&format!("{path}/signals/a"), 2).json(204);
    assert_eq!(api.get(&format!("{path}/result?wait=50ms")).json(202)["status"], "running");
    let ending = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| api.get(&format!("{path}/result?wait=80s")).json(200));
        api.post(&format!("{path}/signals/a"), "").json(204);
        waiting.join().unwrap()
    });
    assert_eq!(
        ending,
        json!({"id": id, "status": "completed", "result": [1, null], "error": null, "run_key": key, "format": 3})
    );
    let mut shown = world.show(id);
    shown["next"] = Value::Null;
    assert_eq!(api.get(path).json(200), shown);

    let exact = r#"{"n": 123456789012345678901234567890.10}"#;
    api.post("/api/runs", format!("\u{feff}{{\"workflow\": \"sample.echo\", \"id\": \"exact\", \"input\": {exact}}}"))
        .json(201);
    assert!(api.get("/api/runs/exact/result?wait=80s").body.contains(exact));

    api.post("/api/runs", start("held", hold("job"))).json(201);
    api.post("/api/runs/held/cancel", "").json(204);
    assert_eq!(api.get("/api/runs/held/result?wait=80s").json(200)["status"], "cancelled");
    process.stop();
}

fn errors_are_problems_with_the_right_status(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), ui(world, &[]));
    api.post("/api/runs", start("done", call("job"))).json(201);
    world.result("done");
    api.post("/api/runs", start("done", call("other"))).problem(409, "conflict");
    for path in ["signals/a", "cancel"] {
        api.post(&format!("/api/runs/done/{path}"), 1).problem(409, "run_ended");
        api.post(&format!("/api/runs/nobody/{path}"), 1).problem(404, "unknown_run");
        api.post(&format!("/api/runs/done/{path}?force=1"), 1).problem(400, "invalid");
    }
    for path in ["", "/result", "/result?wait=1m"] {
        api.get(&format!("/api/runs/nobody{path}")).problem(404, "unknown_run");
    }
    for size in [32 << 20, (32 << 20) + 17_000] {
        api.post("/api/runs", start("large", json!("x".repeat(size)))).problem(413, "too_large");
    }
    api.post("/api/runs", start(&"x".repeat(201), json!(1))).problem(413, "too_large");
    for body in ["", "{", r#"{"id": "x"}"#, r#"{"workflow": "w", "inptu": 1}"#, r#"{"workflow": "w", "delay": "soon"}"#]
    {
        api.post("/api/runs", body).problem(400, "invalid");
    }
    api.post("/api/runs/done/signals/a", "yes").problem(400, "invalid");
    for path in
        ["?status=done", "?limit=0", "?after=1", "?sort=id", "?workflow=%00", "/%FF", "/%00", "/done/result?wait=x"]
    {
        api.get(&format!("/api/runs{path}")).problem(400, "invalid");
    }
    api.get("/api/other").problem(404, "no_route");
    api.send("PUT", "/api/runs/done", "").problem(405, "no_route");
    assert_eq!(world.count("durable_runs"), 1);
}

fn lists_and_journals_come_in_pages(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), ui(world, &[]));
    let all = |path: &str, list: &str, field: &str| {
        let (mut found, mut after) = (Vec::new(), String::new());
        loop {
            let page = api.get(&format!("{path}{after}")).json(200);
            found.extend(page[list].as_array().unwrap().iter().map(|it| it[field].clone()));
            match &page["next"] {
                Value::Null => return json!(found),
                next => after = format!("&after={}", next.to_string().trim_matches('"')),
            }
        }
    };
    for id in ["a", "b", "c", "d"] {
        api.post("/api/runs", start(id, if id == "c" { hold(id) } else { call(id) })).json(201);
    }
    world.has(3, "durable_runs WHERE status = 'completed'");
    assert_eq!(all("/api/runs?limit=2", "runs", "id"), json!(["d", "c", "b", "a"]));
    assert_eq!(all("/api/runs?limit=1&status=completed&workflow=script", "runs", "id"), json!(["d", "b", "a"]));
    assert_eq!(all("/api/runs?workflow=other", "runs", "id"), json!([]));
    assert_eq!(all("/api/runs/a?limit=3", "events", "seq"), json!([1, 2, 3, 4]));
}

fn foreign_hosts_and_sites_are_refused(world: &World) {
    let (_ui, api) = ui(world, &["--allow-host=jobs.example,other.example"]);
    for host in ["shop.example", "localhost.example", "127.0.0.1.example:80", ""] {
        assert!(api.with("Host", host).get("/api/runs").problem(403, "foreign_host").contains("--allow-host"));
    }
    for host in ["localhost:1", "[::1]:7878", "JOBS.example", "other.example:443"] {
        api.with("Host", host).get("/api/runs").json(200);
    }
    let foreign = [
        ("Origin", "https://shop.example"),
        ("Origin", "null"),
        ("Origin", "http://127.0.0.1:1"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ];
    for (name, value) in foreign {
        api.with(name, value).post("/api/runs", start("run", call("job"))).problem(403, "cross_site");
    }
    assert_eq!(world.count("durable_runs"), 0);
    let own = api.with("Origin", &format!("http://{}", api.address)).with("Sec-Fetch-Site", "same-origin");
    own.post("/api/runs", start("run", call("job"))).json(201);
}

fn another_address_needs_a_token(world: &World) {
    world.durable(&["ui", "--listen=0"]).fails(78, "run durable setup");
    world.setup();
    world.durable(&["ui", "--listen=0.0.0.0:0"]).fails(78, "needs --token-file");
    durable_tests::Finished::of(&mut world.command(binary("durable-supervisor"), &["--ui=0.0.0.0:0"]))
        .fails(78, "needs --token-file");
    world.durable(&["ui", "--token-file=token"]).fails(78, "cannot read token");
    world.write("token", "short\n");
    world.durable(&["ui", "--token-file=token"]).fails(78, "one word of 16");

    world.write("token", format!("\u{feff}{TOKEN}\r\n\r\n"));
    let (process, api) = ui(world, &["--token-file=token"]);
    api.get("/api/runs").problem(401, "unauthorized");
    for wrong in ["Bearer ", "Bearer 0123456789abcdef012", &format!("Bearer {TOKEN}4"), &format!("Basic {TOKEN}")] {
        api.with("Authorization", wrong).get("/api/runs").problem(401, "unauthorized");
    }
    api.with("Authorization", &format!("Bearer {TOKEN}")).get("/api/runs").json(200);
    assert!(!process.log().contains(TOKEN));
}

fn the_supervisor_keeps_the_api_up(world: &World) {
    world.write("token", TOKEN);
    let args = ["--ui=0", "--activity=1", "--token-file=token", "--allow-host=a.example", "--allow-host=b.example"];
    let mut supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &args));
    let stranger = Api::of(&supervisor).with("Host", "a.example");
    let api = stranger.with("Authorization", &format!("Bearer {TOKEN}"));
    api.post("/api/runs", json!({"workflow": "sample.echo", "id": "run", "input": 1})).json(201);
    stranger.get("/api/runs").problem(401, "unauthorized");
    let server = || {
        let is_ui = |pid: &i32| {
            std::fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.contains("\0ui\0"))
        };
        eventually("there is a UI", || supervisor.children().into_iter().find(is_ui))
    };
    let first = server();
    kill(first);
    until("it is gone", || !is_alive(first));
    assert_eq!(api.get("/api/runs/run/result?wait=80s").json(200)["result"], 1);

    let second = server();
    supervisor.signal(Signal::SIGHUP);
    until("the UI has been replaced, with no request refused", || {
        api.get("/api/runs").json(200).is_object() && !is_alive(second)
    });
    let children = supervisor.children();
    supervisor.stop();
    assert!(!children.into_iter().any(is_alive));
}

fn resolved<'a>(schema: &'a Value, document: &'a Value) -> &'a Value {
    schema["$ref"].as_str().map_or(schema, |place| document.pointer(&place[1..]).unwrap())
}

fn describes_each_field(schema: &Value, value: &Value, document: &Value, place: &str) {
    let schema = resolved(schema, document);
    if let (Some(known), None) = (schema.get("properties"), schema.get("additionalProperties")) {
        for (name, field) in value.as_object().into_iter().flatten() {
            let place = format!("{name} in {place}");
            describes_each_field(known.get(name).expect(&place), field, document, &place);
        }
    }
    for item in value.as_array().into_iter().flatten() {
        describes_each_field(&schema["items"], item, document, place);
    }
}

fn every_documented_route_is_served(world: &World) {
    let ((_ui, api), _worker) = (ui(world, &[]), world.worker(&[]));
    let (document, mut served) = (api.get("/api/openapi.json").json(200), BTreeSet::new());
    for (path, methods) in document["paths"].as_object().unwrap() {
        served.insert(path.clone());
        for (method, operation) in methods.as_object().unwrap() {
            let id = operation["operationId"].as_str().unwrap();
            api.post("/api/runs", json!({"workflow": "cart", "id": id, "input": 0})).json(201);
            let link =
                |body| api.post(&format!("/api/runs/{id}/links"), body).json(201)["path"].as_str().unwrap().to_owned();
            let path = match id {
                "follow_link" => link("{}"),
                "signal_by_link" => link(r#"{"signal": "a"}"#),
                "get_blob" => {
                    path.replace("{blob}", api.post("/api/runs/a/blobs", "null").json(201)["blob"].as_str().unwrap())
                }
                "delete" => format!("/api/runs/{id}?terminate=true"),
                "delete_matching" => format!("{path}?id_prefix={id}&terminate=true"),
                _ => path.replace("{id}", id).replace("{name}", if id == "query" { "total" } else { "add" }),
            };
            if operation["responses"]["200"]["content"].get("text/event-stream").is_some() {
                api.events(&path);
                continue;
            }
            let body = match id {
                // Months get a warning, so the answer has every field.
                "start" => json!({"workflow": "script", "id": "late", "delay": "1M"}),
                "schedule" => json!({"workflow": "script", "every": "1M"}),
                "update" => json!(["", 1]),
                "query" => json!(null),
                _ => operation["requestBody"]["content"]["application/json"]["example"].clone(),
            };
            let answer = api.send(&method.to_uppercase(), &path, &body.to_string());
            let described =
                operation["responses"].get(answer.status.to_string()).unwrap_or_else(|| panic!("{path}: {answer:?}"));
            let schema = resolved(&resolved(described, &document)["content"]["application/json"]["schema"], &document);
            let fields = |object: &Value| object.as_object().map(|object| object.keys().cloned().collect::<Vec<_>>());
            // Rust's values have no hints.
            let expected =
                fields(&schema["properties"]).map(|all| all.into_iter().filter(|it| it != "hints").collect());
            assert_eq!(expected, fields(&answer.json(answer.status)), "{path}");
            describes_each_field(schema, &answer.json(answer.status), &document, &path);
        }
    }
    let routes =
        std::fs::read_to_string(durable_tests::repository().join("worker/console/src/web/api/mod.rs")).unwrap();
    let routes = routes.split(".route(\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
    assert_eq!(served, routes.filter(|route| route != "/api/openapi.json").collect());
}
