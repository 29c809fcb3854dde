//! CustomResourceDefinitions, in `apiextensions.k8s.io/v1` and `v1beta1`.

use serde_json::{Value, json};

use super::json_schema::Context;
use super::rules::PRESERVE_UNKNOWN;
use super::{Builder, Flaw, items, strings, text};
use crate::schema::model::{Kind, Resource, Scale, TypeId};

pub fn recognises(document: &Value) -> bool {
    document["kind"] == "CustomResourceDefinition"
}

/// The name under which a server publishes a custom kind: `test.example.v1.Kettle`.
pub fn type_name(group: &str, version: &str, kind: &str) -> String {
    let parts: Vec<_> = group.rsplit('.').chain([version, kind]).collect();
    parts.join(".")
}

/// The type of one `openAPIV3Schema`.
pub fn add_schema(
    builder: &mut Builder,
    name: &str,
    schema: &Value,
    preserving: bool,
) -> Result<TypeId, Flaw> {
    builder.definition(name, schema, Context { preserving, resource: true })
}

pub fn add(builder: &mut Builder, crd: &Value) -> Result<(), Flaw> {
    let need = |path: &[&str]| {
        let missing = || Flaw::new(format!("this CRD has no {}", path.join("."))).under(path);
        text(path.iter().fold(crd, |at, key| &at[key])).ok_or_else(missing)
    };
    let (group, kind) = (need(&["spec", "group"])?, need(&["spec", "names", "kind"])?);
    let spec = &crd["spec"];
    let mut aliases = strings(&spec["names"]["shortNames"]);
    aliases.extend(text(&spec["names"]["singular"]).filter(|name| *name != kind.to_lowercase()));

    // v1beta1 may state a lone version, and one schema for all versions.
    let lone = json!({"name": spec["version"]});
    let mut versions: Vec<_> = items(&spec["versions"]).collect();
    if versions.is_empty() && spec["version"].is_string() {
        versions.push(&lone);
    }
    if versions.is_empty() {
        return Err(Flaw::new("this CRD has no versions").under(&["spec", "versions"]));
    }
    let anything = json!({"type": "object", PRESERVE_UNKNOWN: true});
    for (index, entry) in versions.into_iter().enumerate() {
        let index = index.to_string();
        let unnamed = || Flaw::new("this version has no name").under(&["spec", "versions", &index]);
        let version = text(&entry["name"]).ok_or_else(unnamed)?;
        let (holder, path): (_, &[&str]) = match entry.get("schema") {
            Some(own) => (own, &["spec", "versions", &index, "schema"]),
            None => (&spec["validation"], &["spec", "validation"]),
        };
        let schema = holder.get("openAPIV3Schema").unwrap_or(&anything);
        let name = type_name(&group, &version, &kind);
        let ty = add_schema(builder, &name, schema, spec["preserveUnknownFields"] == true);
        let ty = ty.map_err(|flaw| flaw.under(&["openAPIV3Schema"]).under(path))?;
        let subresources = entry.get("subresources").unwrap_or(&spec["subresources"]);
        let resource = Resource {
            plural: need(&["spec", "names", "plural"])?,
            aliases: aliases.clone(),
            namespaced: Some(spec["scope"] != "Cluster"),
            has_status: subresources["status"].is_object(),
            scale: text(&subresources["scale"]["specReplicasPath"])
                .map_or(Scale::Absent, Scale::At),
            served: entry["served"] != false,
            deprecation: (entry["deprecated"] == true)
                .then(|| text(&entry["deprecationWarning"]).unwrap_or_default()),
        };
        builder.graph.kinds.retain(|earlier| earlier.ty != ty);
        builder.graph.kinds.push(Kind {
            ty,
            name: kind.clone(),
            group: group.clone(),
            version,
            resource: Some(resource),
            custom: true,
        });
    }
    Ok(())
}
