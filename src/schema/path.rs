//! The syntax of a PATH: `deploy.spec.containers[name="app"].env[0]`, `a\.b`, `['a.b']`.

use crate::value::{MAX_DEPTH, Value};

/// One item of a list, or one key of a map, that a path singles out.
#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    /// `[]` or `[*]`.
    Any,
    Index(usize),
    /// `[name="app"]`, `[port=80,protocol="TCP"]`.
    Match(Vec<(String, Value)>),
    Key(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Name(String),
    Pick(Pick),
}

pub fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for c in name.chars() {
        if matches!(c, '.' | '[' | '\\') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub fn tokens(path: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut name = String::new();
    let mut end_name = |name: &mut String, next: Option<Token>| {
        tokens.extend((!name.is_empty()).then(|| Token::Name(std::mem::take(name))));
        tokens.extend(next);
    };
    let mut rest = path.trim().chars();
    while let Some(c) = rest.next() {
        match c {
            '\\' => name.extend(rest.next()),
            '.' => end_name(&mut name, None),
            '[' => {
                let text = rest.as_str();
                let end = unquoted(text, ']').next().ok_or("a `[` is never closed")?;
                end_name(&mut name, Some(bracket(text[..end].trim())));
                rest = text[end + 1..].chars();
            }
            _ => name.push(c),
        }
    }
    end_name(&mut name, None);
    let names = tokens.iter().filter(|token| matches!(token, Token::Name(_)));
    if names.count() > MAX_DEPTH {
        return Err(format!("it has more names than the limit of {MAX_DEPTH}"));
    }
    Ok(tokens)
}

/// Parts `PATH=VALUE` at the first `=` outside brackets.
pub fn split_setting(setting: &str) -> Option<(&str, &str)> {
    let is_outside = |&at: &usize| tokens(&setting[..at]).is_ok();
    let at = setting.match_indices('=').map(|(at, _)| at).find(is_outside)?;
    Some((&setting[..at], &setting[at + 1..]))
}

/// The offsets at which `wanted` stands outside quotes.
fn unquoted(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().filter_map(move |(offset, c)| {
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ if quote.is_none() && c == wanted => return Some(offset),
            _ => {}
        }
        None
    })
}

fn bracket(inside: &str) -> Token {
    if matches!(inside, "" | "*") {
        return Token::Pick(Pick::Any);
    }
    if let Ok(index) = inside.parse() {
        return Token::Pick(Pick::Index(index));
    }
    if unquoted(inside, '=').next().is_none() {
        return Token::Name(match literal(inside) {
            Value::String(name) => name,
            _ => inside.into(),
        });
    }
    // JSONPath spells the same thing `?(@.name=="app")`.
    let filter = inside.strip_prefix("?(").and_then(|it| it.strip_suffix(')'));
    let inside = filter.unwrap_or(inside);
    let mut start = 0;
    let pairs = (unquoted(inside, ',').chain([inside.len()])).filter_map(|end| {
        let pair = &inside[std::mem::replace(&mut start, end + 1)..end];
        let (name, value) = pair.split_once('=')?;
        let name = name.trim().trim_start_matches("@.");
        Some((name.into(), literal(value.trim_start_matches('=').trim())))
    });
    Token::Pick(Pick::Match(pairs.collect()))
}

fn literal(text: &str) -> Value {
    match text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
        Some(quoted) => quoted.replace("\\.", ".").into(),
        None => text.parse().unwrap_or_else(|_| text.into()),
    }
}
