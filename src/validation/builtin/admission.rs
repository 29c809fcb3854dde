//! Webhook configurations, admission policies and their bindings.

use super::prelude::*;
use crate::validation::cel;

const CEL: &str =
    "the types in its CEL expressions (`expression`, `messageExpression`, `valueExpression`)";

pub const WEBHOOK_PATH: &Syntax =
    &Syntax::new("a / and then DNS names with single slashes", |text| {
        let segments = text.strip_prefix('/').map(|rest| rest.strip_suffix('/').unwrap_or(rest));
        text.is_empty() || text == "/" || segments.is_some_and(|it| it.split('/').all(is_subdomain))
    });
const EXPRESSION: &Syntax = &Syntax::new("valid CEL", |text| cel::syntax_error(text).is_none());
const KNOWN_VARIABLES: &Syntax =
    &Syntax::new("CEL with only the variables of admission, such as object and request", |text| {
        cel::unknown_variables(text, &VARIABLES).is_empty()
    });
const KNOWN_REQUEST_FIELDS: &Syntax = &Syntax::new(
    "CEL with only the fields that request has, such as operation and userInfo.groups",
    |text| cel::mentioned_fields(text, "request").iter().all(is_in_request),
);
const CEL_NAME: &Syntax =
    &Syntax::new("a CEL identifier", |text| is_identifier(text) && !cel::is_reserved(text));
const ONE_LINE: &Syntax = &Syntax::new("one line of text", |text| {
    !text.trim().is_empty() && !text.trim().contains(['\n', '\r'])
});
const AUDIT_KEY: &Syntax = &Syntax::new("up to 63 letters, digits and inner - _ .", |text| {
    !text.contains('/') && is_qualified(text)
});
const PARAM_VERSION: &Syntax = &Syntax::new("a version, or group/version", |text| {
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    (group.is_empty() || is_subdomain(group)) && LETTER_LABEL.holds(version)
});
pub const KIND_NAME: &Syntax =
    &Syntax::new("the name of a kind", |text| LETTER_LABEL.holds(&text.to_lowercase()));

const MUTATED: &[&str] = &["CREATE", "UPDATE", "CONNECT", "*"];
const VARIABLES: [&str; 7] =
    ["object", "oldObject", "request", "namespaceObject", "params", "authorizer", "variables"];

fn is_in_request(path: &cel::FieldPath) -> bool {
    let names: Vec<_> = path.iter().map_while(Option::as_deref).collect();
    let (name, known) = match names[..] {
        [name] => (
            name,
            "kind resource subResource requestKind requestResource requestSubResource name \
             namespace operation userInfo dryRun options",
        ),
        ["kind" | "requestKind", name] => (name, "group version kind"),
        ["resource" | "requestResource", name] => (name, "group version resource"),
        ["userInfo", name] => (name, "username uid groups extra"),
        _ => return true,
    };
    known.split(' ').any(|it| it == name)
}

pub const ALONE: &str = "may hold nothing beside *";

pub fn has_lone_wildcard(it: At) -> bool {
    let items = value::items(it.value);
    items.len() == 1 || items.iter().all(|it| *it != "*")
}

