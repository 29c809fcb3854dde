//! Redraws the pictures in `screenshots/` from the real program. It needs `rsvg-convert` and the
//! font DejaVu Sans Mono (on Debian: librsvg2-bin and fonts-dejavu-core).
//!
//!     cargo test --test screenshots -- --ignored
#![cfg(unix)]

mod support;

use std::fmt::Write;
use std::process::Command;

use support::pty::Pty;
use vt100::Color;

const CELL: (u16, u16) = (9, 18);
const MARGIN: u16 = 12;
const BACKGROUND: &str = "#16181d";
const FOREGROUND: &str = "#d8dce4";
const PALETTE: [&str; 8] =
    ["#3b4048", "#f0717b", "#98c96f", "#e8c170", "#6cb2f5", "#cf8ae8", "#5cc5cf", FOREGROUND];

const PORTS: &str = "pod.spec.containers.ports";

/// The name, the terminal's size, the arguments, the keys, and text that shows when all is drawn.
type Shot = (&'static str, (u16, u16), &'static str, &'static str, &'static str);

const SHOTS: &[Shot] = &[
    ("explore", (130, 30), PORTS, "l", "containerPort*"),
    ("explore-80x24", (80, 24), PORTS, "l", "containerPort*"),
    ("search", (130, 30), "", "/env secret", "secretKeyRef"),
    ("samples", (130, 26), "", "M", "Stories"),
    ("merge", (160, 36), "", "M\r", "owned by autoscaler"),
    ("merge-80x24", (80, 24), "", "Mj\r", "kept: injector"),
    ("modes", (130, 30), PORTS, "mA", "Where the modes differ"),
    (
        "copy",
        (80, 24),
        "deploy.spec.template.spec.containers.env.valueFrom.secretKeyRef",
        "Y",
        "Copy as",
    ),
    ("snippet", (130, 34), "deploy.spec.replicas", "=3\r/deploy liveness\r C", "whole manifest"),
    ("manifest", (130, 24), "tests/data/reports/field-at-wrong-level/pod.yaml", "", "1 problem"),
    ("compare", (130, 24), "pod", "cj\r", "added"),
    ("help", (80, 24), "", "?", "The tree"),
];

#[test]
#[ignore = "writes to screenshots/"]
fn redraw() {
    for &(name, size, arguments, keys, text) in SHOTS {
        let mut pty = Pty::fieldguide(arguments, size, &[]);
        pty.wait_for("fieldguide").press(keys).wait_for(text).settle();
        let file = support::in_project(&format!("screenshots/{name}.png"));
        let ran = support::finish(
            Command::new("rsvg-convert").arg("--output").arg(file),
            &svg(pty.screen()),
        );
        assert_eq!(ran.status, 0, "{}", ran.err);
    }
}

fn svg(screen: &vt100::Screen) -> String {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (width, height) = (columns * CELL.0 + 2 * MARGIN, rows * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
        font-family="DejaVu Sans Mono" font-size="15">
        <rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>"#
    );
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = screen.cell(row, column).unwrap();
        let (x, y) = (MARGIN + column * CELL.0, MARGIN + row * CELL.1);
        let mut ink = match cell.fgcolor() {
            Color::Idx(index) => PALETTE[usize::from(index) % PALETTE.len()],
            _ => FOREGROUND,
        };
        if cell.inverse() {
            write!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{ink}"/>"#,
                CELL.0, CELL.1
            )
            .unwrap();
            ink = BACKGROUND;
        }
        let weight = if cell.bold() { "bold" } else { "normal" };
        let opacity = if cell.dim() { 0.55 } else { 1.0 };
        let decoration = if cell.underline() { "underline" } else { "none" };
        let text = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
        write!(
            svg,
            r#"<text x="{x}" y="{}" fill="{ink}" fill-opacity="{opacity}" font-weight="{weight}"
            text-decoration="{decoration}">{text}</text>"#,
            y + 14
        )
        .unwrap();
    }
    svg + "</svg>"
}
