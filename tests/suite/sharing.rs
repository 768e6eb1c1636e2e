//! The journal in the application's own database, beside its ids and its migrations.

use durable_tests::{Kind, World, on, repository};

use crate::documented;

on!(all:
    an_insert_into_the_inbox_leaves_the_last_id_alone, an_inbox_of_version_2_keeps_its_rows_and_its_order,
    setup_prints_the_filter_of_a_migration_tool, a_dump_restores_a_working_inbox, an_applications_database_can_become_the_journals,
);
on!(postgres: a_plain_drop_table_fails_and_says_why, an_account_that_can_only_insert_still_can, concurrent_inserts_get_ids_of_their_own);

const INSERT: &str = "INSERT INTO durable_inbox (action, name) VALUES ('start', 'sample.echo')";

/// Runs a test on the journal's database, and on an application's that has only an inbox.
fn both_ways(world: &World, test: impl Fn(&World)) {
    let application = World::new(world.kind);
    application.sql().run("CREATE TABLE customers (id INTEGER)");
    world.durable(&["setup", "--inbox-database", &application.url]).ok();
    test(world);
    test(&application);
}

fn add_orders_with_a_trigger(world: &World) {
    let on = "CREATE TRIGGER checkout AFTER INSERT ON orders FOR EACH ROW";
    let (id, trigger) = match world.kind {
        Kind::Postgres => (
            "serial",
            format!(
                "CREATE FUNCTION begins() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {INSERT}; RETURN NULL; END$$; \
                 {on} EXECUTE FUNCTION begins()"
            ),
        ),
        Kind::Sqlite => ("INTEGER", format!("{on} BEGIN {INSERT}; END")),
        Kind::Mysql | Kind::Mariadb => ("INTEGER AUTO_INCREMENT", format!("{on} {INSERT}")),
    };
    world.sql().run(&format!("CREATE TABLE orders (id {id} PRIMARY KEY, cents INTEGER)"));
    world.sql().run(&trigger);
}

/// Inserts the first order, and gives what the connection then says was its id.
fn last_id_of_an_order(world: &World) -> i64 {
    world.sql().run("INSERT INTO orders (cents) VALUES (100)");
    world.sql().number(match world.kind {
        Kind::Postgres => "SELECT lastval()",
        Kind::Sqlite => "SELECT last_insert_rowid()",
        Kind::Mysql | Kind::Mariadb => "SELECT LAST_INSERT_ID()",
    })
}

fn an_insert_into_the_inbox_leaves_the_last_id_alone(world: &World) {
    both_ways(world, |world| {
        add_orders_with_a_trigger(world);
        world.sql().run(&[INSERT; 3].join(";"));
        assert_eq!(last_id_of_an_order(world), 1);
        // MySQL and MariaDB spare it only in a trigger.
        let last_id = match world.kind {
            Kind::Postgres => "lastval()",
            Kind::Sqlite => "last_insert_rowid()",
            Kind::Mysql | Kind::Mariadb => return,
        };
        assert_eq!(world.sql().number(&format!("{INSERT}, ('start', 'b'); SELECT {last_id}")), 1);
        assert_eq!(world.sql().run("SELECT id FROM durable_inbox ORDER BY id"), ["1", "2", "3", "4", "5", "6"]);
    });
}

fn an_inbox_of_version_2_keeps_its_rows_and_its_order(world: &World) {
    let dump = repository().join(format!("tests/released/2/{}.sql", world.kind.name()));
    let (application, dump) = (World::new(world.kind), std::fs::read_to_string(dump).unwrap());
    let rows =
        |world: &World| world.sql().run("SELECT CONCAT(action, ' ', name, state) FROM durable_inbox ORDER BY id");
    for world in [world, &application] {
        world.sql().run(&dump);
        add_orders_with_a_trigger(world);
    }
    let before = rows(world);
    world.durable(&["setup", "--inbox-database", &application.url]).ok();
    for world in [world, &application] {
        world.reconnect();
        assert_eq!(last_id_of_an_order(world), 1);
        assert_eq!(rows(world), [&before[..], &["start sample.echo0".into()]].concat());
    }
}

