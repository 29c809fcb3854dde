//! One OpenAPI schema object as a type, with the merge rules that the API server reads from it.

use std::collections::HashSet;

use serde_json::Value;

use super::{Builder, Flaw, entries, items, keyword, rules, strings, text};
use crate::schema::model::{
    Field, List, Literal, Map, Mixed, OtherKeys, PatchStrategy, Scalar, Shape, Slot, Type, TypeId,
    Union,
};

pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
const QUANTITY: &str = "io.k8s.apimachinery.pkg.api.resource.Quantity";
const RAW_EXTENSION: &str = "io.k8s.apimachinery.pkg.runtime.RawExtension";

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const MERGE_KEY: &str = "x-kubernetes-patch-merge-key";
const PATCH_STRATEGY: &str = "x-kubernetes-patch-strategy";

/// What a schema object's place adds to what it says itself.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// An enclosing schema preserves unknown fields.
    pub preserving: bool,
    /// It is the root of a custom resource.
    pub resource: bool,
}

/// The name of the type that the schema only points to.
pub fn reference(schema: &Value) -> Option<&str> {
    let target = match keyword(schema, "allOf").as_array().map(Vec::as_slice) {
        Some([only]) if only.get("$ref").is_some() => only,
        _ => schema,
    };
    keyword(target, "$ref").as_str()?.rsplit('/').next()
}

impl Builder {
    /// Defines a named type.
    pub(super) fn definition(
        &mut self,
        name: &str,
        schema: &Value,
        context: Context,
    ) -> Result<TypeId, Flaw> {
        // The server knows these two by name, whatever their schemas say.
        let shape = match name {
            QUANTITY => Shape::Scalar(Scalar::Any),
            RAW_EXTENSION => self.graph[TypeId::OPAQUE].shape.clone(),
            _ => self.shape(schema, context)?,
        };
        let ty = Type {
            description: text(keyword(schema, "description")),
            rules: rules::read(schema),
            ..Type::unnamed(shape)
        };
        Ok(self.define(name, ty))
    }

    fn slot(&mut self, schema: &Value, preserving: bool) -> Result<Slot, Flaw> {
        if schema.is_boolean() {
            return Ok(Slot::of(TypeId::DEDUCED));
        }
        let (ty, atomic) = match reference(schema) {
            Some(name) => (self.named(name), atomic_map(schema)?),
            None => {
                let resource = false;
                let shape = self.shape(schema, Context { preserving, resource })?;
                (self.inline(shape), None)
            }
        };
        let default = Some(keyword(schema, "default")).filter(|value| !value.is_null());
        Ok(Slot {
            ty,
            description: text(keyword(schema, "description")),
            default: default.map(|value| Box::new(Literal(value.clone()))),
            nullable: keyword(schema, "nullable") == true,
            atomic,
            patch: patch_strategy(schema)?.map(Box::new),
            rules: rules::read(schema),
        })
    }

    fn shape(&mut self, schema: &Value, mut context: Context) -> Result<Shape, Flaw> {
        if !schema.is_object() {
            return Err(Flaw::new("a schema must be a map, such as `type: string`"));
        }
        context.preserving |= keyword(schema, rules::PRESERVE_UNKNOWN) == true;
        // OpenAPI 3.1 writes a nullable type as `[string, "null"]`.
        let stated = match keyword(schema, "type") {
            Value::Array(types) => types.iter().find(|name| *name != "null"),
            stated => Some(stated),
        };
        Ok(match stated.unwrap_or(&Value::Null) {
            Value::Null if context.resource => Shape::Map(self.map(schema, context)?),
            Value::Null => Shape::Mixed(Box::new(Mixed {
                scalar: Some(Scalar::Any),
                list: Some(self.list(schema, context)?),
                map: Some(self.map(schema, context)?),
            })),
            name if name == "object" => Shape::Map(self.map(schema, context)?),
            name if name == "array" => Shape::List(self.list(schema, context)?),
            name if name == "string" => Shape::Scalar(Scalar::String),
            name if name == "integer" => Shape::Scalar(Scalar::Integer),
            name if name == "number" => Shape::Scalar(Scalar::Number),
            name if name == "boolean" => Shape::Scalar(Scalar::Boolean),
            name => {
                let known = "object, array, string, integer, number or boolean";
                return Err(Flaw::at("type", format!("type {name} is not {known}")));
            }
        })
    }

