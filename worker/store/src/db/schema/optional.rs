//! The tables for the optional features around a run, such as the inbox, streams, labels and blobs. A run that uses
//! none of these features has no row in any of them.

use super::{
    EMPTY, Index,
    IndexKind::{Lookup, Primary, Unique},
    Kind::{Bytes, Int, Key, Name, Serial, Text},
    OPTIONAL, REQUIRED, Table, ZERO,
};

const INBOX_BY_ID: Index = Index::new("durable_inbox", "durable_inbox_key", Primary, &["id"]);
/// The inbox's primary key, with the token added. Ids can be used again, so a row is changed only if it still has the
/// token that it was read with.
pub(crate) const INBOX_BY_STAMP: Index = Index { columns: &["id", "token"], ..INBOX_BY_ID };
pub(crate) const INBOX_BY_STATE: Index =
    Index::new("durable_inbox", "durable_inbox_state", Lookup, &["state", "awaits", "id"]);

/// The inbox. Applications write the columns up to `wait_for`, which have no constraints, so that a bad row does not
/// fail the application's transaction.
pub(crate) const INBOX: Table = Table {
    name: "durable_inbox",
    columns: &[
        ("id", Serial, REQUIRED),
        ("action", Text, OPTIONAL),
        ("run_id", Text, OPTIONAL),
        ("name", Text, OPTIONAL),
        ("payload", Text, OPTIONAL),
        ("labels", Text, OPTIONAL),
        ("delay", Text, OPTIONAL),
        ("deadline", Text, OPTIONAL),
        ("priority", Int, OPTIONAL),
        ("trace", Text, OPTIONAL),
        ("reuse_id", Int, OPTIONAL),
        ("signal_key", Text, OPTIONAL),
        ("wait_for", Text, OPTIONAL),
        ("state", Int, ZERO),
        ("error", Text, OPTIONAL),
        ("awaits", Name, EMPTY),
        ("waits_until", Int, ZERO),
        ("token", Int, ZERO),
        ("stamped_at", Int, ZERO),
    ],
    indexes: &[INBOX_BY_ID, INBOX_BY_STATE],
    churns: true,
};

pub(crate) const DRAIN_BY_NAME: Index = Index::new("durable_drains", "durable_drains_key", Primary, &["name"]);

/// The row with no name counts the drained batches. Each other row holds the backlog of an inbox in another database.
pub(crate) const DRAINS: Table = Table {
    name: "durable_drains",
    columns: &[("name", Name, REQUIRED), ("batches", Int, ZERO), ("backlog", Text, OPTIONAL), ("seen_at", Int, ZERO)],
    indexes: &[DRAIN_BY_NAME],
    churns: true,
};

pub(crate) const ONCE_BY_STEP: Index =
    Index::new("durable_once", "durable_once_key", Primary, &["run_key", "step", "name"]);

/// The results of writes that happen once.
pub(crate) const ONCE: Table = Table {
    name: "durable_once",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("step", Int, REQUIRED),
        ("name", Name, REQUIRED),
        ("result", Text, OPTIONAL),
    ],
    indexes: &[ONCE_BY_STEP],
    churns: false,
};

pub(crate) const FEED_BY_RUN: Index = Index::new("durable_feeds", "durable_feeds_key", Primary, &["run_key"]);

/// A run's progress, and where its stream ends.
pub(crate) const FEEDS: Table = Table {
    name: "durable_feeds",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("last_seq", Int, REQUIRED),
        ("bytes", Int, REQUIRED),
        ("revision", Int, REQUIRED),
        ("progress", Text, OPTIONAL),
    ],
    indexes: &[FEED_BY_RUN],
    churns: false,
};

pub(crate) const PIECE_BY_SEQ: Index =
    Index::new("durable_streams", "durable_streams_key", Primary, &["run_key", "seq"]);
pub(crate) const PIECES_BY_STEP: Index =
    Index::new("durable_streams", "durable_streams_step", Lookup, &["step", "run_key", "number"]);

/// The items that one commit added to a stream, one on each line. `seq` is the number of the last item. For a
/// workflow's own items, `writer` is the event at which it had last begun, and `number` its next step.
pub(crate) const STREAMS: Table = Table {
    name: "durable_streams",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("seq", Int, REQUIRED),
        ("first_byte", Int, REQUIRED),
        ("step", Int, REQUIRED),
        ("number", Int, REQUIRED),
        ("writer", Int, REQUIRED),
        ("restarts_as", Int, REQUIRED),
        ("body", Text, REQUIRED),
    ],
    indexes: &[PIECE_BY_SEQ, PIECES_BY_STEP],
    churns: false,
};

pub(crate) const LABEL_BY_RUN: Index =
    Index::new("durable_labels", "durable_labels_key", Primary, &["run_key", "name"]);
