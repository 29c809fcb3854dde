//! What a trip through the server's Go structs does to a built-in object: unknown fields and empty
//! values go, zero values and defaults come, quantities and times are respelled.

use base64::alphabet;
use base64::engine::{Engine, GeneralPurpose, GeneralPurposeConfig};

use super::{Decoded, dependent};
use crate::fieldpath::{Path, Step, within};
use crate::merge::Error;
use crate::schema::model::Scalar;
use crate::schema::{Node, measured, short_name};
use crate::validation::{Problem, Reason};
use crate::value::quantity::{self, Precision};
use crate::value::{self, Object, Value, write};

/// Go does not mind stray bits in the last digit.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub struct GoTypes<'d> {
    /// The kind's name, with which the table's paths start.
    pub kind: &'d str,
    /// Whether the table covers these types. If not, zero values are left as they are.
    pub measured: bool,
    pub fills_defaults: bool,
    pub found: &'d mut Decoded,
}

fn type_name(node: Node<'_>) -> &str {
    short_name(node.name().unwrap_or_default())
}

impl GoTypes<'_> {
    pub fn decode(&mut self, node: Node, value: &mut Value, path: &mut Path) {
        if value.is_null() {
            *value = zero(node);
        }
        match (value, node.inner()) {
            (Value::Array(items), Some(item_node)) if node.is_list() => {
                for (index, item) in items.iter_mut().enumerate() {
                    within(path, Step::Index(index), |path| self.decode(item_node, item, path));
                }
            }
            (Value::Object(map), Some(value_node)) if node.is_map() => {
                for (key, value) in map {
                    within(path, Step::field(key), |path| match type_name(value_node) {
                        "Quantity" => self.quantity(value, Precision::Milli, path),
                        _ => self.decode(value_node, value, path),
                    });
                }
            }
            (Value::Object(map), None) if !node.fields().is_empty() => self.fields(node, map, path),
            (value, _) => self.scalar(node, value, path),
        }
    }

    fn fields(&mut self, node: Node, map: &mut Object, path: &mut Path) {
        let ty = node.name().unwrap_or_default();
        let rows = if self.measured { measured::rows(node) } else { &[] };
        map.retain(|key, value| {
            let Some(child) = node.child(key) else {
                let problem =
                    within(path, Step::field(key), |it| Error::undeclared(node, key, it).into());
                self.found.unknown.push(problem);
                return false;
            };
            let behaviour = measured::among(rows, key);
            let keeps_zero = !self.measured || behaviour.is_some_and(|it| it.keeps_zero);
            // An empty struct stays, and so do the zeros of Quantity and IntOrString.
            let drops_zero = child.name().is_none() && (child.inner().is_some() || !keeps_zero);
            let is_unset = value.is_null()
                || drops_zero && *value == zero(child) && !dependent::keeps_empty(ty, key);
            if is_unset && value::is_container(value) {
                self.found.respelled.push(path.clone());
                // A list that is written even when it is nil differs from nil when it is empty.
                if behaviour.is_some_and(|it| it.written == Some(Value::Null)) {
                    self.found.respelled.push([path.as_slice(), &[Step::field(key)]].concat());
                }
            }
            !is_unset
        });
        let fills_dependent = self.fills_defaults && self.measured;
        if fills_dependent {
            dependent::fill_first(ty, map);
        }
        self.fill(node, map, path);
        for (key, value) in map.iter_mut().filter(|(_, value)| !value.is_null()) {
            let is_final = |child: &Node| {
                !self.measured && !value::is_hollow(value) && child.ends_defaulting(value)
            };
            if let Some(child) = node.child(key).filter(|child| !is_final(child)) {
                within(path, Step::field(key), |path| self.decode(child, value, path));
            }
        }
        if fills_dependent {
            dependent::fill(ty, map);
        }
    }

    /// Adds what the server puts in place of absent fields.
    fn fill(&self, node: Node, map: &mut Object, path: &[Step]) {
        if !self.measured {
            for field in node.fields() {
                let default = node.at(&field.slot).default();
                if let Some(default) = default.filter(|it| !value::is_zero(it)) {
                    map.entry(&field.name).or_insert_with(|| default.clone());
                }
            }
            return;
        }
        let names = [self.kind].into_iter().chain(path.iter().filter_map(Step::name));
        let owner = std::cell::LazyCell::new(|| names.collect::<Vec<_>>().join("."));
        let holds = |(sibling, values): (&String, &Vec<Value>)| {
            values.contains(map.get(sibling).unwrap_or(&Value::Null))
        };
        let rows = measured::rows(node).iter();
        let absent = rows.filter(|row| {
            row.behaviour().fills()
                && !map.contains_key(row.field)
                && node.field(row.field).is_some()
        });
        let filled = absent.filter_map(|row| {
            let mut defaults = row.behaviour().defaults.iter().filter(|_| self.fills_defaults);
            let default = defaults.find(|it| it.applies_at(&owner) && it.when.iter().all(holds));
            let value = default.map(|it| &it.value).or(row.behaviour().written.as_ref())?;
            Some((row.field.to_owned(), value.clone()))
        });
        let filled: Vec<_> = filled.collect();
        map.extend(filled);
    }

    fn scalar(&mut self, node: Node, value: &mut Value, path: &[Step]) {
        let refusal = match (type_name(node), node.format(), &*value) {
            (_, _, Value::Null) => None,
            ("Quantity", ..) => return self.quantity(value, Precision::Nano, path),
            ("MicroTime", ..) => {
                match time(value::text(value)).filter(|(_, decimals)| *decimals == 6) {
                    Some((time, _)) => return *value = format!("{time:.6}").into(),
                    None => Some(
                        "expected a time with six decimals, such as 2030-01-31T12:00:00.000000Z",
                    ),
                }
            }
            (_, Some("date-time"), _) => match time(value::text(value)) {
                Some((time, _)) => return *value = format!("{time:.0}").into(),
                None => Some("expected a time, such as 2030-01-31T12:00:00Z"),
            },
            (_, Some("byte"), Value::String(text)) => {
                match BASE64.decode(text.replace(['\r', '\n'], "")) {
                    Ok(bytes) => return *value = BASE64.encode(bytes).into(),
                    Err(_) => Some("must be base64"),
                }
            }
            (_, Some("int32"), _) if let Some(whole) = value.as_i64() => {
                if i32::try_from(whole).is_err() {
                    let problem = Problem::new(path, Reason::TypeInvalid, "must fit in 32 bits");
                    self.found.overflows.push(problem.found(value));
                    *value = (whole as i32).into();
                }
                None
            }
            (_, Some("int32" | "int-or-string"), Value::Number(number)) => {
                let fits = number.as_i64().is_some_and(|it| i32::try_from(it).is_ok());
                (!fits).then_some("expected a whole number that fits 32 bits")
            }
            (_, Some("int-or-string"), Value::Bool(_)) => Some("expected an integer or a string"),
            (_, _, Value::Number(number)) if node.scalar() == Some(Scalar::Integer) => {
                (!number.is_i64()).then_some("expected a whole number that fits 64 bits")
            }
            _ => None,
        };
        (self.found.problems)
            .extend(refusal.map(|cause| Problem::new(path, Reason::TypeInvalid, cause)));
    }

    fn quantity(&mut self, value: &mut Value, precision: Precision, path: &[Step]) {
        let Some(canonical) = quantity::canonical(&quantity::text(value), precision) else {
            return self.found.problems.push(Problem::no_quantity(path, value));
        };
        if value.as_str().map_or_else(|| write::json(value), Into::into) != canonical {
            self.found.respelled.push(path[..path.len().saturating_sub(1)].to_vec());
        }
        *value = canonical.into();
    }
}

/// A time in RFC 3339's one strict form, and how many decimals its seconds have.
fn time(text: &str) -> Option<(jiff::Timestamp, usize)> {
    let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
    let rest = shape.strip_prefix("0000-00-00T00:00:00")?;
    let fraction = ["Z", "+00:00", "-00:00"].iter().find_map(|zone| rest.strip_suffix(zone))?;
    Some((text.parse().ok()?, fraction.len().saturating_sub(1)))
}

/// Go's zero value for the type.
fn zero(node: Node) -> Value {
    match node.scalar() {
        _ if node.is_list() => Value::Array(Vec::new()),
        _ if node.is_map() => Object::new().into(),
        Some(Scalar::String) if node.name().is_none() => "".into(),
        Some(Scalar::Integer | Scalar::Number) => 0.into(),
        Some(Scalar::Boolean) => false.into(),
        _ => Value::Null,
    }
}
