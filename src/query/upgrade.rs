//! What another source would mean for the user's own manifests.

use std::collections::HashSet;

use super::compare::{Change, Difference, changes};
use super::describe::Facts;
use super::repository::File;
use super::validate::{Finding, Severity, is_manifest, validate_document};
use crate::fieldpath::{self, Path, Step, within};
use crate::schema::{Place, Schema, TypeId, history};
use crate::value::{self, Document, Position, ReadError, Value};

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The new server refuses what the old one took.
    Breaks,
    /// It warns where the old one did not.
    Warns,
    Differs,
}

#[derive(Debug, Clone)]
pub struct Impact {
    pub weight: Weight,
    /// For what breaks: the first bundled release that lacks it, if that is known.
    pub release: Option<u32>,
    pub file: String,
    pub position: Position,
    pub difference: Difference,
}

/// In the order of the file.
pub fn impacts(old: &Schema, new: &Schema, file: &File) -> Result<Vec<Impact>, ReadError> {
    let of_document = |document: Document| {
        let mut impacts = Vec::new();
        for object in document
            .objects()
            .into_iter()
            .filter(|it| !file.setting.is_found || is_manifest(old, &it.value))
        {
            let mut survey = Survey {
                old,
                new,
                file,
                object: &object,
                impacts: Vec::new(),
                seen: HashSet::new(),
            };
            survey.object();
            survey.impacts.sort_by_key(|it| it.position);
            impacts.append(&mut survey.impacts);
        }
        Ok(impacts)
    };
    Ok(file.input.map_pieces(&file.input.pieces(), of_document)?.concat())
}

struct Survey<'s> {
    old: &'s Schema,
    new: &'s Schema,
    file: &'s File,
    object: &'s Document,
    impacts: Vec<Impact>,
    /// A field that many items set is told of once.
    seen: HashSet<Place>,
}

impl Survey<'_> {
    fn add(&mut self, weight: Weight, path: &[Step], difference: Difference) {
        let position =
            self.file.input.outline(self.object).closest(&fieldpath::names(path)).position;
        self.impacts.push(Impact {
            weight,
            release: None,
            file: self.file.input.name.clone(),
            position,
            difference,
        });
    }

    fn object(&mut self) {
        let object = &self.object.value;
        let [version, name] = ["apiVersion", "kind"].map(|key| value::text(&object[key]));
        let at = fieldpath::fields(&["apiVersion"]);
        match [self.old, self.new]
            .map(|schema| Some(Facts::root(schema, schema.kind(version, name)?.ty)))
        {
            [Some(old), Some(new)] => {
                self.value(&old, &new, object, &mut Path::new());
                self.verdicts(new.place.root);
            }
            [Some(old), None] => {
                let detail = history::removal(version, name)
                    .unwrap_or_else(|| format!("{} has no {version} {name}", self.new.name()));
                self.add(Weight::Breaks, &at, Difference::at(Change::Removed, &old, detail));
                self.impacts[0].release = history::removed_in(version, name);
            }
            [None, Some(new)] => self.add(
                Weight::Differs,
                &at,
                Difference::at(Change::Added, &new, format!("a kind of {version}")),
            ),
            [None, None] => {}
        }
    }

    fn value(&mut self, old: &Facts, new: &Facts, value: &Value, path: &mut Path) {
        let is_struct = old.schema.node(old.place.root).id == old.node.id
            || path.last().and_then(Step::name) != Some(old.name())
            || old.node.inner().is_none();
        for (index, item) in value::items(value).iter().enumerate() {
            within(path, Step::Index(index), |path| self.value(old, new, item, path));
        }
        for (key, inner) in value::entries(value) {
            within(path, Step::field(key), |path| match (old.child(key), new.child(key)) {
                _ if !is_struct => self.value(old, new, inner, path),
                (Some(old), Some(new)) => {
                    if self.seen.insert(new.place.clone()) {
                        let mut details = changes(&old, &new);
                        // Whoever sets the field loses nothing by these.
                        details.retain(|it| {
                            !it.starts_with("enum")
                                && !it.starts_with("default")
                                && !it.ends_with("required")
                        });
                        match (old.is_gated(), new.is_gated()) {
                            (true, false) => {
                                details.push("takes effect now: its feature gate is on".into())
                            }
                            (false, true) => {
                                details.push("is discarded now: its feature gate is off".into())
                            }
                            _ => {}
                        }
                        details.into_iter().for_each(|it| {
                            self.add(
                                Weight::Differs,
                                path,
                                Difference::at(Change::Changed, &new, it),
                            )
                        });
                    }
                    self.value(&old, &new, inner, path);
                }
                (Some(old), None) => self.add(
                    Weight::Breaks,
                    path,
                    Difference::at(Change::Removed, &old, old.node.label()),
                ),
                (None, Some(new)) => self.add(
                    Weight::Differs,
                    path,
                    Difference::at(Change::Added, &new, new.node.label()),
                ),
                (None, None) => {}
            });
        }
        for unset in new
            .children()
            .filter(|it| is_struct && value.is_object() && value.get(it.name()).is_none())
        {
            let [before, after] =
                [old.child(unset.name()), Some(unset.clone())].map(|it| Some(it?.default()?.value));
            if before != after && self.seen.insert(unset.place.clone()) {
                let [before, after] =
                    [before, after].map(|it| it.map_or("none".into(), value::write::inline));
                self.add(
                    Weight::Differs,
                    path,
                    Difference::at(Change::Changed, &unset, format!("default: {before} → {after}")),
                );
            }
        }
    }

    /// The problems that only the new server finds. Most rules are in no schema.
    fn verdicts(&mut self, root: TypeId) {
        let findings = |schema| {
            validate_document(schema, &self.file.input, self.object.clone(), &self.file.setting)
                .findings
        };
        let known: HashSet<_> = findings(self.old)
            .into_iter()
            .map(|it| (it.path, it.severity == Severity::Error))
            .collect();
        for Finding { path, severity, message, position, .. } in findings(self.new) {
            let is_told = self
                .impacts
                .iter()
                .any(|it| it.weight == Weight::Breaks && it.position == position);
            let is_error = severity == Severity::Error;
            if !is_told && !known.contains(&(path.clone(), is_error)) {
                let facts = Facts::at(self.new, self.new.place_of(root, &path));
                let weight = if is_error { Weight::Breaks } else { Weight::Warns };
                self.add(weight, &path, Difference::at(Change::Changed, &facts, message));
            }
        }
    }
}
