//! Pairs the objects of a change file with those of a live file, and finds their types.

use std::collections::HashMap;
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
}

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
    fn namespace(&self) -> &str {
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

    /// One pair for each object of `change`, or why it has none. `is_patch` says that a change
    /// need not name its object in full.
    pub fn pair(
        &self,
        schema: &Schema,
        change: &Input,
        live: Option<&Input>,
        is_patch: bool,
    ) -> Result<Vec<Result<Pair, ReadError>>, ReadError> {
        let changes = objects(change)?;
        let lives = live.map(Input::objects).transpose()?.unwrap_or_default();
        if let Some((input, odd)) = live.zip(lives.iter().find(|it| !it.value.is_object())) {
            return Err(not_an_object(input, odd));
        }
        let by_identity = lives.iter().map(|it| (self.identity(schema, &it.value), it));
        let by_identity: HashMap<_, _> = by_identity.collect();
        let twin = |document: &Document| {
            let stated = Identity::stated(&document.value);
            let exact = by_identity.get(&self.identity(schema, &document.value));
            let is_loose = is_patch || !stated.is_complete();
            let is_scale = stated.0[1] == "Scale";
            match lives.as_slice() {
                _ if exact.is_some() && stated.is_complete() => Ok(exact.copied()),
                [lone]
                    if is_scale
                        || is_loose && stated.agrees_with(Identity::stated(&lone.value)) =>
                {
                    Ok(Some(lone))
                }
                [_, ..] if !stated.is_complete() && stated.0[1].is_empty() => {
                    let cause = "this names no kind and name, so it fits no one live object";
                    Err(change.error_in(document, &[], cause.into()))
                }
                _ => Ok(None),
            }
        };
        let pair = |document: &Document| {
            if !value::is_container(&document.value) {
                return Err(not_an_object(change, document));
            }
            let twin = twin(document)?;
            let names_type = document.value["apiVersion"].is_string()
                && document.value["kind"].as_str().is_some_and(|it| it != "Scale");
            let mut target = match twin.zip(live) {
                Some((twin, live)) if !names_type => self.target(schema, live, twin)?,
                _ => self.target(schema, change, document)?,
            };
            if let Some(twin) = twin {
                let Identity([.., namespace, name]) = self.identity(schema, &twin.value);
                target.namespace = target.namespace.map(|_| namespace.into());
                target.name = name.into();
            }
            Ok(Pair {
                target,
                live: twin.map(|it| it.value.clone()),
                change: document.value.clone(),
                is_escaped: document.value.is_array()
                    && change.text.is_ascii()
                    && serde_json::from_str::<IgnoredAny>(&change.text).is_ok(),
            })
        };
        Ok(changes.iter().map(pair).collect())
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

/// The objects of a file that has to hold some.
pub fn objects(input: &Input) -> Result<Vec<Document>, ReadError> {
    let objects = input.objects()?;
    if objects.is_empty() {
        return Err(input.error("the file holds no object"));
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
