//! What a cluster holds that decides whether it admits an object.

use serde_json::Value;

pub const GROUP: &str = "admissionregistration.k8s.io";
pub const POLICY: &str = "ValidatingAdmissionPolicy";
pub const BINDING: &str = "ValidatingAdmissionPolicyBinding";
pub const WEBHOOKS: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
pub const MUTATING_POLICY: &str = "MutatingAdmissionPolicy";

/// Namespaces, policies, their bindings and params, and webhook configurations.
#[derive(Debug, Clone, Default)]
pub struct Admission {
    /// By apiVersion and kind. A kind that is here is known in full, even if it has no objects.
    known: Vec<(String, String, Vec<Value>)>,
    /// The namespace of objects that state none.
    pub namespace: String,
}

impl Admission {
    pub fn new(namespace: &str) -> Self {
        Self { known: Vec::new(), namespace: namespace.into() }
    }

    /// Each takes the place of an earlier one with its name.
    pub fn add(&mut self, api_version: &str, kind: &str, objects: Vec<Value>) {
        let index = self.known.iter().position(|it| it.0 == api_version && it.1 == kind);
        let Some(index) = index else {
            return self.known.push((api_version.into(), kind.into(), objects));
        };
        let all = &mut self.known[index].2;
        for object in objects {
            let is_same = |it: &Value, key| it["metadata"][key] == object["metadata"][key];
            all.retain(|it| !is_same(it, "name") || !is_same(it, "namespace"));
            all.push(object);
        }
    }

    /// `None` if nothing is known of the kind.
    pub fn objects(&self, api_version: &str, kind: &str) -> Option<&[Value]> {
        let known = self.known.iter().find(|it| it.0 == api_version && it.1 == kind);
        known.map(|it| it.2.as_slice())
    }

    /// The objects of one of [`GROUP`]'s kinds, in any version.
    pub fn registered(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.known
            .iter()
            .filter(move |it| it.0.starts_with(GROUP) && it.1 == kind)
            .flat_map(|it| &it.2)
    }

    pub fn knows_webhooks(&self) -> bool {
        WEBHOOKS.iter().all(|kind| self.known.iter().any(|it| it.1 == *kind))
    }

    pub fn bindings_of(&self, policy: &Value) -> impl Iterator<Item = &Value> {
        self.registered(BINDING).filter(|it| it["spec"]["policyName"] == policy["metadata"]["name"])
    }
}
