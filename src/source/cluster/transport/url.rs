//! The address of a server or a proxy.

use std::fmt;
use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderValue, Uri};
use percent_encoding::percent_decode_str;

#[derive(Clone)]
pub struct Url {
    /// It has a scheme and a host, and neither a login nor a query.
    pub uri: Uri,
    pub login: Option<Login>,
}

#[derive(Clone)]
pub struct Login {
    pub name: String,
    pub password: String,
}

impl Url {
    /// `default_scheme` is for a bare `host:port`.
    pub fn parse(text: &str, default_scheme: &str) -> Option<Self> {
        let text = text.trim();
        let (scheme, rest) = text.split_once("://").unwrap_or((default_scheme, text));
        let rest = rest.split(['?', '#']).next()?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (login, host) = match authority.rsplit_once('@') {
            Some((login, host)) => (Some(Login::decode(login)), host),
            None => (None, authority),
        };
        let uri: Uri = format!("{}://{host}{path}", scheme.to_ascii_lowercase()).parse().ok()?;
        // `Uri` takes a port that is no number for one that is not stated.
        let port = host.strip_prefix(uri.host().filter(|it| !it.is_empty())?)?;
        (uri.port().is_some() || matches!(port, "" | ":")).then_some(Self { uri, login })
    }

    pub fn scheme(&self) -> &str {
        self.uri.scheme_str().unwrap_or_default()
    }
}

/// Without the login, and with no slash at the end.
impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.uri.to_string().trim_end_matches('/'))
    }
}

impl Login {
    fn decode(text: &str) -> Self {
        let (name, password) = text.split_once(':').unwrap_or((text, ""));
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into();
        Self { name: decode(name), password: decode(password) }
    }

    pub fn header(&self) -> HeaderValue {
        let encoded = BASE64_STANDARD.encode(format!("{}:{}", self.name, self.password));
        HeaderValue::from_str(&format!("Basic {encoded}")).expect("base64 fits a header")
    }
}

/// In lower case, and without the brackets of an IPv6 address.
pub fn host(uri: &Uri) -> String {
    uri.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase()
}

pub fn port(uri: &Uri) -> u16 {
    uri.port_u16().unwrap_or(match uri.scheme_str() {
        Some("https") => 443,
        Some("socks5" | "socks5h") => 1080,
        _ => 80,
    })
}

pub fn is_https(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}

pub fn is_loopback(uri: &Uri) -> bool {
    let host = host(uri);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

pub fn is_same_origin(one: &Uri, other: &Uri) -> bool {
    one.scheme() == other.scheme() && host(one) == host(other) && port(one) == port(other)
}

/// Where a `Location` header in the answer to `from` leads.
pub fn follow(from: &Uri, location: &str) -> Option<Uri> {
    let (scheme, authority) = (from.scheme_str()?, from.authority()?);
    let has_scheme = location.split(['/', '?']).next()?.ends_with(':');
    let whole = match location {
        _ if has_scheme => location.into(),
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{scheme}://{authority}{location}"),
        _ if location.starts_with('?') => {
            format!("{scheme}://{authority}{}{location}", from.path())
        }
        _ => format!("{scheme}://{authority}{}/{location}", from.path().rsplit_once('/')?.0),
    };
    whole.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_shown_without_its_login_and_query() {
        for (text, shown) in [
            ("10.0.0.1:6443", Some("http://10.0.0.1:6443")),
            (" HTTPS://me:p@ss@[::1]:8/k8s/c-1/?a=b#c\n", Some("https://[::1]:8/k8s/c-1")),
            ("https://example:port", None),
            ("https://:6443", None),
            ("two words", None),
            ("", None),
        ] {
            assert_eq!(Url::parse(text, "http").map(|it| it.to_string()).as_deref(), shown);
        }
    }

    #[test]
    fn a_location_is_read_from_where_it_was_given() {
        let from = Uri::from_static("https://a:1/b/c?d");
        for (location, to) in [
            ("http://e/f", "http://e/f"),
            ("//e/f", "https://e/f"),
            ("/e?u=http://f", "https://a:1/e?u=http://f"),
            ("?e", "https://a:1/b/c?e"),
            ("e", "https://a:1/b/e"),
        ] {
            assert_eq!(follow(&from, location).unwrap(), to);
        }
    }
}
