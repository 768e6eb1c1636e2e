//! The routes that upload and download blobs. A blob passes through the server a chunk at a time.

use std::{io, sync::Arc};

use axum::{
    body::{Body, HttpBody},
    extract::{Path, Request, State},
    http::StatusCode,
    response::IntoResponse,
};
use durable_core::{error::Error, journal::Blob};
use futures_util::{StreamExt, stream};
use tokio::time::timeout;
use tokio_util::io::StreamReader;

use super::{Answer, Id, RUN_KEY, header, reply, text};
use crate::web::{MAX_WAIT, Site, limiter::ConnectionSlot, parameters::Parameters, problem::Problem};

pub(super) async fn put(State(site): State<Site>, id: Id, request: Request) -> Answer {
    // `run_key` is accepted and ignored. A blob belongs to a run's id, since it can be stored before the run starts.
    Parameters::of(request.uri().query(), &[RUN_KEY])?;
    // A form is refused, since curl's -d drops line ends, stops at a zero byte, and sends what is left as a form.
    let kind = header(&request, "content-type")?.unwrap_or_default().to_ascii_lowercase();
    if kind.starts_with("multipart/") || kind.starts_with("application/x-www-form-urlencoded") {
        return Err(Problem::invalid(
            "the body must be the bytes themselves, and not a form: send it as application/octet-stream, or with curl \
             use -X POST --upload-file FILE",
        ));
    }
    let (Path(id), body) = (id?, request.into_body());
    Blob::check_size(body.size_hint().lower()).map_err(Error::from)?;
    let _permit = site.blobs.acquire().await;
    let pieces = stream::unfold(body.into_data_stream(), async |mut body| {
        let piece = timeout(MAX_WAIT, body.next()).await.map_err(|_| io::Error::other("the body came too slowly"));
        Some((piece.transpose()?.and_then(|piece| piece.map_err(io::Error::other)), body))
    });
    let blob = site.operator.client.put_blob(&id, StreamReader::new(Box::pin(pieces))).await?;
    Ok(reply(StatusCode::CREATED, text(&blob)))
}

pub(super) async fn get(State(site): State<Site>, blob: Id, request: Request) -> Answer {
    Parameters::of(request.uri().query(), &[])?;
    let slot = request.extensions().get::<Arc<ConnectionSlot>>().cloned();
    let blob = site.operator.client.find_blob(blob?.parse().map_err(Error::from)?).await?;
    // The connection gives up its slot, since it would count as idle, and could be evicted, while the blob is sent.
    if let (Some(slot), Ok(permit)) = (slot, site.blobs.clone().acquire_owned().await) {
        slot.give_up_for(permit);
    }
    let length = blob.bytes().to_string();
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_LENGTH, &length),
        (header::CONNECTION, "close"),
    ];
    Ok((headers, Body::from_stream(site.operator.client.chunks(blob))).into_response())
}
