//! The formats of text in a custom resource. Each takes what the server takes, quirks included, and
//! `tests/data/custom/formats.yaml` holds its answers. A format that it does not know means nothing.

use std::net::Ipv6Addr;

use super::pattern;
use super::syntax::{Cidr, Syntax, ip, time, uri};

/// The server ignores the dashes in a format's name.
pub fn named(name: &str) -> Option<&'static Syntax> {
    let letters = || name.chars().filter(|&c| c != '-');
    FORMATS.iter().find(|(known, _)| known.chars().eq(letters())).map(|(_, syntax)| syntax)
}

const FORMATS: &[(&str, Syntax)] = &[
    ("datetime", Syntax::new("a date and time, as 2030-01-31T12:00:00Z", is_date_time)),
    ("date", Syntax::new("a date, as 2030-01-31", |text| time::date(text).is_some())),
    ("duration", Syntax::new("a duration, as 1h30m", |text| time::duration(text).is_some())),
    ("byte", Syntax::new("base64", is_base64)),
    ("uri", Syntax::new("an absolute URI or path", |text| uri::Uri::parse(text).is_some())),
    ("email", Syntax::new("an email address", is_email)),
    ("hostname", Syntax::new("a host name", is_hostname)),
    ("ipv4", Syntax::new("an IPv4 address", |text| text.contains('.') && is_lax_ip(text))),
    ("ipv6", Syntax::new("an IPv6 address", |text| text.parse::<Ipv6Addr>().is_ok())),
    (
        "cidr",
        Syntax::new("an address range, as 10.0.0.0/8", |it| Cidr::parse(&unpadded(it)).is_some()),
    ),
    ("mac", Syntax::new("a MAC address, as 00:00:5e:00:53:01", is_mac)),
    ("uuid", Syntax::new("a UUID", |text| is_uuid(text, "[0-9a-f]", "[0-9a-f]"))),
    ("uuid3", Syntax::new("a UUID of version 3", |text| is_uuid(text, "3", "[0-9a-f]"))),
    ("uuid4", Syntax::new("a UUID of version 4", |text| is_uuid(text, "4", "[89ab]"))),
    ("uuid5", Syntax::new("a UUID of version 5", |text| is_uuid(text, "5", "[89ab]"))),
    ("bsonobjectid", Syntax::new("24 hexadecimal digits", |text| is_hex(text, 24))),
    ("isbn", Syntax::new("an ISBN", |text| is_isbn10(text) || is_isbn13(text))),
    ("isbn10", Syntax::new("an ISBN of 10 digits", is_isbn10)),
    ("isbn13", Syntax::new("an ISBN of 13 digits", is_isbn13)),
    ("creditcard", Syntax::new("a credit card number", is_card_number)),
    ("ssn", Syntax::new("a US social security number", |it| is_all(r"\d{3}[- ]\d\d[- ]\d{4}", it))),
    (
        "hexcolor",
        Syntax::new("a colour, as #ffa500", |text| is_all("#?([[:xdigit:]]{3}){1,2}", text)),
    ),
    ("rgbcolor", Syntax::new("a colour, as rgb(255,165,0)", is_rgb)),
];

