//! Draws the merge screen: three panes side by side, or as tabs where that is too tight.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::board::Board;
use super::{PANES, Pane, Workbench};
use crate::fieldpath;
use crate::merge::explain::Row;
use crate::report::text::{self, Line, span};
use crate::report::{contrast, preview, theme};
use crate::tui::widgets;

const THREE_COLUMNS: u16 = 140;

pub fn draw(screen: &mut Workbench, frame: &mut Frame, area: Rect) {
    let intro = intro(screen, usize::from(area.width).saturating_sub(1));
    let [top, body] =
        Layout::vertical([Constraint::Length(intro.len() as u16), Constraint::Fill(1)]).areas(area);
    widgets::lines(frame, top, intro);
    screen.cursors.iter_mut().for_each(widgets::Cursor::hide);
    screen.tabs.clear();
    let width = widgets::inside(body).width.into();
    let (title, lines) = match &screen.board {
        Err(error) => (
            "Cannot be previewed",
            text::wrap(span("✗ ", theme::ALARM), &error.to_string(), theme::PLAIN, width),
        ),
        Ok(board) if screen.look.all_modes => (
            "Where the modes differ",
            contrast::side_by_side(&board.all_modes, screen.look.secrets, width),
        ),
        Ok(_) => return draw_panes(screen, frame, body),
    };
    widgets::borders(frame, &[body]);
    widgets::title(frame, body, text::line(title, theme::STRONG));
    screen.contrast.draw(frame, body, &lines);
}

/// The story's step, and the verdict.
fn intro(screen: &Workbench, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(((step, turn), story)) = screen.session.turn().zip(screen.session.story.as_ref()) {
        let label = span(format!(" Step {} of {}  ", step + 1, story.steps.len()), theme::HEADING);
        lines = text::wrap(label, &turn.says, theme::PLAIN, width);
    }
    let position =
        (screen.objects > 1).then(|| format!("{} of {}  ", screen.object + 1, screen.objects));
    let mut verdict = text::line(format!(" {}", position.unwrap_or_default()), theme::HEADING);
    match &screen.board {
        Ok(board) if screen.look.all_modes => {
            verdict.push_span(span(board.pair.target.to_string(), theme::STRONG))
        }
        Ok(Board { preview, .. }) => verdict.extend([
            span(format!("{}, ", preview.target), theme::STRONG),
            span(format!("{}: ", preview::method(preview)), theme::PLAIN),
            preview::outcome(preview.outcome),
        ]),
        Err(_) => {}
    }
    lines.push(verdict);
    lines
}

fn draw_panes(screen: &mut Workbench, frame: &mut Frame, area: Rect) {
    let why = why(screen, widgets::inside(area).width.into());
    let usual = (area.height / 4).clamp(4, 8) + 2;
    let height = if screen.focus == Pane::Why {
        (why.len() as u16).saturating_add(2).clamp(usual, (area.height * 3 / 4).max(usual))
    } else {
        usual
    };
    let [top, bottom] =
        widgets::split(area, Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]));
    let front = if screen.focus == Pane::Why { Pane::Result } else { screen.focus };
    let panes = if area.width >= THREE_COLUMNS {
        let columns: [Rect; 3] =
            widgets::split(top, Layout::horizontal([38, 24, 38].map(Constraint::Fill)));
        PANES.into_iter().zip(columns).collect()
    } else {
        vec![(front, top)]
    };
    widgets::borders(
        frame,
        &panes.iter().map(|&(_, area)| area).chain([bottom]).collect::<Vec<_>>(),
    );
    for &(pane, area) in &panes {
        draw_pane(screen, frame, pane, area);
        let named = if panes.len() == 1 { &PANES[..3] } else { &[pane][..] };
        draw_tabs(screen, frame, area, named);
    }
    draw_tabs(screen, frame, bottom, &[Pane::Why]);
    screen.why.draw(frame, bottom, &why);
}

