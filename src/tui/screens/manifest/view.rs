//! Draws the manifest screen.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::ManifestView;
use crate::report::text::{self, Line, span};
use crate::report::{manifest, theme};
use crate::tui::widgets;

/// The most columns that owners may take beside a live object.
const OWNER_MARGIN: usize = 18;

fn title(screen: &ManifestView) -> Line {
    match &screen.error {
        Some(error) => text::line(format!("Not read: {}", error.cause), theme::ALARM),
        None if screen.is_blank => text::line("Reading…", theme::FAINT),
        None if screen.manifest.live.is_some() => text::line("Live, with owners", theme::STRONG),
        None => manifest::verdict(&screen.manifest.report),
    }
}

pub fn draw(screen: &mut ManifestView, frame: &mut Frame, area: Rect) {
    let [file, detail] =
        widgets::list_and_detail(area, if screen.detail_has_focus { 22 } else { 56 });
    widgets::borders(frame, &[file, detail]);
    widgets::title(frame, file, title(screen));
    let ManifestView { schema, manifest: source, part, secrets, .. } = screen;
    let managers = part.managers();
    let margin = managers.iter().map(String::len).max().filter(|_| source.live.is_some());
    let owners =
        |index| source.locate(schema, part, index).map(|it| part.owners(&it)).unwrap_or_default();
    screen.cursor.draw(frame, file, source.len(), true, |index, _| {
        let mut line = manifest::line(source, index, *secrets);
        if let Some(width) = margin {
            line.spans.splice(
                ..0,
                text::cell(manifest::owners(&owners(index), &managers), width.min(OWNER_MARGIN)),
            );
        }
        line
    });
    let (index, inside) = (screen.cursor.selected, widgets::inside(detail));
    let width = usize::from(inside.width);
    let mut above = manifest::problems(source.findings(index), width);
    above.extend(
        screen.error.iter().flat_map(|it| text::paragraph(&it.to_string(), theme::BAD, width)),
    );
    let owners = owners(index).join(", ");
    if !owners.is_empty() {
        above.extend(text::wrap(span("OWNERS   ", theme::HEADING), &owners, theme::PLAIN, width));
    }
    above.extend((!above.is_empty()).then(Default::default));
    match source
        .locate(schema, part, index)
        .and_then(|it| Some((it.place()?, manifest::could_set(&it, width))))
    {
        Some((place, below)) => {
            screen.detail.draw_between(frame, detail, (schema, &place), [above, below])
        }
        None => widgets::lines(frame, inside, above),
    }
}
