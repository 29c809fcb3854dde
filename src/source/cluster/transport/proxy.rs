//! Which proxy, if any, a request goes through. The rules are Go's; those of hyper-util's matcher
//! are curl's, which know no ports and read a leading dot otherwise.

use std::env;
use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

use super::url::{self, Url};

#[derive(Clone)]
pub struct Proxy {
    pub url: Url,
    pub is_socks: bool,
}

/// The proxy for `target`: the kubeconfig's, whatever NO_PROXY says, or else the environment's.
pub fn choose(stated: Option<&Proxy>, target: &Uri) -> Result<Option<Proxy>, String> {
    if stated.is_some() {
        return Ok(stated.cloned());
    }
    if url::is_loopback(target) || is_exempt(&variable("NO_PROXY").unwrap_or_default(), target) {
        return Ok(None);
    }
    let name = if url::is_https(target) { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    variable(name).map(|text| Proxy::parse(name, &text)).transpose()
}

impl Proxy {
    /// An error names `origin` and not the text, which may hold a password.
    pub fn parse(origin: &str, text: &str) -> Result<Self, String> {
        let url = Url::parse(text, "http").ok_or_else(|| format!("{origin} is not a URL"))?;
        match url.scheme() {
            "http" | "https" => Ok(Self { url, is_socks: false }),
            "socks5" | "socks5h" => Ok(Self { url, is_socks: true }),
            other => Err(format!("{origin} has the scheme {other}, not http, https or socks5")),
        }
    }

    /// Whether it is sent the request itself. Otherwise it is asked for a tunnel.
    pub fn forwards(&self, target: &Uri) -> bool {
        !self.is_socks && !url::is_https(target)
    }
}

fn variable(name: &str) -> Option<String> {
    let values = [name.to_owned(), name.to_ascii_lowercase()].map(env::var);
    values.into_iter().flatten().find(|value| !value.trim().is_empty())
}

fn is_exempt(no_proxy: &str, target: &Uri) -> bool {
    let (host, port) = (url::host(target), url::port(target));
    no_proxy.to_ascii_lowercase().split(',').any(|rule| matches(rule.trim(), &host, port))
}

fn matches(rule: &str, host: &str, port: u16) -> bool {
    let address = host.parse::<IpAddr>().ok();
    if rule == "*" {
        return true;
    }
    if let Ok(network) = rule.parse::<IpNet>() {
        return address.is_some_and(|address| network.contains(&address));
    }
    let name = match rule.rsplit_once(':') {
        // The colons of a bare IPv6 address start no port.
        Some((name, stated)) if rule.parse::<IpAddr>().is_err() => {
            if stated.parse() != Ok(port) {
                return false;
            }
            name.trim_matches(['[', ']'])
        }
        _ => rule,
    };
    if address.is_some() {
        return name.parse().ok() == address;
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(domain) => host.ends_with(&format!(".{domain}")),
        None => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_exempts_by_domain_address_network_and_port() {
        for (no_proxy, target, expected) in [
            ("", "https://a.example.", false),
            ("*", "https://10.1.2.3", true),
            (" , other ,Example,", "https://a.EXAMPLE", true),
            ("example", "https://counterexample", false),
            (".example", "https://example", false),
            ("*.example", "https://a.b.example", true),
            ("example:443", "https://example", true),
            ("example:443", "https://example:6443", false),
            ("10.0.0.0/8", "https://10.1.2.3:6443", true),
            ("10.0.0.0/16,2.3", "https://10.1.2.3", false),
            ("10.1.2.3:6443", "https://10.1.2.3:6443", true),
            ("fd00::1", "https://[fd00:0::1]", true),
            ("[fd00::1]:80", "http://[fd00::1]", true),
            ("fd00::/8", "https://[fd00::1]", true),
        ] {
            let found = is_exempt(no_proxy, &Uri::from_static(target));
            assert_eq!(found, expected, "{target} under `{no_proxy}`");
        }
    }
}
