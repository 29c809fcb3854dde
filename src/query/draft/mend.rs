//! Gives fields the companions that they need. It knows no rule itself: it tries small edits near
//! each problem, and keeps those that the server's model likes better.

use std::collections::HashSet;

use serde_json::json;

use super::complete::fill;
use super::document::{Document, Wishes};
use crate::fieldpath::{self, Path, Step, within};
use crate::query::describe::Facts;
use crate::query::placeholder;
use crate::server::{Endpoint, Server};
use crate::validation::{Problem, Reason, clashes};
use crate::value::{self, Value};

const MAX_EDITS: usize = 12;
/// It runs between a key and its frame.
const MAX_TRIALS: usize = 500;
/// How many structs above a problem may gain or lose a field.
const NEAR: usize = 2;

/// Sets each made-up `type` to the one that names a field beside it, as unions do.
pub fn choose_types(facts: &Facts, value: &mut Value, path: &mut Path, wishes: &Wishes) {
    for (index, item) in value.as_array_mut().into_iter().flatten().enumerate() {
        within(path, Step::Index(index), |path| choose_types(facts, item, path, wishes));
    }
    let Value::Object(map) = value else { return };
    if let Some(chooser) = facts.child("type").filter(|_| map.contains_key("type"))
        && !within(path, Step::field("type"), |path| wishes.is_stated(path))
    {
        let names_field =
            |it: &Value| map.keys().any(|key| key.eq_ignore_ascii_case(value::text(it)));
        if let Some(chosen) = placeholder::choices(&chooser).into_iter().find(names_field) {
            map["type"] = chosen;
        }
    }
    for (key, inner) in map {
        if let Some(child) = facts.child(key) {
            within(path, Step::field(key), |path| choose_types(&child, inner, path, wishes));
        }
    }
}

pub fn mend(document: &mut Document) {
    let endpoint = Server::new(document.root.schema).endpoint(document.root.place.root);
    let mut search = Search { document, endpoint, trials: MAX_TRIALS };
    let mut visited = vec![search.document.value.clone()];
    let mut problems = endpoint.review(&visited[0]).problems;
    let mut best = (problems.len(), 0);
    while visited.len() <= MAX_EDITS {
        let step = problems.iter().find_map(|it| search.without(it, problems.len(), &visited));
        let Some((value, left)) = step else { break };
        problems = left;
        best = best.min((problems.len(), visited.len()));
        visited.push(value);
    }
    document.value = visited.swap_remove(best.1);
}

struct Search<'d, 's> {
    document: &'d Document<'s>,
    endpoint: Endpoint<'s>,
    trials: usize,
}

