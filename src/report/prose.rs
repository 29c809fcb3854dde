//! Reflows a description: paragraphs, bullets and code.

use super::text::{self, Line, span};
use super::theme;

enum Block {
    Paragraph(String),
    Bullet { marker: String, text: String },
    Code(String),
    Gap,
}

pub fn reflow(description: &str, width: usize) -> Vec<Line> {
    let lines = |block| match block {
        Block::Paragraph(body) => text::paragraph(&body, theme::PLAIN, width),
        Block::Bullet { marker, text } => {
            text::wrap(span(marker, theme::FAINT), &text, theme::PLAIN, width)
        }
        Block::Code(code) => {
            let indent = (code.len() - code.trim_start().len()).min(width / 2);
            text::wrap(text::spaces(2 + indent), code.trim_start(), theme::CODE, width)
        }
        Block::Gap => vec![Line::default()],
    };
    blocks(description).into_iter().flat_map(lines).collect()
}

/// A bullet's marker, as it is shown, and its text.
fn bullet(line: &str) -> Option<(String, &str)> {
    let (marker, text) = line.trim_start().split_once(' ')?;
    let number =
        marker.strip_suffix(['.', ')']).filter(|it| it.len() < 3 && it.parse::<u8>().is_ok());
    match marker {
        "-" | "*" | "•" => Some(("• ".into(), text.trim())),
        _ => number.map(|_| (format!("{marker} "), text.trim())),
    }
}

fn blocks(description: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut fenced = false;
    for line in description.trim().lines() {
        let line = line.replace('\t', "  ");
        let content = line.trim();
        if content.starts_with("```")
            && content.matches("```").count() == 1
            && !content.contains(' ')
        {
            fenced = !fenced;
            continue;
        }
        match (blocks.last_mut(), bullet(&line)) {
            _ if fenced => blocks.push(Block::Code(line)),
            (Some(Block::Gap), _) if content.is_empty() => {}
            _ if content.is_empty() => blocks.push(Block::Gap),
            (Some(Block::Code(_)), _) if line.starts_with("  ") => {
                blocks.push(Block::Code(line[2..].into()))
            }
            (_, Some((marker, text))) => blocks.extend(run_in_bullets(marker, text, &line)),
            (Some(Block::Bullet { text, .. }), _) => *text += &format!(" {content}"),
            _ if line.starts_with("  ") => blocks.push(Block::Code(line[2..].into())),
            // CRDs keep the line breaks of the Go comments that they were made from.
            (Some(Block::Paragraph(text)), _) => *text += &format!(" {content}"),
            _ => blocks.push(Block::Paragraph(content.into())),
        }
    }
    blocks
}

/// Kubernetes' generator joins the items of a list into one line: `* one. * two.`
fn run_in_bullets(marker: String, text: &str, line: &str) -> Vec<Block> {
    let separator = match line.trim_start().chars().next() {
        Some('*') => " * ",
        _ => ". - ",
    };
    let items = text.split_inclusive(separator);
    let bullet = |item: &str| Block::Bullet {
        marker: marker.clone(),
        text: item.strip_suffix(&separator[separator.len() - 3..]).unwrap_or(item).into(),
    };
    items.map(bullet).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn paragraphs_are_joined_and_bullets_and_code_are_kept() {
        let description = "One line\nand its rest, which is long.\n\n\n* first item that wraps\n  around * second\n\
                           * third * fourth\n\n\tkey:\n\t- nested: 1\n\n```yaml\n- a\n```\nEnd \u{1b}[2J";
        let lines: Vec<_> =
            super::reflow(description, 22).iter().map(ToString::to_string).collect();
        let expected = [
            "One line and its rest,",
            "which is long.",
            "",
            "• first item that",
            "  wraps around *",
            "  second",
            "• third",
            "• fourth",
            "",
            "  key:",
            "  - nested: 1",
            "",
            "  - a",
            "End \\u{1b}[2J",
        ];
        assert_eq!(lines, expected);
    }
}
