//! All that the model knows about one place, in plain words. It reads top down: what the place is
//! for, how a list merges, an example, the rules, and then what fewer people need.

mod description;
mod merging;

use ratatui::style::Style;

use super::text::{self, Line, span};
use super::theme;
use crate::query::cel_rules::Holder;
use crate::query::describe::Facts;
use crate::query::used_by::Use;
use crate::schema::model::{OtherKeys, Resource, Rules};
use crate::schema::{Kind, history, measured, short_name};
use crate::validation::cel::one_line;
use crate::value::{Value, write};

const LABEL_WIDTH: usize = 9;
const USES_NAMED: usize = 12;

/// Whether a rule's expression stands under its message.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cel {
    #[default]
    Hidden,
    Shown,
}

struct Page {
    lines: Vec<Line>,
    width: usize,
}

pub fn detail(facts: &Facts, uses: &[Use], cel: Cel, width: usize) -> Vec<Line> {
    let mut page = Page { lines: Vec::new(), width };
    page.retirement(facts);
    page.lead(facts);
    page.gap();
    if let Some(kind) = facts.schema.kind_of(facts.place.root).filter(|_| facts.field.is_none()) {
        page.kind(kind, facts.schema.versions(kind));
    }
    page.lists(facts);
    page.example(facts);
    page.values(facts);
    page.merging(facts);
    page.rest_of_description(facts);
    page.cel_rules(facts, cel);
    page.gap();
    if let Some(ty) = facts.node.definition() {
        let is_copy = facts.node.layers().any(|layer| layer.ty().copy_of == Some(ty));
        page.row(
            if is_copy { "COPY OF" } else { "TYPE" },
            facts.schema.node(ty).name().unwrap_or_default(),
            theme::TYPE,
        );
    }
    page.type_description(facts);
    let mut users: Vec<_> =
        uses.iter().map(|it| format!("{}.{}", short_name(it.ty), it.field)).collect();
    users.sort();
    users.dedup();
    if users.len() > USES_NAMED {
        let more = users.split_off(USES_NAMED).len();
        users.push(format!("and {more} more"));
    }
    page.row("USED BY", &users.join(", "), theme::PLAIN);
    page.lines.pop_if(|line| line.width() == 0);
    page.lines
}

fn listed<'v>(values: impl Iterator<Item = &'v Value>) -> String {
    values.map(write::inline).collect::<Vec<_>>().join(", ")
}

impl Page {
    /// Adds nothing if there is nothing to say.
    fn row(&mut self, label: &str, body: &str, style: Style) {
        let label_style = if label.starts_with(' ') { theme::ACCENT } else { theme::HEADING };
        if !body.is_empty() {
            let label = span(format!("{label:LABEL_WIDTH$}"), label_style);
            self.lines.extend(text::wrap(label, body, style, self.width));
        }
    }

    fn body_width(&self) -> usize {
        self.width.saturating_sub(LABEL_WIDTH).max(1)
    }

    /// Lines that stand under the bodies of rows.
    fn indented(&mut self, lines: Vec<Line>) {
        let indent = |line: Line| [vec![text::spaces(LABEL_WIDTH)], line.spans].concat().into();
        self.lines.extend(lines.into_iter().map(indent));
    }

    fn flag(&mut self, body: &str) {
        let mark = span("! ", theme::WARNING);
        self.lines.extend(text::wrap(mark, body, theme::STRONG, self.width));
    }

    fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    fn kind(&mut self, kind: &Kind, versions: &[Kind]) {
        let others = versions.iter().filter(|other| other.ty != kind.ty);
        let others: Vec<_> = others.map(|other| other.version.as_str()).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" (also {})", others.join(", "))
        };
        self.row("VERSION", &format!("{}{also}", kind.api_version()), theme::PLAIN);
        let Some(resource) = &kind.resource else { return };
        self.row("NAMES", &kind.names().skip(1).collect::<Vec<_>>().join(", "), theme::PLAIN);
        let scope =
            resource.namespaced.map(|it| if it { "in a namespace" } else { "cluster-wide" });
        self.row("SCOPE", scope.unwrap_or_default(), theme::PLAIN);
        if resource.has_status {
            self.row("STATUS", "written only through its own subresource", theme::PLAIN);
        }
    }

    /// Whether the field or the kind's version is on its way out, and what takes its place.
    fn retirement(&mut self, facts: &Facts) {
        if facts.field.is_some() && facts.is_deprecated() {
            self.flag("This field is deprecated.");
        }
        if facts.is_gated() {
            let stage = if facts.is_alpha() { "Alpha: its" } else { "Its" };
            let release = measured::release_for(facts.schema.server_release());
            self.flag(&format!(
                "{stage} feature gate is off by default in 1.{release}, so the server discards it."
            ));
        } else if facts.is_alpha() && !facts.schema.is_custom(facts.place.root) {
            self.flag("An alpha version, which a server has only if it is switched on.");
        }
        let Some(kind) = facts.schema.kind_of(facts.place.root).filter(|_| facts.field.is_none())
        else {
            return;
        };
        let preferred = facts.schema.versions(kind).first().filter(|it| it.ty != kind.ty);
        let instead = preferred.map(|it| format!("Use {}.", it.api_version())).unwrap_or_default();
        match &kind.resource {
            Some(resource) if !resource.served => {
                self.flag(&format!("This version is not served. {instead}"))
            }
            Some(Resource { deprecation: Some(warning), .. }) => {
                self.flag(&format!(
                    "This version is deprecated. {}",
                    if warning.is_empty() { &instead } else { warning }
                ));
            }
            _ => {}
        }
        history::removal(&kind.api_version(), &kind.name)
            .iter()
            .for_each(|removal| self.flag(removal));
    }

    fn example(&mut self, facts: &Facts) {
        for (index, line) in facts.example_yaml().unwrap_or_default().lines().enumerate() {
            let label = span(
                format!("{:LABEL_WIDTH$}", if index == 0 { "EXAMPLE" } else { "" }),
                theme::HEADING,
            );
            let line = [vec![label], super::manifest::yaml(line)].concat();
            self.lines.push(text::clip(line.into(), self.width));
        }
    }

    fn values(&mut self, facts: &Facts) {
        if facts.is_required() {
            self.row("REQUIRED", "yes", theme::PLAIN);
        }
        if let Some(default) = facts.default() {
            let condition = default.condition.map(|it| format!(", when {it}"));
            self.row(
                "DEFAULT",
                &(write::inline(default.value) + &condition.unwrap_or_default()),
                theme::GOOD,
            );
        }
        self.row("SINCE", &facts.since().unwrap_or_default(), theme::PLAIN);
        if facts.node.is_nullable() {
            self.row("NULL", "allowed", theme::PLAIN);
        }
        for (depth, layer) in facts.node.layers().enumerate() {
            self.rules(layer.rules(), if depth == 0 { "" } else { "each: " });
            if let Some(default) =
                layer.default().filter(|it| depth > 0 && !crate::value::is_zero(it))
            {
                self.row("DEFAULT", &format!("each: {}", write::inline(default)), theme::GOOD);
            }
        }
        self.checks(facts);
        let map = facts.node.element().map();
        for union in map.iter().flat_map(|map| &map.unions) {
            let chooser = union.discriminator.as_ref().map(|it| format!(", as {it} says"));
            self.row(
                "UNION",
                &format!(
                    "at most one of {}{}",
                    union.fields.join(", "),
                    chooser.unwrap_or_default()
                ),
                theme::PLAIN,
            );
        }
        if let Some(OtherKeys::Declared(slot)) =
            map.filter(|map| !map.fields.is_empty()).map(|map| &map.other_keys)
        {
            self.row(
                "OTHERS",
                &format!("other keys hold {}", facts.node.at(slot).label()),
                theme::PLAIN,
            );
        }
    }

    fn checks(&mut self, facts: &Facts) {
        let checks = facts.checks();
        if checks.is_immutable {
            let way_out = checks.way_out.map(|it| format!(" Instead, {it}.")).unwrap_or_default();
            self.row(
                "FIXED",
                &format!("Immutable: it cannot change after creation.{way_out}"),
                theme::PLAIN,
            );
        }
        for (index, sentence) in checks.sentences.iter().enumerate() {
            self.row(if index == 0 { "CHECKS" } else { "" }, sentence, theme::PLAIN);
        }
    }

    fn rules(&mut self, rules: &Rules, prefix: &str) {
        let mut row = |label, body: String, style| {
            if !body.is_empty() {
                self.row(label, &format!("{prefix}{body}"), style);
            }
        };
        let bounds: Vec<_> =
            rules.bounds.iter().map(|&(bound, limit)| bound.phrase(limit)).collect();
        row("ENUM", listed(rules.allowed.iter().map(|it| &it.0)), theme::GOOD);
        row("BOUNDS", bounds.join(", "), theme::PLAIN);
        row("PATTERN", rules.pattern.clone().unwrap_or_default(), theme::CODE);
        row("FORMAT", rules.format.clone().unwrap_or_default(), theme::PLAIN);
        for choice in &rules.choices {
            row("SATISFY", choice.phrase(), theme::PLAIN);
        }
        if rules.embedded {
            row(
                "EMBEDS",
                "a whole object, with apiVersion, kind and metadata".into(),
                theme::PLAIN,
            );
        }
        if rules.preserves_unknown {
            row("OTHERS", "unknown fields are kept".into(), theme::PLAIN);
        }
    }

    fn cel_rules(&mut self, facts: &Facts, cel: Cel) {
        self.gap();
        for (index, (holder, rule)) in facts.cel_rules().into_iter().enumerate() {
            let label = if index == 0 { "RULES" } else { "" };
            let start = match holder {
                Holder::Itself => String::new(),
                Holder::Each => "each: ".into(),
                Holder::Parent(name) => format!("on {name}: "),
            };
            let source = one_line(&rule.rule);
            let (words, style) = match &rule.message {
                Some(message) => (one_line(message), theme::PLAIN),
                None => (source.clone(), theme::CODE),
            };
            let label = span(format!("{label:0$}- ", LABEL_WIDTH - 2), theme::HEADING);
            self.lines.extend(text::wrap(label, &(start + &words), style, self.width));
            if cel == Cel::Shown && rule.message.is_some() {
                self.row("", &source, theme::CODE);
            }
        }
    }
}
