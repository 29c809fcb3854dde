//! `fieldguide types`.

use serde_json::json;

use super::{Answer, Context, Failure};
use crate::report::text::{self, Line};
use crate::report::{field, theme};
use crate::schema::Kind;

#[derive(clap::Args)]
pub struct Arguments {
    /// List every named type, not only the kinds
    #[arg(long)]
    all: bool,
}

pub fn run(context: &mut Context, arguments: &Arguments) -> Result<Answer, Failure> {
    let schema = &context.schema;
    let name = |kind: &Kind| schema.node(kind.ty).name().unwrap_or_default();
    let mut types: Vec<_> = schema.kinds().iter().map(|kind| (name(kind), Some(kind))).collect();
    if arguments.all {
        let defined = schema.named_types().filter(|&(ty, _)| !schema.node(ty).is_missing());
        types = defined.map(|(ty, name)| (name, schema.kind_of(ty))).collect();
        types.sort_by_key(|&(name, _)| name);
    }
    if let Some(version) = &context.common.api_version {
        types.retain(|(_, kind)| kind.is_some_and(|kind| kind.api_version() == *version));
        if types.is_empty() {
            return Err(Failure::not_found(format!("{} has no kind in {version}", schema.title)));
        }
    }
    if context.wants_json() {
        let row = |(name, kind): (&str, Option<&Kind>)| json!({"name": name, "apiVersion": kind.map(Kind::api_version), "kind": kind.map(|it| &it.name)});
        context.output.json(&types.into_iter().map(row).collect())?;
        return Ok(Answer::Yes);
    }
    let row = |(name, kind): (&str, Option<&Kind>)| -> [Line; 4] {
        let version = kind.map(Kind::api_version).unwrap_or_default();
        let (first, last) = match kind {
            Some(kind) if !arguments.all => {
                (kind.name.as_str(), kind.names().skip(1).collect::<Vec<_>>().join(", "))
            }
            _ => (name, kind.map(|it| it.name.clone()).unwrap_or_default()),
        };
        [
            text::line(first, theme::STRONG),
            text::line(version, theme::TYPE),
            text::line(last, theme::PLAIN),
            text::line(kind.and_then(field::standing).unwrap_or_default(), theme::CHANGED),
        ]
    };
    context.output.lines(text::columns(types.into_iter().map(row).collect()))?;
    Ok(Answer::Yes)
}
