//! Gathers what admission goes by: from a cluster, and from the user's files on top of that.

use std::sync::Arc;

use foldhash::HashSet;

use super::SchemaFile;
use super::cluster::{Address, Cluster, ClusterError, Name};
use crate::schema::admission::{Admission, BINDING, GROUP, MUTATING_POLICY, POLICY, WEBHOOKS};
use crate::schema::{Kind, Schema};
use crate::value::{Input, ReadError, Value, files_in, text};

/// Where the Namespaces, policies, bindings and params come from.
#[derive(Debug, Clone, Default)]
pub struct AdmissionSource {
    pub files: Vec<SchemaFile>,
    /// The manifests of a deploy. Their Namespaces, policies, bindings and params count too.
    pub beside: Vec<Arc<Input>>,
    /// Whether a cluster's own are fetched. Only what gives a verdict has a use for them.
    pub is_fetched: bool,
    /// The namespace of objects that state none.
    pub namespace: Option<String>,
}

impl AdmissionSource {
    /// Gives the schema its `admission`, and returns warnings.
    pub(super) fn load(
        &self,
        schema: &mut Schema,
        cluster: Option<&Cluster>,
    ) -> Result<Vec<String>, ReadError> {
        let namespace = cluster.map(|it| it.namespace.as_str()).or(self.namespace.as_deref());
        let mut admission = Admission::new(namespace.unwrap_or("default"));
        let cluster = cluster.filter(|_| self.is_fetched);
        let beside = self.read_beside();
        if cluster.is_none() && self.files.is_empty() && beside.is_empty() {
            return Ok(Vec::new());
        }
        let mut fetcher =
            cluster.map(|cluster| Fetcher { cluster, schema, unread: Vec::new(), cause: None });
        if let Some(fetcher) = &mut fetcher {
            fetcher.fetch_rules(&mut admission);
        }
        let objects = [self.read()?, beside].concat();
        let is_registered = |it: &Value| text(&it["apiVersion"]).starts_with(GROUP);
        let (registered, others): (Vec<_>, Vec<_>) = objects.into_iter().partition(is_registered);
        let stated: Vec<_> = registered
            .iter()
            .filter(|it| it["kind"] == POLICY || it["kind"] == BINDING)
            .cloned()
            .collect();
        add_all(&mut admission, schema, registered);
        // The policies in the files may have their params in the cluster.
        if let Some(fetcher) = &mut fetcher {
            fetcher.fetch_params(&mut admission);
        }
        add_all(&mut admission, schema, others);

        let mut warnings = Vec::from_iter(fetcher.and_then(Fetcher::warning));
        warnings.extend(stated.iter().filter_map(|it| unpaired(&admission, it)));
        schema.admission = Some(admission);
        Ok(warnings)
    }

    /// Each file, and whether it was named by itself.
    pub fn inputs(&self) -> Result<Vec<(Input, bool)>, ReadError> {
        let mut inputs = Vec::new();
        for file in &self.files {
            match file {
                SchemaFile::OnDisk(folder) if folder.is_dir() => {
                    for file in files_in(folder, &["yaml", "yml", "json"]) {
                        inputs.push((Input::read(&file?)?, false));
                    }
                }
                SchemaFile::OnDisk(file) => inputs.push((Input::read(file)?, true)),
                SchemaFile::Piped(input) => inputs.push((Input::clone(input), true)),
            }
        }
        Ok(inputs)
    }

    /// What is wrong with these files is for their own previews to name.
    fn read_beside(&self) -> Vec<Value> {
        let of_kinds = |kinds: &[&str]| -> Vec<Value> {
            let holders =
                self.beside.iter().filter(|it| kinds.iter().any(|kind| it.text.contains(kind)));
            let is_wanted = |it: &Value| {
                kinds.contains(&text(&it["kind"])) && it["metadata"]["name"].is_string()
            };
            let objects = holders
                .flat_map(|it| it.objects_where(&it.pieces(), is_wanted).unwrap_or_default());
            objects.map(|it| it.value).collect()
        };
        let rules = of_kinds(&["Namespace", POLICY, BINDING]);
        let params = rules.iter().filter_map(|it| it["spec"]["paramKind"]["kind"].as_str());
        [of_kinds(&params.collect::<Vec<_>>()), rules].concat()
    }

    fn read(&self) -> Result<Vec<Value>, ReadError> {
        let mut objects = Vec::new();
        for (input, is_named) in self.inputs()? {
            for object in input.objects()? {
                let at = |path: &str| object.value.pointer(path).map_or("", text);
                if ["/apiVersion", "/kind", "/metadata/name"]
                    .into_iter()
                    .all(|it| !at(it).is_empty())
                {
                    objects.push(object.value);
                } else if is_named {
                    let cause =
                        "an object for --admission needs apiVersion, kind and metadata.name";
                    return Err(input.error_in(&object, &[], cause.into()));
                }
            }
        }
        Ok(objects)
    }
}

