//! The installation as a whole, as one JSON object. That is a released format.

use std::collections::BTreeMap;

use durable_core::error::Error;
use durable_store::Census;
use serde_json::{Value, json};

use super::{Finding, diagnose, unserved};
use crate::Operator;

impl Operator {
    /// It also finds out whether the database takes a write.
    pub async fn status(&self) -> Result<(Census, Vec<Finding>), Error> {
        let mut census = self.store.census().await?;
        // An account that may only read gets another error, and is not told that the database is broken.
        if census.trouble.is_none()
            && let Err(Error::Unavailable(cause)) = self.store.check_writable().await
        {
            census.trouble = Some(cause);
        }
        let findings = self.findings(&census).await?;
        Ok((census, findings))
    }

    pub async fn findings(&self, census: &Census) -> Result<Vec<Finding>, Error> {
        let mut findings = diagnose(census, &self.schedules(census).await?);
        findings.extend(self.find_stray_signals(census.now).await?);
        Ok(findings)
    }
}

pub fn status_json(census: &Census, findings: &[Finding]) -> Value {
    let queues = census.queues().into_iter().map(|it| {
        let oldest = it.oldest_due.as_secs_f64();
        (it.queue, json!({"due": it.due, "delayed": it.delayed, "held": it.held, "oldest_due_seconds": oldest}))
    });
    let workers = census
        .workers
        .iter()
        .map(|it| json!({"pid": it.pid, "host": it.host, "role": it.role, "build": it.build, "draining": it.draining}));
    let unserved = unserved(census)
        .into_iter()
        .map(|((queue, name), due)| json!({"queue": queue.as_str(), "name": name, "due": due}));
    let paused = census.notices.pauses.keys().map(|it| json!({"kind": it.parts().0, "name": it.parts().1}));
    json!({
        "runs": census.runs,
        "queues": BTreeMap::from_iter(queues),
        "workers": Vec::from_iter(workers),
        "unserved": Vec::from_iter(unserved),
        "paused": Vec::from_iter(paused),
        "inboxes": census.inboxes,
        "findings": findings,
    })
}
