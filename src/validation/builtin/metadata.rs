//! Names, labels, annotations and selectors.

use super::prelude::*;
use crate::schema::Node;

pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

/// The kinds whose names are no DNS subdomains.
const LABEL_NAMED: &[&str] = &["Namespace"];
const FREELY_NAMED: &[&str] = &[
    "APIService",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ClusterTrustBundle",
    "Event",
    "IPAddress",
    "PodDisruptionBudget",
    "Role",
    "RoleBinding",
];
/// The kinds that mind `generateName` in a change too, in every release.
const ALWAYS_PREFIXED: &[&str] = &[
    "ConfigMap",
    "Ingress",
    "LimitRange",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Pod",
    "Secret",
    "ServiceAccount",
    "StorageClass",
];
/// The kinds that take any qualified name for a finalizer.
const LAX_FINALIZERS: &[&str] = &[
    "APIService",
    "CustomResourceDefinition",
    "Event",
    "Lease",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "PodDisruptionBudget",
    "RuntimeClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
];

pub const FINALIZER: &Syntax =
    &Syntax::new("a name with a domain, as example.com/cleanup", |text| {
        is_qualified(text) && (text.contains('/') || STANDARD_FINALIZERS.contains(&text))
    });

const NAME: Rule = text("metadata.name", DNS_SUBDOMAIN);
const PREFIX: Rule =
    holds("metadata.generateName", "must be the start of a valid name", starts_valid_name);

const PLAIN_PREFIX: Rule = holds("metadata.generateName", "may not hold / or %", |it| {
    !value::text(it.value).contains(['/', '%'])
});

macro_rules! with_common_rules {
    ($($rule:expr),* $(,)?) => {&[
        $($rule,)*
        required("metadata.name").when(&[Unset("metadata.generateName")]),
        text("metadata.namespace", DNS_LABEL),
        keys("metadata.labels", QUALIFIED_NAME),
        text("metadata.labels", LABEL_VALUE),
        keys("metadata.annotations", ANY_CASE_QUALIFIED_NAME),
        ANNOTATION_SIZE,
        holds("metadata.finalizers", "may not hold both orphan and foregroundDeletion", |it| {
            !["orphan", "foregroundDeletion"].iter().all(|name| value::items(it.value).iter().any(|it| it == name))
        }),
        finds("metadata.finalizers", "may not be added to an object that is being deleted", late_finalizers),
        required("metadata.ownerReferences.apiVersion"),
        text("metadata.ownerReferences.apiVersion", GROUP_VERSION),
        required("metadata.ownerReferences.kind"),
        required("metadata.ownerReferences.name"),
        required("metadata.ownerReferences.uid"),
        holds("metadata.ownerReferences.kind", "may not be Event", |it| {
            *it.value != "Event" || it.parent["apiVersion"] != "v1"
        }),
        holds("metadata.ownerReferences", "may have only one controller", |it| {
            value::items(it.value).iter().filter(|it| it["controller"] == true).count() <= 1
        }),
    ]};
}

const BUILT_IN: &[Rule] = with_common_rules![
    text("metadata.name", DNS_LABEL).when(&[Kind(LABEL_NAMED)]),
    text("metadata.name", DNS_LABEL).when(&[Kind(&["StatefulSet"])]).since(27),
    text("metadata.name", LETTER_LABEL).when(&[Kind(&["Service"])]).until(35),
    text("metadata.name", DNS_LABEL).when(&[Kind(&["Service"])]).since(36),
    text("metadata.name", PATH_SEGMENT).when(&[Kind(FREELY_NAMED)]),
    NAME.when(&[NotKind(LABEL_NAMED), NotKind(FREELY_NAMED), NotKind(&["Service", "StatefulSet"])]),
    PREFIX.when(&[Creating]),
    PREFIX.when(&[Kind(ALWAYS_PREFIXED)]),
    PLAIN_PREFIX.when(&[NotKind(ALWAYS_PREFIXED), WasSet("metadata.name")]),
    text("metadata.finalizers", FINALIZER).when(&[NotKind(LAX_FINALIZERS)]),
    text("metadata.finalizers", QUALIFIED_NAME).when(&[Kind(LAX_FINALIZERS)]),
];

const CUSTOM: &[Rule] = with_common_rules![
    NAME,
    PREFIX,
    text("metadata.finalizers", QUALIFIED_NAME),
    text("metadata.finalizers", FINALIZER).warns(),
];

