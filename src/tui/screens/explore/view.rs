//! Draws the tree screen.

use std::ops::RangeInclusive;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use tui_tree_widget::{Tree, TreeItem, TreeState};

use super::outline::{Group, Item, Row, View};
use super::{Explore, Pane};
use crate::query::describe::Facts;
use crate::query::everyday;
use crate::report::preview::Secrets;
use crate::report::text::{self, Line, span};
use crate::report::{field, manifest, theme};
use crate::schema::{Place, Schema};
use crate::tui::widgets;

/// Where the columns start, in percent of the pane's width. Long names move the types to the right.
const TYPE_COLUMN: RangeInclusive<usize> = 40..=62;
/// What a row has beside its name: the arrow, the star, the mark and a space.
const BESIDE_NAME: usize = 6;
const RELATIONSHIP_COLUMN: usize = 79;
/// Where the line on what an everyday kind is for starts.
const SUMMARY_COLUMN: usize = 29;
const SHORTEST_ASIDE: usize = 11;
/// How many of its members a group's overview names.
const MAX_NAMED: usize = 300;

/// The tree, the details and the snippet.
fn panes(screen: &Explore, area: Rect) -> [Rect; 3] {
    if screen.snippet.is_some() && area.width < widgets::WIDE {
        let (small, large) = (Constraint::Length(5), Constraint::Fill(1));
        return widgets::split(
            area,
            Layout::vertical(match screen.focus {
                Pane::Tree => [Constraint::Percentage(38), small, large],
                Pane::Details => [small, large, small],
                Pane::Snippet => [small, Constraint::Length(3), large],
            }),
        );
    }
    let share = match screen.focus {
        Pane::Tree if screen.outline.is_overview() => 78,
        Pane::Tree => 50,
        _ => 22,
    };
    let [tree, side] = widgets::list_and_detail(area, share);
    if screen.snippet.is_none() {
        return [tree, side, Rect::ZERO];
    }
    let shares = if screen.focus == Pane::Details { [2, 1] } else { [1, 2] };
    let [detail, snippet] = widgets::split(side, Layout::vertical(shares.map(Constraint::Fill)));
    [tree, detail, snippet]
}

pub fn draw(screen: &mut Explore, frame: &mut Frame, area: Rect) {
    let [tree, detail, snippet] = panes(screen, area);
    widgets::borders(frame, &[tree, detail, snippet]);
    draw_tree(screen, frame, tree);
    if let Some(text) = &screen.snippet {
        let name =
            if screen.draft.is_complete { "Snippet, as a whole manifest" } else { "Snippet" };
        let mut title = text::line(
            name,
            if screen.focus == Pane::Snippet { theme::HEADING } else { theme::STRONG },
        );
        // Of a part, "no problems" would promise too much.
        if screen.draft.is_complete || !text.report.findings.is_empty() {
            title.extend([text::spaces(2)].into_iter().chain(manifest::verdict(&text.report)));
        }
        widgets::title(frame, snippet, title);
        let lines: Vec<_> =
            (0..text.len()).map(|index| manifest::line(text, index, Secrets::Shown)).collect();
        screen.draft_pager.draw(frame, snippet, &[&lines]);
    }
    match screen.row().map(|row| row.item.clone()) {
        Some(Item::Place(place)) => {
            widgets::title(
                frame,
                tree,
                breadcrumbs(&screen.schema, &place, widgets::title_width(tree)),
            );
            screen.detail.draw(frame, detail, &screen.schema, &place);
        }
        Some(Item::Group(name)) => {
            let lines = overview(screen, &name, widgets::inside(detail).width.into());
            widgets::title(frame, detail, text::line(name, theme::STRONG));
            screen.detail.pager.draw(frame, detail, &[&lines]);
        }
        None => widgets::lines(
            frame,
            widgets::inside(tree),
            [text::line("This schema has no types.", theme::FAINT)],
        ),
    }
}

/// The widget gets only the rows in view, so a frame costs the same however much is open.
fn draw_tree(screen: &mut Explore, frame: &mut Frame, pane: Rect) {
    let count = screen.outline.rows.len();
    let (visible, area) = screen.cursor.window(pane, count);
    let width = usize::from(area.width).saturating_sub(2);
    let item =
        |index: usize| TreeItem::new_leaf(index, row(screen, &screen.outline.rows[index], width));
    let items: Vec<_> = visible.clone().map(item).collect();
    let mut state = TreeState::default();
    state.select(vec![screen.cursor.selected]);
    let highlight =
        if screen.focus != Pane::Tree { theme::STRONG.underlined() } else { theme::SELECTED };
    if let Ok(tree) = Tree::new(&items) {
        let tree = tree.node_no_children_symbol(" ").highlight_style(highlight);
        frame.render_stateful_widget(tree, area, &mut state);
    }
    widgets::scrollbar(frame, pane, visible.start, count);
}

fn group<'s>(screen: &'s Explore, name: &str) -> Option<&'s Group> {
    screen.outline.groups.iter().find(|group| group.name == name)
}

fn noun(view: View) -> &'static str {
    if view == View::Types { "type" } else { "kind" }
}

