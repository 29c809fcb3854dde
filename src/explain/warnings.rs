//! The traps: places where the result is not what the change seems to ask for.

use foldhash::HashSet;

use super::spot::{Sides, Spot};
use super::subject;
use super::why::{Reasons, names};
use crate::fieldpath::{Path, Step, fields};
use crate::merge::managed::last_applied;
use crate::merge::patch::{PATCH, is_directive};
use crate::merge::typed::identified;
use crate::preview::Mode;
use crate::preview::request::Record;
use crate::schema::{ListRule, Node};
use crate::server::ASSIGNED_METADATA;
use crate::validation::{Problem, clashes};
use crate::value::{self, Value, write};

/// How many lost items a message spells out.
const ITEMS_NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    /// The change states it, and the result lacks it.
    NotApplied,
    /// A list was replaced, and these items are gone.
    ItemsLost,
    /// Dropped, and the server's default takes its place.
    Defaulted,
    /// Dropped, but another manager keeps it.
    Kept,
    /// A value that stays, and clashes with the change.
    Leftover,
    /// The server spells it differently.
    Rewritten,
    /// kubectl would first move client-side ownership.
    Migration,
    /// The server would accept the change, and warn.
    Server,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotApplied => "not-applied",
            Self::ItemsLost => "items-lost",
            Self::Defaulted => "defaulted",
            Self::Kept => "kept",
            Self::Leftover => "leftover",
            Self::Rewritten => "rewritten",
            Self::Migration => "migration",
            Self::Server => "server-warning",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Warning {
    pub code: Code,
    pub path: Path,
    pub message: String,
}

impl Warning {
    pub(super) fn of_server(problem: &Problem) -> Self {
        Self { code: Code::Server, path: problem.path.clone(), message: problem.message() }
    }

    pub(super) fn covers_children(&self) -> bool {
        self.code != Code::ItemsLost
    }
}

