//! The rules that hold at one place of a kind, for people to read.

use super::{covers, of_object, of_type};
use crate::fieldpath::{self, Step};
use crate::schema::{Node, Place, Schema};
use crate::validation::cel;
use crate::validation::rule::{Check, Names, Rule, values_at};
use crate::value::Value;

#[derive(Default)]
pub struct Checks {
    /// It cannot change after creation, whatever else the object holds.
    pub is_immutable: bool,
    /// The server refuses the struct around it without it.
    pub is_required: bool,
    /// Each rule in words.
    pub sentences: Vec<String>,
    /// What to do instead of changing it.
    pub way_out: Option<&'static str>,
    /// The only values that it takes, where the schema lists none.
    pub allowed: Names,
    /// The rules that hold whatever else the object holds.
    own: Vec<&'static Rule>,
    /// How many fields lie between the root and a struct, and the paths from that to the names
    /// that it may refer to.
    refers: Vec<(usize, Names)>,
}

/// Whether `path` is `ancestor`, or lies below it.
fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn checks_at(schema: &Schema, place: &Place) -> Checks {
    let mut checks = Checks::default();
    let trail = schema.trail(place);
    let kind = schema.stored_kind(place.root);
    let is_status = kind.is_some() && place.fields.first().is_some_and(|it| it == "status");
    // A type that stands alone has its rules wherever it is used.
    let has_rules = !is_status && (kind.is_none() || covers(trail[0]));
    let (name, release) = (kind.map_or("", |kind| &kind.name), schema.server_release());
    for (depth, node) in trail.iter().map(|node| node.element()).enumerate() {
        checks.is_immutable |= is_fixed_by_cel(trail[depth], &place.fields[depth..]);
        let path = place.fields[depth..].join(".");
        let common = kind.filter(|_| depth == 0).map(|kind| of_object(node, kind.custom));
        let own = if has_rules { of_type(node) } else { &[] };
        for rule in common.iter().chain(own).copied().flatten() {
            match rule.check {
                _ if !rule.concerns(name, release) => {}
                Check::Exempt if is_within(&path, rule.field) && !rule.is_conditional() => {
                    return checks;
                }
                Check::Exempt => {}
                Check::Immutable(except) if is_within(&path, rule.field) => {
                    checks.immutable(
                        rule,
                        path[rule.field.len()..].trim_start_matches('.'),
                        except,
                    );
                }
                Check::OneOf { members, .. }
                    if node.field(&path).is_some() && members.contains(&path) =>
                {
                    checks.add(rule, format!("its parent {}", rule.sentence_for(node)));
                }
                Check::Required if rule.field == path && !rule.is_conditional() && !rule.warns => {
                    checks.is_required = true;
                }
                _ if rule.field == path => {
                    checks.add(rule, rule.sentence_for(node));
                    if let Check::Refers(targets) = rule.check {
                        checks.refers.push((depth, targets));
                    }
                    if !rule.is_conditional() && !rule.warns {
                        checks.own.push(rule);
                        if let Check::Among(allowed) = rule.check {
                            checks.allowed = allowed;
                        }
                    }
                }
                _ => {}
            }
        }
    }
    checks
}

/// Whether a transition rule of `node` fixes what lies at these names below it.
fn is_fixed_by_cel(node: Node, below: &[String]) -> bool {
    // A rule on each item leaves the list itself free to grow.
    let layers = node.layers().take(if below.is_empty() { 1 } else { usize::MAX });
    let mut fixed =
        layers.flat_map(|it| &it.rules().cel).flat_map(|it| cel::fixed_fields(&it.rule));
    fixed.any(|path| below.starts_with(&path))
}

impl Checks {
    /// The names in the object that the value at this path may refer to.
    pub fn names_in<'v>(&self, object: &'v Value, path: &[Step]) -> Vec<&'v Value> {
        let mut names = Vec::new();
        for &(depth, targets) in &self.refers {
            let mut fields = path.iter().enumerate().filter(|(_, step)| step.name().is_some());
            let holder =
                fields.nth(depth).and_then(|(end, _)| fieldpath::get(object, &path[..end]));
            names.extend(
                holder
                    .into_iter()
                    .flat_map(|it| targets.iter().flat_map(|path| values_at(it, path))),
            );
        }
        names
    }

    /// Whether a scalar could stand here, in some object.
    pub fn admits(&self, value: &Value) -> bool {
        self.own.iter().all(|rule| rule.admits(value))
    }

    fn add(&mut self, rule: &Rule, sentence: String) {
        let mut sentence = sentence.strip_prefix("must be ").unwrap_or(&sentence).to_owned();
        sentence.extend(rule.warns.then_some(" (a warning)"));
        if !self.sentences.contains(&sentence) {
            self.sentences.push(sentence);
        }
    }

    /// `below` is the path from the rule's field.
    fn immutable(&mut self, rule: &Rule, below: &str, except: &[&str]) {
        if except.iter().any(|it| is_within(below, it)) {
            return;
        }
        let inside = |it: &&str| match below {
            "" => Some(it.to_string()),
            _ => it.strip_prefix(below)?.strip_prefix('.').map(String::from),
        };
        let mutable: Vec<_> = except.iter().filter_map(inside).collect();
        if !mutable.is_empty() {
            self.add(
                rule,
                format!("cannot change after creation, apart from {}", mutable.join(", ")),
            );
        } else if rule.is_conditional() {
            self.add(rule, Rule { check: Check::Immutable(&[]), ..*rule }.sentence());
        } else {
            self.is_immutable = true;
            self.way_out = self.way_out.or(rule.mend);
        }
    }
}
