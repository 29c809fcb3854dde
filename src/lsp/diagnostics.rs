//! `validate`'s problems as diagnostics, and their likely mends as quick fixes.

use std::collections::HashMap;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticSeverity, NumberOrString,
    TextEdit, WorkspaceEdit,
};

use super::Buffer;
use super::positions::Positions;
use crate::query::repository::excuse;
use crate::query::validate::{Finding, Severity, validate_leniently};
use crate::schema::Schema;

fn findings(schema: &Schema, buffer: &Buffer) -> Vec<Finding> {
    let Ok(setting) = &buffer.setting else { return Vec::new() };
    let Ok((report, mended)) = validate_leniently(schema, &buffer.input, setting) else {
        return Vec::new();
    };
    let is_excused = || {
        buffer
            .input
            .objects_where(&buffer.input.pieces(), |_| false)
            .is_err_and(|it| excuse(&buffer.input, &it).is_some())
    };
    if mended.is_some() && is_excused() { Vec::new() } else { report.findings }
}

fn diagnostic(positions: &Positions, finding: &Finding) -> Diagnostic {
    Diagnostic {
        range: positions.range(finding.span.clone()),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(finding.reason.name().into())),
        source: Some("fieldguide".into()),
        message: finding.sentence(),
        ..Diagnostic::default()
    }
}

pub fn of(schema: &Schema, buffer: &Buffer) -> Vec<Diagnostic> {
    let positions = Positions::new(&buffer.input.text);
    findings(schema, buffer).iter().map(|it| diagnostic(&positions, it)).collect()
}

/// Those of the problems on the range's lines.
pub fn fixes(schema: &Schema, buffer: &Buffer, params: CodeActionParams) -> Vec<CodeAction> {
    let positions = Positions::new(&buffer.input.text);
    let action = |finding: &Finding| {
        let (fix, diagnostic) = (finding.fix.clone()?, diagnostic(&positions, finding));
        let range = Some(diagnostic.range).filter(|it| {
            (params.range.start.line..=params.range.end.line).contains(&it.start.line)
        })?;
        let changes = HashMap::from([(
            params.text_document.uri.clone(),
            vec![TextEdit::new(range, fix.clone())],
        )]);
        Some(CodeAction {
            title: format!("Change to {fix}"),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new(changes)),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    };
    findings(schema, buffer).iter().filter_map(action).collect()
}
