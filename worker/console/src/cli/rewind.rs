//! `durable retry ID --from-step N` says what going back to a step would do again, and then does it.

use std::io::{BufRead, IsTerminal, Read, Write};

use durable_core::{error::Error, journal::Json};
use durable_operator::{Operator, plan_in_words};

use super::{
    input,
    output::{line, note, plain},
};

pub(super) struct Rewind {
    pub id: String,
    pub step: i64,
    pub result: Option<String>,
    pub is_dry_run: bool,
    pub is_confirmed: bool,
}

pub(super) async fn run(Rewind { id, step, result, is_dry_run, is_confirmed }: Rewind, url: &str) -> Result<(), Error> {
    let result = result.map(|text| input::read("step's result", Some(&text))).transpose()?;
    let operator = Operator::connect(url).await?;
    let rewind = || {
        let rewind = operator.client.run::<Json>(&id).retry_from_step(step);
        if let Some(result) = &result { rewind.result(result) } else { rewind }
    };
    let plan = rewind().dry_run().await?;
    plan_in_words(&plan, result.is_some()).iter().try_for_each(|words| line(plain(words, usize::MAX)))?;
    if is_dry_run {
        note("Nothing was changed.");
        return Ok(());
    }
    if !is_confirmed && std::io::stdin().is_terminal() {
        let mut answer = String::new();
        write!(std::io::stderr(), "Go back to step {step}? [y/N] ").ok();
        std::io::stdin().lock().take(100).read_line(&mut answer).ok();
        if !["y", "yes"].contains(&&*answer.trim().to_lowercase()) {
            return Err(Error::Invalid("nothing was changed: type y when asked, or pass --yes".into()));
        }
    }
    rewind().await?;
    note(&format!("Run {} has gone back to step {step}.", plain(&id, usize::MAX)));
    Ok(())
}
