//! Builds one value from the YAML parser's events.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use libyaml_safer::{Event, EventData, Mark, ScalarStyle, SequenceStyle};

use super::events::{Events, Fault, fault, without_escaped_apostrophes};
use super::scalar::{self, Plain};
use super::{MAX_COPIED_BYTES, MAX_DEPTH, MAX_VALUES, NODE_BYTES, Object, Value, number};

/// What the aliases of a file have added so far, in bytes of memory.
#[derive(Default)]
pub struct Aliases(AtomicUsize);

pub struct Parsed {
    pub value: Value,
    /// Whether a key may be repeated, or read as something else than it is spelled.
    pub has_odd_keys: bool,
}

/// Reads the first document of `text`. Like kubectl, it does not look past that document's end.
pub fn parse(text: &str, aliases: &Aliases) -> Result<Parsed, Fault> {
    match build(text, aliases) {
        Err(fault) if fault.cause.contains("unknown escape") => {
            build(&without_escaped_apostrophes(text), aliases)
        }
        result => result,
    }
}

fn build(text: &str, aliases: &Aliases) -> Result<Parsed, Fault> {
    let mut builder = Builder {
        text,
        events: Events::new(text),
        anchors: HashMap::new(),
        bytes: 0,
        aliases,
        values: 0,
        has_odd_keys: false,
        items: Vec::new(),
        entries: Vec::new(),
        deepest: 0,
    };
    let first = builder.events.next()?;
    if first.data == EventData::StreamEnd {
        return Ok(Parsed { value: Value::Null, has_odd_keys: false });
    }
    let value = builder.node(first, 0, false)?;
    builder.events.next()?;
    Ok(Parsed { value, has_odd_keys: builder.has_odd_keys })
}

fn past_limit(mark: Mark, cause: String) -> Fault {
    Fault { is_limit: true, ..fault(mark, cause) }
}

struct Anchored {
    value: Value,
    bytes: usize,
    height: usize,
}

struct Builder<'t> {
    text: &'t str,
    events: Events<'t>,
    anchors: HashMap<String, Anchored>,
    bytes: usize,
    aliases: &'t Aliases,
    values: usize,
    has_odd_keys: bool,
    /// Those of the open lists and maps, so that each gets its room once, and no more than it needs.
    items: Vec<Value>,
    entries: Vec<(String, Value)>,
    deepest: usize,
}

