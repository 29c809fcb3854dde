//! Packs the bundled releases, their descriptions and a search index, so that start-up parses next to nothing.

mod descriptions;
mod glossary;
mod history;

#[expect(dead_code, unused_imports, reason = "packing needs only part of the model")]
#[path = "../src/schema"]
mod schema {
    pub mod model;
    mod node;
    pub use node::Node;
}
#[expect(dead_code, reason = "bundled releases use two of the formats")]
#[path = "../src/source/convert/mod.rs"]
mod convert;
#[path = "../src/query/search/english.rs"]
mod english;
#[expect(dead_code, unused_imports, reason = "packing needs only part of it")]
#[path = "../src/query/search/paths/mod.rs"]
mod paths;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use convert::{Builder, openapi, smd};
use paths::{Paths, Prose};
use schema::model::{Descriptions, Graph};

const RELEASES: &str = "assets/releases";
const MEASURED: &str = "assets/server";
const GLOSSARY: &str = "assets/glossary.tsv";
const SYNONYMS: &str = "assets/synonyms.txt";
const EXAMPLES: &str = "assets/examples.yaml";
const STARTERS: &str = "assets/starters.yaml";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for input in [RELEASES, MEASURED, GLOSSARY, SYNONYMS, EXAMPLES, STARTERS] {
        println!("cargo::rerun-if-changed={input}");
    }
    link_for(&env::var("TARGET")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (index, text) = descriptions::pack();
    println!("cargo::rustc-env=DESCRIBED_RELEASE={}", descriptions::RELEASE);
    fs::write(out.join("descriptions.index"), &index)?;
    fs::write(out.join("descriptions.text"), &text)?;
    let tables = glossary::tables(&fs::read_to_string(GLOSSARY)?, &fs::read_to_string(SYNONYMS)?);
    fs::write(out.join("glossary.rs"), tables?)?;

    fs::write(
        out.join("examples.rs"),
        by_type("EXAMPLES", EXAMPLES)? + &by_type("STARTERS", STARTERS)?,
    )?;

    let mut releases = Vec::new();
    for entry in fs::read_dir(RELEASES)? {
        let file = entry?.path();
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let ["1", minor, ..] = name.split('.').collect::<Vec<_>>()[..] else {
            continue;
        };
        let graph = graph(&file)?;
        let packed = postcard::to_allocvec(&graph).map_err(|error| error.to_string())?;
        fs::write(out.join(format!("1.{minor}.graph")), packed)?;
        releases.push((minor.parse::<u32>()?, graph));
    }
    releases.sort_by_key(|&(minor, _)| minor);
    let (_, newest) = releases.last().ok_or("no release is bundled")?;
    let (paths, described) =
        (Paths::new(newest, None, usize::MAX), Descriptions { index: &index, text: &text });
    let prose = Prose::new(&paths, newest, |ty, field| described.find(ty, field));
    fs::write(
        out.join("search.index"),
        postcard::to_allocvec(&(paths, prose)).map_err(|error| error.to_string())?,
    )?;
    fs::write(out.join("history.rs"), history::tables(&releases))?;
    let names: Vec<_> = releases.iter().map(|(minor, _)| format!("1.{minor}")).collect();
    println!("cargo::rustc-env=BUNDLED_RELEASES={}", names.join(", "));
    fs::write(out.join("measured.rs"), measured(releases.iter().map(|it| it.0)))?;
    let mut table = String::new();
    for (minor, _) in releases {
        let file = format!(r#"concat!(env!("OUT_DIR"), "/1.{minor}.graph")"#);
        writeln!(table, r#"("1.{minor}", include_bytes!({file})),"#)?;
    }
    Ok(fs::write(out.join("releases.rs"), format!("&[{table}]"))?)
}

fn link_for(target: &str) {
    // Relocating a position-independent program takes a fifth of the time of a whole `explain`.
    if target.ends_with("x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // Input may nest 256 deep, and Windows gives the main thread only 1 MB.
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}

/// The statics of `src/schema/measured.rs`, as Rust.
fn measured(minors: impl Iterator<Item = u32>) -> String {
    let (mut rust, mut tables) = (String::new(), String::new());
    for minor in minors {
        let Ok(table) = fs::read_to_string(format!("{MEASURED}/1.{minor}.tsv")) else { continue };
        let cells = table.lines().map(|line| line.splitn(3, '\t').collect::<Vec<_>>());
        let rows = cells.filter_map(|cells| match cells[..] {
            [ty, field, json] => Some(format!("row({ty:?}, {field:?}, {json:?})")),
            _ => None,
        });
        let rows: Vec<_> = rows.collect();
        rust += &format!("static ROWS_{minor}: [Row; {}] = [{}];\n", rows.len(), rows.join(",\n"));
        tables += &format!("({minor}, &ROWS_{minor}),");
    }
    rust + &format!("static TABLES: &[(u32, &[Row])] = &[{tables}];")
}

/// A static of `src/query/examples.rs`, as Rust.
fn by_type(name: &str, file: &str) -> Result<String> {
    let mut table: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(file)?)?;
    table.apply_merge()?;
    let types: BTreeMap<String, serde_json::Value> = serde_yaml::from_value(table)?;
    let row = |(ty, entry): (&String, &serde_json::Value)| {
        format!("({ty:?}, {:?}, OnceLock::new()),\n", entry.to_string())
    };
    Ok(format!(
        "static {name}: [Row; {}] = [{}];\n",
        types.len(),
        types.iter().map(row).collect::<String>()
    ))
}

fn graph(file: &Path) -> Result<Graph> {
    let text = fs::read_to_string(file)?;
    let is_openapi = file.extension().is_some_and(|ending| ending == "json");
    let mut builder = Builder::new(Graph::new(is_openapi));
    let added = if is_openapi {
        openapi::add(&mut builder, &serde_json::from_str(&text)?)
    } else {
        smd::add(&mut builder, &serde_yaml::from_str(&text)?)
    };
    added.map_err(|flaw| format!("{}: {flaw:?}", file.display()))?;
    builder.graph.sort_kinds();
    Ok(builder.graph)
}
