//! The workflow that the benchmark kills workers under. Only the benchmark's own children have it.

use std::{net::Ipv4Addr, time::Duration};

use durable_worker::{Activity, ActivityError, App, Attempt, Workflow};
use tokio::net::UdpSocket;

/// What the benchmark's children are run with, before `worker`.
pub const COMMAND: &str = "bench-child";

/// Its input is a port on loopback, to which each start of its one attempt sends its worker's pid.
pub const PROBE: Workflow<u16, ()> = Workflow::new("bench.probe");
const REPORT: Activity<u16, ()> = Activity::new("bench.report").attempts(1);

pub fn with_probe(app: App) -> App {
    app.workflow(PROBE, async |cx, port| cx.call(REPORT, &port).await).activity(REPORT, report)
}

async fn report(attempt: Attempt, port: u16) -> Result<(), ActivityError> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    socket.send_to(&std::process::id().to_le_bytes(), (Ipv4Addr::LOCALHOST, port)).await?;
    if attempt.interruptions() == 0 {
        tokio::time::sleep(Duration::from_secs(10)).await;
        return Err(ActivityError::fatal("the benchmark did not kill this worker"));
    }
    Ok(())
}
