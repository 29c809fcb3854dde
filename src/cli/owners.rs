//! `fieldguide owners`.

use std::path::PathBuf;

use serde_json::json;

use super::output::remark;
use super::preview::Reading;
use super::{Answer, Context, Failure, cluster};
use crate::explain::{self, Row};
use crate::preview::pairing;
use crate::preview::request::NO_MANAGERS;
use crate::report::{preview, text, theme};
use crate::value::{Value, write};
use crate::{fieldpath, value};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Objects as `kubectl get -o yaml --show-managed-fields` prints them; - is stdin.
    /// With --cluster, also KIND/NAME
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let input = cluster::live_objects(context, &arguments.file)?.input;
    let assumptions = arguments.reading.assumptions(context)?;
    for (index, document) in pairing::objects(&input)?.iter().enumerate() {
        let target = assumptions.target(&context.schema, &input, document)?;
        let rows =
            explain::owners(&context.schema, &target, &document.value).map_err(|problem| {
                input.error_in(
                    document,
                    &["metadata".into(), "managedFields".into()],
                    problem.message(),
                )
            })?;
        if value::is_hollow(&document.value["metadata"]["managedFields"]) {
            remark("note", &format!("{target}: {NO_MANAGERS}"));
        }
        if context.wants_json() {
            let field =
                |row: &Row| json!({"path": fieldpath::show(&row.path), "managers": *row.owners});
            let mut fields: Vec<Value> =
                rows.iter().filter(|row| !row.owners.is_empty()).map(field).collect();
            fields.dedup();
            let object = json!({"kind": target.kind, "namespace": target.namespace, "name": target.name, "fields": fields});
            context.output.text(&write::json(&object))?;
        } else {
            context.output.lines((index > 0).then(Default::default))?;
            context.output.lines([text::line(target.to_string(), theme::STRONG)])?;
            let (margin, secrets) =
                (preview::Margin::new(&rows, usize::MAX), arguments.reading.secrets());
            context.output.lines(rows.iter().map(|row| margin.line(row, secrets)))?;
        }
    }
    Ok(Answer::Yes)
}