impl Reasons<'_> {
    /// The trap at one spot. Its message holds no value of a Secret.
    pub fn warning(&self, spot: &Spot, parent: &Spot, path: &[Step]) -> Option<Warning> {
        let is_assigned = matches!(path, [Step::Field(parent), Step::Field(name)]
            if parent == "metadata" && ASSIGNED_METADATA.contains(&name.as_str()));
        if is_assigned || last_applied::is_path(path) {
            return None;
        }
        let show = |value: &Value| {
            if spot.is_secret() { "its value".into() } else { write::inline(value) }
        };
        let (code, message) = (self.unmet(spot, parent, path, show))
            .or_else(|| self.items_lost(spot, path))
            .or_else(|| self.left_in_data(spot, path))
            .or_else(|| self.dropped(spot, path, show))?;
        let path = path.to_vec();
        Some(Warning { code, path, message })
    }

    /// What the change states and the result does not hold.
    fn unmet(
        &self,
        spot: &Spot,
        parent: &Spot,
        path: &[Step],
        show: impl Fn(&Value) -> String,
    ) -> Option<(Code, String)> {
        let Sides { stated, after, merged, .. } = spot.sides;
        let stated = stated.filter(|it| Some(*it) != after && it.get(PATCH).is_none())?;
        let says_nothing = asks_for_nothing(stated) || value::is_zero(stated) && after.is_none();
        // The keys beside `$patch: delete` only say which item goes.
        let is_deleted = parent.sides.stated.is_some_and(|it| it[PATCH] == "delete");
        if self.is_folded(path)
            || says_nothing
            || is_deleted
            || after.is_some() && value::is_container(stated)
        {
            return None;
        }
        let subject = subject(path);
        let cause = match (self.ignored(path), after) {
            (Some(cause), _) => cause.into(),
            (None, Some(after)) if merged == Some(stated) => {
                let (stated, stored) = (show(stated), show(after));
                return Some((Code::Rewritten, format!("The server stores {stated} as {stored}.")));
            }
            _ if spot.node.is_none() => "the schema has no such field, and the server drops it".into(),
            _ if let Some(collision) = self.collision(spot, parent) => collision,
            _ if merged == Some(stated) || merged.is_some() && after.is_none() => {
                "the server discards it, as it does unknown fields and those whose feature gate is off".into()
            }
            _ if self.is_strategic() => format!(
                "a {} matches items by one merge key, and cannot tell apart two that share it; \
                 server-side apply or an update can set this list right",
                self.mode().title()
            ),
            _ => "another part of the change overrides it".into(),
        };
        Some((
            Code::NotApplied,
            format!("The change states {subject}, but it does not take effect: {cause}."),
        ))
    }

    /// Why a patch loses an item that the change states: another one has the same merge key.
    fn collision(&self, spot: &Spot, parent: &Spot) -> Option<String> {
        let list = if spot.is_list() { spot } else { parent };
        let [key] = self.list_rule(list).keys() else { return None };
        let stated = spot.sides.stated.filter(|_| self.is_strategic())?;
        let stated =
            if spot.is_list() { value::items(stated) } else { std::slice::from_ref(stated) };
        let versions = [list.sides.before, list.sides.stated, list.sides.last_applied];
        let is_shared = |item: &&Value| {
            let has_key = |other: &&Value| other[key] == item[key];
            versions.iter().flatten().any(|it| value::items(it).iter().filter(has_key).count() > 1)
        };
        let shared = write::inline(&stated.iter().find(is_shared)?[key]);
        Some(format!(
            "a {} matches items by {}, and two of them have `{key}: {shared}`, so it takes one for \
             the other; server-side apply or an update can set this list right",
            self.mode().title(),
            self.matched_by(list)
        ))
    }

    /// A key that leaves a Secret's `stringData`, and stays in its `data`.
    fn left_in_data(&self, spot: &Spot, path: &[Step]) -> Option<(Code, String)> {
        let [_, key] = path else { return None };
        let key = key.name()?;
        let Record { stated, last_applied, .. } = self.record;
        let plain = &stated.as_ref()?["stringData"];
        let stays =
            self.is_folded(path) && spot.sides.before.is_some() && spot.sides.after.is_some();
        let is_gone = plain[key].is_null() && spot.sides.stated.is_none();
        let was_stated = match self.mode() {
            Mode::ServerSide => self.applied_before(&fields(&["stringData", key])),
            Mode::ClientSide => last_applied.as_ref()?["stringData"].get(key).is_some(),
            _ => plain.get(key).is_some(),
        };
        let message = format!(
            "`{key}` is dropped from stringData, but its value stays in `data`, where the server \
             keeps it. To remove it, send a patch with `data: {{{key}: null}}`."
        );
        (stays && is_gone && was_stated).then_some((Code::Kept, message))
    }

    fn items_lost(&self, spot: &Spot, path: &[Step]) -> Option<(Code, String)> {
        let Sides { before, after, stated, last_applied, .. } = spot.sides;
        let list = spot.node.filter(|_| before.is_some_and(Value::is_array) && before != after)?;
        let (lost, cause) = match self.replacement(spot) {
            Some(cause) => {
                let cause = cause.clause(&subject(path));
                (missing(spot, list), format!("The list is replaced whole, as {cause}"))
            }
            None if self.is_strategic() && !list.keys().is_empty() && stated?.is_array() => {
                // Items that went although nothing asked for it share a merge key with another.
                let named = match self.mode() {
                    Mode::Strategic => stated,
                    _ => last_applied,
                };
                let named = identified(list, named.unwrap_or(&Value::Null)).into_iter();
                let asked = named
                    .filter(|(_, it)| self.mode() == Mode::ClientSide || it[PATCH] == "delete");
                let asked: HashSet<_> = asked.map(|(step, _)| step.to_string()).collect();
                let mut lost = missing(spot, list);
                lost.retain(|name| !asked.contains(name));
                (
                    lost,
                    format!("A {} matches items by {}", self.mode().title(), self.matched_by(spot)),
                )
            }
            None => return None,
        };
        let mut named: Vec<_> = lost.iter().take(ITEMS_NAMED).cloned().collect();
        named.extend(
            (lost.len() > ITEMS_NAMED).then(|| format!("and {} more", lost.len() - ITEMS_NAMED)),
        );
        (!lost.is_empty())
            .then(|| (Code::ItemsLost, format!("{cause}. Gone: {}.", named.join(", "))))
    }

    /// What the change lets go of, and that does not simply disappear.
    fn dropped(
        &self,
        spot: &Spot,
        path: &[Step],
        show: impl Fn(&Value) -> String,
    ) -> Option<(Code, String)> {
        let Sides { before, after, stated, merged, .. } = spot.sides;
        let (before, after, me) = (before?, after?, self.writer());
        if stated.is_some_and(|it| !it.is_null()) || self.ignored(path).is_some() {
            return None;
        }
        if merged.is_none_or(Value::is_null) && before != after && !spot.is_nested() {
            let (subject, before, after) = (subject(path), show(before), show(after));
            let message = format!(
                "{subject} is dropped, so the server's default takes its place: {before} becomes {after}."
            );
            return (!self.is_folded(path)).then_some((Code::Defaulted, message));
        }
        let fields = self.record.owners_before.fields_of(me);
        let was_applied = self.applied_before(path) && fields.is_some_and(|it| it.contains(path));
        let others = self.others(&self.owners_after, path);
        let message =
            format!("{me} no longer states {}, but it stays: {others} owns it too.", subject(path));
        (was_applied && !others.is_empty()).then_some((Code::Kept, message))
    }

    /// The fields of a struct that exclude each other, and for each pair the one that merely stayed.
    pub fn leftovers(
        &self,
        parent: &Spot,
        path: &[Step],
        children: &[(Step, Spot)],
    ) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let checked = parent
            .node
            .zip(parent.sides.after)
            .filter(|_| self.mode() != Mode::Structured && !self.request.options.unchecked);
        for pair in checked.into_iter().flat_map(|(node, after)| clashes(node, after)) {
            let is_stated = |name: &str| {
                let child = children.iter().find(|(step, _)| step.name() == Some(name));
                child.is_some_and(|(_, it)| it.sides.stated.is_some_and(|it| !it.is_null()))
            };
            let [stale, fresh] = if is_stated(pair[0]) { [pair[1], pair[0]] } else { pair };
            let beside = match parent.sides.after.map(|after| &after[fresh]) {
                Some(Value::String(choice)) if ["type", "operator", "effect"].contains(&fresh) => {
                    format!("`{fresh}: {choice}`")
                }
                _ => format!("`{fresh}`"),
            };
            let path = [path, &[Step::field(stale)]].concat();
            if !is_stated(stale) {
                let message = format!(
                    "`{stale}` stays from the live object and clashes with {beside}, so the server refuses the change. {}",
                    self.how_to_clear(stale, &path)
                );
                warnings.push(Warning { code: Code::Leftover, path, message });
            }
        }
        warnings
    }

    fn how_to_clear(&self, name: &str, path: &[Step]) -> String {
        if self.mode() != Mode::ServerSide {
            return format!("Add `{name}: null` to the change.");
        }
        let entries = self.record.owners_after.entries().iter();
        let owning =
            entries.filter(|it| !it.manager.is(self.writer()) && it.fields.at(path).is_some());
        match names(owning.map(|entry| &entry.manager)).as_str() {
            "" => format!(
                "Nobody owns it, so no apply removes it: apply it once as it is and then drop it, \
                 or send a patch with `{name}: null`."
            ),
            owners => format!(
                "{owners} owns it, so this apply cannot remove it: send a patch with `{name}: null`."
            ),
        }
    }

    pub fn migration_warning(&self) -> Option<Warning> {
        let appliers = self.record.owners_before.client_side_appliers();
        let remains = !self.record.owners_after.client_side_appliers().is_empty();
        let is_due = self.mode() == Mode::ServerSide && self.request.options.subresource.is_none();
        let (appliers, me) = (names(appliers), self.writer());
        let message = format!(
            "A real apply also gives {me} the fields of {appliers}, and so prunes those that \
             this file no longer states. A dry run does not show that; --migrate does."
        );
        (is_due && remains && !self.request.options.migrate).then(|| Warning {
            code: Code::Migration,
            path: last_applied::path(),
            message,
        })
    }
}

