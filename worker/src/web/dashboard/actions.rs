//! What the buttons do. Each answers by sending the browser on to a page, so that reloading repeats nothing.

use axum::extract::{Request, State};

use super::{Answer, Parameters, Problem, Site, go_to, link, runs::criteria, widgets::run_path};
use crate::{
    journal::{Json, check_name},
    operator::{Action, Chosen},
    store::{Pause, Retry},
};

impl Site {
    pub(super) async fn form(&self, request: Request) -> Result<Parameters, Problem> {
        Ok(Parameters::of_form(&self.body(request).await?.0))
    }
}

fn action(form: &Parameters) -> Result<Action, Problem> {
    Ok(match form.required("action")? {
        "retry" => Action::Retry(Retry::Onward),
        "retry_now" => Action::Retry(Retry::Now),
        "from_start" => Action::Retry(Retry::FromStart),
        "cancel" => Action::Cancel,
        "terminate" => Action::Terminate { reason: "the run was terminated from the dashboard".into() },
        "signal" => {
            let (name, payload) = (form.required("signal")?.trim(), form.text("payload").unwrap_or("null"));
            let not_json =
                |error| Problem::invalid(format_args!(r#"the payload is not JSON: {error}: write true, 7 or "text""#));
            let payload: Json = payload.parse().map_err(not_json)?;
            let payload =
                check_name("signal's name", name).and(Json::encode("payload", &payload)).map_err(Problem::invalid)?;
            Action::Signal { name: name.into(), payload, key: form.text("key").map(String::from) }
        }
        other => return Err(Problem::invalid(format_args!("there is no action {other:?}"))),
    })
}

pub(super) async fn on_run(State(site): State<Site>, request: Request) -> Answer {
    let form = site.form(request).await?;
    site.client.act(&action(&form)?, form.required("id")?).await?;
    Ok(go_to(Some(&run_path(form.required("id")?))))
}

/// Chooses the runs, and changes nothing until that is confirmed.
pub(super) async fn propose(State(site): State<Site>, request: Request) -> Answer {
    let form = site.form(request).await?;
    let action = action(&form)?;
    let (chosen, back) = match form.text("id") {
        Some(id) => (vec![Chosen { id: id.into(), status: site.client.run::<Json>(id).status().await? }], run_path(id)),
        None => {
            let (filter, _permit) = (site.client.filter(|name| form.text(name)).await?, site.large.acquire().await);
            (site.client.choose(&action, filter).await?, link("/runs", criteria(&form)))
        }
    };
    Ok(go_to(Some(&site.jobs.propose(
        action,
        chosen,
        back,
        criteria(&form).iter().map(|(name, text)| format!("{}: {text}", name.replace('_', " "))).collect(),
    )?)))
}

pub(super) async fn pause(State(site): State<Site>, request: Request) -> Answer {
    let form = site.form(request).await?;
    let what = Pause::from_parts(form.required("kind")?, form.text("name").unwrap_or_default());
    let what = what.ok_or_else(|| Problem::invalid("that cannot be paused"))?;
    match form.required("do")? {
        "resume" => site.client.resume(&what).await?,
        _ => site.client.pause(&what).await?,
    };
    Ok(go_to(form.text("back")))
}
