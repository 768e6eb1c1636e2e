//! Records the trace of a seed: the lines that the judge, the faults and the engine log, in order.

use std::{
    cell::{Cell, RefCell},
    fmt, io,
    sync::Once,
};

use durable_core::ambient::{self, simulated::START};
use tracing::{Level, level_filters::LevelFilter};
use tracing_subscriber::{
    filter::dynamic_filter_fn,
    fmt::{format::Writer, layer},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

thread_local! {
    static LEVEL: Cell<LevelFilter> = const { Cell::new(LevelFilter::OFF) };
    static LINES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    /// The panics so far, or `None` if this thread is not simulating. Without this, a task's panic would go unnoticed.
    static PANICS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Runs `simulate`. Returns its outcome, what it logged down to `level`, and its first panic.
pub(super) fn record<T>(level: Option<Level>, simulate: impl FnOnce() -> T) -> (Option<T>, String, Option<String>) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install);
    LEVEL.set(level.into());
    PANICS.set(Some(Vec::new()));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(simulate)).ok();
    LEVEL.set(LevelFilter::OFF);
    (outcome, String::from_utf8(LINES.take()).unwrap(), PANICS.take().into_iter().flatten().next())
}

/// Filters a trace down to the lines about one run and its children, and those about no run, such as faults.
pub(super) fn about(trace: &str, run: &str) -> String {
    let is_of_a_run = |line: &str| line.contains("run-") || line.contains("tick@");
    trace.lines().filter(|line| line.contains(run) || !is_of_a_run(line)).flat_map(|line| [line, "\n"]).collect()
}

fn install() {
    let seconds: fn(&mut Writer<'_>) -> fmt::Result =
        |to| write!(to, "{:8.3}", ambient::time_of_day().saturating_sub(START).as_secs_f64());
    let lines = layer().with_ansi(false).with_target(false).with_level(false).with_timer(seconds).with_writer(|| Lines);
    tracing_subscriber::registry().with(dynamic_filter_fn(|it, _| *it.level() <= LEVEL.get())).with(lines).init();
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if PANICS.with_borrow_mut(|panics| panics.as_mut().map(|panics| panics.push(panic.to_string()))).is_none() {
            usual(panic);
        }
    }));
}

struct Lines;

impl io::Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LINES.with_borrow_mut(|lines| lines.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
