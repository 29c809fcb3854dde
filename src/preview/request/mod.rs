//! One request's way through the server, in each mode.

mod checks;
mod client_side;
mod update;

use serde_json::json;

pub use client_side::ClientSide;

use super::pairing::{Pair, Target};
use super::{Mode, Options, Subresource};
use crate::fieldpath;
use crate::merge::managed::{Conflict, Manager, Managers, Operation, Writer};
use crate::merge::typed::{self, Duplicates};
use crate::schema::{Node, Schema};
use crate::server::{Endpoint, Server, without_follow_ups};
use crate::validation::{Problem, Reason};
use crate::value::{self, Value};

const MANAGED_FIELDS: [&str; 2] = ["metadata", "managedFields"];

pub const NO_MANAGERS: &str = "The live object has no managedFields, so its real owners are unknown; \
                               get it with `kubectl get -o yaml --show-managed-fields`.";

type Refusal = Vec<Problem>;

pub struct Request<'s> {
    pub pair: &'s Pair,
    pub options: &'s Options,
    pub endpoint: Endpoint<'s>,
    pub writer: Writer<'s>,
    schema: &'s Schema,
}

/// What a request met on its way, as far as it came. No object here holds managedFields.
#[derive(Default)]
pub struct Record {
    pub live: Option<Value>,
    /// What the change says, in the object's own terms.
    pub stated: Option<Value>,
    /// The file as client-side apply last applied it.
    pub last_applied: Option<Value>,
    /// The object after the merge or patch, before the server adds anything.
    pub merged: Option<Value>,
    pub result: Option<Value>,
    pub owners_before: Managers,
    pub owners_after: Managers,
    /// Also those that force overrides.
    pub conflicts: Vec<Conflict>,
    pub warnings: Vec<Problem>,
    pub notes: Vec<String>,
}

impl Record {
    /// Frees the rest.
    pub(super) fn into_result(self) -> (Option<Value>, Managers) {
        (self.result, self.owners_after)
    }
}

/// The object without its managedFields, and those.
pub fn split_managers(root: Node, object: &Value) -> Result<(Value, Managers), Problem> {
    let mut object = object.clone();
    let entries = value::take(&mut object, &MANAGED_FIELDS).unwrap_or_default();
    let managers = Managers::decode(root, &entries);
    let unreadable =
        |cause| Problem::new(&fieldpath::fields(&MANAGED_FIELDS), Reason::Invalid, cause);
    Ok((object, managers.map_err(unreadable)?))
}

impl<'s> Request<'s> {
    pub fn new(
        schema: &'s Schema,
        pair: &'s Pair,
        options: &'s Options,
        now: jiff::Timestamp,
    ) -> Self {
        let root = pair.target.root;
        let endpoint = Endpoint {
            unchecked: options.unchecked,
            subresource: options.subresource,
            ..Server::new(schema).endpoint(root)
        };
        let manager = Manager {
            name: options.manager_name(pair.live.is_none()).into(),
            operation: match options.mode {
                Mode::ServerSide => Operation::Apply,
                _ => Operation::Update,
            },
            api_version: schema.api_version(root).unwrap_or("v1".into()),
            subresource: options.subresource.map_or("", Subresource::name).into(),
        };
        let writer = Writer {
            root: endpoint.root,
            manager,
            ignored: endpoint.ignored(),
            now: format!("{now:.0}"),
        };
        Self { pair, options, endpoint, writer, schema }
    }

    pub fn run(&self, record: &mut Record) -> Result<(), Refusal> {
        match self.options.mode {
            Mode::Structured => self.structured(record),
            _ => self.send(record),
        }
    }

    /// The problems of `object`, with its list items named as managedFields names them.
    fn keyed(&self, object: &Value, problems: Vec<impl Into<Problem>>) -> Vec<Problem> {
        let mut problems: Vec<Problem> = problems.into_iter().map(Into::into).collect();
        for problem in &mut problems {
            problem.path = typed::keyed_path(self.endpoint.root, object, &problem.path);
        }
        problems
    }

    fn refuse(&self, object: &Value, problems: Vec<impl Into<Problem>>) -> Result<(), Refusal> {
        Problem::refuse(self.keyed(object, problems))
    }