/// Whether a value holds nothing but deletions, which leave nothing to be found in the result.
fn asks_for_nothing(stated: &Value) -> bool {
    let is_deletion = |it: &Value| it[PATCH] == "delete" || asks_for_nothing(it);
    let mut entries = value::entries(stated).filter(|(key, _)| !is_directive(key));
    stated.is_null()
        || value::is_container(stated)
            && entries.all(|(_, it)| is_deletion(it))
            && value::items(stated).iter().all(is_deletion)
}

/// The items that the list loses, by identity where it has one. One that is only edited or moved
/// is not lost.
fn missing(spot: &Spot, list: Node) -> Vec<String> {
    let [before, after] =
        [spot.sides.before, spot.sides.after].map(|it| it.unwrap_or(&Value::Null));
    if list.apply_rule().is_none_or(|rule| rule == ListRule::Atomic) {
        let kept: HashSet<_> = value::items(after).iter().map(value::go_json).collect();
        let unpaired = spot.children().into_iter().filter(|(_, it)| it.sides.after.is_none());
        let lost = unpaired.filter_map(|(_, it)| it.sides.before);
        return lost.filter(|it| !kept.contains(&value::go_json(it))).map(write::flow).collect();
    }
    let kept: HashSet<_> = identified(list, after).into_iter().map(|(step, _)| step).collect();
    let lost = identified(list, before).into_iter().filter(|(step, _)| !kept.contains(step));
    lost.map(|(step, item)| if item.is_object() { step.to_string() } else { write::inline(item) })
        .collect()
}
