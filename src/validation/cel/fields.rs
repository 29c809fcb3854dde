//! The fields that an expression is about, from reading it.

use cel::IdedExpr;
use cel::common::ast::{Expr, operators};

use super::parse;
use super::rewrite::{name_of, parts, selection, unescape};

/// The names from a variable down. `None` is any item of a list or a map.
pub type FieldPath = Vec<Option<String>>;

const TYPES_AND_PREFIXES: &str = "bool bytes double dyn int list map null_type optional_type string type uint \
    base64 cel format google ip jsonpatch kubernetes lists math net optional regex sets strings";

/// Each path from `variable` that the expression reads, and each start of one. Where it loops over
/// a list, the paths go on through the list's items.
pub fn mentioned_fields(source: &str, variable: &str) -> Vec<FieldPath> {
    Reader::of(source, &[variable]).found
}

/// The names in the expression that are neither among `variables` nor CEL's own.
pub fn unknown_variables(source: &str, variables: &[&str]) -> Vec<String> {
    let mut names = Reader::of(source, variables).unbound;
    names.retain(|name| {
        !name.starts_with(['@', '.']) && TYPES_AND_PREFIXES.split(' ').all(|it| it != name)
    });
    names
}

#[derive(Default)]
struct Reader {
    /// The variables in scope, with the paths that they stand for.
    bound: Vec<(String, Option<FieldPath>)>,
    found: Vec<FieldPath>,
    unbound: Vec<String>,
}

fn below(path: Option<FieldPath>, name: Option<String>) -> Option<FieldPath> {
    Some([path?, vec![name]].concat())
}

impl Reader {
    fn of(source: &str, variables: &[&str]) -> Self {
        let bound = variables.iter().map(|&name| (name.into(), Some(Vec::new())));
        let mut reader = Self { bound: bound.collect(), ..Self::default() };
        if let Ok(mut expression) = parse(source) {
            reader.read(&mut expression);
        }
        reader
    }

    /// Returns the path whose value the expression has, if there is one.
    fn read(&mut self, expression: &mut IdedExpr) -> Option<FieldPath> {
        let path = self.path_of(expression)?;
        if !self.found.contains(&path) {
            self.found.push(path.clone());
        }
        Some(path)
    }

    fn path_of(&mut self, expression: &mut IdedExpr) -> Option<FieldPath> {
        if let Some(field) = selection(expression).map(|(_, field)| unescape(field)) {
            return below(self.read(parts(expression).swap_remove(0)), Some(field));
        }
        match &mut expression.expr {
            Expr::Ident(name) => match self.bound.iter().rfind(|it| it.0 == *name) {
                Some((_, path)) => return path.clone(),
                None => self.unbound.push(name.clone()),
            },
            Expr::Comprehension(it) => {
                let item = below(self.read(&mut it.iter_range), None);
                self.within([(it.iter_var.clone(), item)], [&mut it.loop_step]);
                return None;
            }
            Expr::Call(call) => match (call.target.as_deref_mut(), &mut call.args[..]) {
                (None, [list, index])
                    if [operators::INDEX, operators::OPT_INDEX].contains(&&*call.func_name) =>
                {
                    self.read(index);
                    return below(self.read(list), None);
                }
                (Some(optional), others) if ["value", "orValue"].contains(&&*call.func_name) => {
                    self.within([], others);
                    return self.read(optional);
                }
                (Some(target), [variable, body])
                    if ["optMap", "optFlatMap", "sortBy"].contains(&&*call.func_name) =>
                {
                    let path = self.read(target);
                    let path = if call.func_name == "sortBy" { below(path, None) } else { path };
                    self.within([(name_of(variable)?.into(), path)], [body]);
                    return None;
                }
                (Some(list), [key, value, bodies @ ..]) if is_pair_loop(&call.func_name) => {
                    let item = below(self.read(list), None);
                    self.within(
                        [(name_of(key)?.into(), None), (name_of(value)?.into(), item)],
                        bodies,
                    );
                    return None;
                }
                _ => {}
            },
            _ => {}
        }
        self.within([], parts(expression));
        None
    }

    fn within<'e>(
        &mut self,
        variables: impl IntoIterator<Item = (String, Option<FieldPath>)>,
        bodies: impl IntoIterator<Item = &'e mut IdedExpr>,
    ) {
        let outer = self.bound.len();
        self.bound.extend(variables);
        for body in bodies {
            self.read(body);
        }
        self.bound.truncate(outer);
    }
}

fn is_pair_loop(function: &str) -> bool {
    ["all", "exists", "transform"].iter().any(|start| function.starts_with(start))
}

/// The paths from `self` whose values a rule keeps from changing, whatever else the object holds.
pub fn fixed_fields(source: &str) -> Vec<Vec<String>> {
    let Some(rule) = source.contains("oldSelf").then(|| parse(source).ok()).flatten() else {
        return Vec::new();
    };
    terms(&rule, operators::LOGICAL_AND).into_iter().filter_map(fixed_field).collect()
}

/// The path of `self.a == oldSelf.a`, to which `|| !has(self.a)` makes no difference.
fn fixed_field(term: &IdedExpr) -> Option<Vec<String>> {
    let options = terms(term, operators::LOGICAL_OR);
    let (absences, others): (Vec<_>, Vec<_>) =
        options.into_iter().partition(|it| absent(it).is_some());
    let [equality] = others[..] else { return None };
    let [left, right] = operands(equality, operators::EQUALS)? else { return None };
    let ((one, path), (other, same)) = (chain(left)?, chain(right)?);
    let is_transition = matches!((one, other), ("self", "oldSelf") | ("oldSelf", "self"));
    let is_only_guarded = absences.into_iter().filter_map(absent).all(|it| path.starts_with(&it));
    (is_transition && path == same && is_only_guarded).then_some(path)
}

fn operands<'e>(expression: &'e IdedExpr, operator: &str) -> Option<&'e [IdedExpr]> {
    match &expression.expr {
        Expr::Call(call) if call.func_name == operator => Some(&call.args),
        _ => None,
    }
}

fn terms<'e>(expression: &'e IdedExpr, operator: &str) -> Vec<&'e IdedExpr> {
    match operands(expression, operator) {
        Some(sides) => sides.iter().flat_map(|side| terms(side, operator)).collect(),
        None => vec![expression],
    }
}

/// The path of `!has(self.a)`.
fn absent(expression: &IdedExpr) -> Option<Vec<String>> {
    let Expr::Select(select) = &operands(expression, operators::LOGICAL_NOT)?.first()?.expr else {
        return None;
    };
    let (_, path) = chain(&select.operand).filter(|_| select.test)?;
    Some([path, vec![unescape(&select.field)]].concat())
}

/// The variable and the names of `self.a.?b`.
fn chain(expression: &IdedExpr) -> Option<(&str, Vec<String>)> {
    if matches!(&expression.expr, Expr::Select(select) if select.test) {
        return None;
    }
    let Some((operand, field)) = selection(expression) else {
        return Some((name_of(expression)?, Vec::new()));
    };
    let (variable, path) = chain(operand)?;
    Some((variable, [path, vec![unescape(field)]].concat()))
}