    fn structured(&self, record: &mut Record) -> Result<(), Refusal> {
        let (root, change) = (self.endpoint.root, &self.pair.change);
        let live = self.pair.live.clone().unwrap_or_default();
        Problem::refuse(in_live(
            self.keyed(&live, typed::validate(root, &live, Duplicates::Allowed)),
        ))?;
        self.refuse(change, typed::validate(root, change, Duplicates::Refused))?;
        record.result = Some(typed::merge(root, &live, change));
        record.merged.clone_from(&record.result);
        record.stated = Some(change.clone());
        record.live.clone_from(&self.pair.live);
        Ok(())
    }

    fn send(&self, record: &mut Record) -> Result<(), Refusal> {
        self.check_endpoint()?;
        if let Some(release) = &self.options.helm {
            release.check_owner(self.pair)?;
        }
        self.read_live(record)?;
        let change = self.change()?;
        let is_partial = self.pair.change["kind"].is_null()
            && self.endpoint.kind.is_some()
            && record.live.is_some();
        if is_partial && !self.options.mode.is_patch() && self.options.subresource.is_none() {
            let note = "The change has no kind, but is sent as a whole manifest. If it is a patch, add --as strategic.";
            record.notes.push(note.into());
        }
        let mut migrated = None;
        let decoded = match self.options.mode {
            Mode::ServerSide => self.apply(change, &mut migrated, record),
            _ => {
                let body = self.body(change, record)?;
                self.update(body, record)
            }
        };
        let mut object = decoded.map_err(|refusal| self.with_later_problems(refusal, record))?;
        let mut stored =
            self.endpoint.store(&mut object, migrated.as_ref().or(record.live.as_ref()));
        record.warnings.extend(self.keyed(&object, std::mem::take(&mut stored.findings.warnings)));
        let verdict = self.refuse(&object, std::mem::take(&mut stored.findings.problems));
        record.result = Some(object);
        verdict?;
        self.note_limits(stored, record);
        Ok(())
    }

    /// The server stops at what it cannot decode. This adds what it would say once that is mended.
    fn with_later_problems(&self, mut refusal: Refusal, record: &Record) -> Refusal {
        let whole = match (&record.merged, &record.live) {
            (Some(merged), _) => merged,
            (None, None) => &self.pair.change,
            (None, Some(_)) => return refusal,
        };
        if self.endpoint.kind.is_some() && whole.is_object() {
            let mut whole = whole.clone();
            self.address(&mut whole);
            let mut later = self.endpoint.review_change(&whole, record.live.as_ref()).problems;
            // Whether these count depends on the mode, which has had its say.
            later.retain(|it| !matches!(it.reason, Reason::UnknownField | Reason::Duplicate));
            refusal.extend(without_follow_ups(&refusal, self.keyed(&whole, later)));
        }
        refusal
    }

    /// Reads the live object as the server would have stored it.
    fn read_live(&self, record: &mut Record) -> Result<(), Refusal> {
        let Some(live) = &self.pair.live else { return Ok(()) };
        let split = split_managers(self.endpoint.root, live);
        let (mut live, managers) = split.map_err(|problem| in_live([problem]))?;
        let version = value::text(&live["apiVersion"]).to_owned();
        self.address(&mut live);
        let ours = &self.writer.manager.api_version;
        let mut versions = managers
            .entries()
            .iter()
            .map(|it| &it.manager.api_version)
            .chain(std::iter::once(&version));
        if let Some(other) =
            versions.find(|it| *it != ours && !it.is_empty() && self.endpoint.kind.is_some())
        {
            record.notes.push(format!(
                "Not previewed: the server's conversion between {other} and {ours}."
            ));
            live["apiVersion"] = ours.as_str().into();
        }
        let decoded = self.endpoint.decode(&mut live);
        Problem::refuse(in_live(self.keyed(&live, decoded.problems)))?;
        if !decoded.unknown.is_empty() {
            let paths: Vec<_> =
                decoded.unknown.iter().map(|it| fieldpath::show(&it.path)).collect();
            let (source, paths) = (&self.schema.title, paths.join(", "));
            record
                .notes
                .push(format!("Left out of the live object, as unknown to {source}: {paths}."));
        }
        if managers.entries().is_empty() && self.endpoint.kind.is_some() {
            let adopts = self.options.mode == Mode::ServerSide;
            let sequel = if adopts {
                " Without them, an apply first gives all fields to `before-first-apply`."
            } else {
                ""
            };
            record.notes.push(format!("{NO_MANAGERS}{sequel}"));
        }
        record.live = Some(live);
        record.owners_before = managers;
        Ok(())
    }

