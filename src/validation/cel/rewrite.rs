//! Turns an expression as Kubernetes reads it into one that the `cel` crate runs alike, and within
//! a budget. A name that starts with `@` is ours: no user can write it.

use std::mem;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};

use super::{library, parse};
use crate::validation::pattern;

/// The macros that the crate's parser lacks, by name and number of arguments. `T` is the target and
/// `A0` the first argument; `F_f` stands for `@f`; `[a].map(x, b)[0]` is `b` with `a` bound to `x`.
const MACROS: &[(&str, usize, &str)] = &[
    ("all", 3, "F_pairs(T).all(IT, WITH(A2))"),
    ("exists", 3, "F_pairs(T).exists(IT, WITH(A2))"),
    ("existsOne", 3, "F_pairs(T).exists_one(IT, WITH(A2))"),
    ("exists_one", 3, "F_pairs(T).exists_one(IT, WITH(A2))"),
    ("transformList", 3, "F_pairs(T).map(IT, WITH(A2))"),
    ("transformList", 4, "F_pairs(T).map(IT, WITH(A2), WITH(A3))"),
    ("transformMap", 3, "F_union(F_pairs(T).map(IT, {IT[0]: WITH(A2)}))"),
    ("transformMap", 4, "F_union(F_pairs(T).map(IT, WITH(A2), {IT[0]: WITH(A3)}))"),
    ("transformMapEntry", 3, "F_union(F_pairs(T).map(IT, WITH(A2)))"),
    ("transformMapEntry", 4, "F_union(F_pairs(T).map(IT, WITH(A2), WITH(A3)))"),
    ("sortBy", 2, "F_sortByKey(T.map(A0, [A1, A0]))"),
    ("optMap", 2, "optional.of(F_items(T).map(A0, A1))[?0]"),
    ("optFlatMap", 2, "(F_items(T).map(A0, A1) + [optional.none()])[0]"),
    // Their argument is evaluated only if it is needed.
    ("or", 1, "[T].map(IT, IT.hasValue() ? IT : A0)[0]"),
    ("orValue", 1, "[T].map(IT, IT.hasValue() ? IT.value() : A0)[0]"),
];

/// The words that CEL reserves. A field with such a name is written as `__if__`.
const RESERVED: &str = "true false null in as break const continue else for function if import let \
                        loop package namespace return var void while";

pub fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|it| it == word)
}

/// The name of the field that a rule writes as `name`.
pub fn unescape(name: &str) -> String {
    let inner = name.strip_prefix("__").and_then(|it| it.strip_suffix("__"));
    if let Some(word) = inner.filter(|word| is_reserved(word)) {
        return word.into();
    }
    let unescape =
        |it: &str| it.replace("__dot__", ".").replace("__dash__", "-").replace("__slash__", "/");
    name.split("__underscores__").map(unescape).collect::<Vec<_>>().join("__")
}

/// The expressions right below this one.
pub fn parts(expression: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut expression.expr {
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::Comprehension(it) => {
            let ComprehensionExpr { iter_range, accu_init, loop_cond, loop_step, result, .. } =
                &mut **it;
            vec![iter_range, accu_init, loop_cond, loop_step, result]
        }
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let mut parts = Vec::new();
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    parts.extend([&mut entry.key, &mut entry.value]);
                }
            }
            parts
        }
        Expr::Select(select) => vec![&mut select.operand],
        _ => Vec::new(),
    }
}

pub fn name_of(expression: &IdedExpr) -> Option<&str> {
    match &expression.expr {
        Expr::Ident(name) => Some(name),
        _ => None,
    }
}

/// The two sides of `a.b`, `a.?b` or `has(a.b)`.
pub fn selection(expression: &IdedExpr) -> Option<(&IdedExpr, &str)> {
    match &expression.expr {
        Expr::Select(select) => Some((&select.operand, &select.field)),
        Expr::Call(call) if call.func_name == operators::OPT_SELECT => match &call.args[1].expr {
            Expr::Literal(LiteralValue::String(field)) => Some((&call.args[0], field.inner())),
            _ => None,
        },
        _ => None,
    }
}

pub fn rewrite(expression: &mut IdedExpr) {
    expand_macros(expression);
    adapt(expression);
}

fn expand_macros(expression: &mut IdedExpr) {
    parts(expression).into_iter().for_each(expand_macros);
    let Expr::Call(call) = &expression.expr else { return };
    let is_this = |it: &&(&str, usize, _)| (it.0, it.1) == (&call.func_name, call.args.len());
    let Some((.., template)) = MACROS.iter().find(is_this).filter(|_| call.target.is_some()) else {
        return;
    };
    let with = |body| format!("[IT[0]].map(A0, [IT[1]].map(A1, {body})[0])[0]");
    let template = template.replace("WITH(A2)", &with("A2")).replace("WITH(A3)", &with("A3"));
    let mut expansion = parse(&template).expect("the templates are valid CEL");
    fill(&mut expansion, call);
    *expression = expansion;
}

