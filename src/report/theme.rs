//! The terminal's own 16 colours on its own background, so that light and dark themes both work.
//! No meaning rests on colour alone.

use ratatui::style::Style;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dim();
pub const HEADING: Style = Style::new().blue().bold();
pub const ACCENT: Style = Style::new().blue();
pub const TYPE: Style = Style::new().cyan();
pub const CODE: Style = Style::new().cyan();
pub const RULE: Style = Style::new().magenta();
pub const MATCHED: Style = Style::new().magenta().bold().underlined();
pub const GOOD: Style = Style::new().green();
pub const CHANGED: Style = Style::new().yellow();
pub const WARNING: Style = Style::new().yellow().bold();
pub const BAD: Style = Style::new().red();
pub const ALARM: Style = Style::new().red().bold();
pub const SELECTED: Style = Style::new().fg(ratatui::style::Color::Reset).not_dim().reversed();

/// Tells managers apart at a glance.
pub const MANAGERS: [Style; 5] = [
    Style::new().blue(),
    Style::new().magenta(),
    Style::new().green(),
    Style::new().cyan(),
    Style::new().yellow(),
];