/// The name, the type and the relationship, in columns.
fn row(screen: &Explore, row: &Row, width: usize) -> Line {
    let schema = &screen.schema;
    let last_width = width - width * RELATIONSHIP_COLUMN / 100;
    let [least, most] = [TYPE_COLUMN.start(), TYPE_COLUMN.end()].map(|share| width * share / 100);
    let mut type_column = (screen.outline.widest_name() + BESIDE_NAME).clamp(least, most);
    let mut arrow = match row.is_open {
        Some(true) => "▾ ",
        Some(false) => "▸ ",
        None => "  ",
    };
    let (name, ty, last) = match &row.item {
        Item::Group(name) if screen.outline.view == View::Everyday && row.is_open == Some(true) => {
            (text::line(name, theme::HEADING), Line::default(), Line::default())
        }
        Item::Place(place)
            if screen.outline.view == View::Everyday
                && let Some(kind) =
                    schema.kind_of(place.root).filter(|_| place.fields.is_empty()) =>
        {
            type_column = type_column.min(SUMMARY_COLUMN.max(kind.name.len() + BESIDE_NAME));
            let summary = match field::standing(kind) {
                Some(standing) => {
                    text::line(format!("{}, {standing}", kind.version), theme::CHANGED)
                }
                None => text::line(everyday::summary(schema, kind), theme::FAINT),
            };
            (text::line(&kind.name, theme::STRONG), summary, Line::default())
        }
        Item::Group(name) => {
            let count = group(screen, name).map_or(0, |group| group.roots.len());
            let count = text::count(count, noun(screen.outline.view));
            (text::line(name, theme::HEADING), text::line(count, theme::FAINT), Line::default())
        }
        Item::Place(place) if place.fields.is_empty() => root(schema, place, last_width),
        Item::Place(place) => {
            let facts = Facts::at(schema, place.clone());
            if row.is_open == Some(false) && facts.is_cycle() {
                arrow = "↻ ";
            }
            // Several keys may use what a short type leaves free.
            let ty = field::ty(&facts);
            let free = (width - type_column).saturating_sub(ty.width() + 2);
            (field::name(&facts), ty, field::relationship(&facts, free.max(last_width)))
        }
    };
    let indent = (2 * row.depth).min(width / 3);
    let mut line = Line::from(vec![text::spaces(indent), span(arrow, theme::FAINT)]);
    line.extend(name.spans);
    if let Item::Place(place) = &row.item
        && !screen.draft.is_empty()
    {
        let item = screen
            .draft
            .list_around(schema, place)
            .filter(|(list, index)| list.place == *place && *index > 0);
        line.extend(item.map(|(_, index)| span(format!(" #{}", index + 1), theme::GOOD)));
        line.extend(
            (!screen.draft.marks_at(schema, place).is_empty()).then(|| span(" ●", theme::GOOD)),
        );
    }
    let room = match last.width() {
        0 => width,
        last => width.saturating_sub(last.max(last_width.min((width - type_column) / 2)) + 1),
    };
    let mut line = Line::from(text::cell(line, type_column.saturating_sub(1)));
    line.push_span(text::spaces(1));
    // A default or a `since` that would be cut to a stub is left out.
    for (index, part) in ty.spans.into_iter().enumerate() {
        if index == 0 || line.width() + part.width().min(SHORTEST_ASIDE) <= room {
            line.push_span(part);
        }
    }
    [text::cell(line, room), vec![text::spaces(1)], last.spans].concat().into()
}

fn root(schema: &Schema, place: &Place, last_width: usize) -> (Line, Line, Line) {
    let facts = Facts::at(schema, place.clone());
    let name = text::line(facts.name(), theme::STRONG);
    let Some(kind) = schema.kind_of(place.root) else {
        return (name, Line::default(), field::relationship(&facts, last_width));
    };
    let mut version = text::line(&kind.version, theme::TYPE);
    let others = schema.versions(kind).len() - 1;
    version.extend((others > 0).then(|| span(format!(" +{others}"), theme::FAINT)));
    let last = match (field::standing(kind), &kind.resource) {
        (Some(standing), _) => text::line(standing, theme::CHANGED),
        (None, Some(resource)) => text::line(resource.aliases.join(", "), theme::FAINT),
        (None, None) => Line::default(),
    };
    (name, version, text::clip(last, last_width))
}

fn breadcrumbs(schema: &Schema, place: &Place, width: usize) -> Line {
    let mut root = text::line(schema.root_name(place.root), theme::STRONG);
    root.extend(schema.api_version(place.root).map(|it| span(format!(" {it}"), theme::FAINT)));
    let fields = place.fields.iter().map(|name| text::line(name, theme::PLAIN));
    text::trail([root].into_iter().chain(fields).collect(), " › ", width)
}

/// What a group holds, and how to read the rows inside it.
fn overview(screen: &Explore, name: &str, width: usize) -> Vec<Line> {
    let roots = group(screen, name).map_or(&[][..], |group| &group.roots);
    let mut names: Vec<_> =
        roots.iter().take(MAX_NAMED).map(|&root| screen.schema.root_name(root)).collect();
    names.extend((roots.len() > MAX_NAMED).then_some("and more"));
    let summary =
        format!("{}: {}.", text::count(roots.len(), noun(screen.outline.view)), names.join(", "));
    [field::legend(width), vec![Line::default()], text::paragraph(&summary, theme::FAINT, width)]
        .concat()
}
