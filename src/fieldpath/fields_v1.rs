//! FieldsV1: a field set as nested JSON objects.

use super::{FieldSet, Ordered, Step};
use crate::value::{Object, Value, go_json};

impl FieldSet {
    pub fn to_fields_v1(&self) -> Value {
        let mut map = Object::with_capacity(
            self.children().count() + usize::from(self.member && self.has_children()),
        );
        if self.member && self.has_children() {
            map.insert(".".into(), Object::new().into());
        }
        map.extend((self.children()).map(|(step, child)| (encode(step), child.to_fields_v1())));
        map.into()
    }

    pub fn from_fields_v1(fields: &Value) -> Result<Self, String> {
        let mut set = read(fields)?;
        set.member = false;
        Ok(set)
    }
}

fn read(fields: &Value) -> Result<FieldSet, String> {
    let map = fields.as_object().ok_or("fieldsV1 may hold only maps")?;
    let mut children = Vec::with_capacity(map.len());
    for (key, below) in map.iter().rev() {
        if let Some(step) = decode(key)? {
            children.push((step, read(below)?));
        }
    }
    Ok(FieldSet::new(map.contains_key(".") || children.is_empty(), children))
}

fn encode(step: &Step) -> String {
    match step {
        Step::Field(name) => format!("f:{name}"),
        Step::Key(keys) => {
            let keys = keys.iter().map(|(name, value)| (name.as_str(), value.0.clone()));
            format!("k:{}", go_json(&keys.collect()))
        }
        Step::Value(value) => format!("v:{}", go_json(&value.0)),
        Step::Index(index) => format!("i:{index}"),
    }
}

/// `None` for `.`, and for a prefix that only a later Kubernetes knows.
fn decode(key: &str) -> Result<Option<Step>, String> {
    let unreadable = || format!("`{key}` is not a fieldsV1 key");
    Ok(Some(match key.split_once(':') {
        Some(("f", name)) => Step::field(name),
        Some(("k", json)) => {
            let mut keys: Object = serde_json::from_str(json).map_err(|_| unreadable())?;
            keys.sort_keys();
            Step::Key(
                (keys.into_iter().map(|(name, value)| (name.into(), Ordered(value)))).collect(),
            )
        }
        Some(("v", json)) => Step::Value(Ordered(json.parse().map_err(|_| unreadable())?).into()),
        Some(("i", index)) => Step::Index(index.parse().map_err(|_| unreadable())?),
        None if key != "." => return Err(unreadable()),
        _ => return Ok(None),
    }))
}
