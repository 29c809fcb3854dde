//! What makes a schema structural: each field has one stated type, and `oneOf` and its kin only
//! constrain values.

use super::{Check, Part};
use crate::schema::nearest;
use crate::validation::Problem;
use crate::validation::Reason::{Forbidden, Invalid, NotSupported, Required};
use crate::validation::pattern::{self, BadPattern};
use crate::value::{self, Value, text};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
const UNSUPPORTED: &str =
    "$ref $schema id additionalItems definitions dependencies patternProperties";
/// What a root may state if its status is validated by itself.
const BESIDE_STATUS: &str = "description type format title maximum exclusiveMaximum minimum exclusiveMinimum \
    maxLength minLength pattern maxItems minItems uniqueItems multipleOf required items properties \
    externalDocs example x-kubernetes-preserve-unknown-fields x-kubernetes-validations";
pub const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";

/// The schemas under `allOf`, `anyOf`, `oneOf` and `not`.
fn options(schema: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|it| value::items(&schema[it]));
    lists.chain(schema.get("not"))
}

fn is_stated(keyword: &str, value: &Value) -> bool {
    !value::is_zero(value) || keyword == "default" && !value.is_null()
}

/// The options of `anyOf: [{type: integer}, {type: string}]`, which alone may state types.
fn int_or_string_options(schema: &Value) -> &[Value] {
    let is_only =
        |option: &Value, ty: &str| option["type"] == ty && value::entries(option).count() == 1;
    let mut lists = [&schema["anyOf"], &schema["allOf"][0]["anyOf"]].into_iter().map(value::items);
    lists
        .find(
            |it| matches!(it, [one, other] if is_only(one, "integer") && is_only(other, "string")),
        )
        .unwrap_or_default()
}

