//! Go's tokens, as far as generated code uses them.

use super::Fault;
use crate::value::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Token<'t> {
    Word(&'t str),
    /// A string or a number.
    Literal(Value),
    Mark(char),
}

/// Each token with its offset.
pub fn tokens(text: &str) -> Result<Vec<(usize, Token<'_>)>, Fault> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        let unclosed = |what: &str| Fault::new(offset, format!("this {what} is never closed"));
        let run = |holds: fn(char) -> bool| rest.find(|c| !holds(c)).unwrap_or(rest.len());
        let (length, token) = match first {
            _ if rest.starts_with("//") => (run(|c| c != '\n'), None),
            _ if rest.starts_with("/*") => {
                (rest.find("*/").ok_or_else(|| unclosed("comment"))? + 2, None)
            }
            '`' => {
                let (raw, _) = rest[1..].split_once('`').ok_or_else(|| unclosed("string"))?;
                (raw.len() + 2, Some(Token::Literal(raw.into())))
            }
            '"' => {
                let (length, text) = string(rest).ok_or_else(|| unclosed("string"))?;
                (length, Some(Token::Literal(text.into())))
            }
            '0'..='9' => {
                let mut previous = ' ';
                let in_number = |c: char| {
                    let after_e = matches!(std::mem::replace(&mut previous, c), 'e' | 'E');
                    !(c.is_ascii_alphanumeric() || c == '.' || after_e && (c == '+' || c == '-'))
                };
                let digits = &rest[..rest.find(in_number).unwrap_or(rest.len())];
                (digits.len(), Some(Token::Literal(digits.parse().unwrap_or_default())))
            }
            _ if first.is_alphabetic() || first == '_' => {
                let length = run(|c| c.is_alphanumeric() || c == '_');
                (length, Some(Token::Word(&rest[..length])))
            }
            mark => (mark.len_utf8(), Some(Token::Mark(mark))),
        };
        tokens.extend(token.map(|token| (offset, token)));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The length and the value of the quoted string that `text` starts with.
fn string(text: &str) -> Option<(usize, String)> {
    let (mut bytes, mut rest) = (Vec::new(), text[1..].chars());
    loop {
        let letter = match rest.next().filter(|&c| c != '\n')? {
            '"' => {
                return Some((
                    text.len() - rest.as_str().len(),
                    String::from_utf8_lossy(&bytes).into(),
                ));
            }
            '\\' => match rest.next()? {
                'a' => '\u{7}',
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\u{b}',
                'x' => {
                    bytes.push(hexadecimal(&mut rest, 2)? as u8);
                    continue;
                }
                'u' => char::from_u32(hexadecimal(&mut rest, 4)?)?,
                'U' => char::from_u32(hexadecimal(&mut rest, 8)?)?,
                other => other,
            },
            letter => letter,
        };
        bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
    }
}

fn hexadecimal(rest: &mut std::str::Chars, digits: usize) -> Option<u32> {
    u32::from_str_radix(&rest.take(digits).collect::<String>(), 16).ok()
}
