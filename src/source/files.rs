//! The user's schema files: found in folders, recognised by content, and read in parallel.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::convert::{Builder, Flaw, crd, openapi, smd};
use super::newest::natural_order;
use super::{gogen, well_known};
use crate::schema::Graph;
use crate::value::{Document, Input, Piece, ReadError, Value, files_in, text};

const LARGE: usize = 8 << 20;
const ENDINGS: [&str; 4] = ["yaml", "yml", "json", "go"];

/// What `--schema` was given.
#[derive(Debug, Clone, Default)]
pub struct Files {
    /// A flaw in one of these is an error.
    pub named: Vec<Input>,
    /// A flaw in one of their files is reported, and the rest loads.
    pub folders: Vec<PathBuf>,
    /// Manifests that may hold CRDs. Their flaws are for their own verdicts to name.
    pub beside: Vec<Arc<Input>>,
}

impl Files {
    /// A few words for the header, unless there are no files.
    pub fn title(&self) -> Option<String> {
        let named = self.named.iter().map(|input| Path::new(&input.name));
        match named.chain(self.folders.iter().map(PathBuf::as_path)).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only.file_name().unwrap_or(only.as_os_str()).display().to_string()),
            ref several => Some(format!("{} files", several.len())),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    OpenApi,
    StructuredMergeDiff,
    Crd,
}

impl Format {
    fn of(document: &Value) -> Option<Self> {
        match document {
            _ if crd::recognises(document) => Some(Self::Crd),
            _ if openapi::recognises(document) => Some(Self::OpenApi),
            _ if smd::recognises(document) => Some(Self::StructuredMergeDiff),
            _ => None,
        }
    }

    fn add(self, builder: &mut Builder, document: &Value) -> Result<(), Flaw> {
        match self {
            Self::OpenApi => openapi::add(builder, document),
            Self::StructuredMergeDiff => smd::add(builder, document),
            Self::Crd => crd::add(builder, document),
        }
    }
}

/// The types of one file.
struct Part {
    graph: Graph,
    /// It is a whole graph, and not only CRDs to add to one.
    is_whole: bool,
    file: String,
    /// A hash of the spec of each CRD in it, by group and kind.
    crds: BTreeMap<(String, String), u64>,
}

pub struct Loaded {
    pub graph: Graph,
    pub replaces_release: bool,
    /// The files in folders that could not be used.
    pub skipped: Vec<ReadError>,
    pub warnings: Vec<String>,
}

pub fn load(release: Graph, files: &Files) -> Result<Loaded, ReadError> {
    let named = |input: &Input| read(input)?.ok_or_else(|| no_schema(input));
    // One file is not worth starting threads for.
    let mut parts = match files.named.as_slice() {
        [] | [_] => files.named.iter().map(named).collect::<Result<Vec<_>, _>>()?,
        several => several.par_iter().map(named).collect::<Result<_, _>>()?,
    };
    let mut skipped = Vec::new();
    for folder in &files.folders {
        let earlier = (parts.len(), skipped.len());
        let read_file = |file: Result<PathBuf, ReadError>| read(&Input::read(&file?)?);
        for part in files_in(folder, &ENDINGS)
            .into_par_iter()
            .with_max_len(1)
            .map(read_file)
            .collect::<Vec<_>>()
        {
            part.map_or_else(|error| skipped.push(error), |part| parts.extend(part));
        }
        if parts.len() == earlier.0 {
            let empty =
                Input::new(folder.display().to_string(), "").error("this folder holds no schema");
            return Err(skipped.into_iter().nth(earlier.1).unwrap_or(empty));
        }
        parts[earlier.0..].sort_by_cached_key(|part| natural_order(Path::new(&part.file)));
    }
    if !files.beside.is_empty() {
        let mut beside: Vec<_> =
            files.beside.par_iter().with_max_len(1).filter_map(|it| read_crds(it)).collect();
        beside.sort_by_cached_key(|part| natural_order(Path::new(&part.file)));
        // What the user named counts for more than what was found.
        parts.splice(..0, beside);
    }
    let warnings = keep_last_copies(&mut parts);
    if parts.is_empty() {
        return Ok(Loaded { graph: release, replaces_release: false, skipped, warnings });
    }
    let whole = parts.iter().find(|part| part.is_whole);
    let replaces_release = whole.is_some();
    let mut builder =
        Builder::new(whole.map_or(release, |part| Graph::new(part.graph.has_patch_rules)));
    parts.into_iter().for_each(|part| builder.absorb(part.graph));
    let mut graph = builder.finish();
    well_known::recognise(&mut graph);
    Ok(Loaded { graph, replaces_release, skipped, warnings })
}

