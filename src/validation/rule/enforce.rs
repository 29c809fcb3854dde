//! Holds one struct to one rule.

use foldhash::HashSet;

use super::{At, Check, Members, Names, Rule, When, immutable};
use crate::fieldpath::{self, Step};
use crate::schema::{Node, nearest};
use crate::validation::builtin::keeps_zero;
use crate::validation::findings::{Collector, Severity};
use crate::validation::{Problem, Reason, Subject};
use crate::value::{self, Value, quantity, write};

/// The struct whose type has the rule.
pub struct Owner<'v> {
    pub subject: Subject<'v>,
    pub node: Node<'v>,
    pub new: &'v Value,
    /// What stood in its place in the live object.
    pub old: Option<&'v Value>,
}

impl<'v> Owner<'v> {
    pub fn kind(&self) -> &'v str {
        self.subject.kind.map_or("", |kind| &kind.name)
    }

    /// The values at a path, through lists.
    pub fn all(&self, path: &str) -> Vec<&'v Value> {
        values_at(self.new, path)
    }

    fn meets(&self, when: &When) -> bool {
        let is = |value, path, names: Names| match get(value, path) {
            Value::Array(items) => items.iter().any(|item| names.contains(&word(item))),
            other => names.contains(&word(other)),
        };
        match *when {
            When::Is(path, names) => is(self.new, path, names),
            When::IsNot(path, names) => !is(self.new, path, names),
            When::Set(path) => is_set(get(self.new, path)),
            When::Unset(path) => !is_set(get(self.new, path)),
            When::Was(path, names) => self.old.is_some_and(|old| is(old, path, names)),
            When::WasNot(path, names) => self.old.is_some_and(|old| !is(old, path, names)),
            When::WasSet(path) => self.old.is_some_and(|old| is_set(get(old, path))),
            When::WasUnset(path) => self.old.is_some_and(|old| !is_set(get(old, path))),
            When::Creating => self.subject.old.is_none(),
            When::Kind(_) | When::NotKind(_) => true,
        }
    }
}

/// An empty struct counts: `emptyDir: {}` chooses something.
pub fn is_set(value: &Value) -> bool {
    !value.is_null() && *value != "" && value.as_array().is_none_or(|items| !items.is_empty())
}

pub(super) fn get<'v>(value: &'v Value, path: &str) -> &'v Value {
    match first_name(path) {
        (name, None) => value::at(value, name),
        (name, Some(rest)) => get(value::at(value, name), rest),
    }
}

/// Paths are so short that `split_once` would spend most of its time on setting up.
fn first_name(path: &str) -> (&str, Option<&str>) {
    path.bytes()
        .position(|it| it == b'.')
        .map_or((path, None), |at| (&path[..at], Some(&path[at + 1..])))
}

fn word(value: &Value) -> &str {
    match value {
        Value::Bool(true) => "true",
        Value::Bool(false) => "false",
        _ if *value == 0 => "0",
        _ => value::text(value),
    }
}

/// The values at a path. It passes through lists, and at its end gives a list's items.
pub fn values_at<'v>(value: &'v Value, path: &str) -> Vec<&'v Value> {
    fn collect<'v>(value: &'v Value, path: &str, found: &mut Vec<&'v Value>) {
        match value {
            Value::Null => {}
            Value::Array(items) => items.iter().for_each(|item| collect(item, path, found)),
            _ if path.is_empty() => found.push(value),
            _ => {
                let (name, rest) = first_name(path);
                collect(value::at(value, name), rest.unwrap_or_default(), found);
            }
        }
    }
    let mut found = Vec::new();
    collect(value, path, &mut found);
    found
}

/// Visits each struct that the path's last name would be a field of.
fn each_parent<'v>(
    node: Node<'v>,
    value: &'v Value,
    path: &'static str,
    visit: &mut impl FnMut(Node<'v>, &'v Value, &'static str),
) {
    match (value, first_name(path)) {
        (Value::Array(items), _) => {
            items.iter().for_each(|item| each_parent(node.element(), item, path, visit));
        }
        (Value::Object(_), (_, None)) => visit(node, value, path),
        (Value::Object(_), (name, Some(rest))) => {
            let inner = value::at(value, name);
            if !inner.is_null()
                && let Some(child) = node.child(name)
            {
                each_parent(child, inner, rest, visit);
            }
        }
        _ => {}
    }
}

type Report<'r, 'v> = &'r mut dyn FnMut(&'v Value, Problem);

