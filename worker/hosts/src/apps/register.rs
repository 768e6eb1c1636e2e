//! Starts apps, and adds their workflows, activities, limits and schedules to a registry.

use std::sync::Arc;

use durable_core::{
    error::Error,
    journal::Failure,
    registry::{LimitKey, Registry, Rules},
};
use futures_util::future::{OptionFuture, try_join_all};

use super::{
    activities::{self, Multiplexer},
    hello::{Activity, Hello},
    pool::Pool,
    runtime::{Runtime, ShutdownGuard},
    spec::{Purpose, Spec},
    workflows::{self, Connection},
};

struct Started {
    hello: Hello,
    workflows: Arc<Pool<Connection>>,
    activities: Arc<Pool<Multiplexer>>,
}

/// Starts the apps concurrently, and registers what they define. Their interpreters end when the registry is dropped.
pub(crate) fn add(specs: Vec<Spec>, purpose: Purpose, registry: &mut Registry) -> Result<(), Error> {
    if specs.is_empty() {
        return Ok(());
    }
    let guard = ShutdownGuard::new(purpose, registry)?;
    let runtime = guard.runtime();
    let started = runtime.wait_for(try_join_all(specs.into_iter().map(|spec| start(spec.into(), runtime.clone()))));
    for app in started.expect("the runtime has not been shut down")? {
        app.add_to(registry);
    }
    registry.interpreters = Some(Box::new(guard));
    Ok(())
}

async fn start(spec: Arc<Spec>, runtime: Arc<Runtime>) -> Result<Started, Error> {
    let (workflows, activities) = (Pool::new(&runtime, &spec), Pool::new(&runtime, &spec));
    let (first, second) = tokio::join!(
        OptionFuture::from(runtime.purpose.workflows.then(|| workflows.open())),
        OptionFuture::from(runtime.purpose.activities.map(|_| activities.open())),
    );
    let (first, second) = (first.transpose()?, second.transpose()?);
    if first.as_ref().zip(second.as_ref()).is_some_and(|(first, second)| first.build != second.build) {
        return Err(Error::Internal(format!("the app {:?} changed while it was starting", spec.name)));
    }
    let hello = first.or(second).expect("apps are started for some purpose");
    // An interpreter of workflows also works out the limit keys of jobs, and checks inputs for a CLI command.
    let has_keys = hello.activities.iter().any(|activity| activity.keyed);
    workflows.keep(&hello, !hello.workflows.is_empty() || has_keys || runtime.purpose.waits_for_interpreters);
    activities.keep(&hello, !hello.activities.is_empty());
    Ok(Started { hello, workflows, activities })
}

impl Started {
    /// Registers what the app defines. Any mistake in a definition is left for [`Registry::validate`] to report.
    fn add_to(self, registry: &mut Registry) {
        let Self { hello, workflows, activities } = self;
        registry.app_builds.push(hello.build);
        registry.app_sources.push(hello.loaded);
        for name in hello.workflows {
            let pool = workflows.clone();
            let code = workflows::code(move || Some(Box::new(pool.reserve_for_pass()?)));
            registry.add_workflow(&name, code.or_build(&format!("{:08x}", hello.build)));
            registry.app_workflows.insert(name);
        }
        for Activity { name, options, limit, keyed, requires } in hello.activities {
            if let Some(limit) = &limit {
                match limit.bounds() {
                    Ok(bounds) => registry.add_limit(&limit.name, bounds),
                    Err(why) => registry.refuse("limit", &limit.name, Err(why)),
                }
            }
            let (limit, limit_key) = (limit.map(|limit| limit.name), keyed.then_some(LimitKey::Caller));
            let rules = Rules { policy: options.into(), limit, limit_key, requires };
            let (pool, activity) = (workflows.clone(), name.clone());
            let function = activities::function(&name, activities.clone()).checking_inputs(move |input, format| {
                let host = pool.reserve_for_pass().ok_or_else(Failure::no_interpreter)?;
                workflows::check_input(Box::new(host), &activity, input, format)
            });
            registry.add_activity(&name, rules, function);
        }
        for scheduled in hello.schedules {
            match scheduled.schedule() {
                Ok(schedule) => registry.add_schedule(schedule),
                Err(why) => registry.refuse("schedule", &scheduled.name, Err(why.to_string())),
            }
        }
    }
}
