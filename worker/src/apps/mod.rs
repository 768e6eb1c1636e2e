//! Workflows and activities in other languages. An *app* is the user's program, and an *interpreter* is one warm process of
//! it. This adds an app's types to a registry as proxies, so the rest of the engine treats them like any other.
//!
//! `docs/frames.md` describes what the two sides say.

mod attempts;
mod crew;
mod frames;
mod hello;
mod kit;
mod line;
mod output;
mod pool;
mod process;
mod proxy;

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures_util::future::{OptionFuture, try_join_all};

pub(crate) use self::kit::serve_test_kit;
use self::{
    attempts::Switchboard,
    crew::{Crew, Dismissal},
    hello::Hello,
    line::Line,
    pool::Pool,
};
use crate::{error::Error, registry::Registry};

/// How to run an app.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spec {
    pub name: String,
    pub program: String,
    pub args: Vec<String>,
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
    pub bounds: PoolBounds,
}

/// Of each worker's interpreters for activities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PoolBounds {
    pub min: Option<u32>,
    pub max: Option<u32>,
    /// An interpreter is replaced once it has passed either of these.
    pub attempts: Option<u32>,
    pub resident_bytes: Option<u64>,
}

/// What apps are started for.
#[derive(Clone)]
pub(crate) struct Purpose {
    pub workflows: bool,
    /// How many attempts at once, if any.
    pub activities: Option<usize>,
    /// A worker has others to leave a pass to while an interpreter starts. A command has not.
    pub waits_for_interpreters: bool,
    pub hang_timeout: Duration,
    /// See [`Channel::tether`](crate::serve::Channel::tether).
    pub tether: Option<Arc<std::fs::File>>,
}

impl Spec {
    /// For `--app`.
    pub fn of_command(command: &str) -> Result<Self, Error> {
        let folder = std::env::current_dir()
            .map_err(|error| Error::Config(format!("cannot find the folder to run {command:?} in: {error}")))?;
        let (program, args) = ("/bin/sh".into(), vec!["-c".into(), command.into()]);
        Ok(Self { name: command.into(), program, args, folder, environment: Vec::new(), bounds: PoolBounds::default() })
    }
}

impl Purpose {
    /// For a command that replays apps' workflows.
    pub const INSPECTION: Self = Self {
        workflows: true,
        activities: None,
        waits_for_interpreters: true,
        hang_timeout: Duration::from_secs(120),
        tether: None,
    };
}

/// Starts the apps side by side, and adds what they have. Their interpreters end when the registry is dropped.
pub(crate) fn add(specs: Vec<Spec>, purpose: Purpose, registry: &mut Registry) -> Result<(), Error> {
    if specs.is_empty() {
        return Ok(());
    }
    let dismissal = Dismissal::new(purpose)?;
    let crew = dismissal.crew();
    let started = crew.wait_for(try_join_all(specs.into_iter().map(|spec| start(spec, &crew))));
    for (hello, workflows, activities) in started.expect("the crew has not been dismissed")? {
        hello.add_to(registry, &workflows, &activities);
    }
    registry.interpreters = Some(Box::new(dismissal));
    Ok(())
}

type Started = (Hello, Arc<Pool<Line>>, Arc<Pool<Switchboard>>);

fn start(spec: Spec, crew: &Arc<Crew>) -> impl Future<Output = Result<Started, Error>> + use<> {
    let (spec, crew) = (Arc::new(spec), crew.clone());
    async move {
        let workflows = Pool::new(&crew, &spec, PoolBounds::default());
        let max = spec.bounds.max.or(crew.purpose.activities.map(|most| most as u32));
        let activities = Pool::new(&crew, &spec, PoolBounds { max, ..spec.bounds });
        let (first, second) = tokio::join!(
            OptionFuture::from(crew.purpose.workflows.then(|| workflows.open())),
            OptionFuture::from(crew.purpose.activities.map(|_| activities.open())),
        );
        let (first, second) = (first.transpose()?, second.transpose()?);
        if first.as_ref().zip(second.as_ref()).is_some_and(|(first, second)| first.build != second.build) {
            return Err(Error::Internal(format!("the app {:?} changed while it was starting", spec.name)));
        }
        let hello = first.or(second).expect("apps are started for some purpose");
        // A command also asks an interpreter of workflows about the inputs of activities.
        workflows.keep(&hello, hello.has_workflows() || crew.purpose.waits_for_interpreters);
        activities.keep(&hello, hello.has_activities());
        Ok((hello, workflows, activities))
    }
}
