//! What Kubernetes adds to a schema: list and map types, defaults, and CEL rules.

use super::structure::{EMBEDDED, INT_OR_STRING, PRESERVES};
use super::{Check, Part, schema_at};
use crate::fieldpath::Step;
use crate::schema::nearest;
use crate::validation::Reason::{self, Forbidden, Invalid, NotSupported, Required};
use crate::validation::cel::{self, FieldPath};
use crate::validation::{Problem, cel_rules, walk};
use crate::value::{self, Value, text};

pub const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const OBJECT_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
const MAP_TYPE: &str = "x-kubernetes-map-type";

impl<'v> Check<'_, 'v> {
    pub(super) fn extensions(&mut self, part: Part<'v, '_>) {
        let schema = part.schema;
        for (keyword, ty, allowed) in
            [(LIST_TYPE, "array", "atomic, set, map"), (MAP_TYPE, "object", "atomic, granular")]
        {
            let Some(stated) = schema[keyword].as_str() else { continue };
            if allowed.split(", ").all(|it| it != stated) {
                self.refuse(schema, keyword, NotSupported, format!("must be one of {allowed}"));
            } else if schema["type"] != ty {
                self.refuse(schema, keyword, Invalid, format!("needs `type: {ty}`"));
            }
        }
        self.list(schema);
        if let Some((default, node)) =
            schema.get("default").filter(|it| !it.is_null()).zip(part.node)
        {
            self.pruned(default, schema, false);
            for problem in walk::walk_default(node, default, self.subject.release).problems {
                self.found.refuse(default, problem);
            }
        }
        for rule in value::items(&schema["x-kubernetes-validations"]) {
            self.rule(rule, part);
            self.expressions(rule, part);
        }
    }

    fn list(&mut self, schema: &'v Value) {
        let (item, keys) = (&schema["items"], value::items(&schema[MAP_KEYS]));
        let list_type = text(&schema[LIST_TYPE]);
        if list_type != "map" && !keys.is_empty() {
            self.refuse(schema, MAP_KEYS, Invalid, format!("needs `{LIST_TYPE}: map`"));
        }
        if !matches!(list_type, "map" | "set") || !item.is_object() {
            return;
        }
        if item["nullable"] == true {
            self.refuse(
                item,
                "nullable",
                Forbidden,
                format!("may not be true for the items of a {list_type}"),
            );
        }
        match (list_type, text(&item["type"])) {
            ("set", "object") if item[MAP_TYPE] != "atomic" => {
                self.refuse(item, MAP_TYPE, Invalid, "must be atomic for the items of a set")
            }
            ("set", "array") if item[LIST_TYPE].as_str().is_some_and(|it| it != "atomic") => {
                self.refuse(item, LIST_TYPE, Invalid, "must be atomic for the items of a set");
            }
            ("set", _) => {}
            _ if keys.is_empty() => {
                self.refuse(schema, MAP_KEYS, Required, "is required for a list of type map")
            }
            (_, "object") => self.keys(keys, item),
            _ => self.refuse(
                item,
                "type",
                Invalid,
                "must be object for the items of a list of type map",
            ),
        }
    }

    fn keys(&mut self, keys: &'v [Value], item: &Value) {
        for (index, key) in keys.iter().enumerate() {
            let rule = match item["properties"].get(text(key)) {
                None => "must be a field of the items",
                Some(_) if keys[..index].contains(key) => "must be unique",
                Some(field) if field["type"] == "object" || field["type"] == "array" => {
                    "must be a scalar field"
                }
                Some(field) if field["nullable"] == true => "must be a field that is not nullable",
                Some(field)
                    if field["default"].is_null()
                        && !value::items(&item["required"]).contains(key) =>
                {
                    "must be a field that is required or has a default"
                }
                Some(_) => continue,
            };
            self.found.refuse(key, Problem::new(&[], Invalid, rule).found(key));
        }
    }

    /// Blames the fields of a default that the server would prune.
    fn pruned(&mut self, value: &'v Value, schema: &Value, in_preserving_list: bool) {
        let preserves = in_preserving_list || schema[PRESERVES] == true;
        for item in value::items(value) {
            self.pruned(item, &schema["items"], preserves);
        }
        for (key, field) in value::entries(value) {
            let is_spared = schema[EMBEDDED] == true && OBJECT_FIELDS.contains(&key.as_str());
            match schema_at(schema, &[Step::field(key)]) {
                _ if is_spared => {}
                Some(inner) => self.pruned(field, inner, false),
                None if preserves || schema["additionalProperties"] == true => {}
                None => self.found.refuse(
                    field,
                    Problem::new(&[], Invalid, "is not a field of the default's schema"),
                ),
            }
        }
    }

    fn rule(&mut self, rule: &'v Value, part: Part) {
        let [source, message] = ["rule", "message"].map(|key| text(&rule[key]).trim());
        let has_lines = |text: &str| text.contains(['\n', '\r']);
        if source.is_empty() {
            self.refuse(rule, "rule", Required, "required, but missing");
        } else if has_lines(message) || message.is_empty() && !text(&rule["message"]).is_empty() {
            self.refuse(rule, "message", Invalid, "must be one line of text");
        } else if has_lines(source) && message.is_empty() {
            self.refuse(rule, "message", Required, "is required for a rule of several lines");
        }
        let reasons = cel_rules::REASONS.map(Reason::name);
        if rule["reason"].as_str().is_some_and(|it| !reasons.contains(&it)) {
            self.refuse(
                rule,
                "reason",
                NotSupported,
                format!("must be one of {}", reasons.join(", ")),
            );
        }
        if cel_rules::field_path(text(&rule["fieldPath"]))
            .and_then(|it| schema_at(part.schema, &it))
            .is_none()
        {
            self.refuse(
                rule,
                "fieldPath",
                Invalid,
                "must lead to a field below this one, as .a.b, and not into a list",
            );
        }
    }

    fn expressions(&mut self, rule: &'v Value, part: Part) {
        for key in ["rule", "messageExpression"] {
            let source = text(&rule[key]);
            if source.is_empty() {
                continue;
            }
            if let Some(error) = cel::syntax_error(source) {
                return self.refuse(rule, key, Invalid, error);
            }
            if let Some(cause) = cel::obstacle(source) {
                self.found.not_checked(&format!("`{}`, since {cause}", cel::one_line(source)));
            }
            for name in cel::unknown_variables(source, &["self", "oldSelf"]) {
                self.refuse(
                    rule,
                    key,
                    Invalid,
                    format!("uses `{name}`, but a rule has only self and oldSelf"),
                );
            }
            let paths =
                ["self", "oldSelf"].into_iter().flat_map(|it| cel::mentioned_fields(source, it));
            for problem in paths.filter_map(|path| undeclared(part, &path)) {
                self.found.refuse(&rule[key], problem);
            }
        }
        let is_transition = cel::uses_old_self(text(&rule["rule"]));
        if is_transition && part.is_in_plain_list {
            self.refuse(
                rule,
                "rule",
                Invalid,
                "may not use oldSelf inside a list that is not of type map",
            );
        }
        if !is_transition && rule["optionalOldSelf"].is_boolean() {
            self.refuse(rule, "optionalOldSelf", Invalid, "needs a rule that uses oldSelf");
        }
        self.found.not_checked("the types and the estimated cost of a CRD's CEL rules");
    }
}

