//! Database URLs as consoles and frameworks print them, against real servers. The parser's own tests have more forms.

use durable_tests::{Finished, Kind, World, binary, on, servers};
use url::Url;

use crate::own_server;

on!(servers:
    no_option_that_asks_for_protection_is_dropped, authority_is_the_systems_or_a_file_that_is_there,
    sockets_and_accounts_can_be_options, option_that_is_ignored_gets_a_warning,
);
on!(sqlite: connection_string_is_not_taken_for_a_file);
on!(postgres: server_without_tls_does_not_meet_a_demand_for_it, cockroach_is_refused_by_name);
on!(mariadb: tidb_is_refused_by_name);

fn status(world: &World, options: &str) -> Finished {
    world.durable(&["status", "--database", &format!("{}?{options}", world.url.split('?').next().unwrap())])
}

/// The same, on a machine that trusts whoever signed the server's certificate.
fn status_trusting(world: &World, options: &str) -> Finished {
    let url = format!("{}?{options}", world.url.split('?').next().unwrap());
    let mut command = world.command(binary("durable"), &["status", "--database", &url]);
    Finished::of(command.env("SSL_CERT_FILE", servers(&["ca"])))
}

fn no_option_that_asks_for_protection_is_dropped(world: &World) {
    world.setup();
    let stranger = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=other -keyout other.key -out other.pem";
    Finished::of(&mut world.shell(stranger)).ok();
    let (by_file, by_system): (&[&str], &[&str]) = match world.kind {
        Kind::Postgres => (
            &["sslmode=require&sslrootcert=", "sslrootcert=", "ssl=true&sslrootcert="],
            &["sslmode=require&channel_binding=require", "channel_binding=require", "sslmode=verify-full"],
        ),
        _ => (
            &["ssl-ca=", "ssl_ca=", "sslaccept=strict&sslcert="],
            &["sslaccept=strict", "sslMode=VERIFY_IDENTITY", "tls=true", r#"ssl={"rejectUnauthorized":true}"#],
        ),
    };
    for options in by_file {
        status(world, &format!("{options}other.pem")).fails(78, "certificate");
        status(world, &format!("{options}{}", servers(&["ca"]))).ok();
    }
    for options in by_system {
        status(world, options).fails(78, "certificate");
        assert_eq!(status_trusting(world, options).stderr, "", "{options}");
    }
    for (key, value) in [("sslcrl", "revoked.pem"), ("gssencmode", "require"), ("require_auth", "scram-sha-256")] {
        status(world, &format!("{key}={value}")).fails(78, key);
    }
}

fn server_without_tls_does_not_meet_a_demand_for_it(world: &World) {
    let (_server, world) = own_server(world, &["--ssl=off"]);
    world.setup();
    status(&world, "sslmode=prefer").ok();
    for options in ["channel_binding=require", "requiressl=1", "sslrootcert=system"] {
        status_trusting(&world, options).fails(78, "TLS");
    }
}

fn authority_is_the_systems_or_a_file_that_is_there(world: &World) {
    world.setup();
    status_trusting(world, "sslrootcert=system").ok();
    status(world, "sslrootcert=system").fails(78, "certificate");
    status(world, "sslmode=verify-full&sslrootcert=ca.pme").fails(78, "cannot use ca.pme");
    world.write("page.pem", "<html>Not found</html>");
    status(world, "sslmode=verify-full&sslrootcert=page.pem").fails(78, "holds no certificate");
}

fn connection_string_is_not_taken_for_a_file(world: &World) {
    for (text, remedy) in [
        ("Host=h;Database=shop;Password=hunter2", "nor a URL of a known kind"),
        ("host=h dbname=shop user=ada password=hunter2", "nor a URL of a known kind"),
        ("mysql:host=h;dbname=shop", "nor a URL of a known kind"),
        ("${DATABASE_URL}", "nothing has filled in"),
        ("ada:hunter2@h/shop", "nor a URL of a known kind"),
    ] {
        for command in ["setup", "worker", "status"] {
            let refused = world.durable(&[command, "--database", text]);
            refused.fails(78, remedy);
            assert!(!refused.stderr.contains("hunter2"));
        }
    }
    assert_eq!(std::fs::read_dir(world.folder()).unwrap().count(), 0);
}

fn sockets_and_accounts_can_be_options(world: &World) {
    let (server, world) = own_server(world, &[]);
    let (url, folder, port) = (Url::parse(&world.url).unwrap(), server.folder(), server.port);
    let (password, name, unused) = (url.password().unwrap(), url.path(), durable_tests::free_port());
    let forms = match world.kind {
        Kind::Postgres => [
            format!("postgresql://admin:{password}@{name}?host={folder}&port={port}"),
            format!("postgresql://admin:{password}@{}:{port}{name}", folder.replace('/', "%2F")),
            format!("jdbc:postgresql://127.0.0.1:{port}{name}?user=admin&password={password}"),
            format!("postgresql+psycopg://admin:{password}@127.0.0.1:{port}{name}?client_encoding=utf8"),
            format!(
                "postgres://admin:{password}@127.0.0.1:{unused},127.0.0.1:{port}{name}?target_session_attrs=read-write"
            ),
        ],
        _ => [
            format!("mysql://admin:{password}@localhost:{unused}{name}?unix_socket={folder}/socket"),
            format!("mysql://admin:{password}@{name}?socket={folder}/socket"),
            format!("jdbc:mysql://127.0.0.1:{port}{name}?user=admin&password={password}"),
            format!("mysql+pymysql://admin:{password}@127.0.0.1:{port}{name}?charset=utf8"),
            format!("mysql://admin:{password}@127.0.0.1:{unused},127.0.0.1:{port}{name}"),
        ],
    };
    for form in forms {
        let mut worker = world.worker(&["--database", &form]);
        let echoed =
            world.durable(&["start", "sample.echo", r#""🦀""#, "--wait", "--timeout=90s", "--database", &form]);
        assert_eq!((&*echoed.stdout, &*echoed.stderr), ("\"🦀\"\n", ""), "{form}");
        worker.stop();
    }
}

fn option_that_is_ignored_gets_a_warning(world: &World) {
    world.setup();
    status(world, "schema=billing").warns("has schema, which is ignored");
    status(world, "charset=latin1").warns("text is always UTF-8");
    world.worker(&["--database", &format!("{}&pool_timeout=5", world.url)]).logs("has pool_timeout, which is ignored");
}

fn tidb_is_refused_by_name(world: &World) {
    let (_server, world) = own_server(world, &["--version=8.0.11-TiDB-v8.5.1"]);
    ["setup", "worker"].into_iter().for_each(|command| world.durable(&[command]).fails(78, "is TiDB"));
}

fn cockroach_is_refused_by_name(world: &World) {
    let name = world.sql().run("SELECT current_database()").remove(0);
    world.sql().run(&format!(
        "CREATE FUNCTION public.version() RETURNS text LANGUAGE sql AS $$SELECT 'CockroachDB CCL v25.2.0'$$;
         ALTER DATABASE {name} SET search_path = public, pg_catalog"
    ));
    ["setup", "worker"].into_iter().for_each(|command| world.durable(&[command]).fails(78, "is CockroachDB"));
}
