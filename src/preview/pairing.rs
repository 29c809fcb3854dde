//! Pairs the objects of a change file with those of a live file, and finds their types.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::IgnoredAny;

use crate::schema::{Schema, TypeId, history, nearest};
use crate::value::secret::Secrecy;
use crate::value::{self, Document, Input, ReadError, Value};

/// The object that a change is for.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub root: TypeId,
    pub kind: String,
    pub group: String,
    /// `None` for an object outside all namespaces.
    pub namespace: Option<String>,
    pub name: String,
}

impl Target {
    pub fn secrecy(&self) -> Secrecy {
        Secrecy::of_kind(&self.group, &self.kind)
    }

    pub fn is_secret(&self) -> bool {
        self.secrecy() == Secrecy::Root
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.namespace, self.name.as_str()) {
            (_, "") => write!(f, "{}", self.kind),
            (Some(namespace), name) => write!(f, "{} {namespace}/{name}", self.kind),
            (None, name) => write!(f, "{} {name}", self.kind),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Pair {
    pub target: Target,
    /// `None` if the object does not exist yet.
    pub live: Option<Value>,
    pub change: Value,
    /// The change is a JSON patch whose text spells all but ASCII with escapes.
    pub is_escaped: bool,
    /// Which of the changes it stands in.
    pub file: usize,
    /// Its manifest as it was last released.
    pub previous: Option<Value>,
    /// Only the last release has it, and `change` is that manifest too.
    pub is_removed: bool,
}

/// The texts that a preview works on.
#[derive(Default)]
pub struct Inputs<'i> {
    pub changes: Vec<&'i Input>,
    pub live: Option<&'i Input>,
    /// The manifests as they were last released.
    pub previous: Option<&'i Input>,
}

/// In a live file with more pieces than this, only those that name a wanted object are read.
const MANY_PIECES: usize = 64;
/// Looking for more names than this takes longer than reading everything.
const MAX_NAMES_SOUGHT: usize = 32;
/// How many values an object and its change may have together. A server stores none near that.
const MAX_MERGED: usize = 400_000;

/// What to assume where a file is silent.
#[derive(Debug, Clone, Default)]
pub struct Assumptions {
    pub namespace: Option<String>,
    /// The type of objects that have no kind.
    pub ty: Option<TypeId>,
}

/// The group, kind, namespace and name that an object states. What it leaves out is empty.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'v>([&'v str; 4]);

impl<'v> Identity<'v> {
    fn stated(object: &'v Value) -> Self {
        let api_version = value::text(&object["apiVersion"]);
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let metadata = |key| value::text(&object["metadata"][key]);
        Self([group, value::text(&object["kind"]), metadata("namespace"), metadata("name")])
    }

    fn is_complete(self) -> bool {
        let [_, kind, _, name] = self.0;
        !kind.is_empty() && !name.is_empty()
    }

    fn agrees_with(self, other: Self) -> bool {
        let agree =
            |(ours, theirs): (&str, &str)| ours == theirs || ours.is_empty() || theirs.is_empty();
        self.0.into_iter().zip(other.0).all(agree)
    }
}

impl Assumptions {
    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }

    /// The identity with its namespace settled.
    fn identity<'v>(&'v self, schema: &Schema, object: &'v Value) -> Identity<'v> {
        let Identity([group, kind, namespace, name]) = Identity::stated(object);
        let known = schema.kind(value::text(&object["apiVersion"]), kind);
        let namespace = match known.and_then(|kind| kind.resource.as_ref()?.namespaced) {
            Some(false) => "",
            _ if namespace.is_empty() => self.namespace(),
            _ => namespace,
        };
        Identity([group, kind, namespace, name])
    }

