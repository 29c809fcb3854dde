//! A value as CEL sees it. Its schema makes a text a timestamp, a duration or bytes, a whole number
//! a double, and a list one whose order does not count.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use cel::ExecutionError;
use cel::common::traits::{Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelList, CelMap, CelNull, CelOptional,
    CelString, CelTimestamp, LIST_TYPE, Type,
};
use cel::common::value::{Builtin, BuiltinRef, CowVal, Val};
use chrono::{DateTime, TimeDelta};

use crate::schema::model::Scalar;
use crate::schema::{ListRule, Node};
use crate::validation::syntax::time;
use crate::value::Value;

pub struct Operand(pub(super) Box<dyn Val>);

impl Operand {
    pub fn optional(value: Option<Self>) -> Self {
        Self(Box::new(CelOptional::from(value.map(|it| it.0))))
    }
}

/// A policy sees an object without its schema.
pub fn operand(node: Option<Node>, value: &Value) -> Operand {
    Operand(convert(node, value))
}

fn convert(node: Option<Node>, value: &Value) -> Box<dyn Val> {
    match value {
        Value::Null => Box::new(CelNull),
        Value::Bool(truth) => Box::new(CelBool::from(*truth)),
        Value::Number(number) => match number.as_i64() {
            Some(whole) if node.and_then(Node::scalar) != Some(Scalar::Number) => {
                Box::new(CelInt::from(whole))
            }
            _ => Box::new(CelDouble::from(number.as_f64().unwrap_or_default())),
        },
        Value::String(text) => {
            let typed = node.and_then(Node::format).and_then(|format| formatted(format, text));
            typed.unwrap_or_else(|| Box::new(CelString::from(text.clone())))
        }
        Value::Array(items) => {
            let items: Vec<_> =
                items.iter().map(|it| convert(node.and_then(Node::item), it)).collect();
            match node.and_then(Node::apply_rule) {
                None | Some(ListRule::Atomic) => Box::new(CelList::from(items)),
                Some(rule) => {
                    Box::new(Unordered { items: items.into(), keys: rule.keys().to_vec() })
                }
            }
        }
        Value::Object(entries) => {
            let mut map = HashMap::new();
            for (key, value) in entries {
                // A field that is null is not set. An entry of a map can be null.
                if !value.is_null() || node.and_then(|it| it.field(key)).is_none() {
                    map.insert(
                        key.clone().into(),
                        convert(node.and_then(|it| it.child(key)), value),
                    );
                }
            }
            Box::new(CelMap::from(map))
        }
    }
}

fn formatted(format: &str, text: &str) -> Option<Box<dyn Val>> {
    let instant = |text: &str| {
        DateTime::parse_from_rfc3339(text)
            .ok()
            .map(|it| CelTimestamp::from(it.to_utc().fixed_offset()))
    };
    Some(match format {
        "date-time" => Box::new(instant(text)?),
        "date" => Box::new(instant(&format!("{text}T00:00:00Z"))?),
        "duration" => Box::new(CelDuration::from(TimeDelta::nanoseconds(time::duration(text)?))),
        "byte" => Box::new(CelBytes::from(BASE64_STANDARD.decode(text).ok()?)),
        _ => return None,
    })
}

/// A set, or a list with keys. It equals a list with the same items, and `+` merges into it.
#[derive(Debug, Clone)]
struct Unordered<'v> {
    items: CelList<'v>,
    keys: Vec<String>,
}

impl Unordered<'_> {
    fn is_same_item(&self, one: &dyn Val, other: &dyn Val) -> bool {
        let (Some(one), Some(other)) = (one.as_indexer(), other.as_indexer()) else {
            return one.equals(other);
        };
        self.keys.iter().map(|key| CelString::from(key.as_str())).all(|key| {
            let (one, other) = (one.get(&key).ok(), other.get(&key).ok());
            one.zip(other).is_some_and(|(one, other)| one.equals(other.as_ref()))
        })
    }
}

impl<'v> Adder for Unordered<'v> {
    fn add<'b, 'w>(&'b self, other: &(dyn Val + 'w)) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let Some(other) = other.downcast_ref::<CelList>() else { return self.items.add(other) };
        let mut items: Vec<Box<dyn Val + 'w>> =
            self.items.inner().iter().map(|it| it.clone_as_boxed()).collect();
        for item in other.inner() {
            super::run::check(item.as_ref())?;
            match items.iter().position(|it| self.is_same_item(it.as_ref(), item.as_ref())) {
                Some(index) => items[index] = item.clone(),
                None => items.push(item.clone()),
            }
        }
        Ok(CowVal::owned(Unordered { items: items.into(), keys: self.keys.clone() }))
    }
}

/// In all else it is the crate's own list.
impl<'v> Val for Unordered<'v> {
    fn equals(&self, other: &dyn Val) -> bool {
        let Some(other) = other.downcast_ref::<CelList>() else { return false };
        let is_ours = |(index, item): (usize, &dyn Val)| {
            // Most items have not moved.
            let (before, after) = self.items.inner().split_at(index);
            after.iter().chain(before).any(|it| it.equals(item))
        };
        self.items.len() == other.len()
            && other.inner().iter().map(AsRef::as_ref).enumerate().all(is_ours)
    }

    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        &LIST_TYPE
    }

    fn as_adder<'b, 'w>(&'b self) -> Option<&'b (dyn Adder + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(&self.items)
    }

    fn as_indexer<'b, 'w>(&'b self) -> Option<&'b (dyn Indexer + 'w)>
    where
        Self: 'w,
    {
        Some(&self.items)
    }

    fn into_indexer<'w>(self: Box<Self>) -> Option<Box<dyn Indexer + 'w>>
    where
        Self: 'w,
    {
        Some(Box::new(self.items))
    }

    fn as_iterable<'b, 'w>(&'b self) -> Option<&'b (dyn Iterable + 'w)>
    where
        Self: 'w,
    {
        Some(&self.items)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(&self.items)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(&self.items)
    }

    fn clone_as_boxed<'w>(&self) -> Box<dyn Val + 'w>
    where
        Self: 'w,
    {
        Box::new(self.clone())
    }

    fn as_builtin<'b, 'w>(&'b self) -> BuiltinRef<'b, 'w>
    where
        Self: 'w,
    {
        BuiltinRef::List(&self.items)
    }

    fn into_builtin<'w>(self: Box<Self>) -> Option<Builtin<'w>>
    where
        Self: 'w,
    {
        Some(Builtin::List(self.items))
    }
}
