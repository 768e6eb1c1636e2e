//! A proxy on loopback that adds a millisecond to each round trip. It uses threads, since tokio's timers are too
//! coarse.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, TcpListener, TcpStream},
    sync::mpsc,
    thread::{sleep, spawn},
    time::{Duration, Instant},
};

use url::Url;

const DELAY: Duration = Duration::from_millis(1);
const CHUNK: usize = 64 * 1024;
const CHUNKS_ON_THE_WAY: usize = 64;

/// Returns a URL that reaches the same server through the proxy. The proxy lasts as long as the process.
pub fn far(server: &str) -> String {
    let (mut url, listener) = (Url::parse(server).unwrap(), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let port = url.port().unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    spawn(move || listener.incoming().try_for_each(|client| join(client?, port)));
    url.into()
}

fn join(client: TcpStream, port: u16) -> io::Result<()> {
    let server = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    [&client, &server].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
    let (mut from_client, mut from_server) = (client.try_clone()?, server.try_clone()?);
    let (on_the_way, arriving) = mpsc::sync_channel(CHUNKS_ON_THE_WAY);
    spawn(move || {
        let mut chunk = vec![0; CHUNK];
        while let Ok(read @ 1..) = from_client.read(&mut chunk)
            && on_the_way.send((Instant::now() + DELAY, chunk[..read].to_vec())).is_ok()
        {}
    });
    spawn(move || {
        let deliver = |(due, chunk): (Instant, Vec<u8>)| {
            sleep(due.saturating_duration_since(Instant::now()));
            (&server).write_all(&chunk)
        };
        arriving.into_iter().try_for_each(deliver).ok();
        server.shutdown(Shutdown::Both)
    });
    spawn(move || {
        io::copy(&mut from_server, &mut &client).ok();
        client.shutdown(Shutdown::Both)
    });
    Ok(())
}
