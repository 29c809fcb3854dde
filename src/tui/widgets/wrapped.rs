//! Lines that are laid out again only when their width changes.

use crate::report::text::Line;

#[derive(Default)]
pub struct Wrapped {
    width: Option<usize>,
    lines: Vec<Line>,
}

impl Wrapped {
    pub fn at(
        &mut self,
        width: impl Into<usize>,
        lay_out: impl FnOnce(usize) -> Vec<Line>,
    ) -> &[Line] {
        let width = width.into();
        if self.width.replace(width) != Some(width) {
            self.lines = lay_out(width);
        }
        &self.lines
    }
}
