//! Where each value stands in its text. Few callers want positions, so they are found by parsing
//! again rather than carried by every value.

use std::ops::Range;
use std::sync::OnceLock;

use libyaml_safer::{Event, EventData, Mark, ScalarStyle};

use super::events::{Events, escaped_apostrophes, position, without};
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
    /// The bytes of its key in the file. For an item, none.
    pub key: Range<usize>,
    /// Those of its value, up to the end of its last child.
    pub value: Range<usize>,
    /// In the order of the text, repeated keys included.
    pub children: Vec<Outline>,
    /// The indices of `children`, in the order of their names.
    by_name: OnceLock<Box<[usize]>>,
}

/// Where a document stands in its file.
struct Origin {
    start: Position,
    offset: usize,
    /// The bytes that the parser was not shown.
    hidden: Vec<usize>,
}

impl Origin {
    fn offset(&self, mark: Mark) -> usize {
        let shown = mark.index as usize;
        self.offset + self.hidden.iter().fold(shown, |at, &hidden| at + usize::from(hidden < at))
    }

    fn span(&self, event: &Event) -> Range<usize> {
        self.offset(event.start_mark)..self.offset(event.end_mark)
    }
}

impl Outline {
    /// As much as can be read of `text`, which stands at this position and offset of its file.
    pub(super) fn of(text: &str, start: Position, offset: usize) -> Self {
        let origin = Origin { start, offset, hidden: escaped_apostrophes(text) };
        let mut root = Self::leaf(String::new(), start, offset);
        let text = without(text, &origin.hidden);
        let mut events = Events::new(&text);
        if let Ok(first) = events.next() {
            root = Self::at(String::new(), &first, &origin);
            root.read(&mut events, &first, &origin, 0);
        }
        root
    }

    fn leaf(name: String, position: Position, offset: usize) -> Self {
        let (key, value, children) = (offset..offset, offset..offset, Vec::new());
        Self { name, spelling: None, position, key, value, children, by_name: OnceLock::new() }
    }

    fn at(name: String, event: &Event, origin: &Origin) -> Self {
        Self::leaf(
            name,
            position(event.start_mark).after(origin.start),
            origin.offset(event.start_mark),
        )
    }

    /// Reads the value that `start` opens.
    fn read(
        &mut self,
        events: &mut Events,
        start: &Event,
        origin: &Origin,
        depth: usize,
    ) -> Option<()> {
        self.value = origin.span(start);
        if !matches!(start.data, EventData::MappingStart { .. } | EventData::SequenceStart { .. }) {
            return Some(());
        }
        if depth > MAX_DEPTH {
            return None;
        }
        loop {
            let mut event = events.next().ok()?;
            let mut child = Self::at(self.children.len().to_string(), &event, origin);
            match (&start.data, &event.data) {
                (_, EventData::MappingEnd | EventData::SequenceEnd) => {
                    // A block's end is noticed only at the next token, and takes no room.
                    if !origin.span(&event).is_empty() {
                        self.value.end = origin.span(&event).end;
                    }
                    self.children.shrink_to_fit();
                    return Some(());
                }
                (EventData::MappingStart { .. }, EventData::Scalar { value, style, .. }) => {
                    let plain = if *style == ScalarStyle::Plain {
                        scalar::resolve(value)
                    } else {
                        scalar::Plain::Text
                    };
                    child.name = scalar::key(plain, value.clone()).ok()?;
                    child.spelling = (child.name != *value).then(|| value.clone());
                    child.key = origin.span(&event);
                    event = events.next().ok()?;
                }
                (EventData::MappingStart { .. }, _) => event = events.next().ok()?,
                _ => {}
            }
            let complete = child.read(events, &event, origin, depth + 1);
            self.value.end = child.value.end;
            self.children.push(child);
            complete?;
        }
    }

    /// The values that hold this byte of the file, from this one's child inwards.
    pub fn path_at(&self, offset: usize) -> Vec<&Self> {
        let (mut path, mut at) = (Vec::new(), self);
        while let Some(child) = at.children.iter().rfind(|it| it.key.start <= offset)
            && offset <= child.value.end.max(child.key.end)
        {
            path.push(child);
            at = child;
        }
        path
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
