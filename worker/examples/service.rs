//! An axum service that starts a run in the same transaction as its own row, and embeds a worker.
//!
//! ```sh
//! service 127.0.0.1:3000 &
//! curl -X POST localhost:3000/users/ada     # the user and the run both exist, or neither does
//! curl localhost:3000/users/ada             # "welcomed", once the run has got there
//! ```

use axum::{
    Router,
    extract::{Path, State},
    http::StatusCode,
    routing::post,
};
use durable_worker::{Activity, ActivityError, App, Attempt, Client, Workflow};
use sqlx::SqlitePool;

const DATABASE: &str = "sqlite:service.db";

const WELCOME: Activity<String, ()> = Activity::new("welcome");
const ONBOARD: Workflow<String, ()> = Workflow::new("onboard");

type Shared = State<(SqlitePool, Client)>;

async fn welcome(attempt: Attempt<SqlitePool>, name: String) -> Result<(), ActivityError> {
    sqlx::query("UPDATE users SET state = 'welcomed' WHERE name = ?").bind(name).execute(attempt.state()).await?;
    Ok(())
}

async fn sign_up(State((pool, client)): Shared, Path(name): Path<String>) -> (StatusCode, String) {
    let signing_up = async {
        let mut tx = pool.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query("INSERT INTO users VALUES (?, 'new')").bind(&name).execute(&mut *tx).await?;
        let run = client.start(ONBOARD, &name).id(format!("onboard-{name}")).within(&mut tx).await?;
        tx.commit().await?;
        anyhow::Ok(run.id().to_owned())
    };
    signing_up.await.map_or_else(|error| (StatusCode::CONFLICT, error.to_string()), |id| (StatusCode::CREATED, id))
}

async fn look_up(State((pool, _)): Shared, Path(name): Path<String>) -> Result<String, StatusCode> {
    let state = sqlx::query_scalar("SELECT state FROM users WHERE name = ?").bind(name).fetch_optional(&pool).await;
    state.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?.ok_or(StatusCode::NOT_FOUND)
}

async fn interrupted() {
    tokio::signal::ctrl_c().await.ok();
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let client = Client::setup(DATABASE).await?;
    let pool = SqlitePool::connect(DATABASE).await?;
    sqlx::query("CREATE TABLE IF NOT EXISTS users (name TEXT PRIMARY KEY, state TEXT)").execute(&pool).await?;

    let routes = Router::new().route("/users/{name}", post(sign_up).get(look_up)).with_state((pool.clone(), client));
    let listener = tokio::net::TcpListener::bind(std::env::args().nth(1).unwrap_or("127.0.0.1:3000".into())).await?;
    println!("listening on {}", listener.local_addr()?);
    let http = async { anyhow::Ok(axum::serve(listener, routes).with_graceful_shutdown(interrupted()).await?) };

    let app = App::with_state(async || anyhow::Ok(pool))
        .workflow(ONBOARD, async |cx, name| cx.call(WELCOME, &name).await)
        .activity(WELCOME, welcome);
    let worker = async { Ok(app.serve(DATABASE, interrupted()).await?) };
    tokio::try_join!(http, worker).map(drop)
}
