use serde_json::json;

use super::*;
use crate::query::describe::Facts;
use crate::schema::{ListRule, Place};
use crate::value::{self, Value};

const GO: &str = include_str!("../../assets/samples/secret-request.openapi.go");

fn schema(text: &str) -> Schema {
    load(None, &[Input::new("schema.yaml", text)]).unwrap()
}

fn facts<'s>(schema: &'s Schema, path: &str) -> Facts<'s> {
    Facts::at(schema, schema.find(path, None).unwrap().place)
}

fn error(text: &str) -> String {
    load(None, &[Input::new("schema.yaml", text)]).unwrap_err().to_string()
}

#[test]
fn every_list_of_1_13_has_the_relationship_that_its_file_states() {
    let text = include_str!("../../assets/releases/1.13.smd.yaml");
    let file: Value = serde_yaml::from_str(text).unwrap();
    for schema in [load(Some("1.13"), &[]).unwrap(), schema(text)] {
        let mut lists = 0;
        for ty in value::items(&file["types"]) {
            let root = facts(&schema, value::text(&ty["name"])).place;
            for field in value::items(&ty["struct"]["fields"]) {
                let mut layers = schema.node_at(&root.child(value::text(&field["name"]))).layers();
                let mut stated = &field["type"];
                while let Some(wrapper) = stated.get("list").or(stated.get("map")) {
                    let rule = layers.next().unwrap().apply_rule();
                    if let Some(relationship) = stated["list"]["elementRelationship"].as_str() {
                        assert_eq!(
                            rule == Some(ListRule::Atomic),
                            relationship == "atomic",
                            "{field}"
                        );
                        assert_eq!(
                            json!(rule.unwrap().keys()),
                            json!(value::items(&wrapper["keys"]))
                        );
                        lists += 1;
                    }
                    stated = &wrapper["elementType"];
                }
            }
        }
        assert_eq!((lists, schema.named_types().count()), (337, 574));
        let borrowed = facts(&schema, "deploy.spec.replicas").prose().unwrap();
        assert_eq!(borrowed.borrowed_from, Some(crate::schema::descriptions::RELEASE));
        assert!(schema.kind("rbac.authorization.k8s.io/v1beta1", "Role").is_some());
    }
}

#[test]
fn every_field_of_the_newest_release_has_a_description() {
    let schema = load(None, &[]).unwrap();
    let described = schema
        .named_types()
        .filter(|(_, name)| !name.ends_with("List") && !name.ends_with("WatchEvent"));
    let types: Vec<_> = described.map(|(ty, _)| Facts::at(&schema, Place::root(ty))).collect();
    let fields: Vec<_> = types.iter().flat_map(Facts::children).collect();
    let bare = fields.iter().filter(|field| field.prose().is_none()).count();
    // Kubernetes itself leaves some out, most of them in JSONSchemaProps.
    assert!(fields.len() > 2500 && bare < 60, "{bare} of {}", fields.len());
}

#[test]
fn the_current_structured_merge_diff_dialect_is_read() {
    let schema = schema(
        "types:
        - name: box
          map:
            fields:
            - {name: lid, type: {namedType: lid, elementRelationship: atomic}}
            - {name: slots, type: {namedType: slots}}
            - {name: fixed, type: {namedType: slots, elementRelationship: atomic}}
            - {name: blob, type: {namedType: __untyped_atomic_}}
            - {name: lost, type: {namedType: nowhere}}
            elementType: {namedType: __untyped_deduced_}
            unions: [{discriminator: kind, fields: [{fieldName: lid}, {fieldName: blob}]}]
        - {name: lid, map: {fields: [{name: size, default: 0, type: {scalar: numeric}}]}}
        - {name: slots, list: {elementType: {namedType: lid}, elementRelationship: associative, keys: [size]}}
        - {name: loop, list: {elementType: {namedType: loop}}}
        - name: __untyped_atomic_
          scalar: untyped
          list: {elementType: {namedType: __untyped_atomic_}, elementRelationship: atomic}"
            .replace("\n        ", "\n")
            .as_str(),
    );
    let node = |path| facts(&schema, path).node;
    assert!(
        node("box.lid").is_atomic_map()
            && !node("lid").is_atomic_map()
            && node("box.blob").is_atomic_map()
    );
    assert_eq!(node("box.slots").keys(), ["size"]);
    assert_eq!(node("box.fixed").apply_rule(), Some(ListRule::Atomic));
    assert_eq!(facts(&schema, "box.slots.size").default().unwrap().value, 0);
    assert_eq!(node("box").map().unwrap().unions[0].fields, ["lid", "blob"]);
    assert!(node("box").child("anything").is_some() && node("box.lost").is_missing());
    assert!(node("loop").fields().is_empty());
}

