//! Relays a MySQL login through a TLS tunnel. The driver does not know that its connection has TLS.

use std::io;

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpStream, UnixStream},
};

use crate::db::server::{Secured, Tunnel, no_tls};

/// `CLIENT_SSL`, in the second byte of the capabilities.
const SSL: u8 = 0x08;
/// A request for TLS is this many bytes from the start of the login packet.
const REQUEST_BYTES: usize = 32;
const OK: u8 = 0x00;
const SWITCH_PLUGIN: u8 = 0xfe;
const ERROR: u8 = 0xff;
/// The packet with which `caching_sha2_password` asks for the password itself.
const FULL_AUTHENTICATION: [u8; 2] = [0x01, 0x04];

pub(super) async fn negotiate(
    tunnel: &Tunnel,
    password: &str,
    driver: &mut UnixStream,
    mut server: TcpStream,
) -> sqlx::Result<Secured> {
    let (_, greeting) = read(&mut server).await?;
    write(driver, 0, &greeting).await?;
    if greeting.first() == Some(&ERROR) {
        // The driver has been sent the server's error, and reports it.
        return std::future::pending().await;
    }
    // After the server's version come its zero byte, the connection's id, eight bytes of nonce and a filler.
    let capabilities = greeting.iter().position(|&byte| byte == 0).map(|end| end + 14);
    if capabilities.and_then(|at| greeting.get(at + 1)).is_none_or(|flags| flags & SSL == 0) {
        return Err(no_tls());
    }
    let (_, mut login) = read(driver).await?;
    let request =
        login.get_mut(..REQUEST_BYTES).ok_or_else(|| sqlx::Error::Tls("use another plugin to log in".into()))?;
    request[1] |= SSL;
    write(&mut server, 1, request).await?;
    let mut server = tunnel.secure(server).await?;
    write(&mut server, 2, &login).await?;
    loop {
        let (number, packet) = read(&mut server).await?;
        if packet == FULL_AUTHENTICATION {
            write(&mut server, number.wrapping_add(1), &[password.as_bytes(), b"\0"].concat()).await?;
            continue;
        }
        write(driver, number, &packet).await?;
        match packet.first() {
            Some(&(OK | ERROR)) => return Ok(server),
            Some(&SWITCH_PLUGIN) => write(&mut server, number.wrapping_add(1), &read(driver).await?.1).await?,
            _ => {}
        }
    }
}

/// Reads a packet, and returns its number and its body.
async fn read(from: &mut (impl AsyncRead + Unpin)) -> io::Result<(u8, Vec<u8>)> {
    let header = from.read_u32_le().await?;
    let mut body = vec![0; (header & 0xff_ffff) as usize];
    from.read_exact(&mut body).await?;
    Ok(((header >> 24) as u8, body))
}

async fn write(to: &mut (impl AsyncWrite + Unpin), number: u8, body: &[u8]) -> io::Result<()> {
    let header = body.len() as u32 | u32::from(number) << 24;
    to.write_all(&[&header.to_le_bytes(), body].concat()).await?;
    to.flush().await
}
