//! One request's way through the server, in each mode.

use serde_json::json;

use super::managed::{Conflict, Manager, Managers, Operation, Writer, last_applied};
use super::pairing::{Pair, Target};
use super::server::Endpoint;
use super::typed::{self, Duplicates};
use super::{Mode, Options, Problem, Subresource, patch};
use crate::fieldpath;
use crate::schema::{Node, Schema, measured};
use crate::value::{self, Value};

const MANAGED_FIELDS: [&str; 2] = ["metadata", "managedFields"];

type Refusal = Vec<Problem>;

pub struct Request<'s> {
    pub pair: &'s Pair,
    pub options: &'s Options,
    pub endpoint: Endpoint<'s>,
    pub writer: Writer<'s>,
    source: &'s str,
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
    pub errors: Vec<Problem>,
    pub notes: Vec<String>,
}

/// The object without its managedFields, and those.
pub fn split_managers(root: Node, object: &Value) -> Result<(Value, Managers), Problem> {
    let mut object = object.clone();
    let entries = value::take(&mut object, &MANAGED_FIELDS).unwrap_or_default();
    let managers = Managers::decode(root, &entries);
    let unreadable = |cause| Problem::new(&fieldpath::fields(&MANAGED_FIELDS), cause);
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
            root: schema.node(root),
            kind: schema.stored_kind(root),
            unchecked: options.unchecked,
            subresource: options.subresource,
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
        Self { pair, options, endpoint, writer, source: &schema.title }
    }

    pub fn run(&self) -> Record {
        let mut record = Record::default();
        let sent = match self.options.mode {
            Mode::Structured => self.structured(&mut record),
            _ => self.send(&mut record),
        };
        record.errors = sent.err().unwrap_or_default();
        record
    }

    fn structured(&self, record: &mut Record) -> Result<(), Refusal> {
        let (root, change) = (self.endpoint.root, &self.pair.change);
        let live = self.pair.live.clone().unwrap_or_default();
        Problem::refuse(in_live(typed::validate(root, &live, Duplicates::Allowed)))?;
        Problem::refuse(typed::validate(root, change, Duplicates::Refused))?;
        record.result = Some(typed::merge(root, &live, change));
        record.merged.clone_from(&record.result);
        record.stated = Some(change.clone());
        record.live.clone_from(&self.pair.live);
        Ok(())
    }

    fn send(&self, record: &mut Record) -> Result<(), Refusal> {
        self.check_endpoint()?;
        self.read_live(record)?;
        let change = self.change()?;
        let mut live = record.live.clone();
        let mut object = match self.options.mode {
            Mode::ServerSide => self.apply(change, &mut live, record)?,
            _ => {
                let body = self.body(change, record)?;
                self.update(body, record)?
            }
        };
        let stored = self.endpoint.store(&mut object, live.as_ref());
        record.result = Some(object);
        self.note_limits(stored?, record);
        Ok(())
    }

    fn check_endpoint(&self) -> Result<(), Problem> {
        let (target, mode) = (&self.pair.target, self.options.mode);
        let spec = self.endpoint.root.field("spec");
        let scales = spec.is_some_and(|spec| spec.field("replicas").is_some());
        Err(Problem::general(match self.options.subresource {
            Some(Subresource::Status) if !self.endpoint.has_status() => {
                format!("{} has no status subresource", target.kind)
            }
            Some(Subresource::Scale) if !scales => {
                format!("{} has no spec.replicas to scale", target.kind)
            }
            Some(_) if mode == Mode::ClientSide => {
                "client-side apply cannot write a subresource".into()
            }
            subresource
                if self.pair.live.is_none() && (mode.is_patch() || subresource.is_some()) =>
            {
                format!("{target} does not exist, and this cannot create it; give it with --live")
            }
            _ if mode == Mode::Strategic && self.endpoint.is_custom() => {
                "custom resources take no strategic merge patch; use a JSON merge patch".into()
            }
            _ => return Ok(()),
        }))
    }

    /// Reads the live object as the server would have stored it.
    fn read_live(&self, record: &mut Record) -> Result<(), Refusal> {
        let Some(live) = &self.pair.live else { return Ok(()) };
        let split = split_managers(self.endpoint.root, live);
        let (mut live, managers) = split.map_err(|problem| in_live(problem.into()))?;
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
        Problem::refuse(in_live(decoded.problems))?;
        if !decoded.unknown.is_empty() {
            let paths: Vec<_> =
                decoded.unknown.iter().map(|it| fieldpath::show(&it.path)).collect();
            let (source, paths) = (self.source, paths.join(", "));
            record
                .notes
                .push(format!("Left out of the live object, as unknown to {source}: {paths}."));
        }
        if managers.entries().is_empty() && self.endpoint.kind.is_some() {
            record.notes.push(super::explain::NO_MANAGERS.into());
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
            return Err(Problem::general("a list is a JSON patch; preview it with --as json"));
        }
        if self.options.subresource == Some(Subresource::Scale) && change.is_object() {
            change =
                json!({"spec": {"replicas": change["spec"].get("replicas").unwrap_or(&json!(0))}});
        }
        if !mode.is_patch() {
            self.address(&mut change);
        }
        Ok(change)
    }

    /// `stored` is what the server holds, which a migration's first apply changes.
    fn apply(
        &self,
        config: Value,
        stored: &mut Option<Value>,
        record: &mut Record,
    ) -> Result<Value, Refusal> {
        if !config["metadata"]["managedFields"].is_null() {
            let cause = "an apply may not carry managedFields; remove them from the file";
            return Err(Problem::new(&fieldpath::fields(&MANAGED_FIELDS), cause).into());
        }
        Problem::refuse(typed::validate(self.endpoint.root, &config, Duplicates::Refused))?;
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
            Problem::refuse(self.endpoint.finish_apply(&mut applied.object))?;
            self.endpoint.store(&mut applied.object, stored.as_ref())?;
            *stored = Some(applied.object.clone());
            applied.managers.migrate(&self.writer);
            applied = applied.managers.apply(&self.writer, &applied.object, &config);
        }
        record.owners_after = applied.managers;
        record.merged = Some(applied.object.clone());
        record.stated = Some(config);
        Problem::refuse(self.endpoint.finish_apply(&mut applied.object))?;
        self.check_identity(&applied.object, record)?;
        Ok(applied.object)
    }

    /// The whole object that an update or a patch asks for.
    fn body(&self, change: Value, record: &mut Record) -> Result<Value, Problem> {
        let root = self.endpoint.root;
        let mut live = record.live.clone();
        live.iter_mut().for_each(|live| record.owners_before.store(live));
        let mut stated = change.clone();
        let mut body = match (self.options.mode, &live) {
            (Mode::ClientSide, _) => self.client_side(&change, live.as_ref(), record)?,
            (Mode::Strategic, Some(live)) => patch::strategic_patch(root, live, &change)?,
            (Mode::Merge, Some(live)) => patch::merge_patch(live, &change),
            (Mode::Json, Some(live)) => {
                stated = patch::json_patch(live, &change)?;
                stated.clone()
            }
            _ => change,
        };
        if let (Some(Subresource::Scale), Some(live)) = (self.options.subresource, live) {
            let scaled = json!({"spec": {"replicas": body["spec"]["replicas"]}});
            body = patch::merge_patch(&live, &scaled);
        }
        value::take(&mut stated, &MANAGED_FIELDS);
        record.stated = Some(stated);
        Ok(body)
    }

    fn client_side(
        &self,
        file: &Value,
        live: Option<&Value>,
        record: &mut Record,
    ) -> Result<Value, Problem> {
        let root = self.endpoint.root;
        let misshapen =
            typed::validate(root, &json!({"metadata": file["metadata"]}), Duplicates::Allowed);
        if let Some(problem) = misshapen.into_iter().find(|it| it.is_wrong_type) {
            return Err(problem);
        }
        let new = last_applied::annotated(file);
        let Some(live) = live else { return Ok(new) };
        let unreadable = |_| Problem::new(&last_applied::path(), "the live annotation is not JSON");
        record.last_applied = last_applied::read(live).transpose().map_err(unreadable)?;
        if record.last_applied.is_none() {
            let note =
                "The live object has no last-applied annotation, so this apply deletes nothing.";
            record.notes.push(note.into());
        }
        let last = record.last_applied.as_ref().unwrap_or(&Value::Null);
        if self.endpoint.is_custom() {
            return Ok(patch::merge_patch(live, &patch::three_way_merge_patch(last, &new, live)));
        }
        patch::strategic_patch(
            root,
            live,
            &patch::three_way_strategic_patch(root, last, &new, live)?,
        )
    }

    fn update(&self, mut object: Value, record: &mut Record) -> Result<Value, Refusal> {
        let root = self.endpoint.root;
        if !object.is_object() {
            return Err(Problem::wrong_type(&[], root, &object).into());
        }
        let sent = value::take(&mut object, &MANAGED_FIELDS)
            .filter(|_| self.options.subresource.is_none());
        record.merged = Some(object.clone());
        self.address(&mut object);
        let mut decoded = self.endpoint.decode(&mut object);
        // kubectl asks the server to be strict about what it applies.
        if self.options.mode == Mode::ClientSide || self.endpoint.kind.is_none() {
            decoded.problems.append(&mut decoded.unknown);
        }
        let disturbed = decoded.disturbed(root, &object);
        Problem::refuse(decoded.problems)?;
        self.check_identity(&object, record)?;

        let mut managers = match sent.as_ref().map(|it| (it, Managers::decode(root, it))) {
            Some((sent, _)) if *sent == json!([{}]) => Managers::default(),
            Some((_, Ok(sent))) if !sent.entries().is_empty() => sent,
            _ => record.owners_before.clone(),
        };
        match &record.live {
            None => managers.update(&self.writer, &self.endpoint.empty(), &object, &disturbed),
            // An existing object that nobody manages stays that way until its first apply.
            Some(_) if managers.entries().is_empty() => {}
            Some(live) => managers.update(&self.writer, live, &object, &disturbed),
        }
        record.owners_after = managers;
        Ok(object)
    }

    /// The result has to be the object that the request is for, and based on its latest version.
    fn check_identity(&self, object: &Value, record: &Record) -> Result<(), Problem> {
        let refuse =
            |keys: &[&str], cause: &str| Err(Problem::new(&fieldpath::fields(keys), cause));
        let metadata = &object["metadata"];
        if self.endpoint.kind.is_none() {
            return Ok(());
        }
        if !metadata.is_object() {
            return refuse(&["metadata"], "expected a map");
        }
        let Some(live) = &record.live else {
            let generates =
                self.options.mode == Mode::Update && metadata["generateName"].is_string();
            return match metadata["name"].is_string() || generates {
                true => Ok(()),
                false => refuse(&["metadata", "name"], "required, but missing"),
            };
        };
        if let Some(key) = ["apiVersion", "kind"].into_iter().find(|key| object[key] != live[key]) {
            return refuse(&[key], "this cannot be changed");
        }
        let differs = |key: &str| {
            let sides = metadata.get(key).zip(live["metadata"].get(key));
            sides.is_some_and(|(new, old)| new != old)
        };
        match ["name", "namespace", "uid"].into_iter().find(|key| differs(key)) {
            Some(key) => refuse(&["metadata", key], "this cannot be changed"),
            None if differs("resourceVersion") => refuse(
                &["metadata", "resourceVersion"],
                "the object has been modified since this copy was taken; remove the field, or start again",
            ),
            None => Ok(()),
        }
    }

    /// Says in one line what the server may still do or refuse.
    fn note_limits(&self, unknowable: Option<&str>, record: &mut Record) {
        let Some(kind) = self.endpoint.kind else { return };
        let defaults = format!("the defaults of {}", kind.name);
        let mut limits = Vec::from_iter(unknowable);
        limits.extend((!self.endpoint.knows_defaults()).then_some(defaults.as_str()));
        limits.push("admission");
        let checks = if kind.custom { "CEL rules" } else { "hand-written validation" };
        let mut note = format!("Not previewed: {} and {checks}.", limits.join(", "));
        if !kind.custom && !self.source.contains(measured::RELEASE) {
            note += &format!(" Defaults are those of {}.", measured::RELEASE);
        }
        record.notes.push(note);
    }
}

fn in_live(mut problems: Vec<Problem>) -> Vec<Problem> {
    for problem in &mut problems {
        problem.cause += " (in the live object)";
    }
    problems
}
