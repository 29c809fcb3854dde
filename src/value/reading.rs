//! Reads one piece of a file, and names the likely cause if that fails.

use std::borrow::Cow;

use super::pieces::{Form, Piece};
use super::yaml::{self, Aliases, Parsed};
use super::{Input, MAX_VALUES, Position, ReadError, Value, children, number};

pub(super) const NO_COMMENTS: &str = "JSON has no comments; remove this one";
const NO_BREAK_SPACE: &str =
    "this line has a non-breaking space, which YAML does not take for a space";

impl Piece {
    /// Its text as a document by itself. Every byte keeps its offset.
    pub fn source<'i>(&self, input: &'i Input) -> Cow<'i, str> {
        let text = &input.text[self.range.clone()];
        match self.form {
            Form::YamlItem => text.replacen('-', " ", 1).into(),
            _ => text.into(),
        }
    }

    pub(super) fn parse(&self, input: &Input, aliases: &Aliases) -> Result<Parsed, ReadError> {
        let text = self.source(input);
        match &self.form {
            Form::Flaw(flaw) => Err(ReadError::clone(flaw)),
            Form::Json if let Some(parsed) = json(&text) => Ok(parsed),
            // Text that opens like JSON and is neither: JSON's complaint is the useful one.
            Form::Yaml(Some(error)) => self
                .yaml(input, &text, aliases)
                .map_err(|it| if it.is_past_limit() { it } else { ReadError::clone(error) }),
            _ => self.yaml(input, &text, aliases),
        }
    }

    fn yaml(&self, input: &Input, text: &str, aliases: &Aliases) -> Result<Parsed, ReadError> {
        let at =
            |position: Position, cause: String| input.error_at(position.after(self.start), cause);
        let at_line =
            |index: usize, cause: &str| at(Position { line: index + 1, column: 1 }, cause.into());
        // Indentation that was pasted from a web page parses, but as other keys than it shows.
        let is_pasted = |line: &str| line.starts_with('\u{a0}') && line.contains(':');
        if text.contains("\u{a0}")
            && let Some(index) = text.lines().position(is_pasted)
        {
            return Err(at_line(index, NO_BREAK_SPACE));
        }
        yaml::parse(text, aliases).map_err(|fault| {
            if fault.is_limit {
                return at(fault.position, fault.cause);
            }
            let so_far: Vec<_> = text.lines().take(fault.position.line).collect();
            match so_far
                .iter()
                .enumerate()
                .find_map(|(index, line)| Some((index, earlier_cause(line, text)?)))
            {
                Some((index, cause)) => at_line(index, cause),
                None => {
                    let line = so_far.get(fault.position.line - 1).unwrap_or(&"");
                    at(fault.position, diagnose(line).map_or(fault.cause, Into::into))
                }
            }
        })
    }
}

/// What the parser takes for part of a text, and stumbles over only on a later line.
fn earlier_cause(line: &str, document: &str) -> Option<&'static str> {
    let content = line.trim_start_matches([' ', '\t']);
    let after_key =
        content.trim_start_matches("- ").split_once(':').filter(|(key, _)| !key.contains(' '));
    if content.starts_with("-\u{a0}")
        || after_key.is_some_and(|(_, rest)| rest.starts_with('\u{a0}'))
    {
        return Some(NO_BREAK_SPACE);
    }
    let is_json = || document.trim_start().starts_with(['/', '{', '[']);
    ((content.starts_with("//") || content.starts_with("/*")) && is_json()).then_some(NO_COMMENTS)
}

/// Names the commonest causes, which the parser reports only by their symptoms.
fn diagnose(line: &str) -> Option<&'static str> {
    let indent = &line[..line.len() - line.trim_start().len()];
    if line.contains("{{") {
        Some("this is an unrendered Helm or Go template; render it first, as with `helm template`")
    } else if line.starts_with("```") {
        Some("this is a Markdown code fence; remove it")
    } else if line.contains('\u{a0}') {
        Some(NO_BREAK_SPACE)
    } else {
        indent
            .contains('\t')
            .then_some("this line is indented with a tab, and YAML allows only spaces")
    }
}

/// `None` for what is past a limit, which the YAML parser then names.
fn json(text: &str) -> Option<Parsed> {
    let (keys, commas) = count_separators(text);
    if commas >= MAX_VALUES {
        return None;
    }
    let mut value = serde_json::from_str(text).ok()?;
    respell_numbers(&mut value);
    Some(Parsed { has_odd_keys: count_keys(&value) != keys, value })
}

/// The colons, and the commas and opening brackets, outside strings.
fn count_separators(json: &str) -> (usize, usize) {
    let (mut colons, mut commas, mut in_string) = (0, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string ^= true,
            b'\\' => drop(bytes.next()),
            b':' if !in_string => colons += 1,
            b',' | b'[' | b'{' if !in_string => commas += 1,
            _ => {}
        }
    }
    (colons, commas)
}

fn count_keys(value: &Value) -> usize {
    value.as_object().map_or(0, |it| it.len()) + children(value).map(count_keys).sum::<usize>()
}

fn respell_numbers(value: &mut Value) {
    match value {
        Value::Number(written) if !written.is_i64() => {
            *value = written.as_f64().map_or(Value::Null, number);
        }
        Value::Array(items) => items.iter_mut().for_each(respell_numbers),
        Value::Object(map) => map.values_mut().for_each(respell_numbers),
        _ => {}
    }
}