#[test]
fn openapi_v2_and_v3_give_the_same_graph() {
    let types = |prefix: &str| {
        json!({
            "shop.v1.Cart": {
                "x-kubernetes-group-version-kind": [{"group": "shop.example", "version": "v1", "kind": "Cart"}],
                "required": ["lines"],
                "properties": {
                    "metadata": {"type": "object"},
                    "lines": {"type": "array", "items": {"allOf": [{"$ref": format!("{prefix}/shop.v1.Line")}]},
                        "x-kubernetes-patch-strategy": "merge,retainKeys", "x-kubernetes-patch-merge-key": "sku"},
                    "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-patch-strategy": "merge"},
                    "a.b": {"type": "object", "additionalProperties": {"$ref": format!("{prefix}/shop.v1.Line")}},
                },
            },
            "shop.v1.Line": {"type": "object", "properties": {"sku": {"type": "string"}, "free": true}},
        })
    };
    let v2 = json!({"swagger": "2.0", "definitions": types("#/definitions")});
    let v3 = json!({"openapi": "3.0.0", "components": {"schemas": types("#/components/schemas")}});
    for schema in [v2, v3].map(|document| schema(&document.to_string())) {
        let lines = facts(&schema, "carts.lines");
        assert!(
            lines.is_required() && !lines.list().unwrap().differ() && lines.node.keys() == ["sku"]
        );
        assert_eq!(facts(&schema, "cart.tags").node.apply_rule(), Some(ListRule::Set));
        for path in [r"cart.a\.b.some-key.sku", "cart['a.b'].sku"] {
            assert_eq!(facts(&schema, path).path(), r"Cart.a\.b.sku");
        }
        assert_eq!(facts(&schema, r"cart.a\.b").node.label(), "map[string]Line");
        assert!(schema.find("pod", None).is_err());
    }
}

#[test]
fn a_v1beta1_crd_shares_one_schema_among_its_versions() {
    let schema = schema(
        "{kind: CustomResourceDefinition, apiVersion: apiextensions.k8s.io/v1beta1, spec: {group: a.example, \
         names: {kind: Hut, plural: huts}, subresources: {status: {}}, versions: [{name: v1alpha1}, {name: v1}], \
         validation: {openAPIV3Schema: {properties: {size: {x-kubernetes-int-or-string: true}}}}}}",
    );
    assert_eq!(facts(&schema, "huts.size").node.label(), "IntOrString");
    assert_eq!(facts(&schema, "huts.metadata").node.label(), "ObjectMeta");
    assert_eq!(schema.api_version(facts(&schema, "hut").place.root).unwrap(), "a.example/v1");
    assert!(
        schema.kind("a.example/v1alpha1", "Hut").unwrap().resource.as_ref().unwrap().has_status
    );
}

#[test]
fn a_flaw_is_reported_at_its_line() {
    for (text, message) in [
        (
            "swagger: '2.0'\ndefinitions:\n  A:\n    properties:\n      b: {type: array}",
            ":5:7: a list needs an `items`",
        ),
        ("swagger: '2.0'\ndefinitions:\n  A: {type: text}", ":3:7: type \"text\" is not"),
        ("types:\n- name: a\n  scalar: text", ":3:3: scalar \"text\" is not"),
        ("types:\n- name: a\n  fields: []", ":2:3: a type needs one of"),
        ("types:\n- name: a\nstruct:\nfields:", ":2:3: this schema has lost its indentation"),
        ("properties:\n  a: {type: string}", ":1:1: this is no schema, or only a fragment"),
        (&GO[GO.find("func schema_Time").unwrap()..], ":1:1: this is only a fragment"),
        (&GO[..GO.find("func schema_Time").unwrap()], ":12:1: func schema_Time is missing"),
        (&GO[..GO.find("Required").unwrap()], ":42:7: the file stops in the middle"),
        (
            "kind: CustomResourceDefinition\nspec: {group: a}",
            ":2:1: this CRD has no spec.names.kind",
        ),
    ] {
        assert!(error(text).starts_with(&format!("schema.yaml{message}")), "{}", error(text));
    }
}

