//! Finds which user of this host is at the other end of a loopback connection. Linux reports that over netlink: see
//! sock_diag(7).

use std::{
    net::{IpAddr, SocketAddr},
    os::fd::AsRawFd,
};

use nix::{
    libc,
    sys::socket::{AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType, recv, send, socket},
    unistd::{Uid, geteuid},
};
use tokio::net::TcpStream;

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const TCP_LISTEN: u8 = 10;
/// The size of a netlink header and an `inet_diag_req_v2`.
const REQUEST_BYTES: u32 = 16 + 56;
/// Where the fields of `inet_diag_msg` are in the answer.
const STATE: usize = 17;
const UID: usize = 80;
const INODE: usize = 84;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Peer {
    /// This process's own user, or root.
    Trusted,
    OtherUser,
    Unknown,
}

impl Peer {
    pub fn of(stream: &TcpStream) -> Self {
        match stream.peer_addr().ok().zip(stream.local_addr().ok()).and_then(|(peer, own)| owner(peer, own)) {
            Some(user) if user.is_root() || user == geteuid() => Self::Trusted,
            Some(_) => Self::OtherUser,
            None => Self::Unknown,
        }
    }
}

/// The owner of the socket that connects `from` to `to`.
fn owner(from: SocketAddr, to: SocketAddr) -> Option<Uid> {
    let family = if from.ip().to_canonical().is_ipv4() { libc::AF_INET } else { libc::AF_INET6 };
    let request = [
        &REQUEST_BYTES.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
        &[0; 8],
        &[family as u8, libc::IPPROTO_TCP as u8, 0, 0],
        // The socket may be in any state.
        &[0xff; 4],
        &from.port().to_be_bytes(),
        &to.port().to_be_bytes(),
        &octets(from.ip()),
        &octets(to.ip()),
        // The socket may be on any interface, and have any cookie.
        &[0; 4],
        &[0xff; 8],
    ];
    let kernel =
        socket(AddressFamily::Netlink, SockType::Datagram, SockFlag::SOCK_CLOEXEC, SockProtocol::NetlinkSockDiag)
            .ok()?;
    send(kernel.as_raw_fd(), &request.concat(), MsgFlags::empty()).ok()?;
    let mut answer = [0; 512];
    recv(kernel.as_raw_fd(), &mut answer, MsgFlags::MSG_DONTWAIT).ok()?;
    let number = |at: usize| answer[at..].first_chunk().copied().map(u32::from_ne_bytes);
    // A socket that its process has closed has no inode, and may be reported as root's. If the socket is gone
    // altogether, the kernel may report a listener instead.
    let is_open =
        answer[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes() && answer[STATE] != TCP_LISTEN && number(INODE)? != 0;
    number(UID).filter(|_| is_open).map(Uid::from_raw)
}

fn octets(address: IpAddr) -> [u8; 16] {
    match address.to_canonical() {
        IpAddr::V4(address) => (u128::from(address.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(address) => address.octets(),
    }
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn a_connection_has_an_owner_only_until_its_client_closes_it() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (_accepted, from) = listener.accept().unwrap();
        assert_eq!(owner(from, listener.local_addr().unwrap()), Some(geteuid()));
        drop(client);
        assert_eq!(owner(from, listener.local_addr().unwrap()), None);
    }
}
