//! Turns each schema format into the one type graph. `build/main.rs` compiles this module too, so it
//! uses nothing of the crate but the model.

mod absorb;
pub mod crd;
mod json_schema;
mod kinds;
pub mod openapi;
mod rules;
pub mod smd;

use std::collections::HashMap;

use serde_json::Value;

use crate::schema::model::{Graph, Shape, Type, TypeId};

/// A flaw in a schema document.
#[derive(Debug)]
pub struct Flaw {
    /// The map keys and list indices that lead to it.
    pub path: Vec<String>,
    pub cause: String,
}

impl Flaw {
    fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), cause: cause.into() }
    }

    fn at(key: &str, cause: impl Into<String>) -> Self {
        Self::new(cause).under(&[key])
    }

    fn under(mut self, keys: &[&str]) -> Self {
        self.path.splice(..0, keys.iter().map(|&key| key.into()));
        self
    }
}

/// A graph under construction, in which a type can be referred to before it is defined.
pub struct Builder {
    pub graph: Graph,
    names: HashMap<String, TypeId>,
}

impl Builder {
    pub fn new(graph: Graph) -> Self {
        let names = graph.names().map(|(id, name)| (name.into(), id)).collect();
        Self { graph, names }
    }

    fn named(&mut self, name: &str) -> TypeId {
        if let Some(&id) = self.names.get(name) {
            return id;
        }
        let id = self.graph.add(Type { name: Some(name.into()), ..Type::unnamed(Shape::Missing) });
        self.names.insert(name.into(), id);
        id
    }

    /// Gives a name its type, replacing any earlier one.
    fn define(&mut self, name: &str, ty: Type) -> TypeId {
        let id = self.named(name);
        let name = Some(name.into());
        self.graph[id] = Type { name, ..ty };
        id
    }

    /// The id of a type that is written in place. Plain scalars are shared.
    fn inline(&mut self, shape: Shape) -> TypeId {
        use crate::schema::model::Scalar;
        match shape {
            Shape::Scalar(Scalar::String) => TypeId::STRING,
            Shape::Scalar(Scalar::Integer) => TypeId::INTEGER,
            Shape::Scalar(Scalar::Number) => TypeId::NUMBER,
            Shape::Scalar(Scalar::Boolean) => TypeId::BOOLEAN,
            Shape::Scalar(Scalar::Any) => TypeId::ANY_SCALAR,
            shape => self.graph.add(Type::unnamed(shape)),
        }
    }
}

/// A schema object has a few keys and is asked for a dozen. Scanning beats hashing each of those.
fn keyword<'v>(schema: &'v Value, key: &str) -> &'v Value {
    entries(schema).find(|(name, _)| *name == key).map_or(&Value::Null, |(_, value)| value)
}

fn text(value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| !text.is_empty());
    text.map(Into::into)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn strings(value: &Value) -> Vec<String> {
    items(value).filter_map(text).collect()
}
