//! The workflow during which the benchmark kills workers. Only the benchmark's own children register it.

use std::{net::Ipv4Addr, time::Duration};

use durable_worker::{Activity, ActivityError, App, Attempt, Workflow};
use tokio::net::UdpSocket;

/// The argument that comes before `worker` on the command line of the benchmark's children.
pub const COMMAND: &str = "bench-child";

/// A workflow whose input is a port on loopback. Each time that its one attempt starts, the attempt sends its worker's
/// pid to that port.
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
