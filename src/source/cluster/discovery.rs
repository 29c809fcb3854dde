//! Which API versions a server has, and the resources in each.

use std::collections::BTreeMap;

use futures_util::StreamExt;
use futures_util::future::try_join3;
use http::header;
use serde::{Deserialize, Serialize};

use super::client::{Batch, JSON, as_they_end};
use super::{Cluster, ClusterError};
use crate::schema::model::Resource;
use crate::value::{Value, items, text};

/// Since 1.27 a server can list all resources in one answer. An older one lists only its groups.
const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
    application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    /// `1.34.3`, if the server tells.
    pub release: Option<String>,
    /// The core group first.
    pub versions: Vec<ApiVersion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ApiVersion {
    /// `apps/v1`.
    pub name: String,
    pub is_preferred: bool,
    /// Each with the name of its kind; or why they are not known.
    pub resources: Result<Vec<(String, Resource)>, String>,
}

/// `api/v1` or `apis/apps/v1`.
pub fn root(api_version: &str) -> String {
    format!("{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

impl Cluster {
    pub(super) async fn discover(&self) -> Result<Discovery, ClusterError> {
        let (core, named, release) =
            try_join3(self.versions("/api"), self.versions("/apis"), self.release()).await?;
        Ok(Discovery { release, versions: [core, named].concat() })
    }

    async fn release(&self) -> Result<Option<String>, ClusterError> {
        let info: Value = self.get("/version", JSON).await?.json().unwrap_or_default();
        Ok(info["gitVersion"].as_str().map(|it| it.trim_start_matches('v').into()))
    }

    async fn versions(&self, url: &str) -> Result<Vec<ApiVersion>, ClusterError> {
        let list: Value = self.get(url, AGGREGATED).await?.json()?;
        if list["kind"] == "APIGroupDiscoveryList" {
            return Ok(items(&list["items"]).iter().flat_map(aggregated_group).collect());
        }
        let core = items(&list["versions"]).iter().map(|name| (text(name), true));
        let named = items(&list["groups"]).iter().flat_map(|group| {
            let preferred = text(&group["preferredVersion"]["groupVersion"]);
            let names = items(&group["versions"]).iter().map(|it| text(&it["groupVersion"]));
            names.map(move |name| (name, name == preferred))
        });
        let batch = Batch::new(self);
        let version = async |(name, is_preferred): (&str, bool)| {
            let reply = batch.get(&format!("/{}", root(name)), &[(header::ACCEPT, JSON)]).await;
            let list = reply.and_then(|it| it.json());
            let resources = list.map(|it| listed_resources(&it)).map_err(|it| it.to_string());
            ApiVersion { name: name.into(), is_preferred, resources }
        };
        let by_index: BTreeMap<_, _> = as_they_end(core.chain(named).map(version)).collect().await;
        Ok(by_index.into_values().collect())
    }
}

/// The versions of one group, which the server lists in its order of preference.
fn aggregated_group(group: &Value) -> impl Iterator<Item = ApiVersion> {
    let prefix = text(&group["metadata"]["name"]);
    let resource = |it: &Value| {
        let has_status = items(&it["subresources"]).iter().any(|it| it["subresource"] == "status");
        let names = [&it["responseKind"]["kind"], &it["resource"], &it["singularResource"]];
        resource(names, &it["shortNames"], it["scope"] == "Namespaced", has_status)
    };
    items(&group["versions"]).iter().enumerate().map(move |(index, version)| ApiVersion {
        name: format!("{prefix}/{}", text(&version["version"])).trim_start_matches('/').into(),
        is_preferred: index == 0,
        resources: match text(&version["freshness"]) {
            "Stale" => Err("the service behind it does not answer the API server".into()),
            _ => Ok(items(&version["resources"]).iter().map(resource).collect()),
        },
    })
}

/// In an `APIResourceList`, subresources stand among the resources, as `pods/status`.
fn listed_resources(list: &Value) -> Vec<(String, Resource)> {
    let all = items(&list["resources"]);
    let resource = |it: &Value| {
        let status = format!("{}/status", text(&it["name"]));
        let has_status = all.iter().any(|other| other["name"] == status);
        let names = [&it["kind"], &it["name"], &it["singularName"]];
        resource(names, &it["shortNames"], it["namespaced"] == true, has_status)
    };
    all.iter().filter(|it| !text(&it["name"]).contains('/')).map(resource).collect()
}

fn resource(
    names: [&Value; 3],
    short_names: &Value,
    namespaced: bool,
    has_status: bool,
) -> (String, Resource) {
    let [kind, plural, singular] = names.map(text);
    let singular = Some(singular).filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case(kind));
    let resource = Resource {
        plural: plural.into(),
        aliases: items(short_names).iter().map(text).chain(singular).map(Into::into).collect(),
        namespaced: Some(namespaced),
        has_status,
        served: true,
        ..Resource::default()
    };
    (kind.into(), resource)
}
