//! With the default settings nobody else gets in, and no secret gets out.

use std::{fs, io::Write, net::TcpStream, os::unix::fs::PermissionsExt};

use durable_tests::{Api, Finished, Kind, World, binary, on, servers, until};
use nix::unistd::geteuid;
use serde_json::json;

use crate::{served, with_file};

on!(servers: only_the_authority_that_is_named_is_trusted);
on!(sqlite:
    with_no_token_a_proxy_and_other_users_are_refused, a_new_sqlite_database_is_its_owners_alone,
    secrets_in_an_error_are_masked_on_the_front_page_and_in_the_log,
    a_start_gets_in_past_many_waiting_clients_with_few_files, a_copied_cookie_ends_with_its_sign_out,
);

fn with_no_token_a_proxy_and_other_users_are_refused(world: &World) {
    let (_ui, api) = served(world, &[]);
    world.start("run", crate::call("job"));
    let link = world.durable(&["link", "run", "--signal=a"]).ok();
    api.get("/api/runs").json(200);
    for header in ["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via", "X-Forwarded-Proto"] {
        assert!(api.with(header, "192.0.2.1").get("/api/runs").problem(403, "token_needed").contains("--token-file"));
        assert_eq!(api.with(header, "192.0.2.1").get("/").status, 403);
    }
    assert!(api.with("X-Forwarded-For", "192.0.2.1").post(&link, "1").status < 300);
    // Only root can be somebody else.
    if geteuid().is_root() {
        let mut curl = world.command("setpriv", &["--reuid=65534", "--regid=65534", "--clear-groups", "curl", "-sd{}"]);
        let refusal = Finished::of(curl.current_dir("/").arg(format!("http://{}/api/runs/run/terminate", api.address)));
        assert!(refusal.json()["detail"].as_str().unwrap().contains("another user"));
    }
    assert_eq!(world.show("run")["status"], "running");
}

fn a_new_sqlite_database_is_its_owners_alone(world: &World) {
    let _worker = world.serving(&mut world.shell("umask 022; exec durable worker"));
    for suffix in ["", "-wal", "-shm", "-durable"] {
        assert_eq!(fs::metadata(format!("{}{suffix}", world.url)).unwrap().permissions().mode() & 0o077, 0, "{suffix}");
    }
}

fn secrets_in_an_error_are_masked_on_the_front_page_and_in_the_log(world: &World) {
    world.write("error", "401 from https://ann:hunter2@a.test/?api_key=hunter3 for {'password': 'hunter4'}");
    let worker =
        with_file(world, "activities.ask = { run = 'cat error >&2; exit 1', attempts = 2, backoff = '1ms' }", &[]);
    let (_ui, api) = served(world, &[]);
    world.durable(&["start", "ask", "--id=run"]).ok();
    assert!(world.reaches("run", "failed")["error"].to_string().contains("hunter3"));
    worker.logs("the run failed");
    for shown in [api.get("/").body, api.get("/run?id=run").body, worker.log()] {
        assert!(shown.contains("401 from") && !shown.contains("hunter"), "{shown}");
    }
}

fn a_copied_cookie_ends_with_its_sign_out(world: &World) {
    world.write("token", "t".repeat(20));
    let [(_one, first), (_other, second)] = [(); 2].map(|()| served(world, &["--token-file=token"]));
    let [copied, kept] = [(); 2].map(|()| {
        let head = first.post("/sign-in", format!("token={}", "t".repeat(20))).head;
        head.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap().to_owned()
    });
    let status = |api: &Api, cookie: &str| api.with("Cookie", cookie).get("/").status;
    assert_eq!(status(&second, &copied), 200);
    assert_eq!(first.with("Cookie", &copied).post("/sign-out", "").status, 303);
    assert_eq!([status(&first, &copied), status(&second, &copied), status(&second, &kept)], [303, 303, 200]);
}

/// The server's own authority stands in for a public one, which the system trusts.
fn only_the_authority_that_is_named_is_trusted(world: &World) {
    let other =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -keyout k -out other.pem";
    Finished::of(&mut world.shell(other)).ok();
    let (plain, public) = (world.url.split('?').next().unwrap(), servers(&["ca"]));
    let setup = |options: String| {
        let mut command = world.command(binary("durable"), &["setup", "--database", &format!("{plain}?{options}")]);
        Finished::of(command.env("SSL_CERT_FILE", &public))
    };
    for mode in ["verify-ca", "verify-full"] {
        setup(format!("sslmode={mode}")).ok();
        setup(format!("sslmode={mode}&sslrootcert={public}")).ok();
        setup(format!("sslmode={mode}&sslrootcert=other.pem")).fails(78, "other.pem must have signed it");
    }
    // A first login has the server ask for the password itself.
    if world.kind == Kind::Mysql {
        let (user, mut url) = (format!("u{}", fastrand::u32(..)), url::Url::parse(plain).unwrap());
        world.sql().run(&format!("CREATE USER {user} IDENTIFIED WITH caching_sha2_password BY 'secret' REQUIRE SSL"));
        world.sql().run(&format!("GRANT ALL ON {}.* TO {user}", &url.path()[1..]));
        url.set_username(&user).and(url.set_password(Some("secret"))).unwrap();
        world.durable(&["list", "--database", &format!("{url}?sslrootcert={public}")]).ok();
    }
}

fn a_start_gets_in_past_many_waiting_clients_with_few_files(world: &World) {
    world.setup();
    world.start("run", crate::call("job"));
    let ui = world.spawn(&mut world.shell("ulimit -n 256; exec durable ui --listen=0"));
    let api = Api::of(&ui);
    let waiting = Vec::from_iter((0..300).map(|_| {
        let mut client = TcpStream::connect(&api.address).unwrap();
        write!(client, "GET /api/runs/run/result?wait=60s HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        client.set_nonblocking(true).unwrap();
        client
    }));
    assert_eq!(api.post("/api/runs", json!({"workflow": "script", "id": "new"})).status, 201);
    let is_waiting = |client: &&TcpStream| client.peek(&mut [0]).is_err();
    until("the rest are turned away", || waiting.iter().filter(is_waiting).count() < 200);
    // So the start did not have to wait for those to end.
    assert!(waiting.iter().filter(is_waiting).count() > 50);
}
