//! Tests scripts on real servers: whatever a value holds, it stays a value.

use durable_core::journal::RunKey;
use fastrand::Rng;

use super::{Batch, Kind, Sql, Store, User, dialect::Rows, row};

/// Fragments that could end a literal, an array or a statement, or be taken for a placeholder.
const PIECES: [&str; 24] = [
    "'",
    "''",
    "\"",
    "\\",
    "\\\\",
    "\\x27",
    ";",
    "?",
    "$1",
    "$$",
    "--",
    "/*",
    "{",
    "}",
    ",",
    "NULL",
    " ",
    "\n",
    "\t",
    "a7",
    "é",
    "\u{2019}",
    "\u{1f600}",
    "'; DROP TABLE t; --",
];

fn draw(random: &mut Rng) -> (i64, RunKey, String) {
    let number = [i64::MIN, i64::MAX, -1, 0, random.i64(..)][random.usize(..5)];
    let (key, long) = (RunKey(uuid::Uuid::from_u128(random.u128(..))), random.u8(..50) == 0);
    let text = (0..if long { 40_000 } else { random.usize(..8) }).map(|_| PIECES[random.usize(..PIECES.len())]);
    (number, key, text.collect())
}

async fn check(variable: &str, database: &str, settings: [&str; 2]) {
    let mut url = url::Url::parse(&std::env::var(variable).expect("there is no such server: use tests/run")).unwrap();
    url.set_path(database);
    let (store, mut random) = (Store::new(url.as_str(), None, User::Client).unwrap(), Rng::with_seed(1));
    for round in 0..200 {
        let mut tx = store.write().await.unwrap();
        tx.script(settings[round % 2]).await.unwrap();
        tx.pooled = round % 4 > 1;
        let mut asked = Vec::new();
        for _ in 0..random.usize(2..6) {
            let values = Vec::from_iter((0..random.usize(1..5)).map(|_| draw(&mut random)));
            let rows = values.iter().map(|(number, key, text)| row![*number, *key, &**text]);
            let batch = Batch::new(&[("a", Kind::Int), ("k", Kind::Key), ("c", Kind::Text)], rows);
            let select = match (&values[..], tx.dialect.rows(batch)) {
                ([(number, key, text)], _) => Sql::new("SELECT ?, ?, ?").bind(*number).bind(*key).bind(&**text),
                (_, Rows::Table(table)) => Sql::new("SELECT a, k, c FROM").then(table),
                (_, Rows::Each(_)) => unreachable!("a server takes several rows as a table"),
            };
            asked.push((tx.queue(select), values));
        }
        random.shuffle(&mut asked);
        for (ticket, values) in asked {
            let rows = tx.rows(ticket).await.unwrap().into_iter();
            let got = rows.map(|mut row| (row.get().unwrap(), row.get().unwrap(), row.get().unwrap()));
            assert_eq!(Vec::<(i64, RunKey, String)>::from_iter(got), values, "round {round}");
        }
        tx.commit().await.unwrap();
    }
}

mod a_script_gives_back_the_values_that_it_was_given {
    const MODES: [&str; 2] = ["SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'", "SET sql_mode = ''"];

    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn postgres() {
        let settings = ["SET standard_conforming_strings = off", "SET standard_conforming_strings = on"];
        super::check("DURABLE_TEST_POSTGRES", "postgres", settings).await;
    }

    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn mysql() {
        super::check("DURABLE_TEST_MYSQL", "mysql", MODES).await;
    }

    #[tokio::test]
    #[ignore = "needs a server: use tests/run"]
    async fn mariadb() {
        super::check("DURABLE_TEST_MARIADB", "mysql", MODES).await;
    }
}