impl<'s> Search<'_, 's> {
    /// The last visited document after the best edit that ends the problem, and its problems.
    fn without(
        &mut self,
        problem: &Problem,
        count: usize,
        visited: &[Value],
    ) -> Option<(Value, Vec<Problem>)> {
        let current = visited.last()?;
        let mut best: Option<(Value, Vec<Problem>)> = None;
        for (height, (facts, depth)) in
            self.structs_above(current, &problem.path).into_iter().enumerate()
        {
            for edited in self.edits(&facts, current, problem, depth, height < NEAR) {
                let mut trial = current.clone();
                *fieldpath::get_mut(&mut trial, &problem.path[..depth])? = edited;
                if visited.contains(&trial) {
                    continue;
                }
                let Some(trials) = self.trials.checked_sub(1) else { return best };
                self.trials = trials;
                let left = self.endpoint.review(&trial).problems;
                let is_same = |it: &Problem| it.path == problem.path && it.rule == problem.rule;
                // A value that does not fit its type only hides the problem.
                if left.iter().any(|it| is_same(it) || it.reason == Reason::TypeInvalid)
                    && left.len() >= count
                {
                    continue;
                }
                if left.len() < count {
                    return Some((trial, left));
                }
                if best.as_ref().is_none_or(|(_, fewest)| left.len() < fewest.len()) {
                    best = Some((trial, left));
                }
            }
        }
        best
    }

    /// The structs on the path that exist, the nearest first, each with the length of its own path.
    fn structs_above(&self, document: &Value, path: &[Step]) -> Vec<(Facts<'s>, usize)> {
        let (mut structs, mut facts) = (Vec::new(), self.document.root.clone());
        for depth in 0..=path.len() {
            if let Some(child) = path[..depth].last().and_then(|it| facts.child(it.name()?)) {
                facts = child;
            }
            if at(document, &path[..depth]).is_object() && !facts.node.fields().is_empty() {
                structs.insert(0, (facts.clone(), depth));
            }
        }
        structs
    }

    /// The struct at `depth` on the problem's path, with one field changed in each way worth trying.
    fn edits(
        &self,
        facts: &Facts,
        document: &Value,
        problem: &Problem,
        depth: usize,
        is_near: bool,
    ) -> Vec<Value> {
        let (path, wishes) = (&problem.path[..depth], &self.document.wishes);
        let below = |name: &str| [path, &[Step::field(name)]].concat();
        let (object, blamed) = (at(document, path), problem.path.get(depth).and_then(Step::name));
        let mut children: Vec<_> = facts.children().filter(|it| !it.is_deprecated()).collect();
        children.retain(|it| !wishes.is_stated(&below(it.name())));
        children.retain(|it| depth > 0 || !["apiVersion", "kind", "status"].contains(&it.name()));
        // What the problem points at or speaks of is the likeliest to help.
        let is_named = |it: &Facts| blamed == Some(it.name()) || problem.rule.contains(it.name());
        // What the user marked gives way last.
        let is_marked = |it: &Facts| wishes.is_wanted(&below(it.name()));
        children.sort_by_key(|it| (is_marked(it), blamed != Some(it.name()), !is_named(it)));
        let mut edits = Vec::new();
        for child in &children {
            let (name, mut values) = (child.name(), Vec::new());
            if problem.reason == Reason::NotFound || problem.rule.starts_with("must name") {
                values = self.links(child, &object[name], &below(name), document, problem);
            }
            if child.node.fields().is_empty() && !child.node.is_map() {
                let scalars = match is_named(child) {
                    true => (0..3)
                        .flat_map(|variant| placeholder::alternatives(child, variant))
                        .collect(),
                    false if is_near => placeholder::choices(child),
                    false => Vec::new(),
                };
                let usual = (object[name].is_null() && is_named(child))
                    .then(|| placeholder::field(child, 0));
                // A rule may spell out what it wants: "only with restartPolicy: Always".
                let asked = problem
                    .rule
                    .split_once(&format!("{name}: "))
                    .and_then(|(_, rest)| rest.split([' ', ',']).next());
                values.extend(asked.map(Value::from).into_iter().chain(usual));
                values.extend(scalars.into_iter().map(|it| placeholder::wrap(child.node, it)));
            }
            if object[name].is_null() && (is_near || is_named(child)) {
                let mut made_up = placeholder::field(child, 0);
                fill(child, child.node, &mut made_up);
                values.extend(child.example().cloned().into_iter().chain([made_up]));
            }
            let mut seen = HashSet::new();
            values
                .retain(|it| seen.insert(it.clone()) && !(is_marked(child) && value::is_zero(it)));
            for mut value in values {
                wishes.rename(&mut value, &mut below(name));
                let mut edited = object.clone();
                edited[name] = value;
                for other in clashes(facts.node.element(), &edited.clone()).concat() {
                    if other != name && !wishes.is_wanted(&below(other)) {
                        value::take(&mut edited, &[other]);
                    }
                }
                edits.push(edited);
            }
        }
        for child in children.iter().filter(|it| is_near && !wishes.is_wanted(&below(it.name()))) {
            let mut edited = object.clone();
            edits.extend(value::take(&mut edited, &[child.name()]).map(|_| edited));
        }
        edits
    }

    /// Values for a field that would make a name refer to something: the name of an item, or a
    /// list with an item of that name.
    fn links(
        &self,
        facts: &Facts,
        current: &Value,
        path: &[Step],
        document: &Value,
        problem: &Problem,
    ) -> Vec<Value> {
        let mut values = Vec::new();
        if path == problem.path {
            for depth in (0..path.len()).rev() {
                let lists = value::children(at(document, &path[..depth])).map(value::items);
                let names = lists.flatten().flat_map(|it| [&it["name"], &it["metadata"]["name"]]);
                values.extend(names.filter(|it| it.is_string()).cloned());
            }
        } else if facts.node.keys() == ["name"] && !problem.path.starts_with(path) {
            let (name, items) = (at(document, &problem.path), value::items(current));
            for index in 0..items.len() {
                let key = [path, &[Step::Index(index), Step::field("name")]].concat();
                if !self.document.wishes.is_stated(&key) {
                    let mut renamed = current.clone();
                    renamed[index]["name"] = name.clone();
                    values.push(renamed);
                }
            }
            let mut item = json!({"name": name});
            let sorts = facts.children().filter(|it| it.node.is_map());
            if let Some(sort) = sorts.filter(|it| problem.rule.contains(it.name())).last() {
                item[sort.name()] = placeholder::field(&sort, 0);
            }
            let mut longer = [items, &[item]].concat().into();
            fill(facts, facts.node, &mut longer);
            values.push(longer);
        }
        values
    }
}

fn at<'v>(value: &'v Value, path: &[Step]) -> &'v Value {
    fieldpath::get(value, path).unwrap_or(&Value::Null)
}
