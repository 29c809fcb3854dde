//! A file of manifests, line by line: its problems, which field each line sets, and who owns it.

use std::path::PathBuf;
use std::sync::Arc;

use super::location::Location;
use super::validate::{self, Finding, Report, Setting};
use crate::merge::managed::Managers;
use crate::merge::owned_path;
use crate::preview::session::Sheet;
use crate::schema::{Found, Kind, Pick, Place, Schema};
use crate::value::{self, Aliases, Document, Input, Outline, Piece, ReadError, Value};

/// Where the lines of a text start, and where the last one ends.
struct Lines(Vec<u32>);

impl Lines {
    fn of(text: &str) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self([0].into_iter().chain(ends).collect())
    }

    fn get<'t>(&self, text: &'t str, index: usize) -> &'t str {
        let line = self
            .0
            .get(index..index + 2)
            .map_or("", |ends| &text[ends[0] as usize..ends[1] as usize]);
        line.trim_end_matches(['\n', '\r'])
    }
}

pub struct Manifest {
    pub sheet: Sheet,
    pub setting: Setting,
    pub report: Report,
    /// The cluster's object that the text shows, with its managedFields.
    pub live: Option<Arc<Value>>,
    lines: Lines,
    /// The text with its Secrets masked, if it holds any.
    masked: Option<(String, Lines)>,
    /// What was read in place of a broken text.
    mended: Option<Input>,
    pieces: Vec<Piece>,
}

/// The objects of one piece of the file. Only the piece under the cursor is held like this.
#[derive(Default)]
pub struct Part {
    piece: Option<usize>,
    pub objects: Arc<[Document]>,
    managers: Vec<Managers>,
}

impl Manifest {
    /// It fails only for a text that is past a limit.
    pub fn new(schema: &Schema, sheet: Sheet, setting: Setting) -> Result<Self, ReadError> {
        let (report, mended) = validate::validate_leniently(schema, &sheet.input, &setting)?;
        Ok(Self { setting, report, ..Self::unjudged(sheet, mended) })
    }

    fn unjudged(sheet: Sheet, mended: Option<Input>) -> Self {
        Self {
            lines: Lines::of(&sheet.input.text),
            masked: sheet.input.masked().map(|text| {
                let lines = Lines::of(&text);
                (text, lines)
            }),
            pieces: mended.as_ref().unwrap_or(&sheet.input).pieces(),
            setting: Setting::default(),
            report: Report::default(),
            live: None,
            mended,
            sheet,
        }
    }

    /// To stand in for a file until that is read.
    pub fn blank(sheet: &Sheet) -> Self {
        Self::unjudged(
            Sheet::new(Input::new(sheet.input.name.clone(), ""), sheet.file.clone()),
            None,
        )
    }

    /// What a server has stored needs no verdict.
    pub fn of_live(live: Value) -> Self {
        let mut shown = live.clone();
        value::take(&mut shown, &["metadata", "managedFields"]);
        let name =
            format!("{} {}", value::text(&live["kind"]), value::text(&live["metadata"]["name"]));
        Self { live: Some(live.into()), ..Self::unjudged(Sheet::of(&name, &[&shown]), None) }
    }

    pub fn len(&self) -> usize {
        self.lines.0.len() - 1
    }

    pub fn has_secrets(&self) -> bool {
        self.masked.is_some()
    }

    pub fn line(&self, index: usize, is_masked: bool) -> &str {
        /// No screen is wider, and a file may be one line.
        const LONGEST: usize = 2000;
        let line = match &self.masked {
            Some((text, lines)) if is_masked => lines.get(text, index),
            _ => self.lines.get(&self.sheet.input.text, index),
        };
        &line[..line.floor_char_boundary(LONGEST)]
    }

    /// The problems of the line with this index.
    pub fn findings(&self, index: usize) -> &[Finding] {
        let findings = &self.report.findings;
        let start = findings.partition_point(|it| it.position.line <= index);
        &findings[start..findings.partition_point(|it| it.position.line <= index + 1)]
    }

    fn input(&self) -> &Input {
        self.mended.as_ref().unwrap_or(&self.sheet.input)
    }

    /// Where the line's first key or value starts. The dash of an item does not speak for it.
    fn offset(&self, index: usize) -> usize {
        let line = self.lines.get(&self.input().text, index);
        let mut content = line.trim_start();
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_start();
        }
        self.lines.0.get(index).map_or(0, |&start| start as usize + line.len() - content.len())
    }

    /// Makes `part` that of this line, unless it is already.
    pub fn turn_to(&self, schema: &Schema, index: usize, part: &mut Part) {
        let piece = self
            .pieces
            .partition_point(|it| it.range.start <= self.offset(index))
            .saturating_sub(1);
        if part.piece.replace(piece) == Some(piece) {
            return;
        }
        let document = self
            .pieces
            .get(piece)
            .and_then(|it| self.input().document(it, &Aliases::default()).ok()?);
        part.objects = document.map(Document::objects).unwrap_or_default().into();
        let managers = |document: &Document| {
            self.input().outline(document);
            let object = self.live.as_deref().unwrap_or(&document.value);
            let kind =
                schema.kind(value::text(&object["apiVersion"]), value::text(&object["kind"]))?;
            Managers::decode(schema.node(kind.ty), &object["metadata"]["managedFields"]).ok()
        };
        part.managers = part.objects.iter().map(|it| managers(it).unwrap_or_default()).collect();
    }

    pub fn locate<'l>(
        &self,
        schema: &'l Schema,
        part: &'l Part,
        index: usize,
    ) -> Option<Location<'l>> {
        Location::find(schema, self.input(), &part.objects, self.offset(index))
    }

    /// The index of the first line that sets this field, in the items that it picks by index.
    pub fn line_of(&self, schema: &Schema, part: &Part, found: &Found) -> Option<usize> {
        fn search(outline: &Outline, found: &Found, depth: usize) -> Option<usize> {
            let is_list = outline.children.first().is_some_and(|it| it.key.is_empty());
            match (found.place.fields.get(depth), found.picks[depth].first()) {
                (_, Some(&Pick::Index(index))) if is_list => {
                    search(outline.children.get(index)?, found, depth)
                }
                (None, _) => Some(outline.position.line - 1),
                _ if is_list => outline.children.iter().find_map(|it| search(it, found, depth)),
                (Some(name), _) => {
                    search(outline.children.iter().find(|it| it.name == *name)?, found, depth + 1)
                }
            }
        }
        let kind = schema.kind_of(found.place.root);
        let mut objects =
            part.objects.iter().filter(|it| kind.is_none_or(|kind| it.value["kind"] == *kind.name));
        objects.find_map(|it| search(self.input().outline(it), found, 0))
    }

    /// The index of the first line of each piece.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.pieces.iter().map(|it| it.start.line - 1)
    }
}

impl Part {
    /// The names of all managers, sorted.
    pub fn managers(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .managers
            .iter()
            .flat_map(Managers::entries)
            .map(|it| it.manager.to_string())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn owners(&self, location: &Location) -> Vec<String> {
        let path = location
            .node_at(&[])
            .and_then(|root| owned_path(root, location.object, &location.path));
        path.iter()
            .flat_map(|(path, _)| self.managers[location.index].owners(path))
            .map(ToString::to_string)
            .collect()
    }
}

/// What the explorer's argument turned out to be.
pub enum Subject {
    /// With a note on what else the PATH could have meant.
    Tree(Option<Place>, Option<String>),
    Manifest(Box<Manifest>),
    /// A file that is too large to be read before the first frame.
    Unread(Sheet),
    Folder(PathBuf),
    Live(Kind, String),
}
