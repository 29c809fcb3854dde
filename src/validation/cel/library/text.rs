//! Patterns, named formats, and the other functions on text.

use std::sync::Arc;

use cel::Value;
use cel::objects::Opaque;
use chrono::TimeDelta;

use super::{Outcome, error, opaque, optional, run};
use crate::validation::format;
use crate::validation::pattern::{self, BadPattern};
use crate::validation::syntax::{self, Syntax, time};

pub const NAMES: &str = "matches find findAll @duration @replace @unchecked validate format.named \
    format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName \
    format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.labelValue \
    format.uri format.uuid format.byte format.date format.datetime";

#[derive(Debug, PartialEq, Eq)]
struct Format(String);

impl Opaque for Format {
    fn runtime_type_name(&self) -> &str {
        "kubernetes.NamedFormat"
    }
}

impl Format {
    fn named(name: &str) -> Option<Value> {
        let exists =
            NAMES.split(' ').any(|it| it.strip_prefix("format.") == Some(name)) && name != "named";
        exists.then(|| Value::Opaque(Arc::new(Self(name.into()))))
    }

    fn syntax(&self) -> Option<&'static Syntax> {
        match self.0.trim_end_matches("Prefix") {
            "dns1123Label" => Some(syntax::DNS_LABEL),
            "dns1123Subdomain" => Some(syntax::DNS_SUBDOMAIN),
            "dns1035Label" => Some(syntax::LETTER_LABEL),
            "qualifiedName" => Some(syntax::QUALIFIED_NAME),
            "labelValue" => Some(syntax::LABEL_VALUE),
            other => format::named(other),
        }
    }

    /// A list of complaints, if there are any.
    fn validate(&self, text: &str) -> Option<Value> {
        let syntax = self.syntax()?;
        let holds = match text.strip_suffix('-') {
            Some(start) if self.0.ends_with("Prefix") && !start.is_empty() => {
                syntax.holds(&format!("{start}a"))
            }
            _ => syntax.holds(text),
        };
        Some(optional((!holds).then(|| vec![format!("must be {}", syntax.says)].into())))
    }
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    use Value::{Duration, Int, String};
    let most = |limit: &[Value]| match limit {
        [] => Some(usize::MAX),
        [Int(most)] => Some(usize::try_from(*most).unwrap_or(usize::MAX)),
        _ => None,
    };
    Some(match (name, arguments) {
        ("matches" | "find" | "findAll", [String(text), String(pattern), limit @ ..]) => {
            search(name, text, pattern, most(limit)?)
        }
        ("@replace", [String(text), String(from), String(to), limit @ ..]) => {
            let count = text.matches(from.as_str()).take(most(limit)?).count();
            run::check_size(count.saturating_mul(to.len()))
                .map(|()| text.replacen(from.as_str(), to, count).into())
        }
        ("@duration", [Duration(duration)]) => Ok(Duration(*duration)),
        ("@duration", [String(text)]) => {
            let duration = time::go_duration(text).map(TimeDelta::nanoseconds);
            duration.map(Duration).ok_or_else(|| error("a text is no duration"))
        }
        ("@unchecked", [String(cause)]) => Err(run::give_up(cause)),
        ("validate", [format, String(text)]) => Ok(opaque::<Format>(format)?.validate(text)?),
        ("format.named", [String(name)]) => Ok(optional(Format::named(name))),
        (_, []) => Ok(Format::named(name.strip_prefix("format.")?)?),
        _ => return None,
    })
}

fn search(function: &str, text: &str, pattern: &str, most: usize) -> Outcome {
    let compiled = pattern::compile(pattern);
    let regex = compiled.as_ref().as_ref().map_err(|bad| match bad {
        BadPattern::Invalid(flaw) => error(&format!("a pattern has {flaw}")),
        BadPattern::Unsupported => run::give_up("fieldguide cannot compile its pattern"),
    })?;
    Ok(match function {
        "matches" => regex.is_match(text).into(),
        "find" => regex.find(text).map_or("", |it| it.as_str()).into(),
        _ => regex.find_iter(text).take(most).map(|it| it.as_str()).collect::<Vec<_>>().into(),
    })
}
