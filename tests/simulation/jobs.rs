//! Simulated users who start activities by themselves, and who send debounced edits.

use std::{rc::Rc, time::Duration};

use durable_store::Retry;
use fastrand::Rng;
use tokio::time::sleep;

use super::{
    plan::{Job, Label, Plan, milliseconds},
    program::{Padded, activity},
    scenario::World,
    users::{Act, hear},
};

/// The edits of a document are labelled upwards from this many times its number, which no plan's label reaches.
pub(super) const EDITS: Label = 100_000;

/// Starts a job in one of the ways that users can, and then perhaps stops it or retries it.
pub(super) async fn attend_job(world: Rc<World>, id: String, job: Job, mut random: Rng) {
    let length = |random: &mut Rng| Duration::from_millis(milliseconds(random));
    let (activity, input, client) = (activity(job.kind), Padded::for_job(job.clone(), &job), &world.client);
    world.judge.start_asked(&id);
    if random.u8(..4) == 0 {
        let (column, payload) = (random.choice(["name", "activity"]).unwrap(), serde_json::to_string(&input).unwrap());
        let row = vec![
            ("action", "start".into()),
            ("run_id", id.clone()),
            (column, activity.name().into()),
            ("payload", payload),
        ];
        hear(&world, &id, "a job in SQL", world.inbox().put_in_inbox(vec![row]).await);
    } else {
        let start = client.start_by_name(activity.name(), &input).job(random.bool()).id(&id);
        let start = match random.u8(..8) {
            0 => start.delay(length(&mut random)),
            1 => start.deadline(length(&mut random)),
            2 => start.priority(1),
            _ => start,
        };
        hear(&world, &id, "a job", start.await.map(|_| world.judge.confirmed(&id, None)));
    }
    let acts = [Act::Cancel, Act::Terminate, Act::Retry(Retry::FromFailure), Act::Retry(Retry::FromStart), Act::GoBack];
    for _ in 0..random.choice([0, 0, 1, 3]).unwrap() {
        sleep(length(&mut random)).await;
        random.choice(acts).unwrap().on(&world, &id, &Plan::Forever).await;
    }
}

/// Edits one document again and again, through the client or the inbox. It mixes the two only if the inbox is the
/// journal's own, since no other is in order with a client. Nor does it switch after a call whose outcome is unknown,
/// which may still commit after the next.
pub(super) async fn edit(world: Rc<World>, document: Label, mut random: Rng) {
    let (id, mut in_sql, quiet) = (format!("doc-{document}"), random.bool(), milliseconds(&mut random));
    let mut may_switch = world.application.is_none();
    for number in 0..random.u32(1..20) {
        let job = Job { label: document * EDITS + number, ms: milliseconds(&mut random), ..Job::default() };
        let (label, activity, input) = (job.label, activity(job.kind), Padded::for_job(job.clone(), &job));
        in_sql = if may_switch { random.bool() } else { in_sql };
        let sent = if in_sql {
            let row = [("action", "start"), ("run_id", &id), ("activity", activity.name())];
            let mut row = Vec::from(row.map(|(column, value)| (column, value.into())));
            row.extend([("payload", serde_json::to_string(&input).unwrap()), ("debounce", format!("{quiet}ms"))]);
            world.inbox().put_in_inbox(vec![row]).await
        } else {
            world.client.start(activity, &input).id(&id).debounce(Duration::from_millis(quiet)).await.map(drop)
        };
        may_switch &= sent.is_ok();
        hear(&world, &id, "an edit", sent.map(|()| world.judge.edit_confirmed(label)));
        sleep(Duration::from_millis(milliseconds(&mut random) / 2)).await;
    }
}
