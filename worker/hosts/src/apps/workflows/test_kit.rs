//! The test kit, for SDKs. The test's own process is the interpreter, so its mocks and breakpoints work as usual. The
//! test sends orders on the same socket, and each order is answered once the run has gone as far as it can.

use std::{
    io::{self, ErrorKind},
    os::{fd::AsFd, unix::net::UnixStream},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use durable_core::{
    activity::Fault,
    error::Error,
    journal::{Failure, Json, kind},
    testing::TestRun,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    connection::{Connection, Exchange, Host},
    proxy,
};
use crate::apps::{
    frames::{Done, Outcome, Text, garbled},
    hello::Hello,
};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Order {
    Begin { workflow: String, input: Text, now: Option<u64> },
    Mock { name: String, child: bool },
    Advance { ms: u64 },
    Signal { name: String, payload: Text, child_id: Option<String> },
    Update { name: String, payload: Text },
    Query { name: String, argument: Text },
    Cancel,
    Result,
    Inspect,
    AssertReplays,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ToTest<'a> {
    /// Calls a mock. The test answers with `done`, as it would for an attempt.
    Mock {
        name: &'a str,
        child: bool,
        input: Text,
    },
    Outcome(Outcome),
    /// The test is wrong, or the run would stall.
    Trouble {
        message: &'a str,
    },
}

impl Host for Arc<Connection> {
    fn connection(&self) -> Option<&Connection> {
        Some(self)
    }

    fn lost(&self, error: io::Error) -> Failure {
        Failure::new(kind::ERROR, format_args!("the test {error}"))
    }
}

/// Serves one run on the socket that is stdin, until the socket is closed.
pub fn serve_test_kit() -> Result<(), Error> {
    // The kit reports trouble by panicking. The message is sent to the test, so it need not be printed.
    std::panic::set_hook(Box::new(|_| {}));
    match serve() {
        Err(error) if error.kind() != ErrorKind::UnexpectedEof => {
            Err(Error::Config(format!("this command is for an SDK's test kit to run: {error}")))
        }
        _ => Ok(()),
    }
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let connection = Arc::new(Connection::of(socket, Duration::MAX, Box::new(drop), None)?);
    let mut hello: Hello = exchange(&connection).next()?;
    exchange(&connection).send(&hello.accept(None).map_err(io::Error::other)?)?;
    let Order::Begin { workflow, input, now } = exchange(&connection).next()? else {
        return Err(garbled("begin comes first"));
    };
    let host = connection.clone();
    let code = proxy::code(move || Some(Box::new(host.clone())));
    let mut run = TestRun::<Json>::of_code(code.clone(), &workflow, input.value("input").map_err(garbled)?);
    if let Some(now) = now {
        run.starting_at(UNIX_EPOCH + Duration::from_millis(now));
    }
    for name in hello.workflows {
        run.add_real_child(name.leak(), code.clone());
    }
    loop {
        let order = exchange(&connection).next()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| obey(&mut run, order, &connection)));
        match outcome.map_err(|panic| Failure::panicked(&*panic)) {
            Ok(outcome) => exchange(&connection).send(&ToTest::Outcome(Outcome::of_value(outcome)))?,
            Err(trouble) => exchange(&connection).send(&ToTest::Trouble { message: trouble.message() })?,
        }
    }
}

/// Carries out one order of the test. The kit takes names as `&'static str`, and this process serves only one run, so
/// it can afford to leak them.
fn obey(run: &mut TestRun<Json>, order: Order, connection: &Arc<Connection>) -> Result<Json, Failure> {
    let value = |text: Text| text.value("payload").map_err(Failure::invalid);
    match order {
        Order::Begin { .. } => panic!("the run has begun already"),
        Order::Mock { name, child } => {
            let (name, connection) = (&*name.leak(), connection.clone());
            run.add_mock(name, child, Box::new(move |input| call_mock(&connection, name, child, input)));
        }
        Order::Advance { ms } => run.advance(Duration::from_millis(ms)),
        Order::Signal { name, payload, child_id: None } => drop(run.send(0, &name, value(payload)?)),
        Order::Signal { name, payload, child_id: Some(id) } => run.send_to_child(&id, &name, value(payload)?),
        Order::Update { name, payload } => return run.update_with(&name, value(payload)?),
        Order::Query { name, argument } => return run.query_with(&name, &value(argument)?),
        Order::Cancel => run.cancel(),
        Order::Result => return run.ending(),
        Order::Inspect => {
            let (streamed, progress) = (run.streamed::<Json>(), run.progress::<Json>());
            let (elapsed, labels) = (run.elapsed().as_millis() as u64, run.labels());
            let seen = json!({"elapsed_ms": elapsed, "streamed": streamed, "progress": progress, "labels": labels});
            return Json::encode("stream", &seen).map_err(Failure::invalid);
        }
        Order::AssertReplays => run.assert_replays(),
    }
    Ok(Json::default())
}

fn call_mock(connection: &Connection, name: &str, child: bool, input: &Json) -> Result<Json, Fault> {
    let mut exchange = exchange(connection);
    let done =
        exchange.send(&ToTest::Mock { name, child, input: Text::of_value(input) }).and_then(|()| exchange.next());
    Done::read(&done.unwrap_or_else(|error| panic!("the mock of {name:?} {error}")))
}

fn exchange(connection: &Connection) -> Exchange<'_> {
    connection.exchange().expect("the kit has one thread")
}
