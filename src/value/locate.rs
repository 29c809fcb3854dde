//! Finds where a value stands in its text. Positions are only wanted for errors, so they are
//! looked up by parsing again rather than carried by every value.

use libyaml_safer::{Event, EventData};

use super::Position;
use super::yaml::{Events, position};

/// The position of the deepest part of `path` (map keys and list indices) that `text` spells out.
pub fn locate(text: &str, path: &[String]) -> Option<Position> {
    let mut events = Events::new(text);
    let mut event = events.next().ok()?;
    let mut found = position(event.start_mark);
    for name in path {
        let Some((at, value)) = child(&mut events, &event, name) else {
            break;
        };
        (found, event) = (at, value);
    }
    Some(found)
}

/// Reads on to the start of one child of `parent`, whose own start has been read.
fn child(events: &mut Events, parent: &Event, name: &str) -> Option<(Position, Event)> {
    match parent.data {
        EventData::SequenceStart { .. } => {
            for _ in 0..name.parse::<usize>().ok()? {
                let item = events.next().ok()?;
                skip(events, item)?;
            }
            let item = events.next().ok()?;
            Some((position(item.start_mark), item))
        }
        EventData::MappingStart { .. } => loop {
            let key = events.next().ok()?;
            let at = position(key.start_mark);
            let wanted = matches!(&key.data, EventData::Scalar { value, .. } if value == name);
            skip(events, key)?;
            let value = events.next().ok()?;
            if wanted {
                return Some((at, value));
            }
            skip(events, value)?;
        },
        _ => None,
    }
}

/// Reads to the end of the value that `event` starts. `None` if it ends its parent instead.
fn skip(events: &mut Events, mut event: Event) -> Option<()> {
    let mut open = 0_usize;
    loop {
        match event.data {
            EventData::SequenceStart { .. } | EventData::MappingStart { .. } => open += 1,
            EventData::SequenceEnd | EventData::MappingEnd => open = open.checked_sub(1)?,
            _ => {}
        }
        if open == 0 {
            return Some(());
        }
        event = events.next().ok()?;
    }
}
