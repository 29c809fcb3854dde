//! A file's text with its Secrets masked. Every line keeps its number.

use std::ops::Range;

use libyaml_safer::{Event, EventData};

use super::events::Events;
use super::secret::{MASK, Secrecy, may_be_secret};
use super::{Input, MAX_DEPTH, Value, items, text};

impl Input {
    /// It need not be readable: where a Secret stops making sense, the rest of it is masked.
    /// `None` if there is nothing to mask.
    pub fn masked(&self) -> Option<String> {
        let mask = |range: Range<usize>, source: &str, value: Option<&Value>| {
            let mut masked = document(source, value);
            // An item of a long list was read without its dash.
            if let Some(masked) = &mut masked
                && let Some(dash) =
                    self.text[range.clone()].find('-').filter(|&at| source.as_bytes()[at] != b'-')
            {
                masked.replace_range(dash..=dash, "-");
            }
            (range, masked)
        };
        let read = self.map_pieces(&self.pieces(), |it| {
            Ok(mask(it.range(), &it.source(self), Some(&it.value)))
        });
        let parts = read.unwrap_or_else(|_| {
            let part = |(range, value): (Range<usize>, Option<Value>)| {
                mask(range.clone(), &self.text[range], value.as_ref())
            };
            self.parts().map(part).collect()
        });
        let (mut masks, mut done) = (Vec::new(), 0);
        for (range, masked) in parts.into_iter().chain([(self.text.len()..self.text.len(), None)]) {
            masks.extend(between(&self.text[done..range.start]).map(|it| (done..range.start, it)));
            done = range.end;
            masks.extend(masked.map(|it| (range, it)));
        }
        let (mut text, mut done) = (String::new(), 0);
        for (range, masked) in &masks {
            text += &self.text[done..range.start];
            text += masked;
            done = range.end;
        }
        (!masks.is_empty()).then(|| text + &self.text[done..])
    }

    /// What stands between the `---` of a file that cannot be read whole.
    fn parts(&self) -> impl Iterator<Item = (Range<usize>, Option<Value>)> {
        let separators = self.text.match_indices("\n---").map(|(offset, _)| offset + 1);
        let (mut parts, mut start, mut follows_broken_secret) = (Vec::new(), 0, false);
        for end in separators.chain([self.text.len()]) {
            let part = &self.text[start..end];
            let value = Input::new("", part).documents().ok().and_then(|mut it| it.pop());
            let value = value.map(|it| it.value);
            // The dashes of a PEM block that lost its indentation look like a separator.
            match parts.last_mut() {
                Some((range, value)) if follows_broken_secret && part.starts_with("----") => {
                    let Range { start, .. } = *range;
                    (*range, *value) = (start..end, None);
                }
                _ => {
                    follows_broken_secret = may_be_secret(part);
                    parts.push((start..end, value));
                }
            }
            start = end;
        }
        parts.into_iter()
    }
}

/// Separators, and documents that hold only comments: perhaps a Secret that is commented out.
fn between(text: &str) -> Option<String> {
    may_be_secret(text).then(|| punctuation(text))
}

fn document(source: &str, value: Option<&Value>) -> Option<String> {
    let root = match value {
        Some(value) if !holds_secret(value) => return None,
        Some(value) => Secrecy::of(value),
        None if may_be_secret(source) => Secrecy::Root,
        None => return None,
    };
    let mut masker = Masker { source, events: Events::new(source), masked: String::new(), done: 0 };
    let is_whole = (masker.events.next().ok())
        .and_then(|first| masker.node(&first, root, value.unwrap_or(&Value::Null), 0));
    let rest = &source[masker.done..];
    Some(masker.masked + &if is_whole.is_some() { punctuation(rest) } else { blotted(rest) })
}

fn holds_secret(value: &Value) -> bool {
    Secrecy::of(value) == Secrecy::Root
        || items(&value["items"]).iter().any(|it| of_item(value, it) || holds_secret(it))
}

/// The server leaves the kind out of the items of a SecretList.
fn of_item(list: &Value, item: &Value) -> bool {
    text(&list["kind"]) == "SecretList" || Secrecy::of(item) == Secrecy::Root
}

struct Masker<'t> {
    source: &'t str,
    events: Events<'t>,
    masked: String,
    /// How much of `source` is dealt with.
    done: usize,
}

impl Masker<'_> {
    /// `None` where the text cannot be followed any further.
    fn node(&mut self, event: &Event, here: Secrecy, value: &Value, depth: usize) -> Option<()> {
        match &event.data {
            _ if depth > MAX_DEPTH => None,
            EventData::Scalar { value, .. } => self.scalar(event, here.hides_text(value)),
            EventData::MappingStart { .. } => self.map(here, value, depth),
            EventData::SequenceStart { .. } => self.list(here, &Value::Null, value, depth),
            _ => Some(()),
        }
    }

    fn map(&mut self, here: Secrecy, map: &Value, depth: usize) -> Option<()> {
        loop {
            let key = self.events.next().ok()?;
            let name = match &key.data {
                EventData::MappingEnd => return Some(()),
                EventData::Scalar { value, .. } => value,
                _ => return None,
            };
            self.scalar(&key, here.hides_key(name))?;
            let event = self.events.next().ok()?;
            match event.data {
                EventData::SequenceStart { .. } if name == "items" && here == Secrecy::Outside => {
                    self.list(here, map, &map[name], depth + 1)?
                }
                _ => self.node(&event, here.below(Some(name)), &map[name], depth + 1)?,
            }
        }
    }

    /// `owner` is the `kind: List` whose items these are, or null.
    fn list(&mut self, here: Secrecy, owner: &Value, list: &Value, depth: usize) -> Option<()> {
        for index in 0.. {
            let (event, item) = (self.events.next().ok()?, &list[index]);
            if event.data == EventData::SequenceEnd {
                break;
            }
            let is_secret = !owner.is_null() && of_item(owner, item);
            let below = if is_secret { Secrecy::Root } else { here.below(None) };
            self.node(&event, below, item, depth + 1)?;
        }
        Some(())
    }

    fn scalar(&mut self, event: &Event, is_hidden: bool) -> Option<()> {
        let [start, end] = [event.start_mark, event.end_mark].map(|mark| mark.index as usize);
        let (gap, written) = (self.source.get(self.done..start)?, self.source.get(start..end)?);
        self.masked += &punctuation(gap);
        self.masked += &if is_hidden { blotted(written) } else { written.into() };
        self.done = end;
        Some(())
    }
}

/// Keeps only the line breaks and the indentation.
fn blotted(text: &str) -> String {
    let blot = |line: &str| match line.trim_start() {
        "" => line.to_owned(),
        content => format!("{}{MASK}", &line[..line.len() - content.len()]),
    };
    text.split('\n').map(blot).collect::<Vec<_>>().join("\n")
}

/// What stands between scalars. Comments, anchors, aliases and tags may each hold a value.
fn punctuation(text: &str) -> String {
    let keep = |line: &str| {
        let rest = line.trim_start_matches(|c: char| c.is_whitespace() || "-:,[]{}".contains(c));
        let kept = &line[..line.len() - rest.len()];
        match rest.chars().next() {
            None => kept.to_owned(),
            Some('#') => format!("{kept}# {MASK}"),
            Some(_) => format!("{kept}{MASK} "),
        }
    };
    text.split('\n').map(keep).collect::<Vec<_>>().join("\n")
}