#[test]
fn an_openapi_gen_file_is_read_without_go() {
    let schema = schema(GO);
    let kind = schema.kind("clientsecret.fieldguide.example/v1alpha1", "SecretRequest");
    assert!(kind.is_some() && schema.named_types().count() == 4);
    let field = |path: &str| facts(&schema, &format!("secretrequests.{path}"));
    assert!(field("spec").is_required());
    assert_eq!(
        field("spec.generateNewSecret").prose().unwrap().text,
        "Makes one more secret.\n\nIt is shown once, in \"status\"."
    );
    assert_eq!(field("spec.strength").default().unwrap().value, "Normal");
    assert_eq!(
        json!(field("spec.strength").node.allowed().collect::<Vec<_>>()),
        json!(["High", "Normal"])
    );
    assert_eq!(field("spec.audiences").node.apply_rule(), Some(ListRule::Set));
    assert_eq!(field("spec.audiences").node.rules().bounds[0].1, 8.0);
    let times = field("status.lastUsed").node;
    assert_eq!(
        (times.label().as_str(), times.element().format()),
        ("map[string]Time", Some("date-time"))
    );
}

#[test]
fn a_folder_loads_around_its_bad_files() {
    let folder = tempfile::tempdir().unwrap();
    let trail = include_str!("../../assets/samples/trail.crd.yaml");
    let bundle = format!("kind: Namespace\n---\n{trail}");
    for (name, text) in [
        ("deep/bundle.YML", &*bundle),
        ("bad.yaml", "a: ["),
        ("values.yaml", "a: 1"),
        (".git/x.json", "{"),
    ] {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("loop")).unwrap();
    let (schema, _) =
        on_release(None, &Files { folders: vec![folder.path().into()], ..Files::default() })
            .unwrap();
    assert_eq!(facts(&schema, "trail.metadata.finalizers").node.apply_rule(), Some(ListRule::Set));
    assert!(schema.skipped[0].contains("bad.yaml:2:1: "), "{:?}", schema.skipped);
    assert_eq!(schema.skipped.len(), 1 + usize::from(cfg!(unix)));
}

#[test]
fn built_in_types_that_a_crd_writes_out_get_their_names_back() {
    let object = |names: &str| json!({"type": "object", "properties": names.split(' ').map(|it| (it, json!({"type": "object"}))).collect::<Value>()});
    // Container as it was some releases ago.
    let container = "args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports readinessProbe \
                     resources securityContext startupProbe stdin stdinOnce terminationMessagePath \
                     terminationMessagePolicy tty volumeDevices volumeMounts workingDir";
    let properties = json!({
        "selector": object("matchExpressions matchLabels"),
        "helpers": {"type": "array", "items": object(container)},
        "pair": object("name value"),
    });
    let version = json!({"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}}});
    let spec = json!({"group": "a.example", "names": {"kind": "Hut", "plural": "huts"}, "versions": [version]});
    let schema = schema(&json!({"kind": "CustomResourceDefinition", "spec": spec}).to_string());
    let labels = ["selector", "helpers", "helpers.livenessProbe", "pair"]
        .map(|it| facts(&schema, &format!("hut.{it}")).node.label());
    assert_eq!(labels, ["LabelSelector", "[]Container", "Probe", "Object"]);
}

#[test]
fn the_releases_tell_when_fields_came_and_versions_went() {
    let schema = load(None, &[]).unwrap();
    let since = |path| facts(&schema, path).since();
    assert_eq!(since("deploy.spec.template.spec.hostnameOverride").unwrap(), "1.34");
    assert_eq!(since("pod.spec.resources.limits").unwrap(), "1.32");
    assert_eq!((since("pod.spec.containers"), since("pvc.spec.resources.requests")), (None, None));
    let removal = |version, kind| crate::schema::history::removal(version, kind);
    assert!(
        removal("extensions/v1beta1", "Ingress")
            .unwrap()
            .ends_with("in 1.25 or earlier; use networking.k8s.io/v1.")
    );
    assert!(
        removal("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema")
            .unwrap()
            .contains("in 1.32; use")
    );
    assert_eq!(removal("apps/v1", "Deployment"), None);
}
