//! Splits a file into its documents as kubectl does: JSON values first, then YAML between `---`.

use std::ops::Range;

use memchr::memmem;

use super::yaml::{self, Aliases};
use super::{Input, Position, ReadError, Value, number};

/// A document's value, and where its text stands.
type Found = (Value, Range<usize>);

/// Those that are not empty.
pub fn values(input: &Input) -> Result<Vec<Found>, ReadError> {
    let (mut values, mut aliases) = (Vec::new(), Aliases::default());
    let (first, json_error) = leading_json(input, &mut values);
    let mut read = |range| {
        // Text that opens like JSON and is neither: JSON's complaint is the useful one.
        let found = one_yaml(input, range, &mut aliases);
        let found = found.map_err(|error| json_error.clone().unwrap_or(error))?;
        values.extend((!found.0.is_null()).then_some(found));
        Ok(())
    };
    let (text, mut start) = (input.text.as_str(), first);
    let later = memmem::find_iter(&text.as_bytes()[first..], "\n---").map(|at| first + at + 1);
    for separator in text[first..].starts_with("---").then_some(first).into_iter().chain(later) {
        let line = text[separator..].split_inclusive('\n').next().unwrap_or_default();
        let rest = line[3..].trim();
        if !rest.is_empty() && !rest.starts_with('#') {
            let cause = "only a comment may follow `---` on its line";
            return Err(input.error_at(input.position_of(separator), cause.into()));
        }
        read(start..separator)?;
        start = separator + line.len();
    }
    read(start..text.len())?;
    Ok(values)
}

/// Reads the JSON objects that the text starts with, and returns where they end.
fn leading_json(input: &Input, values: &mut Vec<Found>) -> (usize, Option<ReadError>) {
    let mut stream = serde_json::Deserializer::from_str(&input.text).into_iter::<Value>();
    let mut end = 0;
    while input.text[end..].trim_start().starts_with(['{', '[']) {
        match stream.next() {
            Some(Ok(mut value)) => {
                respell_numbers(&mut value);
                values.push((value, end..stream.byte_offset()));
                end = stream.byte_offset();
            }
            Some(Err(error)) => return (end, json_error(input, end, &error)),
            None => break,
        }
    }
    (end, None)
}

fn json_error(input: &Input, start: usize, error: &serde_json::Error) -> Option<ReadError> {
    let opening = || input.text[start..].trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']);
    let (line, column) = (error.line(), error.column().max(1));
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let is_json = !cause.contains("recursion") && opening().starts_with('"');
    is_json.then(|| input.error_at(Position { line, column }, format!("broken JSON: {cause}")))
}

fn one_yaml(input: &Input, range: Range<usize>, aliases: &mut Aliases) -> Result<Found, ReadError> {
    let text = input.text[range.clone()].trim_start_matches('\u{feff}');
    let range = range.end - text.len()..range.end;
    let in_file = |position: Position| position.after(input.position_of(range.start));
    // Indentation that was pasted from a web page parses, but as other keys than it shows.
    let is_pasted = |line: &str| line.starts_with('\u{a0}') && line.contains(':');
    if text.contains("\u{a0}")
        && let Some(index) = text.lines().position(is_pasted)
    {
        let position = in_file(Position { line: index + 1, column: 1 });
        return Err(input.error_at(position, diagnose("\u{a0}", String::new())));
    }
    match yaml::parse(text, aliases) {
        Ok(value) => Ok((value, range)),
        Err(fault) => {
            let position = in_file(fault.position);
            let line = input.text.lines().nth(position.line - 1).unwrap_or_default();
            let cause = if fault.is_limit { fault.cause } else { diagnose(line, fault.cause) };
            Err(input.error_at(position, cause))
        }
    }
}

/// Names the commonest causes, which the parser reports only by their symptoms.
fn diagnose(line: &str, symptom: String) -> String {
    let indent = &line[..line.len() - line.trim_start().len()];
    if line.contains("{{") {
        "this is an unrendered Helm or Go template; render it first, as with `helm template`".into()
    } else if line.starts_with("```") {
        "this is a Markdown code fence; remove it".into()
    } else if line.contains('\u{a0}') {
        "this line has a non-breaking space, which YAML does not take for a space".into()
    } else if indent.contains('\t') {
        "this line is indented with a tab, and YAML allows only spaces".into()
    } else {
        symptom
    }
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
