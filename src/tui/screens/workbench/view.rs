//! Draws the merge screen: three panes side by side, or as tabs where that is too tight.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::board::{Board, Listing, Texts};
use super::{PANES, Pane, Workbench};
use crate::explain::Row;
use crate::fieldpath;
use crate::report::text::{self, Line, span};
use crate::report::{contrast, preview, reason, theme, verdict};
use crate::tui::widgets::{self, Pager};

const THREE_COLUMNS: u16 = 140;

pub fn draw(screen: &mut Workbench, frame: &mut Frame, area: Rect) {
    let intro = intro(screen, usize::from(area.width).saturating_sub(1));
    let [top, body] =
        Layout::vertical([Constraint::Length(intro.len() as u16), Constraint::Fill(1)]).areas(area);
    widgets::lines(frame, top, intro);
    screen.cursors.iter_mut().for_each(widgets::Cursor::hide);
    screen.tabs.clear();
    let width = usize::from(widgets::inside(body).width);
    screen.width = width;
    let complaint;
    let (title, lines) = match &screen.board {
        Err(_) if screen.is_blank => ("Reading…", &[][..]),
        // The modes are still being worked out behind this frame.
        Ok(_) if screen.look.all_modes && screen.work.is_running() => {
            ("Where the modes differ", &[][..])
        }
        Err(error) => {
            complaint =
                text::wrap(span("✗ ", theme::ALARM), &error.to_string(), theme::PLAIN, width);
            ("Cannot be previewed", complaint.as_slice())
        }
        Ok(board) if screen.look.all_modes => {
            let lay_out = |width| {
                contrast::side_by_side(board.all_modes(&screen.session), screen.look.secrets, width)
            };
            ("Where the modes differ", screen.texts.contrast.at(width, lay_out))
        }
        Ok(_) => return draw_panes(screen, frame, body),
    };
    widgets::borders(frame, &[body]);
    widgets::title(frame, body, text::line(title, theme::STRONG));
    screen.contrast.draw(frame, body, &[lines]);
}

/// The story's step, and the verdict.
fn intro(screen: &Workbench, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(((step, turn), story)) = screen.session.turn().zip(screen.session.story.as_ref()) {
        let label = span(format!(" Step {} of {}  ", step + 1, story.steps.len()), theme::HEADING);
        lines = text::wrap(label, &turn.says, theme::PLAIN, width);
    }
    let position = (screen.pairs.len() > 1)
        .then(|| format!("{} of {}  ", screen.object + 1, screen.pairs.len()));
    let position = span(format!(" {}", position.unwrap_or_default()), theme::HEADING);
    let mut subject = Line::from(position);
    match &screen.board {
        Ok(board) if screen.look.all_modes => {
            subject.push_span(span(board.pair.target.to_string(), theme::STRONG))
        }
        Ok(Board { preview, .. }) => {
            subject.push_span(span(format!("{}, ", preview.target), theme::STRONG));
            subject.push_span(span(format!("{}: ", preview::method(preview)), theme::PLAIN));
            // The server has the last word.
            let outcome =
                screen.verdict().map_or(preview::outcome(preview.outcome), verdict::headline);
            if subject.width() + outcome.width() > width {
                lines.push(std::mem::replace(&mut subject, text::spaces(1).into()));
            }
            subject.push_span(outcome);
        }
        Err(_) => {}
    }
    lines.push(subject);
    lines
}

