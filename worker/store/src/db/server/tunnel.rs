//! TLS that trusts only the authority which a URL names.
//!
//! sqlx always trusts the system's authorities as well, so under `verify-ca` any public certificate would pass. Here
//! sqlx speaks in the clear to a socket within this process, and the tunnel relays the bytes over TLS.

use std::{io, path::PathBuf, sync::Arc};

use durable_core::error::Error;
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio::{
    io::{copy, split},
    net::{TcpStream, UnixListener, UnixStream},
};
use tokio_rustls::{TlsConnector, client::TlsStream};

use crate::db::address::{Host, Pem, Protection};

pub(crate) type Secured = TlsStream<TcpStream>;

#[derive(Clone)]
pub(crate) struct Tunnel {
    connector: TlsConnector,
    name: ServerName<'static>,
    address: (String, u16),
}

/// The local socket through which the driver enters a tunnel.
pub(crate) struct TunnelEntry {
    pub path: PathBuf,
    listener: UnixListener,
}

#[derive(Debug)]
struct Verifier {
    authorities: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Tunnel {
    /// Returns `None` if the URL names no authority, or the host is a socket. `name` and `port` come from the driver,
    /// with its defaults applied.
    pub fn new(
        host: &Host,
        (name, port): (&str, u16),
        protection: Protection,
        pem: &Pem,
    ) -> Result<Option<Self>, Error> {
        if pem.authority.is_empty() || host.is_socket() {
            return Ok(None);
        }
        let name = name.trim_matches(['[', ']']);
        let build = || -> Result<_, Box<dyn std::error::Error>> {
            #[allow(deprecated, reason = "it is the one that sqlx uses")]
            let (provider, mut authorities) = (ring::default_provider(), RootCertStore::empty());
            for certificate in CertificateDer::pem_slice_iter(&pem.authority) {
                authorities.add(certificate?)?;
            }
            let algorithms = provider.signature_verification_algorithms;
            let verifier = Arc::new(Verifier { authorities, checks_name: protection == Protection::Named, algorithms });
            let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
            let builder = builder.dangerous().with_custom_certificate_verifier(verifier);
            let config = match &pem.identity {
                Some((chain, key)) => builder.with_client_auth_cert(
                    CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>()?,
                    PrivateKeyDer::from_pem_slice(key)?,
                )?,
                None => builder.with_no_client_auth(),
            };
            let address = (host.address.clone().unwrap_or_else(|| name.into()), port);
            Ok(Self { connector: Arc::new(config).into(), name: name.to_owned().try_into()?, address })
        };
        build()
            .map(Some)
            .map_err(|error| Error::Config(format!("cannot set up TLS for {name}: {error}: check the URL's files")))
    }

    /// Connects to the server, and listens for the driver, which adds `suffix` to the path that it is given.
    pub async fn dial(&self, suffix: &str) -> io::Result<(TunnelEntry, TcpStream)> {
        let server = TcpStream::connect(&self.address).await?;
        server.set_nodelay(true)?;
        // A name that begins with a zero byte is abstract, and leaves no file.
        let path = format!("\0durable-{:032x}", durable_core::ambient::entropy());
        Ok((TunnelEntry { listener: UnixListener::bind(format!("{path}{suffix}"))?, path: path.into() }, server))
    }

    /// Copies bytes both ways. The end of either connection closes both, since a session's lock lasts for as long as
    /// the connection to the server.
    pub fn relay(driver: UnixStream, server: Secured) {
        let ((mut from_driver, mut to_driver), (mut from_server, mut to_server)) = (driver.into_split(), split(server));
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = copy(&mut from_server, &mut to_driver) => {}
                _ = copy(&mut from_driver, &mut to_server) => {}
            }
        });
    }

    pub async fn secure(&self, server: TcpStream) -> io::Result<Secured> {
        self.connector.connect(self.name.clone(), server).await
    }
}

impl TunnelEntry {
    /// Accepts a connection from this process only, since any process on the host can reach the socket.
    pub async fn accept(&self) -> io::Result<UnixStream> {
        loop {
            let (driver, _) = self.listener.accept().await?;
            if driver.peer_cred()?.pid() == Some(nix::unistd::getpid().as_raw()) {
                return Ok(driver);
            }
        }
    }
}

pub(crate) fn no_tls() -> sqlx::Error {
    sqlx::Error::Tls("server does not support TLS".into())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let own = ParsedCertificate::try_from(own)?;
        verify_server_cert_signed_by_trust_anchor(&own, &self.authorities, intermediates, now, self.algorithms.all)?;
        if self.checks_name {
            verify_server_name(&own, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
