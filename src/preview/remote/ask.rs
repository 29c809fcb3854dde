//! Sends a previewed change as kubectl would, but as a dry run.

use std::sync::Arc;

use http::{StatusCode, header};
use serde_json::json;

use super::differences::{Difference, differences};
use super::stored::{self, Stored};
use crate::preview::pairing::Pair;
use crate::preview::request::{ClientSide, Request};
use crate::preview::{Mode, Outcome, Preview, Subresource};
use crate::schema::{Schema, history};
use crate::source::cluster::{Address, Cluster, ClusterError, DryRun, Reply, Verb};
use crate::value::{self, Value};

/// A change, and what fieldguide expects of it.
#[derive(Debug, Clone)]
pub struct Question {
    pub schema: Arc<Schema>,
    pub pair: Pair,
    pub preview: Preview,
}

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error("no server does a structured merge; choose another mode")]
    NoSuchRequest,
    #[error("the change cannot be sent: {0}")]
    Unsendable(String),
    #[error(transparent)]
    Stored(Box<Stored>),
    #[error("the dry run was sent, but whether the server stored it could not be checked: {0}")]
    Unchecked(ClusterError),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
}

/// The server's answer, held against the preview.
#[derive(Debug, Clone)]
pub struct Verdict {
    pub outcome: Outcome,
    pub expected: Outcome,
    pub object: Option<Value>,
    pub refusal: Option<Refusal>,
    /// Empty unless both have a result.
    pub differences: Vec<Difference>,
    /// The server's warnings.
    pub warnings: Vec<String>,
    /// Why the two may differ through no fault of the preview.
    pub notes: Vec<&'static str>,
    /// The server's words may quote a Secret's values.
    pub is_secret: bool,
}

#[derive(Debug, Clone)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    pub fields: Vec<String>,
}

impl Verdict {
    pub fn agrees(&self) -> bool {
        self.outcome == self.expected && self.differences.is_empty()
    }
}

impl Question {
    /// What to say before it is sent. kube-apiserver honours a dry run for its own kinds and for
    /// CRDs, but it takes rights that few users have to tell a CRD from an aggregated API.
    pub fn risk(&self) -> Option<String> {
        let group = &self.pair.target.group;
        (!history::is_built_in(group)).then(|| {
            format!(
                "{group} is not built into Kubernetes. If an aggregated API serves it, and not a \
                 CRD, that may ignore the dry run and store the change."
            )
        })
    }

    pub fn ask(&self, cluster: &Cluster) -> Result<Verdict, AskError> {
        let Self { schema, pair, preview } = self;
        let is_named = !pair.target.name.is_empty();
        let current = if is_named { cluster.object(&pair.target.address(schema)?)? } else { None };
        let reply = cluster.dry_run(&self.request(current.as_ref())?)?;
        let (outcome, object, refusal) = read(&reply)?;
        if let Some(answer) = &object {
            let stored = stored::check(cluster, schema, preview, current.as_ref(), answer);
            if let Some(stored) = stored.map_err(AskError::Unchecked)? {
                return Err(AskError::Stored(Box::new(stored)));
            }
        }
        let differences = preview.object.as_ref().zip(object.as_ref()).map(|(ours, theirs)| {
            let request = Request::new(schema, pair, &preview.options, jiff::Timestamp::now());
            let scale = |object: &Value| json!({"spec": {"replicas": request.replicas(object)}});
            match preview.options.subresource {
                Some(Subresource::Scale) => {
                    differences(schema, &pair.target, &scale(ours), &scale(theirs))
                }
                _ => differences(schema, &pair.target, ours, theirs),
            }
        });
        let stale = "The live object here is not the one that the cluster has now.";
        let migration =
            "kubectl migrates ownership in several writes; the dry run is only the first.";
        let notes = [(current != pair.live, stale), (preview.options.migrate, migration)];
        Ok(Verdict {
            outcome,
            expected: preview.outcome,
            object,
            refusal,
            differences: differences.unwrap_or_default(),
            warnings: warnings(&reply),
            notes: notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect(),
            is_secret: pair.target.is_secret(),
        })
    }