    /// One pair for each object of the changes, or why it has none, and then those that only the
    /// last release has. `is_patch` says that a change need not name its object in full.
    pub fn pair(
        &self,
        schema: &Schema,
        inputs: &Inputs,
        is_patch: bool,
    ) -> Result<Vec<Result<Pair, ReadError>>, ReadError> {
        let mut changes = Vec::new();
        for (file, &input) in inputs.changes.iter().enumerate() {
            // A release may have lost its last object.
            let objects = if inputs.previous.is_some() { input.objects() } else { objects(input) }?;
            changes.extend(objects.into_iter().map(|it| (file, input, it)));
        }
        let previous = inputs.previous.map(Input::objects).transpose()?.unwrap_or_default();
        let all: Vec<_> = changes.iter().map(|it| &it.2).chain(&previous).collect();
        let (lives, is_whole) = match inputs.live {
            Some(live) => self.live_objects(schema, live, &all)?,
            None => (Vec::new(), true),
        };
        let by_identity = |documents| self.by_identity(schema, documents);
        let lives = Lives {
            input: inputs.live,
            by_identity: by_identity(&lives),
            all: &lives,
            is_whole,
            is_patch,
        };
        let released = by_identity(&previous);
        let kept: HashSet<_> =
            changes.iter().map(|it| self.identity(schema, &it.2.value)).collect();
        let is_removed = |it: &&Document| !kept.contains(&self.identity(schema, &it.value));
        let mut removed = Vec::new();
        if let Some(input) = inputs.previous {
            for document in previous.iter().filter(is_removed) {
                let pair = self.address(schema, input, document, &lives);
                removed.push(pair.map(|it| Pair {
                    change: document.value.clone(),
                    is_removed: true,
                    ..it
                }));
            }
        }
        let mut pairs = Vec::new();
        for (file, input, document) in changes {
            let previous =
                released.get(&self.identity(schema, &document.value)).map(|it| it.value.clone());
            let pair = self.address(schema, input, &document, &lives);
            pairs.push(pair.map(|it| Pair { change: document.value, file, previous, ..it }));
        }
        pairs.append(&mut removed);
        match inputs.changes.first().filter(|_| pairs.is_empty()) {
            Some(input) => Err(input.error(NO_OBJECT)),
            None => Ok(pairs),
        }
    }

    fn by_identity<'d>(
        &'d self,
        schema: &Schema,
        documents: &'d [Document],
    ) -> HashMap<Identity<'d>, &'d Document> {
        documents.iter().map(|it| (self.identity(schema, &it.value), it)).collect()
    }

    /// Of a large file, only the objects with a wanted name. It also says whether that is all.
    fn live_objects(
        &self,
        schema: &Schema,
        live: &Input,
        wanted: &[&Document],
    ) -> Result<(Vec<Document>, bool), ReadError> {
        let mut pieces = live.pieces();
        let is_whole = pieces.len() <= MANY_PIECES;
        let names: HashSet<_> =
            wanted.iter().map(|it| self.identity(schema, &it.value).0[3]).collect();
        if !is_whole && names.len() <= MAX_NAMES_SOUGHT {
            pieces.retain(|it| names.iter().any(|name| live.text[it.range.clone()].contains(name)));
        }
        let objects = live
            .objects_where(&pieces, |it| is_whole || names.contains(Identity::stated(it).0[3]))?;
        match objects.iter().find(|it| !it.value.is_object()) {
            Some(odd) => Err(not_an_object(live, odd)),
            None => Ok((objects, is_whole)),
        }
    }

    /// The document's pair, still without its change.
    fn address(
        &self,
        schema: &Schema,
        input: &Input,
        document: &Document,
        lives: &Lives,
    ) -> Result<Pair, ReadError> {
        let change = &document.value;
        if !value::is_container(change) {
            return Err(not_an_object(input, document));
        }
        let twin = lives
            .twin(change, self.identity(schema, change))
            .map_err(|cause| input.error_in(document, &[], cause.into()))?;
        let names_type = change["apiVersion"].is_string()
            && change["kind"].as_str().is_some_and(|it| it != "Scale");
        let mut target = match twin.zip(lives.input) {
            Some((twin, live)) if !names_type => self.target(schema, live, twin)?,
            _ => self.target(schema, input, document)?,
        };
        if let Some(twin) = twin {
            let Identity([.., namespace, name]) = self.identity(schema, &twin.value);
            target.namespace = target.namespace.map(|_| namespace.into());
            target.name = name.into();
        }
        if value::count(change) + twin.map_or(0, |it| value::count(&it.value)) > MAX_MERGED {
            let cause =
                format!("this and its live object have more values than the limit of {MAX_MERGED}");
            return Err(input.error_in(document, &[], cause));
        }
        Ok(Pair {
            target,
            live: twin.map(|it| it.value.clone()),
            change: Value::Null,
            is_escaped: change.is_array()
                && input.text.is_ascii()
                && serde_json::from_str::<IgnoredAny>(&input.text).is_ok(),
            file: 0,
            previous: None,
            is_removed: false,
        })
    }

    /// The type and the name of one object.
    pub fn target(
        &self,
        schema: &Schema,
        input: &Input,
        document: &Document,
    ) -> Result<Target, ReadError> {
        let object = &document.value;
        let Identity([group, kind, namespace, name]) = self.identity(schema, object);
        let known = schema.kind(value::text(&object["apiVersion"]), kind);
        let root = known.map(|kind| kind.ty).or(self.ty).ok_or_else(|| {
            input.error_in(document, &["kind".into()], unknown_kind(schema, object))
        })?;
        let resource = schema.kind_of(root).and_then(|kind| kind.resource.as_ref());
        let is_namespaced = resource.is_some_and(|it| it.namespaced != Some(false));
        Ok(Target {
            root,
            kind: schema.root_name(root).into(),
            group: schema.kind_of(root).map_or(group, |kind| &kind.group).into(),
            namespace: is_namespaced.then(|| namespace.into()),
            name: name.into(),
        })
    }
}

