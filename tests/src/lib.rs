//! The harness of the black-box tests and the measurements: real processes, real databases, and waits on conditions.

mod binaries;
mod browser;
mod database;
mod dump;
mod events;
mod http;
mod judge;
mod language;
mod ledger;
mod payments;
mod payments_soak;
mod process;
mod proxy;
mod scenario;
mod server;
mod soak;
mod world;

use std::time::{Duration, Instant};

pub use self::{
    binaries::{binary, repository},
    browser::Browser,
    database::{Connection, Kind},
    events::Events,
    http::{Answer, Api},
    language::Language,
    ledger::Mark,
    payments::{CHARGES, MISBEHAVIOURS, install_payments, order},
    payments_soak::{PaymentsSoak, PaymentsSoaked},
    process::{Finished, Process, children_of, family_of, is_alive, kill, megabytes, signal},
    proxy::{Link, Proxy},
    server::{Server, free_port, servers},
    soak::{Soak, Soaked},
    world::World,
};

/// Long enough for a loaded machine. Nothing waits this long unless it is about to fail.
const DEADLINE: Duration = Duration::from_secs(90);

/// Waits until `probe` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep((began.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(100)));
    }
}

/// Waits until `condition` holds.
#[track_caller]
pub fn until(what: &str, mut condition: impl FnMut() -> bool) {
    eventually(what, || condition().then_some(()));
}

/// Runs async code from a test, all on one runtime.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
        std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().expect("a runtime"));
    RUNTIME.block_on(future.into_future())
}

/// Makes a test of each function for each database named. Those that need a server are ignored until `tests/run`, which
/// starts the servers, asks for them.
///
/// A test runs where it can fail differently. That is on `all` if it is about a statement, a lock or a connection. It is
/// on the three `dialects` if other tests send its statements to MariaDB, and on one database if it is about neither.
#[macro_export]
macro_rules! on {
    (all: $($test:ident),+ $(,)?) => { $($crate::on!(@each $test: sqlite postgres mysql mariadb);)+ };
    (dialects: $($test:ident),+ $(,)?) => { $($crate::on!(@each $test: sqlite postgres mysql);)+ };
    (servers: $($test:ident),+ $(,)?) => { $($crate::on!(@each $test: postgres mysql mariadb);)+ };
    (mysqls: $($test:ident),+ $(,)?) => { $($crate::on!(@each $test: mysql mariadb);)+ };
    (with_apps: $($test:ident),+ $(,)?) => { $(mod $test {
        #[test]
        #[ignore = "installs the language's tools: use tests/run"]
        fn python() {
            super::$test(&$crate::World::new($crate::Kind::Sqlite));
        }
    })+ };
    (@each $test:ident: $($kind:ident)+) => { mod $test { $($crate::on!(@one $test $kind);)+ } };
    ($kind:ident: $($test:ident),+ $(,)?) => { $($crate::on!(@each $test: $kind);)+ };
    (@one $test:ident sqlite) => {
        #[test]
        fn sqlite() {
            super::$test(&$crate::World::new($crate::Kind::Sqlite));
        }
    };
    (@one $test:ident $kind:ident) => {
        #[test]
        #[ignore = "needs a server: use tests/run"]
        fn $kind() {
            super::$test(&$crate::World::new($crate::Kind::named(stringify!($kind))));
        }
    };
}