/// For kinds whose own server decides what a name is.
const OTHER: &[Rule] = with_common_rules![text("metadata.name", PATH_SEGMENT)];

/// The rules for an object inside a custom resource, which needs no name.
pub fn of_embedded() -> impl Iterator<Item = &'static Rule> {
    const OWN: &[Rule] = &[
        required("apiVersion"),
        text("apiVersion", GROUP_VERSION),
        required("kind"),
        text("kind", super::admission::KIND_NAME),
        text("metadata.name", PATH_SEGMENT),
        PLAIN_PREFIX,
        text("metadata.finalizers", QUALIFIED_NAME),
    ];
    OWN.iter().chain(OTHER.iter().filter(|rule| rule.field != "metadata.name"))
}

/// The rules for the metadata of a whole object of this type.
pub fn of_object(root: Node, is_custom: bool) -> &'static [Rule] {
    match is_custom {
        true => CUSTOM,
        // These are questions, and nothing stores them.
        false if root.name().is_some_and(|name| name.ends_with("Review")) => &[],
        false if super::covers(root) => BUILT_IN,
        false => OTHER,
    }
}

const ANNOTATION_SIZE: Rule =
    holds("metadata.annotations", "may hold at most 256 KiB in all", |it| {
        let sizes = value::entries(it.value).map(|(key, text)| key.len() + value::text(text).len());
        sizes.sum::<usize>() <= MAX_ANNOTATION_BYTES
    })
    .mend("client-side apply keeps a copy of the whole file there, and server-side apply does not");

/// Whether the prefix passes for a name of its kind, were a last dash a letter.
fn starts_valid_name(it: At) -> bool {
    let prefix = value::text(it.value);
    let name = prefix
        .strip_suffix('-')
        .filter(|it| !it.is_empty())
        .map_or(prefix.into(), |it| format!("{it}a"));
    let subject = it.owner.subject;
    let rules = of_object(subject.root, subject.kind.is_some_and(|kind| kind.custom)).iter();
    let mut rules = rules.filter(|rule| {
        rule.field == "metadata.name" && rule.concerns(it.owner.kind(), subject.release)
    });
    rules.all(|rule| match rule.check {
        crate::validation::rule::Check::Text(syntax) => syntax.holds(&name),
        _ => true,
    })
}

fn late_finalizers<'v>(object: &Owner<'v>) -> Vec<&'v Value> {
    let Some(old) = object.old.filter(|old| is_set(&old["metadata"]["deletionTimestamp"])) else {
        return Vec::new();
    };
    let mut finalizers = object.all("metadata.finalizers");
    finalizers.retain(|it| !value::items(&old["metadata"]["finalizers"]).contains(it));
    finalizers
}

/// Whether a label selector matches these labels.
pub fn selects(selector: &Value, labels: &Value) -> bool {
    let is_met = |term: &Value| {
        let label = labels.get(value::text(&term["key"]));
        let is_listed = label.is_some_and(|it| value::items(&term["values"]).contains(it));
        match value::text(&term["operator"]) {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label.is_some(),
            "DoesNotExist" => label.is_none(),
            _ => true,
        }
    };
    value::entries(&selector["matchLabels"]).all(|(key, value)| labels[key] == *value)
        && value::items(&selector["matchExpressions"]).iter().all(is_met)
}

pub const TABLE: Table = &[
    (
        &["core.v1.PodTemplateSpec", "core.v1.PersistentVolumeClaimTemplate"],
        &[
            keys("metadata.labels", QUALIFIED_NAME),
            text("metadata.labels", LABEL_VALUE),
            keys("metadata.annotations", ANY_CASE_QUALIFIED_NAME),
            Rule { mend: None, ..ANNOTATION_SIZE },
        ],
    ),
    (
        &["meta.v1.LabelSelector"],
        &[keys("matchLabels", QUALIFIED_NAME), text("matchLabels", LABEL_VALUE)],
    ),
    (
        &["meta.v1.LabelSelectorRequirement"],
        &[
            required("key"),
            text("key", QUALIFIED_NAME),
            required("operator"),
            among("operator", &["In", "NotIn", "Exists", "DoesNotExist"]),
            required("values").when(&[Is("operator", &["In", "NotIn"])]),
            forbidden("values").when(&[Is("operator", &["Exists", "DoesNotExist"])]),
            text("values", LABEL_VALUE).since(27),
        ],
    ),
];
