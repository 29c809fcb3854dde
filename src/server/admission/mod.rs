//! What a cluster's own configuration says to a valid object.

mod matching;
mod pod_security;
mod pod_standards;
mod policy;

use std::borrow::Cow;

use serde_json::json;

use self::matching::Match;
use super::{Endpoint, Subresource};
use crate::schema::Kind;
use crate::schema::admission::{Admission, GROUP, MUTATING_POLICY, WEBHOOKS};
use crate::schema::model::Resource;
use crate::server::Server;
use crate::validation::Findings;
use crate::value::{self, Value, text};

/// A write, as admission sees it.
struct Request<'a> {
    server: Server<'a>,
    admission: &'a Admission,
    kind: &'a Kind,
    resource: &'a Resource,
    subresource: Option<Subresource>,
    object: &'a Value,
    old: Option<&'a Value>,
    /// `None` outside all namespaces.
    namespace: Option<&'a str>,
    /// The Namespace of that name, if it is known.
    namespace_object: Option<Value>,
}

impl Endpoint<'_> {
    pub(super) fn admit(self, object: &Value, old: Option<&Value>, findings: &mut Findings) {
        let Some((admission, kind)) = self.server.schema.admission.as_ref().zip(self.kind) else {
            return;
        };
        let Some(resource) = &kind.resource else { return };
        // Preparing it can leave gaps, which the server's Go types would not have.
        let mut object = object.clone();
        self.decode(&mut object);
        let object = &object;
        let namespace = (resource.namespaced != Some(false))
            .then(|| object["metadata"]["namespace"].as_str().unwrap_or(&admission.namespace));
        let namespaces = admission.objects("v1", "Namespace").unwrap_or_default();
        let namespace_object =
            namespaces.iter().find(|it| it["metadata"]["name"].as_str() == namespace);
        let request = Request {
            server: self.server,
            admission,
            kind,
            resource,
            subresource: self.subresource,
            object,
            old,
            namespace,
            namespace_object: namespace_object.map(|it| stored(self.server, it).into_owned()),
        };
        pod_security::admit(&request, findings);
        // So that nobody can lock themselves out, these are spared.
        let is_registered = kind.group == GROUP;
        if !is_registered || !kind.name.contains("AdmissionPolicy") {
            policy::admit(&request, findings);
        }
        if !is_registered {
            name_what_is_not_run(&request, findings);
        }
    }
}

/// An object from a file, with the defaults that it would have in a cluster.
fn stored<'v>(server: Server, object: &'v Value) -> Cow<'v, Value> {
    let Some(kind) = server.schema.kind(text(&object["apiVersion"]), text(&object["kind"])) else {
        return Cow::Borrowed(object);
    };
    let mut object = object.clone();
    server.endpoint(kind.ty).decode(&mut object);
    Cow::Owned(object)
}

fn name_what_is_not_run(request: &Request, findings: &mut Findings) {
    for configuration in WEBHOOKS.into_iter().flat_map(|kind| request.admission.registered(kind)) {
        for webhook in value::items(&configuration["webhooks"]) {
            let resources = json!({
                "resourceRules": webhook["rules"],
                "namespaceSelector": webhook["namespaceSelector"],
                "objectSelector": webhook["objectSelector"],
                "matchPolicy": webhook["matchPolicy"],
            });
            let has_rules = !value::items(&webhook["rules"]).is_empty();
            if has_rules
                && request.matches(&resources) != Match::No
                && !policy::is_ruled_out(request, webhook)
            {
                let sort =
                    if configuration["kind"] == WEBHOOKS[0] { "mutating" } else { "validating" };
                findings.unchecked.push(format!("the {sort} webhook {}", text(&webhook["name"])));
            }
        }
    }
    for policy in request.admission.registered(MUTATING_POLICY) {
        if request.matches(&policy["spec"]["matchConstraints"]) != Match::No {
            findings
                .unchecked
                .push(format!("the mutating policy {}", text(&policy["metadata"]["name"])));
        }
    }
}

impl Request<'_> {
    fn operation(&self) -> &'static str {
        if self.old.is_some() { "UPDATE" } else { "CREATE" }
    }

    fn is(&self, group: &str, kind: &str) -> bool {
        self.kind.group == group && self.kind.name == kind
    }

    fn unknown_namespace(&self) -> String {
        format!("the Namespace {} is not known", self.namespace.unwrap_or_default())
    }
}
