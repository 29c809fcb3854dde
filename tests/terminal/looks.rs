//! What reaches the terminal: its colours, its signs, its columns, and how much of it.

use serde_json::json;
use tempfile::NamedTempFile;
use vt100::{Cell, Color};

use crate::SMALL;
use crate::support::pty::Pty;
use crate::support::{self, run};

const LARGE: (u16, u16) = (160, 50);
/// Keys that lead through the screens, each with text that shows when it is drawn.
const TOUR: [(&str, &str); 8] = [
    ("l", "containerPort*"),
    (" ", "Snippet"),
    ("Y", "Copy as"),
    ("\r?", "The tree"),
    ("?cj\r", "Compare"),
    ("\u{1b}m", "Step 2"),
    ("A", "Where the modes differ"),
    ("m\r", "owned by autoscaler"),
];

fn tour(flags: &str, size: (u16, u16), environment: &[(&str, &str)], check: impl Fn(&Pty)) {
    let mut pty = Pty::fieldguide(&format!("pod.spec.containers.ports {flags}"), size, environment);
    pty.wait_for("? help");
    for (keys, text) in TOUR {
        check(pty.press(keys).wait_for(text));
    }
}

fn file(text: impl ToString, suffix: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, text.to_string()).unwrap();
    file
}

/// A type `A` whose fields have these names, and each its name in its description, enum and default.
fn schema_of(names: &[String]) -> NamedTempFile {
    let field = |name: &String| {
        let description = format!("{name} ").repeat(30);
        (
            name.clone(),
            json!({"type": "string", "description": description, "enum": [name], "default": name}),
        )
    };
    let fields: serde_json::Value = names.iter().map(field).collect();
    file(json!({"definitions": {"A": {"type": "object", "properties": fields}}}), ".json")
}

#[test]
fn no_color_keeps_the_selection_visible() {
    for (flags, variable) in [("", "1"), ("--color never", "")] {
        tour(flags, SMALL, &[("NO_COLOR", variable)], |pty| {
            let cells = pty.cells().concat();
            assert!(cells.iter().all(|cell| cell.fgcolor() == Color::Default));
            assert!(cells.iter().any(Cell::inverse));
        });
    }
}

#[test]
fn only_colours_that_light_and_dark_themes_both_adapt_are_used() {
    tour("", LARGE, &[], |pty| {
        for cell in pty.cells().concat() {
            assert!(matches!(cell.fgcolor(), Color::Default | Color::Idx(1..=6)), "{cell:?}");
            assert_eq!(cell.bgcolor(), Color::Default);
        }
    });
}

#[test]
fn with_ascii_nothing_else_is_written_and_data_stays_whole() {
    for size in [SMALL, LARGE] {
        tour("--ascii", size, &[], |pty| {
            assert!(pty.written.is_ascii(), "{}", pty.screen().contents())
        });
    }
    Pty::fieldguide("--ascii pod", SMALL, &[]).wait_for("Right open");
    let change = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: é}}";
    let text = support::run_with("--ascii preview -", change).out;
    assert!(text.is_ascii() && text.contains(r"k: \u{e9}"), "{text}");
    assert!(support::run_with("--ascii preview - -o yaml", change).out.contains("k: é"));
    for command in ["compare 1.30 1.34", "search entrypoint"] {
        assert!(!run(command).out.is_ascii() && run(&format!("{command} --ascii")).out.is_ascii());
    }
}