    /// Fills in what kubectl and the URL would: the type, the name and the namespace.
    fn address(&self, object: &mut Value) {
        let Target { name, namespace, .. } = &self.pair.target;
        let (Some(kind), Value::Object(map)) = (self.endpoint.kind, object) else {
            return;
        };
        map.entry("apiVersion").or_insert(kind.api_version().into());
        map.entry("kind").or_insert(kind.name.as_str().into());
        if let Value::Object(metadata) = map.entry("metadata").or_insert(json!({})) {
            if !name.is_empty() {
                metadata.entry("name").or_insert(name.as_str().into());
            }
            match namespace {
                Some(namespace) if metadata.get("namespace").is_none_or(value::is_zero) => {
                    metadata.insert("namespace".into(), namespace.as_str().into());
                }
                Some(_) => {}
                None => drop(metadata.shift_remove("namespace")),
            }
        }
    }

    /// The change as it is sent.
    pub fn change(&self) -> Result<Value, Problem> {
        let mut change = self.pair.change.clone();
        let mode = self.options.mode;
        if change.is_array() && mode != Mode::Json {
            return Err(Problem::bad_request("a list is a JSON patch; preview it with --as json"));
        }
        if self.options.subresource == Some(Subresource::Scale) && !mode.is_patch() {
            change = json!({"spec": {"replicas": self.replicas(&change)}});
        }
        if !mode.is_patch() {
            self.address(&mut change);
        }
        Ok(change)
    }

    /// The count in a Scale, or in a whole object.
    pub fn replicas(&self, object: &Value) -> Value {
        let path = self.endpoint.replicas_path().unwrap_or_default();
        let own = path.iter().try_fold(object, |at, name| at.get(name)).filter(|it| it.is_number());
        own.or(object["spec"].get("replicas")).cloned().unwrap_or(0.into())
    }

    /// The part of the object that a Scale sets.
    fn scaled(&self, scale: &Value) -> Value {
        let path = self.endpoint.replicas_path().unwrap_or_default();
        let count = scale["spec"].get("replicas").cloned().unwrap_or(0.into());
        path.iter().rev().fold(count, |inner, name| json!({*name: inner}))
    }

    /// `migrated` gets what the server holds after a migration's first apply.
    fn apply(
        &self,
        mut config: Value,
        migrated: &mut Option<Value>,
        record: &mut Record,
    ) -> Result<Value, Refusal> {
        if self.options.subresource == Some(Subresource::Scale) {
            config = self.scaled(&config);
            self.address(&mut config);
        }
        if !config["metadata"]["managedFields"].is_null() {
            let cause = "an apply may not carry managedFields; remove them from the file";
            return Err(
                Problem::new(&fieldpath::fields(&MANAGED_FIELDS), Reason::Invalid, cause).into()
            );
        }
        self.refuse(&config, typed::validate(self.endpoint.root, &config, Duplicates::Refused))?;
        let empty = self.endpoint.empty();
        if let Some(live) = &record.live {
            record.owners_before.adopt(&self.writer, &empty, live);
        }
        let live = record.live.as_ref().unwrap_or(&empty);
        let mut applied = record.owners_before.apply(&self.writer, live, &config);
        record.conflicts = std::mem::take(&mut applied.conflicts);
        let goes_through = record.conflicts.is_empty() || self.options.force;
        // kubectl moves ownership once the apply has gone through, and then applies again.
        if self.options.migrate
            && goes_through
            && !applied.managers.client_side_appliers().is_empty()
        {
            self.finish_apply(&mut applied.object)?;
            let problems =
                self.endpoint.store(&mut applied.object, record.live.as_ref()).findings.problems;
            self.refuse(&applied.object, problems)?;
            *migrated = Some(applied.object.clone());
            applied.managers.migrate(&self.writer);
            applied = applied.managers.apply(&self.writer, &applied.object, &config);
        }
        record.owners_after = applied.managers;
        record.merged = Some(applied.object.clone());
        record.stated = Some(config);
        self.finish_apply(&mut applied.object)?;
        self.check_identity(&applied.object, record)?;
        Ok(applied.object)
    }

    fn finish_apply(&self, object: &mut Value) -> Result<(), Refusal> {
        let problems = self.endpoint.finish_apply(object);
        self.refuse(object, problems)
    }
}

fn in_live(problems: impl IntoIterator<Item: Into<Problem>>) -> Vec<Problem> {
    let mut problems: Vec<Problem> = problems.into_iter().map(Into::into).collect();
    for problem in &mut problems {
        problem.rule.insert_str(0, "in the live object: ");
    }
    problems
}