struct Lives<'l> {
    input: Option<&'l Input>,
    all: &'l [Document],
    by_identity: HashMap<Identity<'l>, &'l Document>,
    /// `all` is all that the file holds.
    is_whole: bool,
    is_patch: bool,
}

impl<'l> Lives<'l> {
    fn twin(
        &self,
        change: &Value,
        settled: Identity<'l>,
    ) -> Result<Option<&'l Document>, &'static str> {
        let stated = Identity::stated(change);
        if let Some(exact) = self.by_identity.get(&settled).filter(|_| stated.is_complete()) {
            return Ok(Some(exact));
        }
        let [_, kind, ..] = stated.0;
        let is_loose = self.is_patch || !stated.is_complete();
        match self.all {
            [lone]
                if self.is_whole
                    && (kind == "Scale"
                        || is_loose && stated.agrees_with(Identity::stated(&lone.value))) =>
            {
                Ok(Some(lone))
            }
            all if kind.is_empty() && (!all.is_empty() || !self.is_whole) => {
                Err("this names no kind and name, so it fits no one live object")
            }
            _ => Ok(None),
        }
    }
}

const NO_OBJECT: &str = "the file holds no object";

/// The objects of a file that has to hold some.
pub fn objects(input: &Input) -> Result<Vec<Document>, ReadError> {
    let objects = input.objects()?;
    if objects.is_empty() {
        return Err(input.error(NO_OBJECT));
    }
    Ok(objects)
}

fn not_an_object(input: &Input, document: &Document) -> ReadError {
    let found = value::type_name(&document.value);
    input.error_in(document, &[], format!("expected an object, got {found}"))
}

pub fn unknown_kind(schema: &Schema, object: &Value) -> String {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
    let namesakes = schema.kinds().iter().filter(|it| it.name == kind);
    let versions: Vec<_> = namesakes.map(|it| it.api_version()).collect();
    let close = nearest(kind, schema.kinds().iter().map(|it| it.name.as_str()));
    let source = &schema.title;
    if kind.is_empty() {
        "this has no `kind`; add one, give the object with --live, or name a type with --type"
            .into()
    } else if api_version.is_empty() {
        format!("this {kind} has no `apiVersion`")
    } else if let Some(removal) = history::removal(api_version, kind) {
        removal
    } else if !versions.is_empty() {
        format!("{source} has {kind} in {}, not in {api_version}", versions.join(" and "))
    } else {
        let hint = close.first().map(|it| format!("did you mean {it}? Otherwise "));
        format!(
            "{source} has no kind {kind}; {}give its CRD with --schema",
            hint.unwrap_or_default()
        )
    }
}