    fn request(&self, current: Option<&Value>) -> Result<DryRun<'_>, AskError> {
        let (target, options) = (&self.pair.target, &self.preview.options);
        let unsendable = |cause: &dyn ToString| AskError::Unsendable(cause.to_string());
        let request = Request::new(&self.schema, &self.pair, options, jiff::Timestamp::now());
        let mut body = request.change().map_err(|it| unsendable(&it))?;
        if !options.mode.is_patch() && !body["metadata"].is_object() {
            return Err(unsendable(&"its metadata is not a map"));
        }
        if options.subresource == Some(Subresource::Scale) && !options.mode.is_patch() {
            (body["apiVersion"], body["kind"]) = (json!("autoscaling/v1"), json!("Scale"));
        }
        let (verb, body) = match (options.mode, current) {
            (Mode::Structured, _) => return Err(AskError::NoSuchRequest),
            (Mode::ServerSide, _) => (Verb::Apply { force: options.force }, body),
            (Mode::Strategic, _) => (Verb::StrategicPatch, body),
            (Mode::Merge, _) => (Verb::MergePatch, body),
            (Mode::Json, _) => (Verb::JsonPatch, body),
            (Mode::Update, None) => (Verb::Create, body),
            (Mode::Update, Some(live)) => {
                let version = live["metadata"]["resourceVersion"].clone();
                value::map_at(&mut body, "metadata").entry("resourceVersion").or_insert(version);
                (Verb::Replace, body)
            }
            (Mode::ClientSide, live) => {
                match request.client_side_request(&body, live).map_err(|it| unsendable(&it))? {
                    ClientSide::Create(object) => (Verb::Create, object),
                    ClientSide::MergePatch(patch) => (Verb::MergePatch, patch),
                    ClientSide::StrategicPatch(patch) => (Verb::StrategicPatch, patch),
                }
            }
        };
        let address = match (verb, options.subresource) {
            (_, Some(subresource)) => target.address(&self.schema)?.join(subresource.name()),
            (Verb::Create, None) => {
                Address::collection(target.served_kind(&self.schema)?, target.namespace.as_deref())
            }
            _ => target.address(&self.schema),
        }?;
        let manager = options.manager_name(current.is_none());
        Ok(DryRun {
            address,
            verb,
            manager,
            is_strict: options.field_validation() == crate::preview::FieldValidation::Strict,
            body,
        })
    }
}

/// A refusal of the change is an answer. A server that could not look at it has given none.
fn read(reply: &Reply) -> Result<(Outcome, Option<Value>, Option<Refusal>), ClusterError> {
    match reply.status.as_u16() {
        200..=299 => return Ok((Outcome::Applied, Some(reply.json()?), None)),
        300..=399 | 401 | 429 | 502.. => return Err(reply.error()),
        _ => {}
    }
    let status = reply.refusal();
    let causes = value::items(&status["details"]["causes"]);
    let is_conflict = causes.iter().any(|cause| cause["reason"] == "FieldManagerConflict");
    let refusal = Refusal {
        status: reply.status,
        message: value::text(&status["message"]).into(),
        fields: causes.iter().filter_map(|it| it["field"].as_str().map(Into::into)).collect(),
    };
    Ok((if is_conflict { Outcome::Conflict } else { Outcome::Invalid }, None, Some(refusal)))
}

/// Each header reads `299 - "text"`.
fn warnings(reply: &Reply) -> Vec<String> {
    let headers = reply.headers.get_all(header::WARNING).iter();
    let texts = headers.map(|header| String::from_utf8_lossy(header.as_bytes()));
    texts.filter_map(|text| serde_json::from_str(text.splitn(3, ' ').nth(2)?).ok()).collect()
}
