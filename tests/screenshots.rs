//! Redraws the pictures in `screenshots/` from the real program. It needs `rsvg-convert` and the
//! font DejaVu Sans Mono (on Debian: librsvg2-bin and fonts-dejavu-core), and a kube-apiserver.
//!
//!     export K8S_BIN=$(.ci/install-server)
//!     cargo test --test screenshots -- --ignored
#![cfg(unix)]

#[expect(dead_code, reason = "the pictures need only part of it")]
#[path = "live/server.rs"]
mod server;
mod support;

use std::fmt::Write;
use std::process::Command;

use support::pty::Pty;
use vt100::Color;

const CELL: (u16, u16) = (9, 18);
const MARGIN: u16 = 12;

struct Theme {
    background: &'static str,
    foreground: &'static str,
    /// Red, green, yellow, blue, magenta and cyan.
    colours: [&'static str; 6],
}

const DARK: Theme = Theme {
    background: "#16181d",
    foreground: "#d8dce4",
    colours: ["#f0717b", "#98c96f", "#e8c170", "#6cb2f5", "#cf8ae8", "#5cc5cf"],
};
const LIGHT: Theme = Theme {
    background: "#ffffff",
    foreground: "#000000",
    colours: ["#990000", "#00a600", "#999900", "#0000b2", "#b200b2", "#00a6b2"],
};

const PORTS: &str = "pod.spec.containers.ports";

/// The name, the terminal's size, the arguments, the keys, and text that shows when all is drawn.
type Shot = (&'static str, (u16, u16), &'static str, &'static str, &'static str);

const SHOTS: &[Shot] = &[
    ("start", (80, 24), "", "", "Deployment"),
    ("folder", (130, 24), "tests/data/reports", "", "problem"),
    (
        "deploy",
        (130, 24),
        "preview -i tests/data/deploy/next --live tests/data/deploy/live.yaml --previous tests/data/deploy/last.yaml --field-manager ci",
        "",
        "refused",
    ),
    (
        "refused",
        (130, 24),
        "preview -i tests/data/deploy/next/db.yaml --live tests/data/deploy/live.yaml --field-manager ci",
        "",
        "cannot change",
    ),
    ("explore", (130, 30), PORTS, "l", "containerPort*"),
    ("explore-80x24", (80, 24), PORTS, "l", "containerPort*"),
    ("search", (130, 30), "", "/docker login for private registry", "imagePullSecrets"),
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
    (
        "snippet",
        (130, 34),
        "deploy",
        "Nshop\r/env name\r=MODE\r/env value\r=live\r/cpu limit\r=cpu=1\r/liveness\r ",
        "livenessProbe:",
    ),
    ("manifest", (130, 24), "tests/data/reports/field-at-wrong-level/pod.yaml", "", "1 problem"),
    ("compare", (130, 24), "pod", "cj\r", "added"),
    ("help", (80, 24), "", "?", "The tree"),
    ("light", (80, 24), PORTS, "l", "containerPort*"),
    ("ascii", (80, 24), "--ascii", "M\r", "owned by autoscaler"),
    ("used-by", (80, 24), "Toleration", "u", "is used by"),
    ("value", (80, 24), "deploy.spec.replicas", "=many\r", "expected integer"),
    ("by-hand", (80, 24), PORTS, "Ys", "Select by hand"),
    ("warnings", (80, 24), "--schema tests/data", "!", "While loading"),
];

#[test]
#[ignore = "writes to screenshots/"]
fn redraw() {
    for &(name, size, arguments, keys, text) in SHOTS {
        let mut pty = Pty::fieldguide(arguments, size, &[]);
        save(name, pty.wait_for("fieldguide").press(keys).wait_for(text));
    }

    let server = server::Server::start("");
    for name in ["cart", "checkout", "web"] {
        assert_eq!(
            server.kubectl(&format!("create service clusterip {name} --tcp 80"), "").status,
            0
        );
    }
    let cache = tempfile::tempdir().unwrap();
    let arguments = format!("--kubeconfig '{}' svc", server.kubeconfig().display());
    let mut pty = Pty::fieldguide(
        &arguments,
        (80, 24),
        &[("XDG_CACHE_HOME", cache.path().to_str().unwrap())],
    );
    save("picker", pty.wait_for("? help").press("o").wait_for("checkout"));
    save("live", pty.press("\r").wait_for("Live, with owners"));
    save("server", pty.press("m").wait_for("Result").press("S").wait_for("The server agrees"));
}

fn save(name: &str, pty: &mut Pty) {
    pty.settle();
    let svg = svg(pty.screen(), if name == "light" { &LIGHT } else { &DARK });
    let file = support::in_project(&format!("screenshots/{name}.png"));
    let ran = support::finish(Command::new("rsvg-convert").arg("--output").arg(file), &svg);
    assert_eq!(ran.status, 0, "{}", ran.err);
}

fn svg(screen: &vt100::Screen, Theme { background, foreground, colours }: &Theme) -> String {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (width, height) = (columns * CELL.0 + 2 * MARGIN, rows * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
        font-family="DejaVu Sans Mono" font-size="15">
        <rect width="100%" height="100%" rx="8" fill="{background}"/>"#
    );
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = screen.cell(row, column).unwrap();
        let (x, y) = (MARGIN + column * CELL.0, MARGIN + row * CELL.1);
        let mut ink = match cell.fgcolor() {
            Color::Idx(index) => colours[usize::from(index) - 1],
            _ => foreground,
        };
        if cell.inverse() {
            write!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{ink}"/>"#,
                CELL.0, CELL.1
            )
            .unwrap();
            ink = background;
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