fn a_dump_restores_a_working_inbox(world: &World) {
    world.setup();
    let copy = World::new(world.kind);
    copy.sql().run(&world.dump());
    let _worker = copy.worker(&["--no-setup"]);
    copy.sql().run(&[INSERT; 2].join(";"));
    copy.all_complete(2);
    assert_eq!(copy.catalog(), world.catalog());
}

fn an_applications_database_can_become_the_journals(world: &World) {
    let application = World::new(world.kind);
    application.sql().run("CREATE TABLE customers (id INTEGER)");
    world.durable(&["setup", "--inbox-database", &application.url]).ok();
    application.sql().run(INSERT);
    let _worker = application.worker(&[]);
    application.all_complete(1);
    assert_eq!(application.catalog().iter().filter(|line| line.contains("durable_")).count(), world.catalog().len());
}

fn setup_prints_the_filter_of_a_migration_tool(world: &World) {
    let application = World::new(world.kind);
    application.sql().run("CREATE TABLE _prisma_migrations (id INTEGER)");
    assert_eq!(world.durable(&["setup"]).stderr.matches("would drop").count(), 0);
    for table in ["doctrine_migration_versions", "alembic_version"] {
        world.sql().run(&format!("CREATE TABLE {table} (id INTEGER)"));
    }
    let schema = if world.kind == Kind::Postgres { "drizzle." } else { "" };
    if world.kind == Kind::Postgres {
        world.sql().run("CREATE SCHEMA drizzle");
    }
    world.sql().run(&format!("CREATE TABLE {schema}__drizzle_migrations (id INTEGER)"));
    let said = world.durable(&["setup", "--inbox-database", &application.url]).stderr;
    for filter in ["'~^(?!durable_)~'", "name.startswith(\"durable_\")", "[\"!durable_*\"]", "durable_once\"] }"] {
        assert!(said.contains(filter), "{said}");
    }
}

fn a_plain_drop_table_fails_and_says_why(world: &World) {
    both_ways(world, |world| {
        let drops = world.sql().run("SELECT 'DROP TABLE ' || tablename FROM pg_tables WHERE tablename LIKE 'durable%'");
        for drop in drops.iter().map(String::as_str).chain(["DROP SEQUENCE durable_inbox_ids"]) {
            let error = world.sql().attempt(drop).unwrap_err();
            let error = error.as_database_error().unwrap().downcast_ref::<sqlx::postgres::PgDatabaseError>();
            assert!(error.detail().unwrap().contains("hold_live_runs_exclude_them_from_migrations"), "{error}");
        }
        world.sql().run(&documented("docs/databases.md", "DROP TABLE"));
        let left = ["pg_class WHERE relname LIKE 'durable%'", "pg_proc WHERE proname LIKE 'durable%'"];
        assert_eq!(left.map(|rows| world.count(rows)), [0, 0]);
    });
}

fn an_account_that_can_only_insert_still_can(world: &World) {
    world.setup();
    let role = format!("inserter_{}", fastrand::u64(..));
    let mut sql = world.connect();
    sql.run(&format!("BEGIN; CREATE ROLE {role}; GRANT INSERT ON durable_inbox TO {role}; SET LOCAL ROLE {role}"));
    sql.run(&format!("SET LOCAL search_path = ''; {}; ROLLBACK", INSERT.replace("INTO ", "INTO public.")));
}

fn concurrent_inserts_get_ids_of_their_own(world: &World) {
    world.setup();
    let mut open = world.connect();
    open.run(&format!("BEGIN; {INSERT}"));
    std::thread::scope(|scope| {
        for mut sql in [(); 4].map(|()| world.connect()) {
            scope.spawn(move || sql.run("INSERT INTO durable_inbox (action) SELECT 'a' FROM generate_series(1, 500)"));
        }
    });
    open.run("COMMIT");
    assert_eq!(world.count("durable_inbox"), 2001);
}
