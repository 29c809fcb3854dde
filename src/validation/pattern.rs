//! Patterns in Go's dialect, which is the server's. The regex crate's differs: its `\w` takes `é`,
//! its classes nest, and it wants `{` escaped. So each pattern is spelled out anew for it.

use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::memo::Memo;

/// Go's limit on a counted repeat.
const MOST_REPEATS: u32 = 1000;
/// Enough for `\pL{1,253}`.
const MOST_BYTES: usize = 32 << 20;
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BadPattern {
    /// Go refuses it too. The text completes "it has …".
    Invalid(&'static str),
    /// Go may well take it.
    Unsupported,
}

pub fn compile(pattern: &str) -> Arc<Result<Regex, BadPattern>> {
    static COMPILED: Memo<Result<Regex, BadPattern>> = Memo::new();
    COMPILED.get(pattern, |pattern| {
        let spelled = respell(pattern).map_err(BadPattern::Invalid)?;
        let built = RegexBuilder::new(&spelled).size_limit(MOST_BYTES).build();
        built.map_err(|_| BadPattern::Unsupported)
    })
}

/// A short text that the pattern is likely to match.
pub fn sample_of(pattern: &str) -> Option<String> {
    fn spell(part: &Hir) -> String {
        match part.kind() {
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into(),
            HirKind::Class(Class::Unicode(class)) => {
                let has = |c: &char| class.iter().any(|it| (it.start()..=it.end()).contains(c));
                let first = class.iter().next().map(|it| it.start());
                ['a', '1', 'A', '-'].into_iter().find(has).or(first).into_iter().collect()
            }
            HirKind::Repetition(repeat) => spell(&repeat.sub).repeat(repeat.min as usize),
            HirKind::Capture(group) => spell(&group.sub),
            HirKind::Concat(parts) => parts.iter().map(spell).collect(),
            HirKind::Alternation(options) => {
                options.iter().map(spell).find(|it| !it.is_empty()).unwrap_or_default()
            }
            _ => String::new(),
        }
    }
    // Only one that compiles is sure to be of a bounded size.
    let compiled = compile(pattern);
    Some(spell(&regex_syntax::parse(compiled.as_ref().as_ref().ok()?.as_str()).ok()?))
}

type Flaw = &'static str;

/// What a repeat would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Operand,
    Repeat,
}

struct Speller<'p> {
    rest: &'p str,
    out: String,
}

fn respell(pattern: &str) -> Result<String, Flaw> {
    let mut speller = Speller { rest: pattern, out: String::new() };
    let (mut last, mut depth) = (Last::Nothing, 0_usize);
    loop {
        if speller.repeat()? {
            match std::mem::replace(&mut last, Last::Repeat) {
                Last::Nothing => return Err("a repeat of nothing"),
                Last::Repeat => return Err("a repeat right after a repeat"),
                Last::Operand => continue,
            }
        }
        let Some(c) = speller.next() else { break };
        last = Last::Operand;
        match c {
            '(' => {
                depth += usize::from(speller.group()?);
                last = Last::Nothing;
            }
            ')' => {
                depth = depth.checked_sub(1).ok_or("a ) that closes nothing")?;
                speller.out.push(c);
            }
            '|' => {
                speller.out.push(c);
                last = Last::Nothing;
            }
            '^' | '$' | '.' => speller.out.push(c),
            '[' => speller.class()?,
            '\\' => speller.escape()?,
            _ => speller.literal(c),
        }
    }
    if depth > 0 { Err("a ( that is never closed") } else { Ok(speller.out) }
}