pub(crate) const LABELS_BY_VALUE: Index =
    Index::new("durable_labels", "durable_labels_value", Lookup, &["value", "name", "run_key"]);

pub(crate) const LABELS: Table = Table {
    name: "durable_labels",
    columns: &[("run_key", Key, REQUIRED), ("name", Name, REQUIRED), ("value", Name, REQUIRED)],
    indexes: &[LABEL_BY_RUN, LABELS_BY_VALUE],
    churns: false,
};

pub(crate) const BLOB_BY_ID: Index = Index::new("durable_blobs", "durable_blobs_key", Primary, &["id"]);
pub(crate) const BLOBS_BY_RUN: Index = Index::new("durable_blobs", "durable_blobs_run", Lookup, &["run_key", "id"]);

/// One row for each blob. `bytes` is null until the last chunk is stored. `run_key` is all zeros if the blob was stored
/// before its run began.
pub(crate) const BLOBS: Table = Table {
    name: "durable_blobs",
    columns: &[
        ("id", Key, REQUIRED),
        ("run_key", Key, REQUIRED),
        ("run_id", Name, REQUIRED),
        ("created_at", Int, REQUIRED),
        ("bytes", Int, OPTIONAL),
    ],
    indexes: &[BLOB_BY_ID, BLOBS_BY_RUN],
    churns: false,
};

pub(crate) const CHUNK_BY_NUMBER: Index =
    Index::new("durable_chunks", "durable_chunks_key", Primary, &["blob_id", "number"]);

pub(crate) const CHUNKS: Table = Table {
    name: "durable_chunks",
    columns: &[("blob_id", Key, REQUIRED), ("number", Int, REQUIRED), ("data", Bytes, REQUIRED)],
    indexes: &[CHUNK_BY_NUMBER],
    churns: false,
};

/// The key that links are signed with.
pub(crate) const SECRETS: Table = Table {
    name: "durable_secrets",
    columns: &[("name", Name, REQUIRED), ("secret", Name, REQUIRED)],
    indexes: &[Index::new("durable_secrets", "durable_secrets_key", Primary, &["name"])],
    churns: false,
};

pub(crate) const TRIM_BY_RUN: Index = Index::new("durable_trims", "durable_trims_key", Primary, &["run_key"]);

/// The trimmed journals. A row has the event from which its journal is whole, the first step after that event, and how
/// far the deleting has got.
pub(crate) const TRIMS: Table = Table {
    name: "durable_trims",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("whole_from", Int, REQUIRED),
        ("first_step", Int, REQUIRED),
        ("done_seq", Int, REQUIRED),
    ],
    indexes: &[TRIM_BY_RUN],
    churns: false,
};

pub(crate) const LOG_BY_POSITION: Index =
    Index::new("durable_logs", "durable_logs_key", Primary, &["run_key", "last_byte"]);

/// The lines that one commit added to a run's log, for one attempt.
pub(crate) const LOGS: Table = Table {
    name: "durable_logs",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("last_byte", Int, REQUIRED),
        ("id", Int, REQUIRED),
        ("step", Int, REQUIRED),
        ("attempt", Int, REQUIRED),
        ("body", Text, REQUIRED),
    ],
    indexes: &[LOG_BY_POSITION, Index::new("durable_logs", "durable_logs_once", Unique, &["id", "run_key"])],
    churns: false,
};

pub(crate) const DELTA_BY_PART: Index =
    Index::new("durable_deltas", "durable_deltas_key", Primary, &["run_key", "seq", "part"]);

/// A megabyte of a large event, as a compressed delta against the event `base_seq`, or whole if that is 0.
pub(crate) const DELTAS: Table = Table {
    name: "durable_deltas",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("seq", Int, REQUIRED),
        ("part", Int, REQUIRED),
        ("id", Int, REQUIRED),
        ("base_seq", Int, REQUIRED),
        ("depth", Int, REQUIRED),
        ("chain_bytes", Int, REQUIRED),
        ("sketch", Name, REQUIRED),
        ("data", Bytes, REQUIRED),
    ],
    indexes: &[DELTA_BY_PART],
    churns: false,
};

pub(crate) const ACTION_BY_ID: Index =
    Index::new("durable_actions", "durable_actions_key", Primary, &["run_key", "id"]);

/// What operators have done. `run_key` is all zeros for a pause or a deletion. Like run keys, the ids sort by time.
pub(crate) const ACTIONS: Table = Table {
    name: "durable_actions",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("id", Key, REQUIRED),
        ("done_at", Int, REQUIRED),
        ("action", Name, REQUIRED),
        ("who", Name, REQUIRED),
        ("origin", Name, REQUIRED),
    ],
    indexes: &[ACTION_BY_ID],
    churns: false,
};
