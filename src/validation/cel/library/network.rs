//! IP addresses, ranges and URLs.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use cel::Value;
use cel::objects::Opaque;
use ipnet::IpNet;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Outcome, error, opaque};
use crate::validation::syntax::uri::Uri;

pub const NAMES: &str = "ip isIP ip.isCanonical family isUnspecified isLoopback isLinkLocalMulticast \
    isLinkLocalUnicast isGlobalUnicast cidr isCIDR containsIP containsCIDR masked prefixLength url isURL \
    getScheme getHost getHostname getPort getEscapedPath getQuery";

pub const IP: &str = "net.IP";
pub const CIDR: &str = "net.CIDR";

const ESCAPED_IN_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

#[derive(Debug, Clone, PartialEq, Eq)]
enum Address {
    Ip(IpAddr),
    Cidr(IpNet),
    /// Without its fragment.
    Url(String),
}

impl Opaque for Address {
    fn runtime_type_name(&self) -> &str {
        match self {
            Self::Ip(_) => IP,
            Self::Cidr(_) => CIDR,
            Self::Url(_) => "kubernetes.URL",
        }
    }
}

impl From<Address> for Value {
    fn from(address: Address) -> Self {
        Self::Opaque(Arc::new(address))
    }
}

impl Address {
    /// `kind` is the name of the function that makes one.
    fn parse(kind: &str, text: &str) -> Option<Self> {
        let ip = |text: &str| text.parse::<IpAddr>().ok().filter(|it| it.to_canonical() == *it);
        match kind {
            "ip" => ip(text).map(Self::Ip),
            "cidr" => {
                let (address, digits) = text.split_once('/')?;
                let length = digits.parse::<u8>().ok().filter(|it| it.to_string() == digits)?;
                IpNet::new(ip(address)?, length).ok().map(Self::Cidr)
            }
            _ => Uri::parse(text).and(text.split('#').next()).map(|it| Self::Url(it.into())),
        }
    }

    fn of(kind: &str, value: &Value) -> Option<Result<Self, cel::ExecutionError>> {
        let Value::String(text) = value else { return opaque(value).cloned().map(Ok) };
        Some(
            Self::parse(kind, text)
                .ok_or_else(|| error(&format!("a text is no {}", kind.to_uppercase()))),
        )
    }
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    match (name, arguments) {
        ("ip" | "cidr" | "url", [text @ Value::String(_)]) => {
            Some(Address::of(name, text)?.map(Value::from))
        }
        ("isIP" | "isCIDR" | "isURL", [Value::String(text)]) => {
            Some(Ok(Address::parse(&name[2..].to_lowercase(), text).is_some().into()))
        }
        ("ip.isCanonical", [value @ Value::String(text)]) => {
            let is_canonical =
                |address| matches!(address, Address::Ip(it) if it.to_string() == **text);
            Some(Address::of("ip", value)?.map(|it| is_canonical(it).into()))
        }
        ("containsIP" | "containsCIDR", [range, other]) => {
            let Address::Cidr(range) = opaque(range)? else { return None };
            Some(Address::of(&name["contains".len()..].to_lowercase(), other)?.map(|other| {
                match other {
                    Address::Ip(address) => range.contains(&address).into(),
                    Address::Cidr(inner) => range.contains(&inner).into(),
                    Address::Url(_) => false.into(),
                }
            }))
        }
        (_, [address]) => match opaque(address)? {
            Address::Ip(address) => of_ip(name, *address).map(Ok),
            Address::Cidr(range) => of_cidr(name, *range).map(Ok),
            Address::Url(text) => of_url(name, &Uri::parse(text)?).map(Ok),
        },
        _ => None,
    }
}

fn of_ip(name: &str, address: IpAddr) -> Option<Value> {
    let (is_link_unicast, is_link_multicast, is_broadcast) = match address {
        IpAddr::V4(it) => (it.is_link_local(), it.octets()[..3] == [224, 0, 0], it.is_broadcast()),
        IpAddr::V6(it) => (it.is_unicast_link_local(), it.segments()[0] & 0xff0f == 0xff02, false),
    };
    let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
    Some(match name {
        "string" => address.to_string().into(),
        "family" => Value::Int(if address.is_ipv4() { 4 } else { 6 }),
        "isUnspecified" => address.is_unspecified().into(),
        "isLoopback" => address.is_loopback().into(),
        "isLinkLocalMulticast" => is_link_multicast.into(),
        "isLinkLocalUnicast" => is_link_unicast.into(),
        "isGlobalUnicast" => (!is_special && !is_link_unicast && !is_broadcast).into(),
        _ => return None,
    })
}

fn of_cidr(name: &str, range: IpNet) -> Option<Value> {
    Some(match name {
        "string" => range.to_string().into(),
        "ip" => Address::Ip(range.addr()).into(),
        "masked" => Address::Cidr(range.trunc()).into(),
        "prefixLength" => Value::Int(range.prefix_len().into()),
        _ => return None,
    })
}

fn of_url(name: &str, uri: &Uri) -> Option<Value> {
    Some(match name {
        "getScheme" => uri.scheme.to_lowercase().into(),
        "getHost" => uri.host.into(),
        "getHostname" => uri.host_and_port().0.into(),
        "getPort" => uri.host_and_port().1.into(),
        "getEscapedPath" => utf8_percent_encode(uri.path, ESCAPED_IN_PATH).to_string().into(),
        "getQuery" => {
            let decode = |it: &str| {
                percent_decode_str(&it.replace('+', " ")).decode_utf8_lossy().into_owned()
            };
            let mut query: HashMap<String, Vec<String>> = HashMap::new();
            for pair in uri.query.split('&').filter(|it| !it.is_empty() && !it.contains(';')) {
                let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                query.entry(decode(key)).or_default().push(decode(value));
            }
            query.into()
        }
        _ => return None,
    })
}
