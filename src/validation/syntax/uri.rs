//! An absolute URI or path, as Go reads the target of a request. Browsers' rules, which the `url`
//! crate has, take other texts and rewrite their parts.

use std::net::Ipv6Addr;

#[derive(Debug, Default)]
pub struct Uri<'t> {
    pub scheme: &'t str,
    /// With its port.
    pub host: &'t str,
    pub path: &'t str,
    pub query: &'t str,
}

impl<'t> Uri<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let is_scheme =
            |it: &str| it.starts_with(|c: char| c.is_ascii_alphabetic()) && is_made_of(it, "+-.");
        let (scheme, rest) =
            text.split_once(':').filter(|it| is_scheme(it.0)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut uri = Self { scheme, host: "", path: rest, query };
        if !rest.starts_with('/') && text != "*" {
            // As `mailto:me`, which has no parts.
            return (!scheme.is_empty()).then_some(Self { path: "", ..uri });
        }
        if let Some(rest) = rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            if !is_made_of(user, "-._:~!$&'()*+,;=%@") || !escapes(user, |_| true) || !is_host(host)
            {
                return None;
            }
            (uri.host, uri.path) = (host, path);
        }
        escapes(uri.path, |_| true).then_some(uri)
    }

    /// The host without its brackets, and the port.
    pub fn host_and_port(&self) -> (&'t str, &'t str) {
        let (host, port) = split_port(self.host);
        (host.trim_matches(['[', ']']), port)
    }
}

fn is_made_of(text: &str, signs: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

/// Whether each `%` starts the escape of an allowed byte.
fn escapes(text: &str, is_allowed: fn(u8) -> bool) -> bool {
    text.split('%').skip(1).all(|rest| {
        let digits = rest.get(..2).filter(|it| !it.starts_with('+'));
        digits.and_then(|it| u8::from_str_radix(it, 16).ok()).is_some_and(is_allowed)
    })
}

fn split_port(host: &str) -> (&str, &str) {
    host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((host, ""))
}

fn is_host(host: &str) -> bool {
    let (name, port) = split_port(host);
    let is_name = match name.strip_prefix('[') {
        Some(rest) => rest.strip_suffix(']').is_some_and(|address| {
            address.split("%25").next().unwrap_or_default().parse::<Ipv6Addr>().is_ok()
        }),
        None => {
            let ascii = name.replace(|c: char| !c.is_ascii(), "");
            is_made_of(&ascii, "-._~!$&'()*+,;=:]<>\"%")
                && escapes(name, |byte| !byte.is_ascii() || byte == b'%')
        }
    };
    is_name && port.bytes().all(|byte| byte.is_ascii_digit())
}