impl<'v> Check<'_, 'v> {
    pub(super) fn root(&mut self, schema: &'v Value, has_status: bool) {
        if TYPES.contains(&text(&schema["type"])) && schema["type"] != "object" {
            self.refuse(schema, "type", Invalid, "must be object at the root");
        }
        for (keyword, _) in value::entries(schema).filter(|(keyword, it)| is_stated(keyword, it)) {
            if keyword == "nullable" || keyword == "additionalProperties" {
                self.refuse(schema, keyword, Forbidden, "may not be set at the root");
            } else if has_status && BESIDE_STATUS.split(' ').all(|it| it != keyword) {
                self.refuse(
                    schema,
                    keyword,
                    Forbidden,
                    "may not be set at the root of a version with a status subresource",
                );
            }
        }
        let metadata = &schema["properties"]["metadata"];
        for (keyword, _) in value::entries(metadata).filter(|(keyword, it)| is_stated(keyword, it))
        {
            if keyword != "type" && keyword != "properties" {
                self.refuse(
                    metadata,
                    keyword,
                    Forbidden,
                    "may not be set for an object's metadata",
                );
            }
        }
        for (name, field) in value::entries(&metadata["properties"]) {
            if name != "name" && name != "generateName" {
                let rule = "of an object's metadata, only name and generateName may have a schema";
                self.found.refuse(field, Problem::new(&[], Forbidden, rule));
            }
        }
        for field in [
            "/apiVersion",
            "/kind",
            "/metadata/properties/name",
            "/metadata/properties/generateName",
        ] {
            if let Some(field) =
                schema["properties"].pointer(field).filter(|it| !it["default"].is_null())
            {
                self.refuse(
                    field,
                    "default",
                    Forbidden,
                    "may not be set for what identifies an object",
                );
            }
        }
    }

    /// What holds for any schema object.
    pub(super) fn keywords(&mut self, schema: &'v Value) {
        for (keyword, stated) in value::entries(schema) {
            let (reason, rule) = match (keyword.as_str(), stated) {
                ("type", Value::String(ty)) if !ty.is_empty() && !TYPES.contains(&ty.as_str()) => {
                    let problem = Problem::new(
                        &[],
                        NotSupported,
                        format!("must be one of {}", TYPES.join(", ")),
                    );
                    let close = nearest(ty, TYPES).first().map(|it| it.to_string());
                    self.found.refuse(stated, problem.found(stated).try_instead(close));
                    continue;
                }
                ("pattern", Value::String(pattern)) => match &*pattern::compile(pattern) {
                    Ok(_) => continue,
                    Err(BadPattern::Invalid(flaw)) => {
                        (Invalid, format!("must be a pattern in Go's dialect, but has {flaw}"))
                    }
                    Err(BadPattern::Unsupported) => {
                        self.found.not_checked(&format!(
                            "the pattern `{pattern}`, since it cannot be compiled"
                        ));
                        continue;
                    }
                },
                ("uniqueItems", Value::Bool(true)) => {
                    (Forbidden, "may not be true; use `x-kubernetes-list-type: set`".into())
                }
                ("items", Value::Array(items)) if !items.is_empty() => {
                    (Forbidden, "must be one schema, not a list".into())
                }
                ("additionalProperties", _)
                    if *stated != true && !value::is_hollow(&schema["properties"]) =>
                {
                    (Forbidden, "may not be set together with `properties`".into())
                }
                (PRESERVES, Value::Bool(false)) => (Invalid, "must be true, or left out".into()),
                _ if UNSUPPORTED.split(' ').any(|it| it == keyword)
                    && is_stated(keyword, stated) =>
                {
                    (Forbidden, "is not supported in a CRD".into())
                }
                _ => continue,
            };
            self.refuse(schema, keyword, reason, rule);
        }
    }

    pub(super) fn structure(&mut self, Part { schema, is_root, .. }: Part<'v, '_>) {
        let ty = text(&schema["type"]);
        let [is_embedded, is_int_or_string, preserves] =
            [EMBEDDED, INT_OR_STRING, PRESERVES].map(|it| schema[it] == true);
        if is_embedded && ty != "object" {
            self.refuse(schema, "type", Invalid, "must be object for an embedded resource");
        } else if ty.is_empty() && !is_int_or_string && !preserves {
            self.refuse(
                schema,
                "type",
                Required,
                format!("is required, unless {INT_OR_STRING} or {PRESERVES} is true"),
            );
        }
        if ty == "array" && schema["items"].is_null() {
            self.refuse(schema, "items", Required, "is required for an array");
        }
        if is_int_or_string && (is_embedded || preserves) {
            self.refuse(
                schema,
                if preserves { PRESERVES } else { EMBEDDED },
                Invalid,
                format!("may not be true together with {INT_OR_STRING}"),
            );
        }
        if is_embedded && !preserves && value::is_hollow(&schema["properties"]) {
            self.refuse(
                schema,
                "properties",
                Required,
                format!("is required for an embedded resource, unless {PRESERVES} is true"),
            );
        }
        if is_embedded && !schema["additionalProperties"].is_null() {
            self.refuse(
                schema,
                "additionalProperties",
                Forbidden,
                "may not be set for an embedded resource",
            );
        }
        for (name, ty) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
            if let Some(field) = schema["properties"]
                .get(name)
                .filter(|it| (is_root || is_embedded) && it["type"] != ty)
            {
                self.refuse(field, "type", Invalid, format!("must be {ty}"));
            }
        }
        for option in options(schema) {
            self.option(option, int_or_string_options(schema), is_root.then_some(schema));
        }
    }

    /// `declared` is the schema that has to declare the option's fields. The server minds that
    /// only for the options of a root.
    fn option(&mut self, option: &'v Value, typed: &[Value], declared: Option<&Value>) {
        if typed.iter().any(|it| std::ptr::eq(it, option)) {
            return;
        }
        self.keywords(option);
        for (keyword, _) in value::entries(option).filter(|(keyword, it)| is_stated(keyword, it)) {
            let is_structural =
                ["type", "description", "title", "default", "nullable", "additionalProperties"]
                    .contains(&keyword.as_str());
            if is_structural || keyword.starts_with("x-kubernetes-") {
                self.refuse(
                    option,
                    keyword,
                    Forbidden,
                    "may not be set inside allOf, anyOf, oneOf or not",
                );
            }
        }
        for inner in options(option) {
            self.option(inner, typed, declared);
        }
        let fields = value::entries(&option["properties"])
            .map(|(name, it)| (it, declared.map(|it| &it["properties"][name])));
        let item = option
            .get("items")
            .filter(|it| it.is_object())
            .map(|it| (it, declared.map(|it| &it["items"])));
        for (inner, declared) in fields.chain(item) {
            if declared.is_some_and(Value::is_null) {
                self.found.refuse(
                    inner,
                    Problem::new(
                        &[],
                        Required,
                        "must also be declared outside allOf, anyOf, oneOf and not",
                    ),
                );
            }
            self.option(inner, &[], declared.filter(|it| !it.is_null()));
        }
        if let Some(metadata) = option["properties"].get("metadata") {
            self.found.refuse(
                metadata,
                Problem::new(
                    &[],
                    Forbidden,
                    "may not be constrained inside allOf, anyOf, oneOf or not",
                ),
            );
        }
    }
}
