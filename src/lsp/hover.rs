//! The explorer's details for the field under the pointer.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::Buffer;
use super::positions::Positions;
use crate::query::describe::Facts;
use crate::query::location::Location;
use crate::report::detail::{Cel, detail};
use crate::schema::Schema;
use crate::value::{Aliases, Document, Input};

const WIDTH: usize = 76;

/// The piece of a text that holds the offset, as far as it can be read, and its objects.
pub fn objects_around(input: &Input, offset: usize) -> (Input, Vec<Document>) {
    let input = input.readable().mended.unwrap_or_else(|| input.clone());
    let piece = input.pieces().into_iter().rfind(|it| it.range.start <= offset);
    let document = piece.and_then(|it| input.document(&it, &Aliases::default()).ok()?);
    (input, document.map(Document::objects).unwrap_or_default())
}

/// In a code block, so that its columns stay, and a schema's text cannot pass for markup.
pub fn markdown(facts: &Facts) -> MarkupContent {
    let lines: Vec<_> = detail(facts, &[], Cel::Shown, WIDTH)
        .iter()
        .map(|it| it.to_string().trim_end().to_owned())
        .collect();
    let text = format!("{}  {}\n\n{}", facts.path(), facts.node.label(), lines.join("\n"));
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    MarkupContent { kind: MarkupKind::Markdown, value: format!("{fence}text\n{text}\n{fence}") }
}

pub fn at(schema: &Schema, buffer: &Buffer, position: Position) -> Option<Hover> {
    buffer.setting.as_ref().ok()?;
    let positions = Positions::new(&buffer.input.text);
    let offset = positions.offset(position);
    let (input, objects) = objects_around(&buffer.input, offset);
    let location = Location::find(schema, &input, &objects, offset)?;
    let (outline, mut place) = (location.outline, location.place()?);
    let scalar = Some(&outline.value).filter(|_| outline.children.is_empty());
    let span = [Some(&outline.key), scalar]
        .into_iter()
        .flatten()
        .find(|it| !it.is_empty() && (it.start..=it.end).contains(&offset))?;
    // An unknown field has a diagnostic, and its parent's details would only mislead.
    location.node_at(&location.path)?;
    if place.fields == ["kind"] {
        place.fields.clear();
    }
    Some(Hover {
        contents: HoverContents::Markup(markdown(&Facts::at(schema, place))),
        range: Some(positions.range(span.clone())),
    })
}