/// The problem of a path from `self` that names a field which its struct lacks.
fn undeclared(part: Part, path: &FieldPath) -> Option<Problem> {
    let mut at = part.schema;
    for (depth, step) in path.iter().enumerate() {
        let is_resource = part.is_root && depth == 0 || at[EMBEDDED] == true;
        at = match step {
            None if at["type"] == "array" => &at["items"],
            Some(name) if is_resource && OBJECT_FIELDS.contains(&name.as_str()) => {
                let inner = path.get(depth + 1)?.as_deref().filter(|_| name == "metadata")?;
                let is_visible = ["name", "generateName"].contains(&inner)
                    || at["properties"][name]["properties"].get(inner).is_some();
                return (!is_visible).then(|| {
                    Problem::new(&[], Invalid, "may use only name and generateName of metadata")
                });
            }
            _ if at["type"] != "object" || at[INT_OR_STRING] == true => return None,
            _ if !at["additionalProperties"].is_null() => &at["additionalProperties"],
            None => return None,
            Some(name) if at["properties"].get(name).is_some() => &at["properties"][name],
            Some(name) => {
                let close =
                    nearest(name, value::entries(&at["properties"]).map(|it| it.0.as_str()));
                let mend = close.first().map(|it| format!("did you mean `{it}`?"));
                let problem = Problem::new(
                    &[],
                    Invalid,
                    format!("uses the field `{name}`, which the schema does not declare there"),
                );
                return Some(Problem { mend, ..problem });
            }
        };
    }
    None
}