fn draw_tabs(screen: &mut Workbench, frame: &mut Frame, area: Rect, panes: &[Pane]) {
    let Ok(board) = &screen.board else { return };
    let mut title = Line::default();
    for &pane in panes {
        let name = match pane {
            Pane::Live => "Live, with owners".into(),
            Pane::Change => "Change".into(),
            Pane::Result => format!("Result: {}", preview::tally(&board.preview)),
            Pane::Why => "Why".into(),
        };
        let tab = match pane == screen.focus {
            true => span(format!("[{name}]"), theme::HEADING),
            false => span(name, theme::PLAIN),
        };
        title.extend((title.width() > 0).then(|| span(" │ ", theme::FAINT)));
        let x = area.x + 2 + title.width() as u16;
        screen.tabs.push((Rect::new(x, area.y, tab.width() as u16, 1), pane));
        title.push_span(tab);
    }
    widgets::title(frame, area, title);
}

fn draw_pane(screen: &mut Workbench, frame: &mut Frame, pane: Pane, area: Rect) {
    let count = screen.count(pane);
    let Ok(board) = &screen.board else { return };
    let inside = widgets::inside(area);
    if count == 0 {
        let lines = match pane {
            Pane::Live => {
                text::paragraph("The object does not exist yet.", theme::FAINT, inside.width.into())
            }
            Pane::Result => preview::findings(&board.preview, inside.width.into()),
            _ => Vec::new(),
        };
        return widgets::lines(frame, inside, lines);
    }
    let row = |index: usize, width: usize| match (pane, board.result_row(index)) {
        (Pane::Live, _) => board.live.lines[index].clone(),
        (Pane::Change, _) => board.change.lines[index].clone(),
        (_, Some(row)) => tagged(preview::diff_row(row, screen.look.secrets), &row.tag, width),
        (_, None) => preview::fold_row(&board.preview.explanation.rows[board.result[index].rows()]),
    };
    screen.cursors[pane as usize].draw(frame, area, count, screen.focus == pane, row);
}

/// The line, with its tag at the right edge. The tag gives way first.
fn tagged(line: Line, tag: &str, width: usize) -> Line {
    let tag =
        text::line(if tag.is_empty() { String::new() } else { format!("  {tag}") }, theme::FAINT);
    let tag = text::clip(tag, width.saturating_sub(line.width()).max(width / 4));
    [text::cell(line, width.saturating_sub(tag.width())), tag.spans].concat().into()
}

/// The sentence for the selected line, then all that the user has to act on.
fn why(screen: &Workbench, width: usize) -> Vec<Line> {
    let Ok(Board { preview, .. }) = &screen.board else { return Vec::new() };
    let in_result = |row: &Row| preview.explanation.rows.iter().find(|it| it.path == row.path);
    let sentence = match (screen.focus, screen.row(screen.focus)) {
        (Pane::Live, Some(row)) if !row.owners.is_empty() => {
            format!("{} is owned by {}.", fieldpath::show(&row.path), row.owners.join(" and "))
        }
        (Pane::Live, Some(row)) if row.value.is_empty() => {
            "What is inside it is owned line by line.".into()
        }
        (Pane::Live, Some(row)) => format!("Nobody owns {}.", fieldpath::show(&row.path)),
        (Pane::Change, Some(row)) => in_result(row).map(|it| it.why.clone()).unwrap_or_default(),
        (_, Some(row)) => row.why.clone(),
        (Pane::Result, None) if screen.count(Pane::Result) > 0 => {
            "The change leaves these lines as they are.".into()
        }
        _ => String::new(),
    };
    let mut lines = text::paragraph(&sentence, theme::STRONG, width);
    lines.retain(|_| !sentence.is_empty());
    // With no result to show, the result's pane holds the findings.
    if screen.count(Pane::Result) > 0 {
        let is_told = preview.conflicts.len() == 1 && sentence.contains("force");
        lines.extend(if is_told {
            preview::warnings(preview, width)
        } else {
            preview::findings(preview, width)
        });
    }
    let notes = preview.notes.iter().filter(|_| screen.session.story.is_none());
    lines.extend(notes.flat_map(|note| text::paragraph(note, theme::FAINT, width)));
    lines
}