    fn list(&mut self, schema: &Value, context: Context) -> Result<List, Flaw> {
        let item = match keyword(schema, "items") {
            Value::Null if keyword(schema, "type") == "array" => {
                return Err(Flaw::new("a list needs an `items` schema"));
            }
            Value::Null => Slot::of(TypeId::OPAQUE),
            item => (self.slot(item, context.preserving)).map_err(|flaw| flaw.under(&["items"]))?,
        };
        let (atomic, keys) = match keyword(schema, LIST_TYPE) {
            Value::Null => match patch_strategy(schema)? {
                Some(patch) if patch.merge => (false, patch.key.into_iter().collect()),
                _ => (true, Vec::new()),
            },
            name if name == "atomic" => (true, Vec::new()),
            name if name == "set" => (false, Vec::new()),
            name if name == "map" => match strings(keyword(schema, MAP_KEYS)) {
                keys if keys.is_empty() => {
                    let cause = format!("a list of type map needs {MAP_KEYS}");
                    return Err(Flaw::at(LIST_TYPE, cause));
                }
                keys => (false, keys),
            },
            name => {
                let cause = format!("{LIST_TYPE} {name} is not atomic, set or map");
                return Err(Flaw::at(LIST_TYPE, cause));
            }
        };
        Ok(List { item, atomic, keys })
    }

    fn map(&mut self, schema: &Value, context: Context) -> Result<Map, Flaw> {
        let properties = keyword(schema, "properties");
        if !properties.is_null() && !properties.is_object() {
            let cause = "`properties` must map each field's name to its schema";
            return Err(Flaw::at("properties", cause));
        }
        let required: HashSet<_> =
            items(keyword(schema, "required")).filter_map(Value::as_str).collect();
        let mut fields = Vec::new();
        for (name, property) in entries(properties) {
            let slot = self.slot(property, context.preserving);
            fields.push(Field {
                name: name.clone(),
                required: required.contains(name.as_str()),
                slot: slot.map_err(|flaw| flaw.under(&["properties", name]))?,
            });
        }
        if context.resource || keyword(schema, rules::EMBEDDED) == true {
            self.add_object_fields(&mut fields, properties, !context.resource);
        }
        fields.sort_by(|left, right| left.name.cmp(&right.name));
        let other_keys = match keyword(schema, "additionalProperties") {
            Value::Null if context.preserving || fields.is_empty() => OtherKeys::Tolerated,
            Value::Null | Value::Bool(false) => OtherKeys::Rejected,
            value => OtherKeys::Declared(
                (self.slot(value, context.preserving))
                    .map_err(|flaw| flaw.under(&["additionalProperties"]))?,
            ),
        };
        let union = |union: &Value| Union {
            discriminator: text(&union["discriminator"]),
            fields: (entries(&union["fields-to-discriminateBy"]).map(|(name, _)| name.clone()))
                .collect(),
        };
        Ok(Map {
            fields,
            other_keys,
            atomic: atomic_map(schema)?.unwrap_or(false),
            unions: items(keyword(schema, "x-kubernetes-unions")).map(union).collect(),
        })
    }

    /// Gives a resource the three fields that every object has.
    fn add_object_fields(&mut self, fields: &mut Vec<Field>, properties: &Value, embedded: bool) {
        let metadata = self.named(OBJECT_META);
        for (name, ty) in
            [("apiVersion", TypeId::STRING), ("kind", TypeId::STRING), ("metadata", metadata)]
        {
            let stated = fields.iter().position(|field| field.name == name);
            let stated = stated.map(|index| fields.swap_remove(index).slot);
            let slot = match stated {
                Some(slot) if slot.ty == ty => slot,
                _ if ty == metadata => {
                    Slot { rules: rules::of_metadata(&properties[name]), ..Slot::of(ty) }
                }
                _ => Slot::of(ty),
            };
            fields.push(Field {
                name: name.into(),
                required: embedded && name != "metadata",
                slot,
            });
        }
    }
}

fn atomic_map(schema: &Value) -> Result<Option<bool>, Flaw> {
    match keyword(schema, MAP_TYPE) {
        Value::Null => Ok(None),
        name if name == "atomic" || name == "granular" => Ok(Some(name == "atomic")),
        name => {
            let cause = format!("{MAP_TYPE} {name} is not granular or atomic");
            Err(Flaw::at(MAP_TYPE, cause))
        }
    }
}

fn patch_strategy(schema: &Value) -> Result<Option<PatchStrategy>, Flaw> {
    let Some(stated) = keyword(schema, PATCH_STRATEGY).as_str() else {
        return Ok(None);
    };
    let mut patch =
        PatchStrategy { key: text(keyword(schema, MERGE_KEY)), ..PatchStrategy::default() };
    for word in stated.split([',', '|']) {
        match word {
            "merge" => patch.merge = true,
            "replace" => patch.replace = true,
            "retainKeys" => patch.retain_keys = true,
            _ => {
                let cause = format!("patch strategy `{word}` is not merge, replace or retainKeys");
                return Err(Flaw::at(PATCH_STRATEGY, cause));
            }
        }
    }
    Ok(Some(patch))
}
