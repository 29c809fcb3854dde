//! Previews, and the server's verdicts on them, in each output format.

use std::io;

use serde_json::json;

use crate::cli::args::OutputFormat;
use crate::cli::output::remark;
use crate::cli::{Context, Failure};
use crate::explain::Explained;
use crate::explain::{Change, Warning};
use crate::fieldpath;
use crate::merge::Conflict;
use crate::preview::Brief;
use crate::preview::remote::Verdict;
use crate::report::preview::{self, Secrets};
use crate::report::{contrast, deploy, reason, text, theme, verdict};
use crate::validation::Problem;
use crate::value::{ReadError, Value, write};

pub(super) struct Printer<'c> {
    context: &'c mut Context,
    secrets: Secrets,
    is_first: bool,
    is_summary: bool,
}

impl<'c> Printer<'c> {
    pub fn new(
        context: &'c mut Context,
        secrets: Secrets,
        is_summary: bool,
    ) -> Result<Self, Failure> {
        if is_summary && context.common.output == OutputFormat::Yaml {
            return Err(Failure::usage("--summary goes with -o text or json"));
        }
        Ok(Self { context, secrets, is_first: true, is_summary })
    }

    pub fn has_table(&self, objects: usize) -> bool {
        self.context.common.output == OutputFormat::Text && (self.is_summary || objects > 1)
    }

    pub fn table(&mut self, rows: &[Result<Brief, ReadError>]) -> io::Result<()> {
        self.is_first = false;
        self.context.output.lines(deploy::table(rows))
    }

    /// Prints the previews of one object, and the server's verdict on each if it was asked.
    pub fn print(
        &mut self,
        previews: &[Explained],
        verdicts: &[Verdict],
        all_modes: bool,
    ) -> io::Result<()> {
        let (format, output) = (self.context.common.output, &mut self.context.output);
        for (index, preview) in previews.iter().enumerate().take(if format == OutputFormat::Text {
            1
        } else {
            usize::MAX
        }) {
            match (format, &preview.object) {
                (OutputFormat::Json, _) => {
                    let mut json = to_json(preview);
                    if self.is_summary {
                        crate::value::as_map(&mut json).retain(|key, _| {
                            !["object", "changes", "warnings"].contains(&key.as_str())
                        });
                    }
                    if let Some(verdict) = verdicts.get(index) {
                        json["server"] = verdict_to_json(verdict);
                    }
                    output.text(&write::json(&json))?;
                }
                (OutputFormat::Yaml, Some(object)) => {
                    output.text(if std::mem::take(&mut self.is_first) { "" } else { "---" })?;
                    output.text(&write::yaml(object))?;
                    let warnings = preview.explanation.warnings.iter();
                    warnings.for_each(|it| {
                        remark("warning", &format!("{}: {}", fieldpath::show(&it.path), it.message))
                    });
                }
                (OutputFormat::Yaml, None) if preview.is_removed => {}
                (OutputFormat::Yaml, None) => {
                    remark("error", &preview::summary(preview).to_string());
                    preview::findings(preview, usize::MAX)
                        .iter()
                        .for_each(|it| remark("error", &it.to_string()));
                }
                _ if self.is_summary => {}
                _ => {
                    output.lines((!std::mem::take(&mut self.is_first)).then(Default::default))?;
                    if all_modes {
                        output.lines([text::line(preview.target.to_string(), theme::STRONG)])?;
                        output.lines(contrast::side_by_side(
                            previews,
                            self.secrets,
                            output.width,
                        ))?;
                    } else {
                        output.lines(preview::report(preview, self.secrets, output.width))?;
                    }
                }
            }
        }
        for (preview, verdict) in previews.iter().zip(verdicts) {
            let mode = match all_modes {
                true => Some(text::line(preview.options.mode.title(), theme::STRONG)),
                false => {
                    self.is_summary.then(|| text::line(preview.target.to_string(), theme::STRONG))
                }
            };
            let report =
                |width| mode.into_iter().chain(verdict::report(verdict, self.secrets, width));
            match format {
                OutputFormat::Text => output.lines(report(output.width))?,
                OutputFormat::Yaml => {
                    report(usize::MAX).for_each(|it| remark("note", &it.to_string()))
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn verdict_to_json(verdict: &Verdict) -> Value {
    let differences = verdict.differences.iter().map(
        |it| json!({"path": fieldpath::show(&it.path), "preview": it.preview, "server": it.server}),
    );
    json!({
        "agrees": verdict.agrees(),
        "outcome": verdict.outcome.name(),
        "object": verdict.object,
        "message": verdict.refusal.as_ref().map(|it| &it.message),
        "differences": differences.collect::<Value>(),
        "warnings": verdict.warnings,
        "notes": verdict.notes,
    })
}

fn to_json(preview: &Explained) -> Value {
    let conflict =
        |it: &Conflict| json!({"manager": it.manager.name, "field": fieldpath::show(&it.path)});
    let change = |it: &Change| {
        let kind = match (&it.before, &it.after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "modified",
        };
        json!({"path": fieldpath::show(&it.path), "change": kind, "before": it.before, "after": it.after, "why": reason::sentence(preview, &it.path, &it.reason)})
    };
    let problem = |it: &Problem| json!({"path": fieldpath::show(&it.path), "reason": it.reason.name(), "message": it.message()});
    let warning = |it: &Warning| json!({"code": it.code.name(), "path": fieldpath::show(&it.path), "message": it.message});
    json!({
        "outcome": preview.outcome.name(),
        "mode": preview.options.mode_name(),
        "kind": preview.target.kind,
        "namespace": preview.target.namespace,
        "name": preview.target.name,
        "action": preview.action.name(),
        "restartsPods": preview.restarts_pods,
        "object": preview.object,
        "conflicts": preview.conflicts.iter().map(conflict).collect::<Value>(),
        "errors": preview.errors.iter().map(ToString::to_string).collect::<Value>(),
        "problems": preview.errors.iter().map(problem).collect::<Value>(),
        "changes": preview.explanation.changes.iter().map(change).collect::<Value>(),
        "warnings": preview.explanation.warnings.iter().map(warning).collect::<Value>(),
        "notes": preview.notes,
    })
}