/// Whether the pattern matches the whole text.
fn is_all(pattern: &str, text: &str) -> bool {
    let compiled = pattern::compile(&format!("^(?:{pattern})$"));
    compiled.as_ref().as_ref().expect("our own patterns compile").is_match(text)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let clock = r"([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?([Zz]|[+-]\d\d:\d\d)";
    parts.next().and_then(time::date).is_some() && parts.next().is_some_and(|it| is_all(clock, it))
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// As a mail header may have it: with a name, a comment, or in a group.
fn is_email(text: &str) -> bool {
    let atom = r#"[^\x00-\x20\x7f()<>\[\]:;@\\,".]+"#;
    let (dotted, quoted) = (format!(r"{atom}(\.{atom})*"), r#""([^"\\]|\\.)+""#);
    let address = format!(r"({dotted}|{quoted})@[ \t]*({dotted}|\[[[:xdigit:]:.]+\])");
    let name = format!(r#"({atom}|{quoted}|""|[. \t]|\(.*\))*"#);
    let mailbox = format!(r"[ \t]*({address}|{name}<[ \t]*{address}>)([ \t]|\(.*\))*");
    is_all(&format!(r"{mailbox}|{name}:{mailbox};[ \t]*"), text)
}

/// A name without dots may have a dash only in second place, and a last label has only letters.
fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        let is_sign = |c: char| c.is_ascii_alphanumeric() || is_all(r"[\pL\pS]", &c.to_string());
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && label.chars().all(|c| c == '-' || is_sign(c))
    };
    let has_shape = match text.rsplit_once('.') {
        Some((_, last)) => is_all(r"\pL{2,}", last) && !text.contains("-."),
        None => !text.chars().skip(2).any(|c| c == '-'),
    };
    text.len() <= 255 && has_shape && text.split('.').all(is_label)
}

/// Without the zeros that pad its numbers.
fn unpadded(address: &str) -> String {
    let mut kept = String::new();
    for number in address.split_inclusive(['.', ':', '/']) {
        let zeros = number.len() - number.trim_start_matches('0').len();
        let is_zero = !number[zeros..].starts_with(|c: char| c.is_ascii_hexdigit());
        kept += &number[zeros.saturating_sub(is_zero.into())..];
    }
    kept
}

fn is_lax_ip(text: &str) -> bool {
    ip(&unpadded(text)).is_some()
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let bytes = text.split(separator).count() * width / 2;
        [6, 8, 20].contains(&bytes) && text.split(separator).all(|it| is_hex(it, width))
    })
}

fn is_uuid(text: &str, version: &str, variant: &str) -> bool {
    let shape = format!("(?i)X{{8}}-?X{{4}}-?{version}X{{3}}-?{variant}X{{3}}-?X{{12}}");
    is_all(&shape.replace('X', "[0-9a-f]"), text)
}

/// The values of an ISBN's digits, of which `X` is ten.
fn isbn_digits(text: &str, shape: &str) -> Option<Vec<u32>> {
    let digits = text.replace(|c: char| c == '-' || c.is_ascii_whitespace(), "");
    is_all(shape, &digits).then(|| digits.chars().map(|c| c.to_digit(10).unwrap_or(10)).collect())
}

fn has_checksum(digits: &[u32], weights: impl Iterator<Item = u32>, modulus: u32) -> bool {
    let sum: u32 = digits.iter().zip(weights).map(|(digit, weight)| digit * weight).sum();
    sum.is_multiple_of(modulus)
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text, r"\d{9}[\dX]").is_some_and(|it| has_checksum(&it, 1.., 11))
}

fn is_isbn13(text: &str) -> bool {
    isbn_digits(text, r"\d{13}").is_some_and(|it| has_checksum(&it, [1, 3].into_iter().cycle(), 10))
}

fn is_card_number(text: &str) -> bool {
    let digits = text.replace(|c: char| !c.is_ascii_digit(), "");
    let starts: &[&str] = match digits.len() {
        13 => &["4"],
        14 => &["300", "301", "302", "303", "304", "305", "36", "38"],
        15 => &["34", "37", "1800", "2131"],
        16 => &["35", "4", "51", "52", "53", "54", "55", "6011", "65"],
        _ => &[],
    };
    let mut luhn = 0;
    for (index, digit) in digits.bytes().rev().map(|it| u64::from(it - b'0')).enumerate() {
        let weighted = digit << (index % 2);
        luhn += weighted / 10 + weighted % 10;
    }
    starts.iter().any(|it| digits.starts_with(it)) && luhn.is_multiple_of(10)
}

fn is_rgb(text: &str) -> bool {
    let is_level = |level: &str| level.parse::<u8>().is_ok_and(|it| it.to_string() == level);
    let levels = text.strip_prefix("rgb(").and_then(|it| it.strip_suffix(')'));
    levels
        .is_some_and(|it| it.split(',').count() == 3 && it.split(',').map(str::trim).all(is_level))
}
