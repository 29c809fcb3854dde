//! A cluster's objects: reading them, and trying a change without making it.

use futures_util::{StreamExt, TryStreamExt};
use http::{Method, StatusCode, header};
use percent_encoding::utf8_percent_encode;

use super::client::{Call, ESCAPED, JSON, in_parallel, wait};
use super::discovery::root;
use super::{Cluster, ClusterError, Reply};
use crate::schema::Kind;
use crate::value::{self, Value, text};

/// So that a list of Secrets does not bring their values.
const METADATA_ONLY: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const PAGE_SIZE: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name {
    /// `None` for an object outside all namespaces.
    pub namespace: Option<String>,
    pub name: String,
}

/// The path of a collection, an object or a subresource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Address(String);

impl Address {
    /// The kind's objects in one namespace, or in all.
    pub fn collection(kind: &Kind, namespace: Option<&str>) -> Result<Self, ClusterError> {
        let not_stored = || ClusterError::NotStored(kind.name.clone());
        let resource = kind.resource.as_ref().ok_or_else(not_stored)?;
        let namespace = namespace.filter(|_| resource.namespaced != Some(false));
        let root = root(&kind.api_version());
        let namespace = namespace.into_iter().flat_map(|name| ["namespaces", name]);
        let mut segments = root.splitn(3, '/').chain(namespace).chain([resource.plural.as_str()]);
        segments.try_fold(Self(String::new()), Self::join)
    }

    pub fn object(kind: &Kind, name: &Name) -> Result<Self, ClusterError> {
        Self::collection(kind, name.namespace.as_deref())?.join(&name.name)
    }

    /// Refuses what would lead elsewhere: behind `web/proxy`, nobody minds a dry run.
    pub fn join(self, segment: &str) -> Result<Self, ClusterError> {
        if matches!(segment, "" | "." | "..") || segment.contains(['/', '%']) {
            return Err(ClusterError::BadName(segment.into()));
        }
        Ok(Self(format!("{}/{}", self.0, utf8_percent_encode(segment, ESCAPED))))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Create,
    Replace,
    Apply { force: bool },
    StrategicPatch,
    MergePatch,
    JsonPatch,
}

/// A write that the server carries out in full, except that it stores nothing.
pub struct DryRun<'a> {
    pub address: Address,
    pub verb: Verb,
    pub manager: &'a str,
    /// Unknown fields are errors.
    pub is_strict: bool,
    pub body: Value,
}

impl Cluster {
    /// Each object with its managedFields, or `None` where it does not exist.
    pub fn objects(&self, addresses: &[Address]) -> Result<Vec<Option<Value>>, ClusterError> {
        let get = async |address: &Address| match self.get(&address.0, JSON).await? {
            reply if reply.status == StatusCode::NOT_FOUND => Ok(None),
            reply => reply.json().map(Some),
        };
        wait(in_parallel(addresses.iter().map(get)).try_collect())
    }

    pub fn object(&self, address: &Address) -> Result<Option<Value>, ClusterError> {
        Ok(self.objects(std::slice::from_ref(address))?.pop().flatten())
    }

    pub fn names(&self, collection: &Address) -> Result<Vec<Name>, ClusterError> {
        let name = |it: &Value| Name {
            namespace: it["metadata"]["namespace"].as_str().map(Into::into),
            name: text(&it["metadata"]["name"]).into(),
        };
        wait(self.list(collection, "", METADATA_ONLY, |it| name(&it)))
    }

    /// For each kind, its objects without their managedFields: those in one namespace if that is
    /// stated, and those with one name if that is.
    pub fn lists(
        &self,
        wanted: &[(&Kind, Option<&str>, Option<&str>)],
    ) -> Vec<Result<Vec<Value>, ClusterError>> {
        let list = async |&(kind, namespace, name): &(&Kind, Option<&str>, Option<&str>)| {
            let selector = name.map(|it| {
                format!("&fieldSelector=metadata.name%3D{}", utf8_percent_encode(it, ESCAPED))
            });
            let whole = |mut object: Value| {
                value::take(&mut object, &["metadata", "managedFields"]);
                let fields = value::as_map(&mut object);
                fields.insert("apiVersion".into(), kind.api_version().into());
                fields.insert("kind".into(), kind.name.as_str().into());
                object
            };
            self.list(
                &Address::collection(kind, namespace)?,
                &selector.unwrap_or_default(),
                JSON,
                whole,
            )
            .await
        };
        wait(in_parallel(wanted.iter().map(list)).collect())
    }

    /// Each page is boiled down by `keep` before the next is asked for.
    async fn list<T>(
        &self,
        collection: &Address,
        query: &str,
        accept: &str,
        keep: impl Fn(Value) -> T,
    ) -> Result<Vec<T>, ClusterError> {
        let (mut kept, mut token) = (Vec::new(), String::new());
        loop {
            let from = utf8_percent_encode(&token, ESCAPED);
            let url = format!("{}?limit={PAGE_SIZE}&continue={from}{query}", collection.0);
            let mut page: Value = self.get(&url, accept).await?.json()?;
            kept.extend(value::items_mut(&mut page, "items").map(|it| keep(it.take())));
            token = text(&page["metadata"]["continue"]).into();
            if token.is_empty() {
                return Ok(kept);
            }
        }
    }

    pub fn dry_run(&self, run: &DryRun) -> Result<Reply, ClusterError> {
        let (method, content_type) = match run.verb {
            Verb::Create => (Method::POST, JSON),
            Verb::Replace => (Method::PUT, JSON),
            Verb::Apply { .. } => (Method::PATCH, "application/apply-patch+yaml"),
            Verb::StrategicPatch => (Method::PATCH, "application/strategic-merge-patch+json"),
            Verb::MergePatch => (Method::PATCH, "application/merge-patch+json"),
            Verb::JsonPatch => (Method::PATCH, "application/json-patch+json"),
        };
        let manager = utf8_percent_encode(run.manager, ESCAPED);
        let mut url = format!("{}?fieldManager={manager}", run.address.0);
        url.extend((run.verb == Verb::Apply { force: true }).then_some("&force=true"));
        url.extend(run.is_strict.then_some("&fieldValidation=Strict"));
        let headers = [(header::ACCEPT, JSON), (header::CONTENT_TYPE, content_type)];
        let body = run.body.to_string();
        wait(self.send(Call {
            method: &method,
            url: &url,
            headers: &headers,
            body: body.as_bytes(),
        }))
    }
}
