//! Where each value stands in its text. Few callers want positions, so they are found by parsing
//! again rather than carried by every value.

use libyaml_safer::{Event, EventData, ScalarStyle};

use super::yaml::{Events, MAX_DEPTH, position};
use super::{Position, scalar};

/// A value as it is written. An alias, and what `<<` brings in, have no children here.
#[derive(Debug, Clone)]
pub struct Outline {
    /// Its key as kubectl reads it, or its index.
    pub name: String,
    /// The key as it is written, where that reads as something else: `on` is `true`.
    pub spelling: Option<String>,
    /// That of its key, if it has one.
    pub position: Position,
    /// In the order of the text, repeated keys included.
    pub children: Vec<Outline>,
}

impl Outline {
    /// As much as can be read of `text`. `shift` turns a position in it into one in its file.
    pub(super) fn of(text: &str, shift: &dyn Fn(Position) -> Position) -> Self {
        let mut root = Self::leaf(String::new(), shift(Position { line: 1, column: 1 }));
        let mut events = Events::new(text);
        if let Ok(first) = events.next() {
            root.position = shift(position(first.start_mark));
            root.read(&mut events, &first, shift, 0);
        }
        root
    }

    fn leaf(name: String, position: Position) -> Self {
        Self { name, spelling: None, position, children: Vec::new() }
    }

    /// Reads the children of the value that `start` opens.
    fn read(
        &mut self,
        events: &mut Events,
        start: &Event,
        shift: &dyn Fn(Position) -> Position,
        depth: usize,
    ) -> Option<()> {
        if !matches!(start.data, EventData::MappingStart { .. } | EventData::SequenceStart { .. }) {
            return Some(());
        }
        if depth > MAX_DEPTH {
            return None;
        }
        loop {
            let mut event = events.next().ok()?;
            let mut child =
                Self::leaf(self.children.len().to_string(), shift(position(event.start_mark)));
            match (&start.data, &event.data) {
                (_, EventData::MappingEnd | EventData::SequenceEnd) => return Some(()),
                (EventData::MappingStart { .. }, EventData::Scalar { value, style, .. }) => {
                    let plain = if *style == ScalarStyle::Plain {
                        scalar::resolve(value)
                    } else {
                        scalar::Plain::Text
                    };
                    child.name = scalar::key(plain, value.clone()).ok()?;
                    child.spelling = (child.name != *value).then(|| value.clone());
                    event = events.next().ok()?;
                }
                (EventData::MappingStart { .. }, _) => event = events.next().ok()?,
                _ => {}
            }
            let complete = child.read(events, &event, shift, depth + 1);
            self.children.push(child);
            complete?;
        }
    }

    /// The deepest part of `path` (map keys and list indices) that the text spells out. Of a
    /// repeated key, the last counts.
    pub fn closest(&self, path: &[String]) -> &Self {
        let Some((name, rest)) = path.split_first() else { return self };
        let by_index = name
            .parse()
            .ok()
            .and_then(|index: usize| self.children.get(index))
            .filter(|it| it.name == *name);
        let child = by_index.or_else(|| self.children.iter().rfind(|child| child.name == *name));
        child.map_or(self, |child| child.closest(rest))
    }
}