pub const TABLE: Table = &[
    (
        &[
            "admissionregistration.v1.MutatingWebhookConfiguration",
            "admissionregistration.v1.ValidatingWebhookConfiguration",
        ],
        &[unique("webhooks.name")],
    ),
    (
        &["admissionregistration.v1.MutatingWebhook", "admissionregistration.v1.ValidatingWebhook"],
        &[
            required("name"),
            text("name", FULL_DOMAIN),
            required("sideEffects"),
            among("sideEffects", &["None", "NoneOnDryRun"]),
            exempt("sideEffects"),
            range("timeoutSeconds", 1, 30),
            among("reinvocationPolicy", &["Never", "IfNeeded"]),
            required("admissionReviewVersions"),
            text("admissionReviewVersions", LETTER_LABEL),
            unique("admissionReviewVersions"),
            holds("admissionReviewVersions", "needs v1 or v1beta1", |it| {
                value::items(it.value).iter().any(|it| *it == "v1" || *it == "v1beta1")
            }),
        ],
    ),
    (
        &[
            "admissionregistration.v1.MutatingWebhook",
            "admissionregistration.v1.ValidatingWebhook",
            "admissionregistration.v1.ValidatingAdmissionPolicySpec",
            "admissionregistration.v1.MutatingAdmissionPolicySpec",
        ],
        &[max_items("matchConditions", 64), unique("matchConditions.name")],
    ),
    (
        &["admissionregistration.v1.MatchCondition"],
        &[required("name"), text("name", QUALIFIED_NAME)],
    ),
    (
        &[
            "admissionregistration.v1.MatchCondition",
            "admissionregistration.v1.Validation",
            "admissionregistration.v1.Variable",
        ],
        &[
            required("expression"),
            text("expression", EXPRESSION),
            text("expression", KNOWN_VARIABLES),
            text("expression", KNOWN_REQUEST_FIELDS),
            needs_cluster("expression", CEL),
        ],
    ),
    (
        &["admissionregistration.v1.WebhookClientConfig"],
        &[
            one_of(&["url", "service"]),
            text("url", WEBHOOK_URL),
            required("service.name"),
            required("service.namespace"),
            port("service.port"),
            text("service.path", WEBHOOK_PATH),
        ],
    ),
    (
        &[
            "admissionregistration.v1.RuleWithOperations",
            "admissionregistration.v1.NamedRuleWithOperations",
        ],
        &[
            required("operations"),
            holds("operations", ALONE, has_lone_wildcard),
            required("apiGroups"),
            holds("apiGroups", ALONE, has_lone_wildcard),
            required("apiVersions"),
            text("apiVersions", NOT_EMPTY),
            holds("apiVersions", ALONE, has_lone_wildcard),
            required("resources"),
            text("resources", NOT_EMPTY),
            holds("resources", "may not list what one of its wildcards covers", has_no_overlap),
            among("scope", &["*", "Cluster", "Namespaced"]),
            text("resourceNames", PATH_SEGMENT),
            unique("resourceNames"),
        ],
    ),
    (
        &["admissionregistration.v1.ValidatingAdmissionPolicySpec"],
        &[
            required("validations").when(&[Unset("auditAnnotations")]),
            text("validations.message", ONE_LINE),
            text("validations.messageExpression", EXPRESSION),
            needs_cluster("validations.messageExpression", CEL),
            among("validations.reason", &["Forbidden", "Invalid", "RequestEntityTooLarge"]),
            max_items("auditAnnotations", 20),
            required("auditAnnotations.key"),
            text("auditAnnotations.key", AUDIT_KEY),
            unique("auditAnnotations.key"),
            required("auditAnnotations.valueExpression"),
            text("auditAnnotations.valueExpression", EXPRESSION),
            needs_cluster("auditAnnotations.valueExpression", CEL),
        ],
    ),
    (
        &["admissionregistration.v1.MutatingAdmissionPolicySpec"],
        &[
            required("mutations"),
            required("reinvocationPolicy"),
            among("reinvocationPolicy", &["Never", "IfNeeded"]),
            among("matchConstraints.resourceRules.operations", MUTATED),
        ],
    ),
    (
        &["admissionregistration.v1.MutatingAdmissionPolicyBindingSpec"],
        &[among("matchResources.resourceRules.operations", MUTATED)],
    ),
    (
        &["admissionregistration.v1.Mutation"],
        &[
            required("patchType"),
            among("patchType", &["ApplyConfiguration", "JSONPatch"]),
            required("jsonPatch").when(&[Is("patchType", &["JSONPatch"])]),
            forbidden("jsonPatch").when(&[Is("patchType", &["ApplyConfiguration"])]),
            required("applyConfiguration").when(&[Is("patchType", &["ApplyConfiguration"])]),
            forbidden("applyConfiguration").when(&[Is("patchType", &["JSONPatch"])]),
        ],
    ),
    (
        &["admissionregistration.v1.ApplyConfiguration", "admissionregistration.v1.JSONPatch"],
        &[
            required("expression"),
            needs_cluster("expression", "whether a mutation's `expression` compiles"),
        ],
    ),
    (
        &[
            "admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec",
            "admissionregistration.v1.MutatingAdmissionPolicyBindingSpec",
        ],
        &[required("policyName"), text("policyName", DNS_SUBDOMAIN)],
    ),
    (
        &[
            "admissionregistration.v1.ValidatingAdmissionPolicySpec",
            "admissionregistration.v1.MutatingAdmissionPolicySpec",
        ],
        &[
            required("matchConstraints"),
            required("matchConstraints.resourceRules"),
            required("variables.name"),
            text("variables.name", CEL_NAME),
            required("paramKind.apiVersion"),
            text("paramKind.apiVersion", PARAM_VERSION),
            required("paramKind.kind"),
            text("paramKind.kind", KIND_NAME),
        ],
    ),
    (
        &["admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec"],
        &[
            required("validationActions"),
            unique("validationActions"),
            holds("validationActions", "may not hold both Deny and Warn", |it| {
                !["Deny", "Warn"]
                    .iter()
                    .all(|action| value::items(it.value).iter().any(|it| it == action))
            }),
        ],
    ),
    (
        &["admissionregistration.v1.ParamRef"],
        &[
            one_of(&["name", "selector"]),
            text("name", PATH_SEGMENT),
            required("parameterNotFoundAction"),
            among("parameterNotFoundAction", &["Allow", "Deny"]),
        ],
    ),
];

/// The server looks only at the wildcards that come before an entry.
fn has_no_overlap(it: At) -> bool {
    let resources: Vec<_> = value::items(it.value).iter().map(value::text).collect();
    let is_covered = |(index, resource): (usize, &&str)| {
        let Some((name, sub)) = resource.split_once('/') else { return false };
        resources[..index].iter().any(|it| *it == format!("{name}/*") || *it == format!("*/{sub}"))
    };
    let last_plain = resources.iter().rfind(|it| !it.contains('/'));
    let has_both = resources.contains(&"*") && last_plain.is_some_and(|it| *it != "*");
    (resources.len() == 1 || !resources.contains(&"*/*"))
        && !has_both
        && !resources.iter().enumerate().any(is_covered)
}