#[test]
fn escape_sequences_are_shown_and_copied_as_text() {
    let hostile = "x\u{1b}]0;title\u{7}\u{9b}5n\u{202e}\r\u{1b}[201~".to_owned();
    let is_obeyed = |text: &str| {
        ["\u{1b}]0", "\u{7}", "\u{9b}", "\u{202e}", "\u{1b}[201"].map(|it| text.contains(it))
    };
    let schema = schema_of(std::slice::from_ref(&hostile));
    let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": hostile}, "data": {&hostile: hostile}, &hostile: 1});
    let manifest = file(&object, &format!("{hostile}.json"));
    for (arguments, keys, text) in [
        (format!("--schema {} A", schema.path().display()), "lj /title", "1 hit"),
        (format!("'{}'", manifest.path().display()), "", "3 problems"),
        (format!("preview -i --as update '{}'", manifest.path().display()), "\t\t\t", "[Change]"),
    ] {
        let mut pty = Pty::fieldguide(&arguments, LARGE, &[]);
        pty.wait_for("fieldguide").press(keys).wait_for(text).wait_for("]0;title");
        assert_eq!(is_obeyed(&String::from_utf8_lossy(&pty.written)), [false; 5]);
    }
    let mut pty = Pty::fieldguide(&format!("--schema {} A", schema.path().display()), LARGE, &[]);
    pty.wait_for("? help").press("ljYG\r").wait_for("Copied description");
    assert_eq!(is_obeyed(&pty.clipboard().unwrap()), [false; 5]);
    for command in ["validate", "owners", "preview", "explain", "snippet", "types", "search"] {
        let ran = run(&format!("{command} '{}'", manifest.path().display()));
        assert_eq!(is_obeyed(&(ran.out + &ran.err)), [false; 5], "{command}");
    }
}

#[test]
fn wide_letters_and_combining_marks_keep_the_columns() {
    let names = [
        "plain",
        "漢字の名前",
        "e\u{301}e\u{301}",
        "🙂x",
        &"漢".repeat(70),
        &"o\u{308}".repeat(90),
    ];
    let schema = schema_of(&names.map(String::from));
    let arguments = format!("--schema {} A", schema.path().display());
    for size in [SMALL, LARGE, (81, 24)] {
        let mut pty = Pty::fieldguide(&arguments, size, &[]);
        pty.wait_for("? help").press("l");
        for _ in names {
            pty.press("j").settle();
            let rows = pty.cells();
            let column_of_type = |row: &Vec<Cell>| {
                let is_type = |cells: &[Cell]| {
                    cells.iter().map(Cell::contents).collect::<String>() == "string"
                };
                row.windows(6).position(is_type)
            };
            let columns: Vec<_> = rows[4..10].iter().map(column_of_type).collect();
            // The two long names are cut, and push nothing aside.
            assert_eq!(
                columns.iter().filter(|it| **it == columns[0]).count(),
                6,
                "{}",
                pty.screen().contents()
            );
            for row in &rows[1..rows.len() - 1] {
                let edge = row[row.len() - 1].contents();
                assert!(["│", "┃", "┐", "┤", "┘"].contains(&edge), "{}", pty.screen().contents());
            }
        }
    }
    let table = run(&format!("explain {arguments}")).out;
    let rows = table.lines().filter_map(|line| line.split_once("string = "));
    let widths: Vec<_> =
        rows.map(|(name, _)| unicode_width::UnicodeWidthStr::width(name)).collect();
    assert_eq!(widths.iter().filter(|it| **it == widths[0]).count(), 4, "{table}");
}

#[test]
fn a_move_writes_only_the_cells_that_changed() {
    let mut pty = Pty::fieldguide("pod.spec.hostIPC", LARGE, &[]);
    pty.wait_for("? help").settle();
    let (before, start) = (pty.cells().concat(), pty.written.len());
    pty.press("j").wait_for("hostNetwork  boolean").settle();
    let looks = |cell: &Cell| {
        (cell.contents().trim().to_owned(), cell.fgcolor(), cell.bold(), cell.dim(), cell.inverse())
    };
    let changed =
        before.iter().zip(pty.cells().concat()).filter(|(old, new)| looks(old) != looks(new));
    // On a blank terminal, the same bytes touch just the cells that were written.
    let mut blank = vt100::Parser::new(LARGE.1.try_into().unwrap(), LARGE.0.try_into().unwrap(), 0);
    blank.process(&pty.written[start..]);
    let cells = (0..LARGE.1).flat_map(|row| (0..LARGE.0).map(move |column| (row, column)));
    let written =
        cells.filter(|&(row, column)| blank.screen().cell(row, column).unwrap().has_contents());
    assert_eq!(written.count(), changed.count());
    assert_eq!(pty.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::PressRelease);
}
