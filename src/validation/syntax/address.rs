//! IP addresses, ranges and URLs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Syntax;

/// Reads an address as Kubernetes' older fields do, where `010.0.0.1` is 10.0.0.1.
pub fn ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse::<Ipv6Addr>().ok().map(|it| it.to_canonical());
    }
    let mut octets = Vec::new();
    for part in text.split('.') {
        octets.push(number(part)?);
    }
    Some(Ipv4Addr::from(<[u8; 4]>::try_from(octets).ok()?).into())
}

fn number(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

#[derive(Clone, Copy)]
pub struct Cidr {
    pub address: IpAddr,
    pub length: u32,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        let most = if address.contains(':') { 128 } else { 32 };
        let length = u32::from(number(length)?);
        (length <= most).then_some(Self { address: ip(address)?, length })
    }

    /// The address, from its first bit on.
    fn bits(address: IpAddr) -> u128 {
        match address {
            IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
            IpAddr::V6(address) => address.to_bits(),
        }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        let shared = (Self::bits(self.address) ^ Self::bits(address)).leading_zeros();
        self.address.is_ipv4() == address.is_ipv4() && shared >= self.length
    }

    fn has_host_bits(self) -> bool {
        Self::bits(self.address).checked_shl(self.length).is_some_and(|rest| rest != 0)
    }
}

fn is_routable(address: IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(it) => it.is_link_local() || it.octets()[..3] == [224, 0, 0],
        IpAddr::V6(it) => it.is_unicast_link_local() || it.segments()[0] & 0xff0f == 0xff02,
    };
    !address.is_unspecified() && !address.is_loopback() && !is_link_local
}

fn is_canonical_cidr(text: &str) -> bool {
    Cidr::parse(text)
        .is_some_and(|it| !it.has_host_bits() && format!("{}/{}", it.address, it.length) == text)
}

/// An address or a range in its shortest form.
pub(super) fn tidied(text: &str) -> Option<String> {
    let range =
        || Cidr::parse(text).and_then(|it| ipnet::IpNet::new(it.address, it.length as u8).ok());
    ip(text).map(|it| it.to_string()).or_else(|| Some(range()?.trunc().to_string()))
}

/// Whether programs could disagree on what this address or range means.
pub fn is_ambiguous(text: &str) -> bool {
    let (address, length) = text.split_once('/').unwrap_or((text, ""));
    let has_other_form = ip(address).is_some_and(|it| it.is_ipv4() && it.to_string() != address);
    has_other_form
        || Cidr::parse(text).is_some_and(|it| it.has_host_bits() || it.length.to_string() != length)
}

pub const IP: &Syntax = &Syntax::new("an IP address", |text| ip(text).is_some());
pub const ROUTABLE_IP: &Syntax =
    &Syntax::new("an IP address that is not loopback, link-local or all zeros", |text| {
        ip(text).is_some_and(is_routable)
    });
pub const CANONICAL_IP: &Syntax = &Syntax::new("an IP address in its shortest form", |text| {
    ip(text).is_some_and(|it| it.to_string() == text)
});
/// For warnings: what is no address at all is another rule's business.
pub const TIDY_IP: &Syntax =
    &Syntax::new(CANONICAL_IP.says, |text| ip(text).is_none() || CANONICAL_IP.holds(text));
pub const CIDR: &Syntax =
    &Syntax::new("an address range, as 10.0.0.0/8", |text| Cidr::parse(text).is_some());
pub const CANONICAL_CIDR: &Syntax = &Syntax::new(
    "an address range in its shortest form, with no bits after the prefix",
    is_canonical_cidr,
);
pub const TIDY_CIDR: &Syntax = &Syntax::new(CANONICAL_CIDR.says, |text| {
    Cidr::parse(text.trim()).is_none() || is_canonical_cidr(text.trim())
});
pub const WEBHOOK_URL: &Syntax =
    &Syntax::new("an https:// address with no user, query or fragment", |text| {
        let Some((scheme, rest)) = text.split_once("://") else { return false };
        let host = rest.split('/').next().unwrap_or_default();
        let has_extras = rest.trim_end_matches(['?', '#']).contains(['?', '#']);
        scheme.eq_ignore_ascii_case("https")
            && !host.is_empty()
            && !host.contains(['@', ' '])
            && !has_extras
            && super::uri::Uri::parse(text.trim_end_matches('#')).is_some()
    });
