//! A proxy on loopback between a worker and a test's server, which can make their connections misbehave.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::{JoinHandle, JoinSet},
};
use url::Url;

use crate::block_on;

/// How the proxy treats its connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It forwards.
    Sound,
    /// It forwards nothing and closes nothing, like a pulled cable.
    Silent,
    /// It closes every connection.
    Down,
    /// It holds everything for a while.
    Slow(Duration),
    /// It forwards every nth COMMIT, and closes that connection instead of forwarding the reply.
    LosesCommitReplies(u64),
    /// It goes silent instead of forwarding the next COMMIT, which leaves that transaction open.
    SilentAtCommit,
    /// It closes the client's connection at the next COMMIT, and forwards that COMMIT a while later. It is then sound.
    LateCommit(Duration),
}

/// Forwards to the server at a URL. Dropping it closes every connection.
pub struct Proxy {
    /// The same URL, through the proxy.
    pub url: String,
    shared: Arc<Shared>,
    accepting: JoinHandle<()>,
}

struct Shared {
    link: watch::Sender<Link>,
    /// Changes whenever the link goes down, so that a connection closes even if the link is sound again before it looks.
    outages: watch::Sender<()>,
    /// How many COMMITs it has counted while losing replies, and how many replies it has lost.
    commits: watch::Sender<(u64, u64)>,
    all_commits: AtomicU64,
    in_a_row: AtomicU64,
}

impl Proxy {
    /// Starts forwarding.
    pub fn to(url: &str) -> Self {
        let mut url = Url::parse(url).unwrap();
        assert_eq!(url.host_str(), Some("127.0.0.1"));
        let (port, shared) = (
            url.port().unwrap(),
            Arc::new(Shared {
                link: watch::Sender::new(Link::Sound),
                outages: watch::Sender::default(),
                commits: watch::Sender::default(),
                all_commits: 0.into(),
                in_a_row: 0.into(),
            }),
        );
        block_on(async {
            let (listener, theirs) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), shared.clone());
            url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
            let accepting = tokio::spawn(async move {
                let mut connections = JoinSet::new();
                while let Ok((client, _)) = listener.accept().await {
                    connections.spawn(forward(client, port, theirs.clone()));
                }
            });
            Self { url: url.into(), shared, accepting }
        })
    }

    /// Changes how the proxy treats its connections.
    pub fn set(&self, link: Link) {
        self.shared.link.send_replace(link);
        self.shared.outages.send_if_modified(|()| link == Link::Down);
    }

    /// How the proxy treats its connections.
    pub fn link(&self) -> Link {
        *self.shared.link.borrow()
    }

    /// How many replies to a COMMIT it has lost.
    pub fn lost_replies(&self) -> u64 {
        self.shared.commits.borrow().1
    }

    /// How many COMMITs it has been sent.
    pub fn commits(&self) -> u64 {
        self.shared.all_commits.load(Relaxed)
    }

    /// The longest chain of round trips so far, on any connections, in which each began after the last had ended.
    pub fn in_a_row(&self) -> u64 {
        self.shared.in_a_row.load(Relaxed)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn forward(mut client: TcpStream, port: u16, shared: Arc<Shared>) -> std::io::Result<()> {
    let mut outages = shared.outages.subscribe();
    let (mut server, mut link) = (TcpStream::connect(("127.0.0.1", port)).await?, shared.link.subscribe());
    [&client, &server].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
    let (mut request, mut reply, mut lose_reply) = (vec![0; 16 * 1024], vec![0; 16 * 1024], false);
    let mut place_in_row = 0;
    loop {
        let (read, upward) = tokio::select! {
            biased;
            _ = link.wait_for(|link| *link == Link::Down) => return Ok(()),
            _ = outages.changed() => return Ok(()),
            read = client.read(&mut request) => (read.unwrap_or(0), true),
            read = server.read(&mut reply) => (read.unwrap_or(0), false),
        };
        if upward {
            place_in_row = shared.in_a_row.load(Relaxed) + 1;
        }
        // The word, and not the start of READ COMMITTED.
        let commit = upward && String::from_utf8_lossy(&request[..read]).replace("COMMITTED", "").contains("COMMIT");
        shared.all_commits.fetch_add(commit.into(), Relaxed);
        let now = *link.borrow();
        match now {
            Link::Slow(delay) => tokio::time::sleep(delay).await,
            Link::SilentAtCommit if commit => drop(shared.link.send_replace(Link::Silent)),
            Link::LateCommit(delay) if commit => {
                shared.link.send_replace(Link::Sound);
                drop(client);
                tokio::time::sleep(delay).await;
                server.write_all(&request[..read]).await?;
                return server.read_to_end(&mut reply).await.map(drop);
            }
            Link::LosesCommitReplies(every) if commit => shared.commits.send_modify(|(seen, lost)| {
                *seen += 1;
                lose_reply = seen.is_multiple_of(every);
                *lost += u64::from(lose_reply);
            }),
            _ => {}
        }
        link.wait_for(|link| *link != Link::Silent).await.ok();
        match upward {
            _ if read == 0 || (lose_reply && !upward) => return Ok(()),
            true => server.write_all(&request[..read]).await?,
            false => {
                shared.in_a_row.fetch_max(place_in_row, Relaxed);
                client.write_all(&reply[..read]).await?
            }
        }
    }
}
