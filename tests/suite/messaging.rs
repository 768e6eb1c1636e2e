//! Signals, updates and queries, and starting inside the application's own transaction.

use durable_tests::{Connection, World, block_on, on};
use durable_worker::{Client, Error, Joinable, Query, Update, Workflow};
use serde_json::json;

on!(all:
    signal_key_is_delivered_once,
    updates_answer_and_queries_only_read,
    start_and_signal_commit_with_the_applications_transaction,
);

fn signal_key_is_delivered_once(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"receive": "a"}, {"receive": "a"}]}));
    for (payload, key) in [("1", "k"), ("2", "k"), ("-3", "K")] {
        world.durable(&["signal", "run", "a", payload, "--key", key]).ok();
    }
    assert_eq!(world.result("run"), json!([1, -3]));
    world.durable(&["signal", "run", "a", "--key", "k"]).ok();
    world.durable(&["signal", "run", "a"]).fails(1, "has ended (completed)");
    world.durable(&["signal", "RUN", "a"]).fails(1, "no run has the id");
}

fn updates_answer_and_queries_only_read(world: &World) {
    let (client, _worker) = (world.client(), world.worker(&[]));
    let run = block_on(client.start(Workflow::<i64, i64>::new("counter"), &10).id("run")).unwrap();
    assert_eq!(block_on(run.update(Update::<i64, i64>::new("add"), &2).key("first")).unwrap(), 2);
    assert_eq!(world.durable(&["update", "run", "add", "2", "--key=first"]).json(), 2);
    world.durable(&["update", "run", "add", "0"]).fails(1, "add a positive number");
    world.durable(&["update", "run", "add", "[]"]).fails(1, "does not have the expected type");
    world.durable(&["signal", "run", "add", "3"]).ok();
    assert_eq!(block_on(run.query(Query::<i64, i64>::new("total"), &1)).unwrap(), 5);

    assert_eq!(world.durable(&["update", "run", "add", "7"]).json(), 12);
    assert_eq!(block_on(run.result()).unwrap(), 12);
    let journal = world.journal("run");
    assert_eq!(world.durable(&["query", "run", "total", "2"]).json(), 24);
    world.durable(&["query", "run", "sum"]).fails(1, r#"answers no query "sum"; it answers ["total"]"#);
    assert_eq!((world.journal("run"), world.count("durable_answers")), (journal, 0));
}

fn start_and_signal_commit_with_the_applications_transaction(world: &World) {
    let (client, _worker, mut app) = (world.client(), world.worker(&[]), world.connect());
    app.run("CREATE TABLE orders (id INTEGER)");
    macro_rules! transact {
        ($connection:expr, $begin:expr, $end:expr) => {
            block_on(async {
                let mut tx = sqlx::Connection::begin_with($connection, $begin).await.unwrap();
                sqlx::query("INSERT INTO orders VALUES (1)").execute(&mut *tx).await.unwrap();
                start_and_signal(&client, &mut tx, $end).await;
                if $end == "COMMIT" { tx.commit().await.unwrap() } else { tx.rollback().await.unwrap() }
            })
        };
    }
    for (end, rows) in [("ROLLBACK", 0), ("COMMIT", 1)] {
        match &mut app {
            Connection::Sqlite(connection) => transact!(connection, "BEGIN IMMEDIATE", end),
            Connection::Postgres(connection) => transact!(connection, "BEGIN", end),
            Connection::Mysql(connection) => transact!(connection, "BEGIN", end),
        }
        assert_eq!((world.count("orders"), world.count("durable_runs")), (rows, rows));
    }
    assert_eq!(
        (world.result("ünï"), &*world.journal("ünï")),
        (json!("COMMIT"), "ExecutionStarted SignalReceived ExecutionCompleted")
    );
}

/// Does each twice.
async fn start_and_signal(client: &Client, tx: &mut impl Joinable, payload: &str) {
    let start = |input| client.start_by_name("script", &input).id("ünï");
    let run = start(json!({"receive": "a"})).within(tx).await.unwrap();
    start(json!({"receive": "a"})).within(tx).await.unwrap();
    assert!(matches!(start(json!(1)).within(tx).await, Err(Error::Conflict(_))));
    run.signal_by_name("a", &payload).key("k").within(tx).await.unwrap();
    run.signal_by_name("a", &payload).key("k").within(tx).await.unwrap();
}
