//! A saga: book each leg of a trip, and if one cannot be had, or the run is cancelled, undo the others in reverse.
//!
//! ```sh
//! saga worker &
//! saga start trip '["flight", "hotel", "unicorn"]' --wait
//! ```

use std::process::ExitCode;

use durable_worker::{Activity, ActivityError, App, Attempt, Context, Result, Workflow};

const BOOK: Activity<String, String> = Activity::new("book");
/// An undo must not be given up on, so when its attempts run out the run waits for a person.
const UNBOOK: Activity<String, ()> = Activity::new("unbook").stall_when_exhausted();
const TRIP: Workflow<Vec<String>, Vec<String>> = Workflow::new("trip");

async fn trip(cx: Context, legs: Vec<String>) -> Result<Vec<String>> {
    cx.saga(async |saga| {
        let mut bookings = Vec::new();
        for leg in legs {
            saga.undo(UNBOOK, leg.clone());
            bookings.push(cx.call(BOOK, &leg).await?);
        }
        Ok(bookings)
    })
    .await
}

async fn book(attempt: Attempt, leg: String) -> Result<String, ActivityError> {
    if leg == "unicorn" {
        return Err(ActivityError::fatal("no unicorn is free on that day"));
    }
    println!("booked the {leg}");
    Ok(format!("{leg}/{}", attempt.idempotency_key()))
}

async fn unbook(_: Attempt, leg: String) -> Result<(), ActivityError> {
    println!("released the {leg}, if it was booked");
    Ok(())
}

fn main() -> ExitCode {
    App::new().workflow(TRIP, trip).activity(BOOK, book).activity(UNBOOK, unbook).main()
}

#[test]
fn a_leg_that_fails_undoes_the_trip_in_reverse() {
    let mut run = durable_worker::testing::TestRun::new(TRIP, trip, &vec!["flight".into(), "hotel".into()]);
    run.mock(UNBOOK, |_| Ok(()))
        .mock(BOOK, |leg| if leg == "hotel" { Err(ActivityError::fatal("full")) } else { Ok(leg) });
    assert_eq!(run.result().unwrap_err().message(), "full");
    assert_eq!(run.calls(UNBOOK), ["hotel", "flight"]);
    run.assert_replays();
}