impl<'p> Speller<'p> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is passed too.
    fn until(&mut self, end: &str) -> Option<&'p str> {
        let (before, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(before)
    }

    fn literal(&mut self, c: char) {
        self.code(c.into());
    }

    fn code(&mut self, code: u32) {
        self.out += &format!(r"\x{{{code:x}}}");
    }

    /// Copies a repeat, if one is next. Braces that hold no count are plain text.
    fn repeat(&mut self) -> Result<bool, Flaw> {
        let length = match self.rest.as_bytes() {
            [b'*' | b'+' | b'?', ..] => 1,
            [b'{', ..] => {
                let Some((least, most)) = counts(&self.rest[1..]) else { return Ok(false) };
                if most < least || most > MOST_REPEATS {
                    return Err("a repeat count that is out of order or above 1000");
                }
                self.rest.find('}').unwrap_or_default() + 1
            }
            _ => return Ok(false),
        };
        let length = length + usize::from(self.rest[length..].starts_with('?'));
        self.out += &self.rest[..length];
        self.rest = &self.rest[length..];
        Ok(true)
    }

    /// After a `(`. Returns whether a group opens: `(?i)` only sets a flag.
    fn group(&mut self) -> Result<bool, Flaw> {
        const UNKNOWN: Flaw = "a kind of group that Go lacks, such as a lookahead";
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if self.eat("?P<") || self.eat("?<") {
            self.until(">")
                .filter(|it| !it.is_empty() && it.chars().all(is_word))
                .ok_or(UNKNOWN)?;
        } else if self.eat("?") {
            let end = self.rest.find(|c| !"imsU-".contains(c)).ok_or(UNKNOWN)?;
            let flags = &self.rest[..end];
            self.rest = &self.rest[end..];
            let closer = self.next().filter(|&c| c == ':' || c == ')').ok_or(UNKNOWN)?;
            if flags.ends_with('-') || flags.matches('-').count() > 1 {
                return Err(UNKNOWN);
            }
            if closer == ':' || !flags.is_empty() {
                self.out += &format!("(?{flags}{closer}");
            }
            return Ok(closer == ':');
        }
        self.out += "(?:";
        Ok(true)
    }

    /// After a backslash outside a class.
    fn escape(&mut self) -> Result<(), Flaw> {
        if self.eat("Q") {
            let quoted = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            quoted.chars().for_each(|c| self.literal(c));
            return Ok(());
        }
        for (name, spelled) in [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")]
        {
            if self.eat(name) {
                self.out += spelled;
                return Ok(());
            }
        }
        if !self.escaped_class()? {
            let code = self.escaped_char()?;
            self.code(code);
        }
        Ok(())
    }

    /// After a backslash: copies a class such as `\d` or `\pL`, if one is next.
    fn escaped_class(&mut self) -> Result<bool, Flaw> {
        let Some(letter) = self.rest.chars().next().filter(|&c| "dDsSwWpP".contains(c)) else {
            return Ok(false);
        };
        self.next();
        let mut is_negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".into(),
            's' => r"\t\n\f\r ".into(),
            'w' => "0-9A-Za-z_".into(),
            _ => {
                let name = match self.next() {
                    Some('{') => self.until("}").map(String::from),
                    letter => letter.map(String::from),
                };
                let name = name.ok_or(r"a \p with no name")?;
                is_negated ^= name.starts_with('^');
                format!(r"\p{{{}}}", name.trim_start_matches('^'))
            }
        };
        self.out += &format!("[{}{members}]", if is_negated { "^" } else { "" });
        Ok(true)
    }

    /// After a backslash: the code of the one character that it stands for.
    fn escaped_char(&mut self) -> Result<u32, Flaw> {
        const UNKNOWN: Flaw = "an escape that Go lacks, such as a backreference";
        let octal = self.rest.bytes().take(3).take_while(|it| (b'0'..=b'7').contains(it)).count();
        if octal > 1 || self.rest.starts_with('0') {
            return self.number(octal, 8).ok_or(UNKNOWN);
        }
        Ok(match self.next().ok_or("a backslash at its end")? {
            'x' if self.eat("{") => {
                let code = self.number(self.rest.find('}').ok_or(UNKNOWN)?, 16);
                self.next();
                code.filter(|&code| code <= char::MAX.into()).ok_or(UNKNOWN)?
            }
            'x' => self.number(2, 16).ok_or(UNKNOWN)?,
            'a' => 7,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => c.into(),
            _ => return Err(UNKNOWN),
        })
    }

    fn number(&mut self, digits: usize, radix: u32) -> Option<u32> {
        let (number, rest) = self.rest.split_at_checked(digits)?;
        self.rest = rest;
        u32::from_str_radix(number, radix).ok().filter(|_| !number.starts_with('+'))
    }

    /// After a `[`.
    fn class(&mut self) -> Result<(), Flaw> {
        let opener = if self.eat("^") { "[^" } else { "[" };
        self.out += opener;
        loop {
            self.class_member()?;
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self) -> Result<(), Flaw> {
        if let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|it| it.split_once(":]"))
        {
            if !POSIX_CLASSES.split(' ').any(|it| it == name.strip_prefix('^').unwrap_or(name)) {
                return Err("an unknown [:class:]");
            }
            self.out += &format!("[:{name}:]");
            self.rest = rest;
            return Ok(());
        }
        let before = self.rest;
        if self.eat(r"\") && self.escaped_class()? {
            return Ok(());
        }
        self.rest = before;
        let low = self.class_char()?;
        self.code(low);
        if !self.rest.starts_with("-]") && self.eat("-") {
            let high = self.class_char()?;
            if high < low {
                return Err("a range that runs backwards");
            }
            self.out.push('-');
            self.code(high);
        }
        Ok(())
    }

    fn class_char(&mut self) -> Result<u32, Flaw> {
        match self.next().ok_or("a [ that is never closed")? {
            '\\' => self.escaped_char(),
            c => Ok(c.into()),
        }
    }
}

/// The least and the most of `2}`, `2,}` or `2,5}`. Where there is no most, the least stands in.
fn counts(text: &str) -> Option<(u32, u32)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ',')?;
    let inside = text[end..].starts_with('}').then(|| &text[..end])?;
    let count = |digits: &str| {
        let is_count = digits == "0" || digits.starts_with(|c| ('1'..='9').contains(&c));
        (is_count && !digits.contains(',')).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
    Some((count(least)?, count(if most.is_empty() { least } else { most })?))
}
