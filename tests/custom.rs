//! Custom resources and their CRDs. `tests/live/tables.rs` holds the server to the same tables.

mod support;

use serde_json::{Value, json};
use support::tables::{self, assert_answers, file_of, widget, widgets};
use support::{Ran, run, run_with, verdict};

fn validate(crd: &Value, manifest: &Value) -> Ran {
    let file = file_of(std::slice::from_ref(crd));
    run_with(
        &format!("validate - -o json --schema '{}'", file.path().display()),
        &manifest.to_string(),
    )
}

/// The path, reason and message of each problem.
fn problems(ran: &Ran) -> Vec<String> {
    let row =
        |it: &Value| ["path", "reason", "message"].map(|key| it[key].as_str().unwrap()).join(" ");
    tables::items(&ran.json()).iter().map(row).collect()
}

fn with_rules(mut schema: Value, rules: Value) -> Value {
    schema["x-kubernetes-validations"] = rules;
    widgets(schema)
}

#[test]
fn formats_patterns_choices_and_rules_get_the_servers_verdict() {
    let (crd, rows) = tables::values(true);
    let file = file_of(&[crd]);
    assert_answers(
        &rows,
        &tables::previews(&rows, &format!("--schema '{}'", file.path().display())),
        false,
    );
}

#[test]
fn crds_get_the_servers_verdict() {
    let rows = tables::definitions();
    let manifests: Vec<_> = rows.iter().map(|it| it.manifest.clone()).collect();
    assert_answers(&rows, &verdict::validations(&manifests, ""), false);
    assert_answers(&rows, &tables::previews(&rows, ""), false);
}

#[test]
fn a_crd_keeps_its_scope_and_its_stored_versions() {
    let crd = widgets(json!({"type": "object"}));
    let live = tables::merged(crd.clone(), &json!({"status": {"storedVersions": ["v1"]}}));
    for (pointer, value, said) in [
        ("/spec/versions/0/name", "v2", "storedVersions"),
        ("/spec/scope", "Cluster", ".spec.scope"),
    ] {
        let mut changed = crd.clone();
        *changed.pointer_mut(pointer).unwrap() = value.into();
        let ran = support::preview(Some(&live), &changed.to_string(), "--as update");
        assert!(ran.status == 1 && ran.json()["errors"].to_string().contains(said), "{ran:?}");
    }
}

#[test]
fn a_rule_chooses_its_field_its_reason_and_its_words() {
    let schema = json!({"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "string"}}});
    let rules = json!([
        {"rule": "self.a < 1", "messageExpression": "'%d is too many'.format([self.a])", "fieldPath": ".a", "reason": "FieldValueForbidden"},
        {"rule": "self.a < 2", "messageExpression": "self.b", "message": "fewer, please"},
        {"rule": "self.a\n  < 3"},
        {"rule": "self.b != ''", "message": "b says why"},
    ]);
    assert_eq!(
        problems(&validate(&with_rules(schema, rules), &widget("w", json!({"a": 7})))),
        [
            ".spec FieldValueInvalid fewer, please",
            ".spec FieldValueInvalid must satisfy `self.a < 3`",
            ".spec FieldValueInvalid the rule \"b says why\" cannot be evaluated, since `b` is not set",
            ".spec.a FieldValueForbidden 7 is too many",
        ]
    );
}

#[test]
fn what_cannot_be_run_is_named_and_refuses_nothing() {
    let ints = json!({"type": "array", "items": {"type": "integer"}});
    let doubled = format!("['ab']{}.size() == 0", ".map(s, s + s)".repeat(30));
    for (rule, cause) in [
        ("self.unheardOf() || self[9999] == 0", "lacks the function `unheardOf`"),
        ("self.size( == 1", "not valid CEL"),
        ("other == 1", "`other` is not known"),
        (&format!("self[0]{} == 1", " + 0".repeat(500)), "too large"),
        (&format!("{}false{}", "[".repeat(500), "][0]".repeat(500)), "too large"),
        (&format!("{}false{}", "self.all(i, v, ".repeat(25), ")".repeat(25)), "too large"),
        (&doubled, "cut off"),
        (
            "self.exists(a, self.exists(b, self.exists(c, self.exists(d, a + b + c + d < 0))))",
            "cut off",
        ),
        ("self.map(a, self.filter(b, self.exists_one(c, a + b + c < 0))).size() == 0", "cut off"),
    ] {
        let ran = validate(
            &with_rules(ints.clone(), json!([{"rule": rule}])),
            &widget("w", (0..2000).collect()),
        );
        assert!(
            ran.status == 0 && ran.err.contains("not checked: the rule") && ran.err.contains(cause),
            "{rule}: {ran:?}"
        );
    }
    let crd = widgets(json!({"type": "string", "not": {"pattern": "(?=a)"}}));
    let ran = validate(&crd, &widget("w", "a".into()));
    assert!(ran.status == 0 && ran.err.contains("not checked: the pattern `(?=a)`"), "{ran:?}");
}

#[test]
fn a_choice_says_what_would_meet_it() {
    let text = json!({"type": "string"});
    let with = |choice: Value| {
        tables::merged(
            json!({"type": "object", "properties": {"a": text, "b": text, "c": text}}),
            &choice,
        )
    };
    let one =
        with(json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}, {"required": ["c"]}]}));
    let address = with(json!({"oneOf": [
        {"properties": {"a": {"enum": ["IP"]}, "b": {"format": "ipv4"}}},
        {"properties": {"a": {"not": {"enum": ["IP"]}}}},
    ]}));
    for (schema, spec, said) in [
        (&one, json!({}), "needs one of a, b, c"),
        (&one, json!({"a": "", "c": ""}), "may have only one of a, c"),
        (
            &with(json!({"not": {"required": ["a", "b"]}})),
            json!({"a": "", "b": ""}),
            "may not have a with b",
        ),
        (&address, json!({"a": "IP", "b": "x"}), "b must be an IPv4 address, or a may not be IP"),
    ] {
        assert_eq!(
            problems(&validate(&widgets(schema.clone()), &widget("w", spec))),
            [format!(".spec FieldValueInvalid {said}")]
        );
    }
}

