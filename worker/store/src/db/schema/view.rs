//! The view `durable_run_status`, through which applications read their runs. Its columns are a released format.

use crate::db::dialect::Dialect;

/// The condition for a row `t` of the inbox that may give its id to a new run.
pub(crate) const REPLACES_A_RUN: &str = "t.action = 'start' AND (t.debounce <> '' OR t.reuse_id = 1)";

/// Returns the statement that creates the view. It cuts the result and its hints out of the last event by their lengths,
/// since the databases' JSON functions would round numbers. It leaves out a run that the inbox is about to replace, whose
/// result would be taken for that of the new start.
pub(in crate::db) fn run_status(dialect: &dyn Dialect) -> String {
    let (opening, between) = (r#"{"result":"#.len(), r#","hints":"#.len());
    let length = format!("{}(e.body)", dialect.char_length());
    let after_result = format!("CASE WHEN r.hint_chars > 0 THEN {between} + r.hint_chars ELSE 0 END + 1");
    let result =
        dialect.substring("e.body", &format!("{opening} + 1"), &format!("{length} - {opening} - ({after_result})"));
    let hints = dialect.substring("e.body", &format!("{length} - r.hint_chars"), "r.hint_chars");
    let [workflow, status] = ["r.workflow", "r.status"].map(|name| dialect.name_as_text(name));
    let select = format!(
        "SELECT r.id AS id, {workflow} AS workflow, {status} AS status, NULLIF(f.progress, '') AS progress, \
         {result} AS result, NULLIF({hints}, '') AS hints, NULLIF(r.error, '') AS error, \
         r.created_at AS created_at, r.updated_at AS updated_at \
         FROM durable_runs r LEFT JOIN durable_feeds f ON f.run_key = r.run_key \
         LEFT JOIN durable_events e ON e.run_key = r.run_key AND e.seq = r.last_seq AND r.status = 'completed' \
         AND r.hint_chars >= 0 \
         WHERE NOT EXISTS (SELECT 1 FROM durable_inbox t WHERE t.state = 0 AND {REPLACES_A_RUN} AND t.run_id = r.id)"
    );
    dialect.create_view("durable_run_status", &select)
}
