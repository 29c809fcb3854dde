//! The server's OpenAPI documents, from the cache where its hash allows.

use futures_util::StreamExt;
use http::{StatusCode, header};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::client::{Batch, JSON, as_they_end};
use super::discovery::{ApiVersion, Discovery, root};
use super::gap::{EVERYTHING, State};
use super::{Cluster, ClusterError};
use crate::source::progress::{Progress, Stage};
use crate::value::{Value, text};

/// A document that the server offers.
pub struct Offer {
    /// The API version that it describes.
    pub subject: String,
    pub path: String,
    /// `None` if only asking for it tells whether it has changed.
    pub hash: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub subject: String,
    pub path: String,
    pub hash: String,
    pub json: String,
}

#[derive(Default)]
pub struct Haul {
    pub documents: Vec<Document>,
    /// Each with its subject.
    pub failures: Vec<(String, State, ClusterError)>,
}

/// One document for each working API version, or else the one of OpenAPI v2.
pub fn offers(index: Option<&Value>, discovery: &Discovery) -> Vec<Offer> {
    let Some(index) = index else {
        return vec![Offer { subject: EVERYTHING.into(), path: "/openapi/v2".into(), hash: None }];
    };
    let offer = |version: &ApiVersion| {
        let root = root(&version.name);
        let hash = text(&index["paths"][&root]["serverRelativeURL"]).split_once("?hash=");
        Offer {
            subject: version.name.clone(),
            path: format!("/openapi/v3/{root}"),
            hash: hash.map(|(_, hash)| hash.into()),
        }
    };
    // Older servers, sound as they are, publish no v3 document for this one.
    let is_unpublished = |version: &ApiVersion| {
        version.name == "apiregistration.k8s.io/v1" && index["paths"][root(&version.name)].is_null()
    };
    discovery
        .versions
        .iter()
        .filter(|it| it.resources.is_ok() && !is_unpublished(it))
        .map(offer)
        .collect()
}

impl Cluster {
    /// `None` if the server has no OpenAPI v3, or keeps it from this user.
    pub(super) async fn index(&self) -> Result<Option<Value>, ClusterError> {
        let reply = self.get("/openapi/v3", JSON).await?;
        match reply.status {
            StatusCode::NOT_FOUND | StatusCode::FORBIDDEN => Ok(None),
            _ => Ok(Some(reply.json::<Value>()?).filter(|it| it["paths"]["api/v1"].is_object())),
        }
    }

    /// Fails only if it is cancelled.
    pub(super) async fn gather(
        &self,
        offers: &[&Offer],
        haul: &mut Haul,
        progress: &Progress,
    ) -> Result<(), ClusterError> {
        let (cache, batch) = (Cache::of(self), Batch::new(self));
        let get = async |offer: &Offer| {
            let kept: Option<Document> = cache.read(&offer.path);
            let kept_hash = kept.as_ref().map(|it| it.hash.as_str());
            if kept.is_some() && kept_hash == offer.hash.as_deref() {
                return (kept, None);
            }
            match download(&batch, offer, kept_hash).await {
                Ok(Some(document)) => {
                    // A cache that cannot be written is reported once, with the graph.
                    let _ = cache.write(&offer.path, &document);
                    (Some(document), None)
                }
                Ok(None) => (kept, None),
                Err(error) => {
                    let state = if kept.is_some() { State::Outdated } else { State::LeftOut };
                    (kept, Some((offer.subject.clone(), state, error)))
                }
            }
        };
        let mut results = as_they_end(offers.iter().map(|offer| get(offer))).enumerate();
        while let Some((index, (_, (document, failure)))) = results.next().await {
            if progress.is_cancelled() {
                return Err(ClusterError::Cancelled);
            }
            progress.report(Stage::Documents { done: index + 1, total: offers.len() });
            haul.documents.extend(document);
            haul.failures.extend(failure);
        }
        haul.failures.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(())
    }
}

/// `None` if it is still the document with the hash `kept`.
async fn download(
    batch: &Batch<'_>,
    offer: &Offer,
    kept: Option<&str>,
) -> Result<Option<Document>, ClusterError> {
    let Offer { subject, path, hash } = offer;
    let url = hash.as_ref().map_or(path.clone(), |hash| format!("{path}?hash={hash}"));
    let mut headers = vec![(header::ACCEPT, JSON)];
    headers.extend(kept.filter(|_| hash.is_none()).map(|it| (header::IF_NONE_MATCH, it)));
    let reply = batch.get(&url, &headers).await?;
    if reply.status == StatusCode::NOT_MODIFIED {
        return Ok(None);
    }
    reply.json::<IgnoredAny>()?;
    let hash = hash.clone().or(reply.header(header::ETAG).map(Into::into));
    Ok(Some(Document {
        subject: subject.clone(),
        path: path.clone(),
        hash: hash.unwrap_or_else(|| format!("\"{:08x}\"", crc32fast::hash(&reply.body))),
        json: String::from_utf8_lossy(&reply.body).into(),
    }))
}