#[test]
fn a_crd_has_a_say_in_names() {
    let mut crd = widgets(json!({"type": "object"}));
    let root = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema").unwrap();
    root["properties"]["metadata"] =
        json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 7}}});
    root["x-kubernetes-validations"] = json!([{"rule": "self.metadata.name.startsWith('w')"}]);
    for (metadata, status) in [
        (json!({"name": "w"}), 0),
        (json!({"name": "w-too-long"}), 1),
        (json!({"name": "a"}), 1),
        (json!({"name": null, "generateName": "w-"}), 0),
        (json!({"name": null, "generateName": "a-"}), 1),
    ] {
        let ran =
            validate(&crd, &tables::merged(widget("", json!({})), &json!({"metadata": metadata})));
        assert_eq!(ran.status, status, "{metadata}: {ran:?}");
    }
}

#[test]
fn a_field_shows_the_rules_that_mention_it_and_whether_they_fix_it() {
    let explain =
        |path| run(&format!("explain {path} -o json --schema tests/data/verdicts/crds")).json();
    let rules = explain("sitenetwork.spec.subnets.vlan")["rules"].take();
    let parents: Vec<_> = tables::items(&rules).iter().map(|it| it["parent"].as_str()).collect();
    assert_eq!(parents, [Some("subnets"), Some("subnets")], "{rules}");

    let fields = json!({"a": {"type": "object", "properties": {"b": {"type": "string"}}}, "c": {"type": "string"}});
    for (rule, fixed) in [
        ("self == oldSelf", "spec spec.a spec.a.b spec.c"),
        ("oldSelf.?a.?b == self.?a.?b && self.c != ''", "spec.a.b"),
        ("!has(oldSelf.a) || self.a == oldSelf.a", "spec.a spec.a.b"),
        ("self.c == 'open' || self.a == oldSelf.a", ""),
        ("!has(self.c) || self.a == oldSelf.a", ""),
        ("has(self.a) == has(oldSelf.a) && self.c >= oldSelf.c && self.a.b == oldSelf.c", ""),
    ] {
        let file = file_of(&[with_rules(
            json!({"type": "object", "properties": fields}),
            json!([{"rule": rule}]),
        )]);
        let is_fixed = |path: &&str| {
            run(&format!("explain widget.{path} -o json --schema '{}'", file.path().display()))
                .json()["immutable"]
                == true
        };
        let found: Vec<_> =
            ["spec", "spec.a", "spec.a.b", "spec.c"].into_iter().filter(is_fixed).collect();
        assert_eq!(found.join(" "), fixed, "{rule}");
    }
}

/// `validate` names each rule and pattern of a CRD that it could not run.
#[test]
#[ignore = "needs ../shared"]
fn published_crds_are_valid_and_all_their_rules_and_patterns_compile() {
    let ran = run("validate ../shared/crds");
    assert!(ran.status == 0 && ran.out.is_empty() && !ran.err.contains(", since "), "{ran:?}");
    assert!(ran.err.contains("0 problems in 195 objects"), "{ran:?}");
}
