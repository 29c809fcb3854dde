//! `allOf`, `anyOf`, `oneOf` and `not`, worded by what would mend the value.

use super::value_rules::broken;
use super::{Problem, Reason};
use crate::fieldpath::{self, Step};
use crate::schema::model::{Choice, Condition, Count, Rules};
use crate::value::{self, Value, write};

pub fn unmet(choice: &Choice, value: &Value) -> Vec<Problem> {
    let failures: Vec<_> = choice.options.iter().map(|option| failures(option, value)).collect();
    let met: Vec<_> =
        choice.options.iter().zip(&failures).filter(|it| it.1.is_empty()).map(|it| it.0).collect();
    let names: Option<Vec<_>> = choice.options.iter().map(only_required).collect();
    let rule = match (choice.count, met.len(), names) {
        (Count::All, ..) => return failures.concat(),
        (Count::None, 0, _) | (Count::ExactlyOne, 1, _) | (Count::AtLeastOne, 1.., _) => {
            return Vec::new();
        }
        (Count::None, ..) => forbidden(met[0]),
        (Count::AtLeastOne, _, Some(names)) => {
            format!("needs at least one of {}", names.join(", "))
        }
        (_, 0, Some(names)) => format!("needs one of {}", names.join(", ")),
        (_, 0, None) => ways_out(&failures),
        (_, _, Some(_)) => {
            format!(
                "may have only one of {}",
                met.into_iter().filter_map(only_required).collect::<Vec<_>>().join(", ")
            )
        }
        (_, count, None) => format!("must satisfy {}, and satisfies {count}", choice.phrase()),
    };
    vec![Problem::new(&[], Reason::Invalid, rule)]
}

/// The problems' paths start from the value.
pub fn failures(condition: &Condition, value: &Value) -> Vec<Problem> {
    let mut problems = broken(&condition.rules, value);
    let missing =
        condition.required.iter().filter(|name| value.is_object() && value.get(name).is_none());
    problems.extend(missing.map(|name| Problem::required(&[Step::field(name)])));
    let mut descend = |step: Step, inner: &Condition, value: &Value| {
        for mut problem in failures(inner, value) {
            problem.path.insert(0, step.clone());
            problems.push(problem);
        }
    };
    for (name, inner) in &condition.fields {
        if let Some(field) = value.get(name) {
            descend(Step::field(name), inner, field);
        }
    }
    if let Some(inner) = &condition.item {
        for (index, item) in value::items(value).iter().enumerate() {
            descend(Step::Index(index), inner, item);
        }
    }
    problems
}

/// "a", or "a with b", if all that the option asks is that these are set.
fn only_required(option: &Condition) -> Option<String> {
    let is_plain = |it: &Condition| it.rules == Rules::default() && it.item.is_none();
    let asks_nothing =
        |it: &Condition| is_plain(it) && it.required.is_empty() && it.fields.is_empty();
    let fits = is_plain(option) && option.fields.iter().all(|(_, it)| asks_nothing(it));
    (fits && !option.required.is_empty()).then(|| option.required.join(" with "))
}

/// The first failure of each option, as alternatives.
fn ways_out(failures: &[Vec<Problem>]) -> String {
    let mut ways = Vec::new();
    for problem in failures.iter().filter_map(|it| it.first()) {
        let field = fieldpath::show(&problem.path);
        let way = match field.trim_start_matches('.') {
            "" => problem.rule.clone(),
            field if problem.reason == Reason::Required => format!("{field} must be set"),
            field => format!("{field} {}", problem.rule),
        };
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    ways.join(", or ")
}

fn forbidden(option: &Condition) -> String {
    let allowed: Vec<_> = option.rules.allowed.iter().map(|it| write::inline(&it.0)).collect();
    match only_required(option) {
        Some(names) => format!("may not have {names}"),
        None if !allowed.is_empty() => format!("may not be {}", allowed.join(" or ")),
        None => format!("may not be a value that {}", option.phrase()),
    }
}
