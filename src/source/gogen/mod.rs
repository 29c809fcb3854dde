//! The Go file that openapi-gen writes, read without Go, as an OpenAPI document.

mod syntax;
mod tokens;

use std::collections::HashMap;

use serde_json::json;

use self::syntax::{Expr, File};
use crate::value::{Object, Value};

const ENTRY: &str = "GetOpenAPIDefinitions";

#[derive(Debug)]
pub struct Fault {
    pub offset: usize,
    pub cause: String,
}

impl Fault {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}

pub struct Definitions {
    pub document: Value,
    /// Where each type's function starts.
    pub offsets: HashMap<String, usize>,
}

/// Whether the text is such a file, or a piece of one.
pub fn recognises(text: &str) -> bool {
    let opens =
        |line: &str| line.starts_with("func ") || line.trim_start().starts_with("SchemaProps:");
    (text.contains("spec.SchemaProps{") || text.contains(ENTRY)) && text.lines().any(opens)
}

pub fn read(text: &str) -> Result<Definitions, Fault> {
    let file = syntax::parse(text)?;
    let Some((start, Expr::Composite { elements, .. })) = file.functions.get(ENTRY) else {
        return Err(Fault::new(
            0,
            format!("this is only a fragment of an openapi-gen file: it has no func {ENTRY}"),
        ));
    };
    let (mut definitions, mut offsets) = (Object::new(), HashMap::new());
    for (key, value) in elements {
        let name = key.as_ref().and_then(|key| file.type_name(key));
        let name = name.ok_or_else(|| {
            Fault::new(*start, "a key here is neither a string nor T{}.OpenAPIModelName()")
        })?;
        let (offset, definition) = match value {
            Expr::Call { receiver: None, name: function, .. } if !function.contains('.') => {
                let missing = || {
                    Fault::new(
                        *start,
                        format!("func {function} is missing, so this is only a fragment"),
                    )
                };
                file.functions
                    .get(function)
                    .map(|(offset, body)| (*offset, body))
                    .ok_or_else(missing)?
            }
            other => (*start, other),
        };
        definitions.insert(name.clone(), file.schema(definition).into());
        offsets.insert(name, offset);
    }
    Ok(Definitions { document: json!({"swagger": "2.0", "definitions": definitions}), offsets })
}

/// The name under which a server publishes a Go type: `k8s.io/api/core/v1.Pod` is `io.k8s.api.core.v1.Pod`.
fn published(go_name: &str) -> String {
    let Some((host, rest)) = go_name.split_once('/') else { return go_name.into() };
    host.rsplit('.').chain(rest.split('/')).collect::<Vec<_>>().join(".")
}

/// The type and the format that apimachinery's types report from their methods.
fn reported(receiver: &str) -> Option<(&'static str, &'static str)> {
    match receiver.rsplit('.').next()? {
        "Time" | "MicroTime" => Some(("string", "date-time")),
        "IntOrString" => Some(("string", "int-or-string")),
        "Duration" | "Quantity" => Some(("string", "")),
        _ => None,
    }
}

impl File {
    fn type_name(&self, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Literal(Value::String(name)) => Some(published(name)),
            Expr::Call { receiver: Some(ty), .. } => Some(match ty.split_once('.') {
                Some((alias, name)) => published(&format!(
                    "{}.{name}",
                    self.imports.get(alias).map_or(alias, String::as_str)
                )),
                None => ty.clone(),
            }),
            _ => None,
        }
    }

    /// A `common.OpenAPIDefinition` or a `spec.Schema`. What a type's own method would return is
    /// not in the file, so such a type takes any value.
    fn schema(&self, expr: &Expr) -> Object {
        let mut schema = Object::new();
        match expr {
            Expr::Call { name, arguments, .. }
                if name.ends_with("EmbedOpenAPIDefinitionIntoV2Extension") =>
            {
                // The v3 definition comes first and wins; the v2 one fills its gaps.
                schema.extend(arguments.iter().rev().flat_map(|it| self.schema(it)));
            }
            Expr::Composite { elements, .. } => {
                for (key, value) in elements {
                    if let Some(Expr::Name(key)) = key {
                        self.property(key, value, &mut schema);
                    }
                }
            }
            _ => {}
        }
        schema
    }

    fn property(&self, key: &str, expr: &Expr, schema: &mut Object) {
        let value = match (key, expr) {
            ("Schema" | "SchemaProps" | "VendorExtensible", _) => {
                return schema.extend(self.schema(expr));
            }
            ("Extensions", _) => {
                return schema.extend(std::mem::take(crate::value::as_map(&mut data(expr))));
            }
            ("Dependencies", _) => return,
            ("Ref", Expr::Call { arguments, .. }) => {
                let name = arguments.first().and_then(|it| self.type_name(it));
                return schema
                    .extend(name.map(|it| ("$ref".into(), format!("#/definitions/{it}").into())));
            }
            ("Type", Expr::Call { receiver: Some(ty), .. }) => {
                json!(reported(ty).map(|(ty, _)| ty))
            }
            ("Format", Expr::Call { receiver: Some(ty), .. }) => {
                json!(reported(ty).map(|(_, format)| format))
            }
            ("Properties", Expr::Composite { elements, .. }) => {
                let field = |(name, body): &(Option<Expr>, Expr)| {
                    Some((data(name.as_ref()?).as_str()?.to_owned(), self.schema(body)))
                };
                elements.iter().filter_map(field).collect()
            }
            ("AllOf" | "AnyOf" | "OneOf", Expr::Composite { elements, .. }) => {
                elements.iter().map(|(_, option)| self.schema(option)).collect()
            }
            ("Items" | "Not", _) => self.schema(expr).into(),
            ("AdditionalProperties", _) => {
                let mut inner = self.schema(expr);
                let allows = inner.shift_remove("allows").unwrap_or(false.into());
                if inner.is_empty() { allows } else { inner.into() }
            }
            _ => data(expr),
        };
        if !value.is_null() {
            let mut letters = key.chars();
            schema.insert(
                letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect(),
                value,
            );
        }
    }
}

/// A Go value as JSON. A constant of another package is not in the file, and becomes null.
fn data(expr: &Expr) -> Value {
    match expr {
        Expr::Literal(value) => value.clone(),
        Expr::Name(name) => name.parse::<bool>().map_or(Value::Null, Value::Bool),
        Expr::Composite { ty, elements }
            if ty.starts_with("[]") || elements.first().is_some_and(|(key, _)| key.is_none()) =>
        {
            elements.iter().map(|(_, item)| data(item)).collect()
        }
        Expr::Composite { elements, .. } => {
            let entry = |(key, value): &(Option<Expr>, Expr)| {
                Some((data(key.as_ref()?).as_str()?.to_owned(), data(value)))
            };
            elements.iter().filter_map(entry).collect()
        }
        // Helpers that only take a value's address, such as `ptr.To[int64](5)`.
        Expr::Call { receiver: None, arguments, .. } if arguments.len() == 1 => data(&arguments[0]),
        Expr::Call { .. } => Value::Null,
    }
}
