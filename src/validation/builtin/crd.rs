//! A CustomResourceDefinition, apart from its schemas, which `validation::crd` checks.

use super::admission::KIND_NAME;
use super::prelude::*;
use crate::validation::syntax::uri::Uri;

const APPROVAL: &str = "api-approved.kubernetes.io";
const GROUP: &Syntax = &Syntax::new("a DNS name with a dot, as example.com", |it| {
    is_subdomain(it) && it.contains('.')
});
const DOTTED: &Syntax =
    &Syntax::new("a JSON path that starts with a dot", |it| it.starts_with('.'));
const IN_SPEC: &Syntax = &Syntax::new("a path under .spec", |it| it.starts_with(".spec."));
const IN_STATUS: &Syntax = &Syntax::new("a path under .status", |it| it.starts_with(".status."));
const IN_EITHER: &Syntax =
    &Syntax::new("a path under .spec or .status", |it| IN_SPEC.holds(it) || IN_STATUS.holds(it));
const PRINTABLE: &Syntax = &Syntax::new("one line of text", |it| !it.contains(char::is_control));
const WITH_WEBHOOK: &[When] = &[Is("spec.conversion.strategy", &["Webhook"])];

pub const TABLE: Table = &[(
    &["apiextensions.v1.CustomResourceDefinition"],
    &[
        holds("metadata.name", "must be spec.names.plural, a dot and spec.group", |it| {
            let [plural, group] = [&it.owner.new["spec"]["names"]["plural"], &it.owner.new["spec"]["group"]].map(value::text);
            plural.is_empty() || group.is_empty() || *it.value == format!("{plural}.{group}")
        }),
        text("spec.group", GROUP),
        holds("spec.group", "belongs to Kubernetes", is_approved)
            .mend("use your own domain, or annotate it with api-approved.kubernetes.io: a URL, or `unapproved`"),
        among("spec.scope", &["Namespaced", "Cluster"]),
        text("spec.names.plural", LETTER_LABEL),
        text("spec.names.singular", LETTER_LABEL),
        text("spec.names.shortNames", LETTER_LABEL),
        text("spec.names.categories", LETTER_LABEL),
        text("spec.names.kind", KIND_NAME),
        text("spec.names.listKind", KIND_NAME),
        holds("spec.names.listKind", "may not be the kind itself", |it| *it.value != it.parent["kind"]),
        holds("spec.preserveUnknownFields", "may not be true", |it| *it.value != true)
            .mend("set x-kubernetes-preserve-unknown-fields in the schema"),
        immutable("spec.scope"),
        immutable("spec.names.kind"),
        required("spec.group"),
        required("spec.scope"),
        required("spec.names.plural"),
        required("spec.names.kind"),
        required("spec.versions"),
        required("spec.versions.name"),
        text("spec.versions.name", LETTER_LABEL),
        unique("spec.versions.name"),
        holds("spec.versions", "needs exactly one version with `storage: true`", |it| {
            value::items(it.value).iter().filter(|it| it["storage"] == true).count() == 1
        }),
        holds("spec.versions", "may not lose a version that is in status.storedVersions", |it| {
            let mut stored = it.owner.old.into_iter().flat_map(|old| value::items(&old["status"]["storedVersions"]));
            stored.all(|name| value::items(it.value).iter().any(|it| it["name"] == *name))
        })
        .mend("set `served: false`, or first migrate its objects and take it out of the status"),
        required("spec.versions.schema"),
        required("spec.versions.schema.openAPIV3Schema"),
        holds("spec.versions.deprecationWarning", "needs `deprecated: true`", |it| it.parent["deprecated"] == true),
        text("spec.versions.deprecationWarning", PRINTABLE),
        max_bytes("spec.versions.deprecationWarning", 256),
        required("spec.versions.additionalPrinterColumns.name"),
        required("spec.versions.additionalPrinterColumns.type"),
        among("spec.versions.additionalPrinterColumns.type", &["integer", "number", "string", "boolean", "date"]),
        among(
            "spec.versions.additionalPrinterColumns.format",
            &["int32", "int64", "float", "double", "byte", "date", "date-time", "password"],
        ),
        required("spec.versions.additionalPrinterColumns.jsonPath"),
        text("spec.versions.additionalPrinterColumns.jsonPath", DOTTED),
        required("spec.versions.subresources.scale.specReplicasPath"),
        text("spec.versions.subresources.scale.specReplicasPath", IN_SPEC),
        required("spec.versions.subresources.scale.statusReplicasPath"),
        text("spec.versions.subresources.scale.statusReplicasPath", IN_STATUS),
        text("spec.versions.subresources.scale.labelSelectorPath", IN_EITHER),
        max_items("spec.versions.selectableFields", 8),
        required("spec.conversion.strategy"),
        among("spec.conversion.strategy", &["None", "Webhook"]),
        forbidden("spec.conversion.webhook.clientConfig").when(&[IsNot("spec.conversion.strategy", &["Webhook"])]),
        forbidden("spec.conversion.webhook.conversionReviewVersions").when(&[IsNot("spec.conversion.strategy", &["Webhook"])]),
        required("spec.conversion.webhook").when(WITH_WEBHOOK),
        required("spec.conversion.webhook.clientConfig").when(WITH_WEBHOOK),
        holds("spec.conversion.webhook.clientConfig", "needs one of url, service", |it| {
            is_set(&it.value["url"]) != is_set(&it.value["service"])
        }),
        text("spec.conversion.webhook.clientConfig.url", WEBHOOK_URL),
        required("spec.conversion.webhook.clientConfig.service.name"),
        required("spec.conversion.webhook.clientConfig.service.namespace"),
        port("spec.conversion.webhook.clientConfig.service.port"),
        text("spec.conversion.webhook.clientConfig.service.path", super::admission::WEBHOOK_PATH),
        required("spec.conversion.webhook.conversionReviewVersions").when(WITH_WEBHOOK),
        text("spec.conversion.webhook.conversionReviewVersions", LETTER_LABEL),
        unique("spec.conversion.webhook.conversionReviewVersions"),
        holds("spec.conversion.webhook.conversionReviewVersions", "needs v1 or v1beta1", |it| {
            value::items(it.value).iter().any(|it| *it == "v1" || *it == "v1beta1")
        }),
    ],
)];

fn is_approved(group: At) -> bool {
    let name = format!(".{}", value::text(group.value));
    let approval = value::text(&group.owner.new["metadata"]["annotations"][APPROVAL]);
    !name.ends_with(".k8s.io") && !name.ends_with(".kubernetes.io")
        || approval.starts_with("unapproved")
        || Uri::parse(approval).is_some_and(|it| !it.host.is_empty())
}
