//! `fieldguide explain`.

use clap_complete::ArgValueCompleter;
use serde_json::json;

use super::{Answer, Context, Failure};
use crate::query::cel_rules::Holder;
use crate::query::describe::Facts;
use crate::query::used_by::uses;
use crate::report::text::{self, Line, span};
use crate::report::{detail, field, theme};
use crate::schema::ListRule;
use crate::schema::model::CelRule;
use crate::value::Value;

#[derive(clap::Args)]
pub struct Arguments {
    /// A kind, plural, short name or type, and its fields: deploy.spec.strategy
    #[arg(add = ArgValueCompleter::new(super::shell_files::paths))]
    pub path: String,
    /// List the fields of fields too, stopping at cycles
    #[arg(long)]
    pub recursive: bool,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let found = context.find(&arguments.path)?;
    let facts = Facts::at(&context.schema, found.place);
    let fields = match arguments.recursive {
        true => facts.descendants().map_err(Failure::usage)?,
        false => facts.children().map(|child| (0, child)).collect(),
    };
    if context.wants_json() {
        let mut node = node(&facts);
        node["fields"] = nest(&mut fields.iter().peekable(), 0);
        context.output.json(&node)?;
        return Ok(Answer::Yes);
    }
    let version = context.schema.api_version(facts.place.root).unwrap_or_default();
    let mut lines = text::columns(vec![[
        text::line(facts.path(), theme::STRONG),
        text::line(facts.field.map(|_| facts.node.label()).unwrap_or_default(), theme::TYPE),
        text::line(version, theme::FAINT),
    ]]);
    lines.push(Line::default());
    lines.extend(detail::detail(
        &facts,
        &uses(facts.schema, facts.node),
        detail::Cel::Shown,
        context.output.width,
    ));
    if !fields.is_empty() {
        let legend = span("  * required   ! a patch merges it differently", theme::FAINT);
        lines.extend([Line::default(), vec![span("FIELDS", theme::HEADING), legend].into()]);
        lines.extend(field::table(&fields));
    }
    context.output.lines(lines)?;
    Ok(Answer::Yes)
}

type Fields<'f, 's> = std::iter::Peekable<std::slice::Iter<'f, (usize, Facts<'s>)>>;

fn nest(fields: &mut Fields, depth: usize) -> Value {
    let mut nodes = Vec::new();
    while let Some((_, facts)) = fields.next_if(|(at, _)| *at == depth) {
        let mut node = node(facts);
        node["name"] = facts.name().into();
        node["fields"] = nest(fields, depth + 1);
        nodes.push(node);
    }
    nodes.into()
}

fn node(facts: &Facts) -> Value {
    let rule = |rule: ListRule| json!({"kind": rule.name(), "keys": rule.keys()});
    let uses = uses(facts.schema, facts.node).into_iter();
    let checks = facts.checks();
    json!({
        "path": facts.path(),
        "apiVersion": facts.schema.api_version(facts.place.root),
        "type": facts.node.label(),
        "description": facts.prose().map_or("", |prose| prose.text),
        "required": facts.is_required(),
        "default": facts.default().map(|default| default.value),
        "enum": facts.node.allowed().collect::<Vec<_>>(),
        "since": facts.since(),
        "immutable": checks.is_immutable,
        "deprecated": facts.is_deprecated(),
        "gated": facts.is_gated(),
        "alpha": facts.is_alpha(),
        "checks": checks.sentences,
        "example": facts.example_yaml(),
        "rules": facts.cel_rules().into_iter().map(cel_rule).collect::<Value>(),
        "list": facts.list().map(|it| json!({"apply": rule(it.apply), "patch": it.patch.map(rule)})),
        "usedBy": uses.map(|it| json!({"type": it.ty, "field": it.field})).collect::<Value>(),
    })
}

fn cel_rule((holder, rule): (Holder, &CelRule)) -> Value {
    let parent = if let Holder::Parent(name) = holder { Some(name) } else { None };
    json!({"rule": rule.rule, "message": rule.message, "parent": parent})
}