/// Where several files hold one CRD, only the last one's kinds stay: a version that it has dropped
/// is gone. Returns a warning for each CRD whose copies differ.
fn keep_last_copies(parts: &mut [Part]) -> Vec<String> {
    let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        for (crd, &hash) in &part.crds {
            holders.entry(crd.clone()).or_default().push((index, hash));
        }
    }
    let mut warnings = Vec::new();
    for ((group, name), copies) in holders {
        let Some((&(last, last_hash), earlier)) = copies.split_last() else { continue };
        let mut others = Vec::new();
        for &(index, hash) in earlier {
            parts[index].graph.kinds.retain(|kind| kind.group != group || kind.name != name);
            if hash != last_hash {
                others.push(parts[index].file.clone());
            }
        }
        if !others.is_empty() {
            let (used, others) = (&parts[last].file, others.join(", "));
            warnings
                .push(format!("the CRD of {name}.{group} is taken from {used}, not from {others}"));
        }
    }
    warnings
}

/// `None` if the file holds no schema. Other objects may stand between schemas, as in an install bundle.
fn read(input: &Input) -> Result<Option<Part>, ReadError> {
    if gogen::recognises(&input.text) {
        return read_go(input).map(Some);
    }
    if input.name.ends_with(".go") {
        return Ok(None);
    }
    let documents = input.objects_where(&candidates(input), |it| Format::of(it).is_some());
    convert(input, documents.map_err(|error| unindented(input, error))?)
}

/// The pieces worth parsing. In a large file, a schema of any other format has to come first.
fn candidates(input: &Input) -> Vec<Piece> {
    let mut pieces = input.pieces();
    if input.text.len() > LARGE {
        let first = pieces.first().map(|it| it.range.clone());
        pieces.retain(|it| {
            Some(&it.range) == first.as_ref()
                || input.text[it.range.clone()].contains("CustomResourceDefinition")
        });
    }
    pieces
}

fn read_crds(input: &Input) -> Option<Part> {
    convert(input, input.objects_where(&candidates(input), crd::recognises).ok()?).ok()?
}

fn convert(input: &Input, documents: Vec<Document>) -> Result<Option<Part>, ReadError> {
    let (mut builder, mut formats) = (Builder::new(Graph::new(true)), Vec::new());
    let mut crds = BTreeMap::new();
    for document in documents {
        let Some(format) = Format::of(&document.value) else { continue };
        let added = format.add(&mut builder, &document.value);
        added
            .map_err(|flaw| unindented(input, input.error_in(&document, &flaw.path, flaw.cause)))?;
        formats.push(format);
        if format == Format::Crd {
            let spec = &document.value["spec"];
            let name = (text(&spec["group"]).into(), text(&spec["names"]["kind"]).into());
            crds.insert(name, foldhash::quality::FixedState::default().hash_one(spec));
        }
    }
    builder.graph.has_patch_rules = !formats.contains(&Format::StructuredMergeDiff);
    let is_whole = formats.iter().any(|format| *format != Format::Crd);
    let part = Part { graph: builder.graph, is_whole, file: input.name.clone(), crds };
    Ok((!formats.is_empty()).then_some(part))
}

fn read_go(input: &Input) -> Result<Part, ReadError> {
    let at = |offset, cause| input.error_at(input.position_of(offset), cause);
    let go = gogen::read(&input.text).map_err(|fault| at(fault.offset, fault.cause))?;
    let mut builder = Builder::new(Graph::new(true));
    openapi::add(&mut builder, &go.document).map_err(|flaw| {
        let offset = flaw.path.get(1).and_then(|name| go.offsets.get(name));
        at(offset.copied().unwrap_or(0), flaw.cause)
    })?;
    builder.derive_kinds();
    Ok(Part {
        graph: builder.graph,
        is_whole: true,
        file: input.name.clone(),
        crds: BTreeMap::new(),
    })
}

fn no_schema(input: &Input) -> ReadError {
    const WANTED: &str = "expected a CustomResourceDefinition, an OpenAPI document, an openapi-gen file, \
                          or a structured-merge-diff schema that starts with `types:`";
    let Some(first) = input
        .objects_where(&candidates(input), |_| true)
        .ok()
        .and_then(|all| all.into_iter().next())
    else {
        return input.error(if input.text.trim().is_empty() {
            "the file is empty"
        } else {
            WANTED
        });
    };
    let what = match first.value["kind"].as_str() {
        Some(kind) => format!("a {kind} is not a schema"),
        None => "this is no schema, or only a fragment of one".into(),
    };
    unindented(input, input.error_in(&first, &[], format!("{what}: {WANTED}")))
}

/// Text that went through a chat or a web page often loses its leading spaces. That explains
/// whatever else is wrong with it.
fn unindented(input: &Input, error: ReadError) -> ReadError {
    let opens_block = input.text.lines().filter(|line| line.trim_end().ends_with(':'));
    if opens_block.count() < 3 || input.text.lines().any(|line| line.starts_with(' ')) {
        return error;
    }
    ReadError {
        cause: "this schema has lost its indentation, and YAML cannot be read without it".into(),
        ..error
    }
}