fn is_namespaced(kind: &Kind) -> bool {
    kind.resource.as_ref().is_some_and(|it| it.namespaced == Some(true))
}

fn add_all(admission: &mut Admission, schema: &Schema, objects: Vec<Value>) {
    for mut object in objects {
        let [version, kind] = ["apiVersion", "kind"].map(|key| text(&object[key]).to_owned());
        if schema.kind(&version, &kind).is_some_and(is_namespaced)
            && object["metadata"]["namespace"].is_null()
        {
            object["metadata"]["namespace"] = admission.namespace.as_str().into();
        }
        admission.add(&version, &kind, vec![object]);
    }
}

/// A policy and its binding do nothing without each other.
fn unpaired(admission: &Admission, object: &Value) -> Option<String> {
    let name = text(&object["metadata"]["name"]);
    if object["kind"] == POLICY {
        let is_bound = admission.bindings_of(object).next().is_some();
        return (!is_bound)
            .then(|| format!("the policy {name} has no binding, so it applies to nothing"));
    }
    let policy = text(&object["spec"]["policyName"]);
    let exists = admission.registered(POLICY).any(|it| it["metadata"]["name"] == policy);
    (!exists).then(|| format!("the binding {name} names the policy `{policy}`, which is not there"))
}

struct Fetcher<'a> {
    cluster: &'a Cluster,
    schema: &'a Schema,
    /// The resources that could not be read, and why the first could not.
    unread: Vec<String>,
    cause: Option<ClusterError>,
}

impl Fetcher<'_> {
    fn fetch_rules(&mut self, admission: &mut Admission) {
        let served = |group: &str, name: &str| {
            self.schema.kinds().iter().find(|it| it.group == group && it.name == name)
        };
        let registered = [POLICY, BINDING, MUTATING_POLICY].into_iter().chain(WEBHOOKS);
        let kinds: Vec<_> = registered
            .filter_map(|name| served(GROUP, name))
            .chain(served("", "Namespace"))
            .collect();
        let lists =
            self.cluster.lists(&kinds.iter().map(|&kind| (kind, None, None)).collect::<Vec<_>>());
        for (kind, mut list) in kinds.into_iter().zip(lists) {
            // One who may not list namespaces may often read their own.
            if kind.name == "Namespace" && list.as_ref().is_err_and(ClusterError::is_forbidden) {
                let name = Name { namespace: None, name: self.cluster.namespace.clone() };
                list = Address::object(kind, &name)
                    .and_then(|it| self.cluster.object(&it))
                    .map(Vec::from_iter);
            }
            match list {
                Ok(objects) => admission.add(&kind.api_version(), &kind.name, objects),
                Err(error) => self.miss(kind, error),
            }
        }
    }

    /// Only those that a binding can refer to.
    fn fetch_params(&mut self, admission: &mut Admission) {
        let (mut wanted, mut seen) = (Vec::new(), HashSet::default());
        for policy in admission.registered(POLICY) {
            let of = &policy["spec"]["paramKind"];
            let Some(kind) = self.schema.kind(text(&of["apiVersion"]), text(&of["kind"])) else {
                continue;
            };
            for reference in
                admission.bindings_of(policy).filter_map(|it| it["spec"].get("paramRef"))
            {
                let [namespace, name] = ["namespace", "name"]
                    .map(|key| reference[key].as_str().filter(|it| !it.is_empty()));
                if seen.insert((kind.ty, namespace, name)) {
                    wanted.push((kind, namespace, name));
                }
            }
        }
        let kinds: Vec<_> = wanted.iter().map(|it| it.0).collect();
        let lists = self.cluster.lists(&wanted);
        let failed: HashSet<_> =
            kinds.iter().zip(&lists).filter(|it| it.1.is_err()).map(|it| it.0.ty).collect();
        for (kind, list) in kinds.into_iter().zip(lists) {
            match list {
                // A part of them would pass for all.
                Ok(_) if failed.contains(&kind.ty) => {}
                Ok(objects) => admission.add(&kind.api_version(), &kind.name, objects),
                Err(error) => self.miss(kind, error),
            }
        }
    }

    fn miss(&mut self, kind: &Kind, error: ClusterError) {
        let plural = kind.resource.as_ref().map_or(&kind.name, |it| &it.plural);
        if !self.unread.contains(plural) {
            self.unread.push(plural.clone());
        }
        self.cause.get_or_insert(error);
    }

    fn warning(self) -> Option<String> {
        let (cause, unread) = (self.cause?, self.unread.join(", "));
        let why = match cause.is_forbidden() {
            true => format!("this user may not read {unread}"),
            false => format!("{unread} could not be read: {cause}"),
        };
        Some(format!("admission is not checked in full, since {why}"))
    }
}