fn fill(template: &mut IdedExpr, call: &CallExpr) {
    let argument = |name: &str| call.args.get(name.strip_prefix('A')?.parse::<usize>().ok()?);
    parts(template).into_iter().for_each(|part| fill(part, call));
    match &mut template.expr {
        Expr::Ident(name) if name == "IT" => *name = "@it".into(),
        Expr::Ident(name) => {
            let stated = if name == "T" { call.target.as_deref() } else { argument(name) };
            if let Some(stated) = stated {
                *template = stated.clone();
            }
        }
        Expr::Comprehension(it) => {
            it.iter_var = argument(&it.iter_var).and_then(name_of).unwrap_or("@it").into();
        }
        Expr::Call(inner) => inner.func_name = inner.func_name.replace("F_", "@"),
        _ => {}
    }
}

fn adapt(expression: &mut IdedExpr) {
    if let Some(cause) = beyond_us(expression) {
        *expression = call("@unchecked", vec![text(cause)]);
        return;
    }
    if let Expr::Comprehension(comprehension) = &mut expression.expr {
        return adapt_loop(comprehension);
    }
    parts(expression).into_iter().for_each(adapt);
    match &mut expression.expr {
        // On the server, `has` of what is no map is false.
        Expr::Select(select) if select.test => {
            *expression =
                call("@has", vec![mem::take(&mut select.operand), text(unescape(&select.field))]);
        }
        Expr::Select(select) if name_of(&select.operand) == Some("variables") => check(expression),
        Expr::Ident(name) if name == "namespaceObject" => check(expression),
        Expr::Select(select) => select.field = unescape(&select.field),
        Expr::Call(it) => match it.func_name.as_str() {
            operators::OPT_SELECT => {
                if let Expr::Literal(LiteralValue::String(field)) = &it.args[1].expr {
                    it.args[1] = text(unescape(field.inner()));
                }
            }
            // The crate's `duration` is laxer than Go's, and its `replace` can fill any memory.
            "duration" | "replace" => it.func_name.insert(0, '@'),
            operators::ADD | "join" | "format" => check(expression),
            _ => {}
        },
        _ => {}
    }
}

/// Why some part of the expression cannot be evaluated here, if that shows without running it.
pub fn obstacle(expression: &mut IdedExpr) -> Option<String> {
    if let Expr::Call(call) = &expression.expr {
        let stated = |it: &IdedExpr| match &it.expr {
            Expr::Literal(LiteralValue::String(text)) => Some(text.inner().to_owned()),
            _ => None,
        };
        let is_search = ["matches", "find", "findAll"].contains(&call.func_name.as_str());
        let pattern = call
            .args
            .get(usize::from(call.target.is_none()))
            .filter(|_| is_search)
            .and_then(stated);
        match call.args.as_slice() {
            [cause] if call.func_name == "@unchecked" => return stated(cause),
            _ if pattern.is_some_and(|it| pattern::compile(&it).is_err()) => {
                return Some("its pattern cannot be compiled".into());
            }
            _ => {}
        }
    }
    parts(expression).into_iter().find_map(obstacle)
}

/// Why this cannot be evaluated here, if it cannot.
fn beyond_us(expression: &IdedExpr) -> Option<String> {
    if selection(expression)
        .is_some_and(|(of, field)| name_of(of) == Some("request") && field == "userInfo")
    {
        return Some("it depends on who asks".into());
    }
    match &expression.expr {
        Expr::Call(call)
            if ["allowed", "errored", "reason", "error"].contains(&call.func_name.as_str()) =>
        {
            Some("it depends on what the user may do".into())
        }
        Expr::Call(call) if !library::has(&call.func_name) => {
            Some(format!("fieldguide lacks the function `{}`", call.func_name))
        }
        Expr::Struct(_) => Some("it builds a typed object".into()),
        _ => None,
    }
}

/// Makes each turn look at the budget. A step keeps its shape: the crate goes by it to gather lists
/// in place, and to let a later item outweigh an error.
fn adapt_loop(comprehension: &mut ComprehensionExpr) {
    adapt(&mut comprehension.iter_range);
    let Expr::Call(step) = &mut comprehension.loop_step.expr else { return };
    let gathered = match step.func_name.as_str() {
        operators::CONDITIONAL => {
            adapt(&mut step.args[0]);
            check(&mut step.args[0]);
            parts(&mut step.args[1]).pop()
        }
        operators::ADD => step.args.last_mut(),
        _ => {
            step.args.iter_mut().for_each(adapt);
            return check(&mut comprehension.loop_cond);
        }
    };
    for item in gathered.into_iter().flat_map(parts) {
        adapt(item);
        check(item);
    }
}

fn check(expression: &mut IdedExpr) {
    *expression = call("@checked", vec![mem::take(expression)]);
}

fn call(name: &str, args: Vec<IdedExpr>) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: name.into(), target: None, args }) }
}

fn text(text: String) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::String(text.into())) }
}
