//! A cluster's objects as the live side of a session.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::json;

use crate::merge::managed::last_applied::ANNOTATION;
use crate::preview::Options;
use crate::preview::pairing::{Assumptions, Target};
use crate::preview::session::{Session, Sheet};
use crate::schema::{Kind, Schema};
use crate::source::cluster::{Address, Cluster, ClusterError, Name};
use crate::value::{self, Value};

/// What the server writes into every object's metadata.
pub(super) const SERVER_SET: [&str; 6] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"];

impl Target {
    pub(super) fn address(&self, schema: &Schema) -> Result<Address, ClusterError> {
        let name = Name { namespace: self.namespace.clone(), name: self.name.clone() };
        Address::object(self.served_kind(schema)?, &name)
    }

    pub(super) fn served_kind<'s>(&self, schema: &'s Schema) -> Result<&'s Kind, ClusterError> {
        schema.kind_of(self.root).ok_or_else(|| ClusterError::NotStored(self.kind.clone()))
    }
}

/// `None` if it does not exist.
pub fn fetch(cluster: &Cluster, kind: &Kind, name: &Name) -> Result<Option<Sheet>, ClusterError> {
    let object = cluster.object(&Address::object(kind, name)?)?;
    Ok(object.map(|object| Sheet::of(&cluster.context, &[&object])))
}

/// Those of the change's objects that exist. What is wrong with the change is for the preview to
/// report.
pub fn fetch_for(cluster: &Cluster, session: &Session) -> Result<Option<Sheet>, ClusterError> {
    let (schema, pairs) = (&session.schema, session.pairs().into_iter().flatten().flatten());
    let mut seen = HashSet::new();
    let addresses = pairs.filter_map(|pair| pair.target.address(schema).ok());
    let addresses: Vec<_> = addresses.filter(|address| seen.insert(address.clone())).collect();
    let objects = cluster.objects(&addresses)?;
    let found: Vec<_> = objects.iter().flatten().collect();
    Ok((!found.is_empty()).then(|| Sheet::of(&cluster.context, &found)))
}

/// A session that still lacks its live object.
#[derive(Debug, Clone)]
pub struct Draft {
    pub api_version: String,
    pub kind: String,
    /// Where to look first. `None` for the cluster's default.
    pub namespace: Option<String>,
    /// Without one, the change starts as a copy of the object.
    pub change: Option<(Value, Options)>,
}

impl Draft {
    pub fn of_kind(kind: &Kind) -> Self {
        let (api_version, kind) = (kind.api_version(), kind.name.clone());
        Self { api_version, kind, namespace: None, change: None }
    }

    /// The session, with the change addressed to this object.
    pub fn open(&self, schema: Arc<Schema>, name: &Name, live: &Value) -> Session {
        let (mut change, options) =
            self.change.clone().unwrap_or_else(|| (as_manifest(live), Options::default()));
        if let Some(Value::Object(metadata)) = change.get_mut("metadata") {
            metadata.retain(|key, _| !SERVER_SET.contains(&key.as_str()));
            metadata.insert("name".into(), json!(name.name));
            metadata.extend(name.namespace.iter().map(|it| ("namespace".into(), json!(it))));
        }
        let (live, change) = (Sheet::of("live", &[live]), Sheet::of(&name.name, &[&change]));
        let assumptions = Assumptions { namespace: name.namespace.clone(), ty: None };
        Session::new(schema, Some(live), change, options, assumptions)
    }
}

fn as_manifest(live: &Value) -> Value {
    let mut manifest = live.clone();
    value::take(&mut manifest, &["status"]);
    value::take(&mut manifest, &["metadata", "annotations", ANNOTATION]);
    if value::is_hollow(&manifest["metadata"]["annotations"]) {
        value::take(&mut manifest, &["metadata", "annotations"]);
    }
    manifest
}