impl Rule {
    pub fn enforce<'v>(
        &self,
        owner: &Owner<'v>,
        found: &mut Collector<'v>,
        skipped: &mut HashSet<*const Value>,
    ) {
        if !self.concerns(owner.kind(), owner.subject.release)
            || !self.when.iter().all(|when| owner.meets(when))
        {
            return;
        }
        let severity = if self.warns { Severity::Warning } else { Severity::Refusal };
        let mut report = |anchor, problem: Problem| {
            let mend = self.mend.map(String::from).or(problem.mend);
            let (anchor, path) = match self.blames {
                Some(field) => (owner.new, field.split('.').map(Step::field).collect()),
                None => (anchor, problem.path),
            };
            found.add(anchor, severity, Problem { path, mend, ..problem });
        };
        match self.check {
            Check::Exempt => {
                skipped.extend(owner.all(self.field).into_iter().map(std::ptr::from_ref));
            }
            Check::NeedsCluster(what) => {
                let is_new =
                    owner.old.is_none_or(|it| values_at(it, self.field) != owner.all(self.field));
                if is_new && owner.all(self.field).into_iter().any(is_set) {
                    found.not_checked(what);
                }
            }
            Check::Immutable(except) => immutable::enforce(self, except, owner, &mut report),
            Check::OneOf { members, required } => {
                self.one_of(members, required, owner, &mut report)
            }
            Check::Unique(fields) => self.unique(fields, owner, &mut report),
            Check::Refers(targets) => self.refers(targets, owner, &mut report),
            Check::Finds(_, search) => {
                for value in search(owner) {
                    report(value, self.broken_by(value));
                }
            }
            _ => each_parent(owner.node, owner.new, self.field, &mut |node, parent, name| {
                self.field(owner, node, parent, name, &mut report);
            }),
        }
    }

    fn problem(&self, path: &[Step]) -> Problem {
        let reason = match self.check {
            Check::Required => Reason::Required,
            Check::Forbidden | Check::OneOf { .. } => Reason::Forbidden,
            Check::Among(_) => Reason::NotSupported,
            Check::MaxItems(_) => Reason::TooMany,
            Check::MaxBytes(_) => Reason::TooLong,
            Check::Unique(_) => Reason::Duplicate,
            Check::Refers(_) => Reason::NotFound,
            _ => Reason::Invalid,
        };
        Problem::new(path, reason, self.sentence())
    }

    fn broken_by(&self, value: &Value) -> Problem {
        let problem = self.problem(&[]);
        let is_demand = problem.rule.starts_with("must ") || problem.rule.starts_with("should ");
        match self.check {
            _ if value::is_container(value) => problem,
            Check::Unique(_) => {
                problem.because(format!("but {} is used twice", write::inline(value)))
            }
            Check::MaxBytes(_) => problem.because(format!("not {}", value::text(value).len())),
            Check::Text(syntax) => {
                problem.found(value).try_instead(syntax.suggestion(value::text(value)))
            }
            _ if is_demand => problem.found(value),
            _ => problem,
        }
    }

    fn field<'v>(
        &self,
        owner: &Owner<'v>,
        node: Node<'v>,
        parent: &'v Value,
        name: &'static str,
        report: Report<'_, 'v>,
    ) {
        let value = if name.is_empty() { parent } else { value::at(parent, name) };
        let is_empty_text =
            || keeps_zero(node, name) || node.field(name).is_some_and(Node::is_int_or_string);
        let is_stated = is_set(value) || *value == "" && is_empty_text();
        match self.check {
            // Only a release that has the field can ask for it.
            Check::Required if !is_set(value) && node.field(name).is_some() => {
                let mut problem = self.problem(&fieldpath::fields(&[name]));
                let was_set = owner.old.is_some_and(|old| is_set(get(old, self.field)));
                problem.rule +=
                    if was_set { ", and this change takes it away" } else { ", but missing" };
                report(parent, problem);
            }
            _ if !is_stated => {}
            Check::Forbidden | Check::Deprecated => report(value, self.problem(&[])),
            Check::MaxItems(most) => {
                let count = value::children(value).count();
                if count > most {
                    report(value, self.problem(&[]).because(format!("not {count}")));
                }
            }
            Check::Keys(syntax) => {
                for (key, child) in value::entries(value).filter(|(key, _)| !syntax.holds(key)) {
                    let problem = self.problem(&[]).found(&key.as_str().into());
                    report(child, problem.try_instead(syntax.suggestion(key)));
                }
            }
            Check::Holds(_, test) if !test(At { value, parent, owner }) => {
                report(value, self.broken_by(value));
            }
            _ if value::is_container(value) => {
                value::children(value).for_each(|child| self.scalar(child, report));
            }
            _ => self.scalar(value, report),
        }
    }

    fn scalar<'v>(&self, value: &'v Value, report: Report<'_, 'v>) {
        if !self.admits(value) {
            report(value, self.broken_by(value));
        }
    }

    /// Whether a scalar obeys the rule, as far as that takes no other value to tell.
    pub fn admits(&self, value: &Value) -> bool {
        match (self.check, value) {
            (Check::Text(syntax), Value::String(text)) => syntax.holds(text),
            (Check::MaxBytes(most), Value::String(text)) => text.len() <= most,
            (Check::Among(allowed), Value::String(text)) => allowed.contains(&text.as_str()),
            (Check::Range(least, most), Value::Number(number)) => {
                number.as_i64().is_none_or(|it| (least..=most).contains(&it))
            }
            // Only a quantity's lower bound is ever checked. Other text is a name or a percentage.
            (Check::Range(0, i64::MAX), _) => quantity::amount(value).is_none_or(|it| it >= 0),
            (Check::Positive, _) => quantity::amount(value).is_none_or(|it| it > 0),
            _ => true,
        }
    }

    fn one_of<'v>(
        &self,
        members: Members,
        required: bool,
        owner: &Owner<'v>,
        report: Report<'_, 'v>,
    ) {
        let mut set =
            value::entries(owner.new).filter(|(key, it)| members.contains(key) && is_set(it));
        match (set.next(), set.next()) {
            (None, _) if required => {
                let rule = self.sentence_for(owner.node);
                report(owner.new, Problem::new(&[], Reason::Required, rule));
            }
            (Some(first), Some(second)) => {
                // After a merge, one of them may merely have stayed.
                let has_stayed = |(key, value): (&String, &Value)| {
                    owner.old.is_some_and(|old| old[key] == *value)
                };
                let (other, fresh) =
                    if has_stayed(second) { (second, first) } else { (first, second) };
                let rule = format!("may not be set together with `{}`", other.0);
                let mend = has_stayed(other).then(|| {
                    format!(
                        "`{}` stays from the live object unless this change removes it",
                        other.0
                    )
                });
                report(fresh.1, Problem { mend, ..Problem::new(&[], Reason::Forbidden, rule) });
            }
            _ => {}
        }
    }

    fn unique<'v>(&self, fields: Names, owner: &Owner<'v>, report: Report<'_, 'v>) {
        let values = owner.all(self.field);
        if values.len() < 2 {
            return;
        }
        let mut seen = HashSet::default();
        for value in values.into_iter().filter(|it| is_set(it)) {
            let key = match fields {
                [] => vec![value],
                _ => fields.iter().map(|name| &value[name]).collect(),
            };
            if !seen.insert(key) {
                report(value, self.broken_by(value));
            }
        }
    }

    fn refers<'v>(&self, targets: Names, owner: &Owner<'v>, report: Report<'_, 'v>) {
        let names = owner.all(self.field);
        if names.is_empty() {
            return;
        }
        let known: HashSet<_> =
            targets.iter().flat_map(|it| owner.all(it)).map(value::text).collect();
        let unknown = names.into_iter().filter(|it| is_set(it) && !known.contains(value::text(it)));
        for (count, name) in unknown.enumerate() {
            // Nobody reads the advice on a hundred, and finding it takes time.
            let candidates = known.iter().copied().filter(|_| count < 100);
            let close = nearest(value::text(name), candidates).first().map(|it| it.to_string());
            report(name, self.broken_by(name).try_instead(close));
        }
    }

    /// The two fields of a struct that this rule does not allow together, if it has such.
    pub fn clash<'v>(&self, object: &'v Value) -> Option<[&'v str; 2]> {
        let first_two = |is_member: &dyn Fn(&str) -> bool| {
            let mut set = value::entries(object).filter(|(key, it)| is_member(key) && is_set(it));
            Some([set.next()?.0.as_str(), set.next()?.0.as_str()])
        };
        let is = |chooser, names: Names| names.contains(&word(&object[chooser]));
        match (self.check, self.when) {
            _ if self.warns => None,
            (Check::OneOf { members, .. }, []) => first_two(&|key| members.contains(key)),
            (Check::Forbidden, &[When::Is(chooser, names)]) if is(chooser, names) => {
                first_two(&|key| key == self.field || key == chooser)
            }
            (Check::Forbidden, &[When::IsNot(chooser, names)]) if !is(chooser, names) => {
                first_two(&|key| key == self.field || key == chooser)
            }
            _ => None,
        }
    }
}
