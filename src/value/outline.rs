//! Where each value stands in its text. Few callers want positions, so they are found by parsing
//! again rather than carried by every value.

use std::sync::OnceLock;

use libyaml_safer::{Event, EventData, ScalarStyle};

use super::events::{Events, position, without_escaped_apostrophes};
use super::{MAX_DEPTH, Position, scalar};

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
    /// The indices of `children`, in the order of their names.
    by_name: OnceLock<Box<[usize]>>,
}

impl Outline {
    /// As much as can be read of `text`. `shift` turns a position in it into one in its file.
    pub(super) fn of(text: &str, shift: &dyn Fn(Position) -> Position) -> Self {
        let mut root = Self::leaf(String::new(), shift(Position::START));
        let text = without_escaped_apostrophes(text);
        let mut events = Events::new(&text);
        if let Ok(first) = events.next() {
            root.position = shift(position(first.start_mark));
            root.read(&mut events, &first, shift, 0);
        }
        root
    }

    fn leaf(name: String, position: Position) -> Self {
        Self { name, spelling: None, position, children: Vec::new(), by_name: OnceLock::new() }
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
        let by_name = self.by_name.get_or_init(|| {
            let mut indices: Box<[usize]> = (0..self.children.len()).collect();
            indices.sort_by_key(|&index| &self.children[index].name);
            indices
        });
        let end = by_name.partition_point(|&index| self.children[index].name <= *name);
        let child = by_name[..end].last().map(|&index| &self.children[index]);
        child.filter(|it| it.name == *name).map_or(self, |child| child.closest(rest))
    }
}
