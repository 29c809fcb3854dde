//! The pane that describes the selected place.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Pager, Wrapped};
use crate::query::describe::Facts;
use crate::query::used_by::uses;
use crate::report::detail::Cel;
use crate::report::text::{Line, span};
use crate::report::{detail, theme};
use crate::schema::{Place, Schema};

#[derive(Default)]
pub struct Detail {
    pub pager: Pager,
    /// What `lines` describes.
    shown: Option<Place>,
    lines: Wrapped,
    cel: Cel,
}

impl Detail {
    pub fn shows_cel(&self) -> bool {
        self.cel == Cel::Shown
    }

    pub fn toggle_cel(&mut self) {
        self.cel = if self.shows_cel() { Cel::Hidden } else { Cel::Shown };
        self.lines = Wrapped::default();
    }

    pub fn draw(&mut self, frame: &mut Frame, pane: Rect, schema: &Schema, place: &Place) {
        self.draw_between(frame, pane, (schema, place), Default::default());
    }

    /// With the screen's own lines above and below the details.
    pub fn draw_between(
        &mut self,
        frame: &mut Frame,
        pane: Rect,
        (schema, place): (&Schema, &Place),
        [above, below]: [Vec<Line>; 2],
    ) {
        if self.shown.as_ref().is_some_and(|shown| shown != place) {
            *self = Self { cel: self.cel, ..Self::default() };
        }
        self.shown.get_or_insert_with(|| place.clone());
        let facts = Facts::at(schema, place.clone());
        let lines = self.lines.at(super::inside(pane).width, |width| {
            detail::detail(&facts, &uses(schema, facts.node), self.cel, width)
        });
        let mut title = Line::from(span(facts.name(), theme::STRONG));
        title.extend(facts.field.map(|_| span(format!("  {}", facts.node.label()), theme::TYPE)));
        super::title(frame, pane, title);
        self.pager.draw(frame, pane, &[&above, lines, &below]);
    }
}
