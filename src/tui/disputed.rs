//! Terminals disagree on how wide a flag or a composed emoji is. Where one comes or goes, the
//! terminal may hold more than ratatui thinks, so the rest of that row is written again.

use std::collections::BTreeSet;

use ratatui::buffer::{Buffer, CellDiffOption};
use unicode_width::UnicodeWidthStr;

/// Those of the last frame: the row, the column and the sign.
#[derive(Default)]
pub struct Disputed(BTreeSet<(u16, u16, String)>);

impl Disputed {
    pub fn repaint_around(&mut self, buffer: &mut Buffer) {
        let is_disputed =
            |sign: &str| sign.len() > 3 && sign.chars().nth(1).is_some() && sign.width() > 1;
        let cells = buffer.content.iter().enumerate().filter(|(_, it)| is_disputed(it.symbol()));
        let signs = cells.map(|(index, cell)| {
            let (x, y) = buffer.pos_of(index);
            (y, x, cell.symbol().to_owned())
        });
        let before = std::mem::replace(&mut self.0, signs.collect());
        let area = buffer.area;
        for &(y, first, _) in before.symmetric_difference(&self.0).filter(|it| it.0 < area.bottom())
        {
            for x in first..area.right() {
                buffer[(x, y)].set_diff_option(CellDiffOption::AlwaysUpdate);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cell_behind_a_flag_that_has_gone_is_written() {
        let mut disputed = Disputed::default();
        let [first, second] = [["a🇯🇵 ", "漢  "], ["a   ", "漢  "]].map(|rows| {
            let mut buffer = Buffer::with_lines(rows);
            disputed.repaint_around(&mut buffer);
            buffer
        });
        let written: Vec<_> = first.diff(&second).iter().map(|&(x, y, _)| (x, y)).collect();
        assert_eq!(written, [(1, 0), (2, 0), (3, 0)]);
    }
}