fn draw_panes(screen: &mut Workbench, frame: &mut Frame, area: Rect) {
    let width = widgets::inside(area).width.into();
    let wanted: usize = with_why(screen, width, |_, parts| parts.iter().map(|it| it.len()).sum());
    // It keeps one height while the selection moves: enough for any one line's sentence.
    let sentence = if area.width >= THREE_COLUMNS { 2 } else { 3 };
    let own = text::paragraph(&self::sentence(screen), theme::STRONG, width).len();
    let needed = u16::try_from(wanted.saturating_sub(own) + sentence).unwrap_or(u16::MAX);
    let usual = needed.min((area.height / 4).clamp(4, 8)) + 2;
    let height = if screen.focus == Pane::Why {
        u16::try_from(wanted)
            .unwrap_or(u16::MAX)
            .saturating_add(2)
            .clamp(usual, (area.height / 4 * 3).max(usual))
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
    with_why(screen, width, |pager, parts| pager.draw(frame, bottom, parts));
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
    let (look, inside) = (screen.look, widgets::inside(area));
    if count == 0 {
        let lines = match pane {
            Pane::Live => {
                text::paragraph("The object does not exist yet.", theme::FAINT, inside.width.into())
            }
            Pane::Result => {
                let all = screen
                    .texts
                    .refusals
                    .at(inside.width, |it| preview::findings(&board.preview, it));
                all.iter().take(inside.height.into()).cloned().collect()
            }
            _ => Vec::new(),
        };
        return widgets::lines(frame, inside, lines);
    }
    let listed = |it: &Listing, index: usize| it.margin.line(&it.rows[index], look.secrets);
    let row = |index: usize, width: usize| match (pane, board.result_row(look, index)) {
        (Pane::Live, _) => listed(&board.live, index),
        (Pane::Change, _) => remarked(listed(&board.change, index), &board.change.rows[index]),
        (_, Some(row)) if row.remark.is_some() => {
            remarked(preview::diff_row(row, look.secrets), row)
        }
        (_, Some(row)) => tagged(preview::diff_row(row, look.secrets), reason::tag(row), width),
        (_, None) => preview::fold_row(
            &board.preview.explanation.rows[board.result(look).lines[index].rows()],
        ),
    };
    screen.cursors[pane as usize].draw(frame, area, count, screen.focus == pane, row);
}

fn remarked(mut line: Line, row: &Row) -> Line {
    line.extend(preview::remark(row));
    line
}

/// The line, with its tag at the right edge. The tag gives way first.
fn tagged(line: Line, tag: Option<String>, width: usize) -> Line {
    let tag = text::line(tag.map(|tag| format!("  {tag}")).unwrap_or_default(), theme::FAINT);
    let tag = text::clip(tag, width.saturating_sub(line.width()).max(width / 4));
    [text::cell(line, width.saturating_sub(tag.width())), tag.spans].concat().into()
}

/// Passes on the sentence for the selected line, all that the user has to act on, and the notes.
fn with_why<T>(
    screen: &mut Workbench,
    width: usize,
    take: impl FnOnce(&mut Pager, &[&[Line]]) -> T,
) -> T {
    let (sentence, has_result) = (sentence(screen), screen.count(Pane::Result) > 0);
    let verdict = screen.verdict().cloned();
    let Ok(Board { preview, .. }) = &screen.board else {
        return take(&mut screen.why, &[]);
    };
    let mut lead = text::paragraph(&sentence, theme::STRONG, width);
    lead.retain(|_| !sentence.is_empty());
    // What the server said against the preview comes before all that the preview says.
    let objection = verdict.iter().filter(|it| !it.agrees());
    lead.splice(..0, objection.flat_map(|it| verdict::report(it, screen.look.secrets, width)));
    let Texts { refusals, warnings, .. } = &mut screen.texts;
    let notes = preview.notes.iter().filter(|_| screen.session.story.is_none());
    let notes: Vec<_> = notes.flat_map(|it| text::paragraph(it, theme::FAINT, width)).collect();
    // With no result to show, the result's pane holds the findings.
    if !has_result {
        return take(&mut screen.why, &[&lead, &notes]);
    }
    let is_told = preview.conflicts.len() == 1 && sentence.contains("force");
    let refusals =
        if is_told { &[] } else { refusals.at(width, |it| preview::refusals(preview, it)) };
    let warnings = warnings.at(width, |it| preview::warnings(preview, it));
    take(&mut screen.why, &[&lead, refusals, warnings, &notes])
}

fn sentence(screen: &Workbench) -> String {
    let Ok(board) = &screen.board else { return String::new() };
    let show =
        |row: &Row| fieldpath::show(fieldpath::discreet(board.pair.target.secrecy(), &row.path).0);
    match (screen.focus, screen.row(screen.focus)) {
        (Pane::Live, Some(row)) if !row.owners.is_empty() => {
            format!("{} is owned by {}.", show(row), row.owners.join(" and "))
        }
        (Pane::Live, Some(row)) if row.value.is_empty() => {
            "What is inside it is owned line by line.".into()
        }
        (Pane::Live, Some(row)) => format!("Nobody owns {}.", show(row)),
        (Pane::Change, Some(row)) => {
            board.counterpart(row).map(|it| reason::why(&board.preview, it)).unwrap_or_default()
        }
        (_, Some(row)) => reason::why(&board.preview, row),
        (Pane::Result, None) if screen.count(Pane::Result) > 0 => {
            "The change leaves these lines as they are.".into()
        }
        _ => String::new(),
    }
}