impl Builder<'_> {
    fn node(&mut self, mut event: Event, depth: usize, in_flow: bool) -> Result<Value, Fault> {
        let anchor = match &mut event.data {
            EventData::Scalar { anchor, .. }
            | EventData::SequenceStart { anchor, .. }
            | EventData::MappingStart { anchor, .. } => anchor.take(),
            _ => None,
        };
        let Some(anchor) = anchor else {
            return self.content(event, depth, in_flow);
        };
        let bytes_before = self.bytes;
        let deepest_before = std::mem::replace(&mut self.deepest, depth);
        self.anchors.remove(&anchor);
        let mark = event.start_mark;
        let value = self.content(event, depth, in_flow)?;
        let (bytes, height) = (self.bytes - bytes_before, self.deepest - depth);
        self.deepest = self.deepest.max(deepest_before);
        self.copy(bytes, mark)?;
        let anchored = Anchored { value: value.clone(), bytes, height };
        self.anchors.insert(anchor, anchored);
        Ok(value)
    }

    fn content(&mut self, event: Event, depth: usize, in_flow: bool) -> Result<Value, Fault> {
        let mark = event.start_mark;
        self.reach(depth, mark)?;
        self.bytes += NODE_BYTES;
        self.values += 1;
        if self.values > MAX_VALUES {
            let cause = format!("this document has more values than the limit of {MAX_VALUES}");
            return Err(past_limit(mark, cause));
        }
        match event.data {
            EventData::Alias { anchor } => self.alias(&anchor, depth, mark),
            EventData::SequenceStart { style, .. } => {
                self.list(depth, in_flow || style == SequenceStyle::Flow)
            }
            EventData::MappingStart { style, .. } => {
                self.map(depth, in_flow || style == libyaml_safer::MappingStyle::Flow)
            }
            _ => match self.scalar(event, in_flow)? {
                (Plain::Null, _) => Ok(Value::Null),
                (Plain::Bool(flag), _) => Ok(flag.into()),
                (Plain::Int(integer), _) => Ok(integer.into()),
                (Plain::Unsigned(integer), _) => Ok(number(integer as f64)),
                (Plain::Float(float), _) if float.is_finite() => Ok(number(float)),
                (Plain::Float(_), _) => Err(fault(mark, "JSON has no such number; quote it")),
                (Plain::Text, text) => Ok(text.into()),
            },
        }
    }

    fn reach(&mut self, depth: usize, mark: Mark) -> Result<(), Fault> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH {
            let cause = format!("nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(past_limit(mark, cause));
        }
        Ok(())
    }

    fn copy(&mut self, bytes: usize, mark: Mark) -> Result<(), Fault> {
        if self.aliases.0.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_COPIED_BYTES {
            let limit = MAX_COPIED_BYTES >> 20;
            let cause = format!("aliases expand past the limit of {limit} MB");
            return Err(past_limit(mark, cause));
        }
        Ok(())
    }

    fn alias(&mut self, name: &str, depth: usize, mark: Mark) -> Result<Value, Fault> {
        let Some(&Anchored { bytes, height, .. }) = self.anchors.get(name) else {
            let cause = "`*` starts an alias, and this one names no complete anchor earlier in the \
                         document; quote a value that starts with `*`";
            return Err(fault(mark, cause));
        };
        self.reach(depth + height, mark)?;
        self.copy(bytes, mark)?;
        self.bytes += bytes;
        Ok(self.anchors[name].value.clone())
    }

    fn list(&mut self, depth: usize, in_flow: bool) -> Result<Value, Fault> {
        let first = self.items.len();
        loop {
            let event = self.events.next()?;
            if event.data == EventData::SequenceEnd {
                return Ok(self.items.drain(first..).collect());
            }
            let item = self.node(event, depth + 1, in_flow)?;
            self.items.push(item);
        }
    }

    fn map(&mut self, depth: usize, in_flow: bool) -> Result<Value, Fault> {
        let first = self.entries.len();
        loop {
            let event = self.events.next()?;
            if event.data == EventData::MappingEnd {
                let count = self.entries.len() - first;
                let mut map = Object::with_capacity(count);
                map.extend(self.entries.drain(first..));
                self.has_odd_keys |= map.len() < count;
                return Ok(map.into());
            }
            let mark = event.start_mark;
            let merges = matches!(&event.data,
                EventData::Scalar { value, style: ScalarStyle::Plain, tag: None, .. } if value == "<<");
            let key = self.key(event, depth + 1, in_flow)?;
            let event = self.events.next()?;
            let value = self.node(event, depth + 1, in_flow)?;
            if !merges {
                self.entries.push((key, value));
                continue;
            }
            let sources = match value {
                Value::Array(sources) => sources,
                source => vec![source],
            };
            // The first source wins, and all of them win over keys that came before.
            for source in sources.into_iter().rev() {
                let Value::Object(source) = source else {
                    return Err(fault(mark, "`<<` takes a map or a list of maps"));
                };
                self.entries.extend(source);
            }
        }
    }

    fn key(&mut self, event: Event, depth: usize, in_flow: bool) -> Result<String, Fault> {
        let mark = event.start_mark;
        if matches!(event.data, EventData::Scalar { anchor: None, .. }) {
            let (plain, text) = self.scalar(event, in_flow)?;
            self.has_odd_keys |= !matches!(plain, Plain::Text);
            return scalar::key(plain, text).map_err(|cause| fault(mark, cause));
        }
        match self.node(event, depth, in_flow)? {
            Value::String(text) => Ok(text),
            key @ (Value::Bool(_) | Value::Number(_)) => Ok(key.to_string()),
            _ => Err(fault(mark, "a key must be a string, number or boolean")),
        }
    }

    fn scalar(&mut self, event: Event, in_flow: bool) -> Result<(Plain, String), Fault> {
        let mark = event.start_mark;
        let EventData::Scalar { mut value, tag, style, .. } = event.data else {
            return Err(fault(mark, "a value is missing"));
        };
        self.bytes += value.len();
        // kubectl's parser is older than ours, and refuses these.
        let is_plain = style == ScalarStyle::Plain;
        if is_plain && in_flow && (value.contains('?') || value.starts_with(':')) {
            let cause = "kubectl does not read a `?` or a leading `:` inside brackets; quote it";
            return Err(fault(mark, cause));
        }
        if style == ScalarStyle::DoubleQuoted && value.contains('/') {
            let source = (self.text).get(mark.index as usize..event.end_mark.index as usize);
            if source.is_some_and(|source| source.replace(r"\\", "").contains(r"\/")) {
                return Err(fault(mark, r"kubectl does not read the escape `\/`"));
            }
        }
        let plain = match tag {
            Some(tag) => {
                scalar::resolve_tagged(&tag, &mut value).map_err(|cause| fault(mark, cause))?
            }
            None if is_plain => scalar::resolve(&value),
            None => Plain::Text,
        };
        Ok((plain, value))
    }
}
