//! Finds what a change does to a field that has to stay as it is.

use super::enforce::{Owner, get};
use super::{Names, Rule};
use crate::fieldpath::{self, Path, Step, within};
use crate::schema::Node;
use crate::validation::problem::shown;
use crate::validation::{Problem, Reason};
use crate::value::{self, Value, quantity};

const RECREATE: &str = "to change it, delete the object and create it again";

struct Difference<'v> {
    path: Path,
    old: &'v Value,
    new: &'v Value,
}

pub fn enforce<'v>(
    rule: &Rule,
    except: Names,
    owner: &Owner<'v>,
    report: &mut dyn FnMut(&'v Value, Problem),
) {
    let Some(old) = owner.old else { return };
    let names: Vec<_> = rule.field.split('.').collect();
    let Some(node) = names.iter().try_fold(owner.node, |at, name| at.child(name)) else { return };
    let mut differences = Vec::new();
    let (old, new) = (get(old, rule.field), get(owner.new, rule.field));
    compare(node, old, new, except, &mut Path::new(), &mut differences);
    // A field that is fixed whole is one problem. Where parts of it may change, each other part is.
    differences.truncate(if except.is_empty() { 1 } else { usize::MAX });
    for Difference { path: below, old, new } in differences {
        let mut path = fieldpath::fields(&names);
        let mut what = "it".into();
        if !except.is_empty() || node.label() != "LabelSelector" {
            path.extend(below);
        } else if !below.is_empty() {
            what = fieldpath::show(&below).trim_start_matches('.').to_owned();
        }
        let change = match (old, new) {
            (Value::Null, _) => format!("but this adds {what}"),
            (_, Value::Null) => format!("but this removes {what}"),
            _ if value::is_container(new) => format!("but this adds or removes items of {what}"),
            _ => format!("but this changes {what} from {} to {}", shown(old), shown(new)),
        };
        let whole = Rule { check: super::Check::Immutable(&[]), ..*rule };
        let problem = Problem::new(&path, Reason::Invalid, whole.sentence());
        report(owner.new, problem.because(change).mend(RECREATE));
    }
}

fn compare<'v>(
    node: Node,
    old: &'v Value,
    new: &'v Value,
    except: Names,
    path: &mut Path,
    found: &mut Vec<Difference<'v>>,
) {
    if old == new {
        return;
    }
    let dotted = path.iter().filter_map(Step::name).collect::<Vec<_>>().join(".");
    let leads_to_exception = except.iter().any(|it| it.starts_with(&format!("{dotted}.")));
    match (old, new, node.item()) {
        _ if except.contains(&dotted.as_str()) => {}
        (Value::Array(old), Value::Array(new), Some(item)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                within(path, Step::Index(index), |path| {
                    compare(item, old, new, except, path, found)
                });
            }
        }
        _ if node.is_map() && (old.is_object() && new.is_object() || leads_to_exception) => {
            let added = value::entries(new).filter(|(key, _)| old.get(key).is_none());
            for (key, _) in value::entries(old).chain(added) {
                let Some(child) = node.child(key) else { continue };
                within(path, Step::field(key), |path| {
                    compare(child, &old[key], &new[key], except, path, found);
                });
            }
        }
        _ if node.label() == "Quantity" && quantity::amount(old) == quantity::amount(new) => {}
        _ => found.push(Difference { path: path.clone(), old, new }),
    }
}
