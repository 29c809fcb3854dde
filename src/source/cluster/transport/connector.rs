//! Opens the connection that TLS then runs over: to the server itself, or through a proxy.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use http::Uri;
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::{DefaultServerNameResolver, HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::rt::TokioIo;
use rustls::ClientConfig;
use tokio::net::TcpStream;
use tower::{BoxError, ServiceExt};

use super::proxy::Proxy;
use super::url;

/// A server that is down should not keep the user from the cache for long.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Stream {
    inner: MaybeHttpsStream<TokioIo<TcpStream>>,
    /// The other end is a proxy that wants the whole URL in each request.
    is_forwarded: bool,
}

/// `tls` is for a proxy that itself speaks HTTPS.
pub async fn connect(
    target: Uri,
    proxy: Option<Proxy>,
    tls: Arc<ClientConfig>,
) -> Result<Stream, BoxError> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    // Without it, each new connection stalls for 40 ms.
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    let Some(proxy) = proxy else {
        return Ok(Stream { inner: tcp.oneshot(target).await?.into(), is_forwarded: false });
    };

    let is_forwarded = proxy.forwards(&target);
    let (address, login) = (proxy.url.uri, proxy.url.login);
    if proxy.is_socks {
        let host = address.host().unwrap_or_default();
        let mut socks =
            SocksV5::new(format!("http://{host}:{}", url::port(&address)).parse()?, tcp);
        if let Some(login) = login {
            socks = socks.with_auth(login.name, login.password);
        }
        return Ok(Stream { inner: socks.oneshot(target).await?.into(), is_forwarded });
    }
    let names = Arc::new(DefaultServerNameResolver::default());
    let to_proxy = HttpsConnector::new(tcp, tls, false, names);
    if is_forwarded {
        return Ok(Stream { inner: to_proxy.oneshot(address).await?, is_forwarded });
    }
    let mut tunnel = Tunnel::new(address, to_proxy);
    if let Some(login) = login {
        tunnel = tunnel.with_auth(login.header());
    }
    Ok(Stream { inner: tunnel.oneshot(target).await?, is_forwarded })
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        self.inner.connected().proxy(self.is_forwarded)
    }
}

impl Read for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: ReadBufCursor,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_read(context, buffer)
    }
}

impl Write for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.inner).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}
