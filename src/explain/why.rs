//! Finds the reason for each line of a result: the rule that decided it, and the managers concerned.

use foldhash::HashMap;

use super::rows::{Mark, Row};
use super::spot::{Sides, Spot};
use super::{Cause, Reason, Removal};
use crate::fieldpath::{FieldSet, Step};
use crate::merge::managed::{Conflict, Manager, Owners, last_applied};
use crate::merge::patch::{PATCH, RETAIN_KEYS};
use crate::preview::Mode;
use crate::preview::request::{Record, Request};
use crate::value::{self, Value};

pub(super) fn names<'m>(managers: impl IntoIterator<Item = &'m Manager>) -> String {
    let mut names: Vec<_> = managers.into_iter().map(Manager::to_string).collect();
    names.dedup();
    names.join(" and ")
}

pub struct Reasons<'r> {
    pub(super) request: &'r Request<'r>,
    pub(super) record: &'r Record,
    pub(super) owners_before: Owners<'r>,
    pub(super) owners_after: Owners<'r>,
    /// What the writer owned before.
    own: Option<&'r FieldSet>,
    conflicts: HashMap<&'r [Step], Vec<&'r Manager>>,
}

impl<'r> Reasons<'r> {
    pub fn new(request: &'r Request, record: &'r Record) -> Self {
        let mut conflicts: HashMap<_, Vec<_>> = HashMap::default();
        for Conflict { manager, path } in &record.conflicts {
            conflicts.entry(path.as_slice()).or_default().push(manager);
        }
        let own = record.owners_before.fields_of(&request.writer.manager);
        let [owners_before, owners_after] =
            [&record.owners_before, &record.owners_after].map(Owners::new);
        Self { request, record, owners_before, owners_after, own, conflicts }
    }

    pub(super) fn mode(&self) -> Mode {
        self.request.options.mode
    }

    pub(super) fn writer(&self) -> &Manager {
        &self.request.writer.manager
    }

    /// The owners of a path, the writer aside.
    pub(super) fn others(&self, owners: &Owners, path: &[Step]) -> String {
        names(owners.of(path).managers.iter().copied().filter(|it| !it.is(self.writer())))
    }

    pub(super) fn applied_before(&self, path: &[Step]) -> bool {
        self.mode() == Mode::ServerSide && self.own.is_some_and(|fields| fields.at(path).is_some())
    }

    pub fn annotate(&self, row: &mut Row, owned_path: &[Step], reason: &Reason) {
        row.owners = self.owners_after.of(owned_path).names.clone();
        row.reason = Some(reason.clone());
        if !self.request.options.force && self.conflicts.contains_key(row.path.as_slice()) {
            row.mark = Mark::Conflict;
        }
    }

    /// `owned_path` is the path of the atomic value that the spot is part of, or else its own.
    pub fn reason(
        &self,
        spot: &Spot,
        parent: &Spot,
        path: &[Step],
        owned_path: &[Step],
        inherited: Option<&Reason>,
    ) -> Reason {
        let Sides { before, after, merged, .. } = spot.sides;
        let is_servers = before != after
            && merged != after
            && (!spot.is_nested() || merged.is_none() || after.is_none());
        let is_emptied = after.is_some_and(value::is_hollow)
            && before.is_some()
            && merged.is_none_or(Value::is_null);
        let cause = match (self.conflicts.get(path), inherited) {
            (Some(owners), _) => self.conflict(spot, names(owners.iter().copied())),
            _ if before == after => self.unchanged(spot, parent, path, owned_path),
            _ if after.is_some() && last_applied::is_path(path) => Cause::LastApplied,
            (_, None) if is_emptied => self.removed(spot, parent, path),
            _ if is_servers => self.by_server(spot, path),
            (_, Some(inherited)) => return Reason { is_repeated: true, ..inherited.clone() },
            _ if after.is_none() => self.removed(spot, parent, path),
            _ if spot.is_nested() && before.is_some() => self.container(spot),
            _ => self.written(spot, path, owned_path),
        };
        Reason { cause, depth: path.len(), is_repeated: false }
    }

    fn conflict(&self, spot: &Spot, owners: String) -> Cause {
        match self.request.options.force {
            true => Cause::Forced { owners, is_atomic: spot.is_atomic() },
            false if spot.sides.before == spot.sides.after => Cause::ConflictOfForm(owners),
            false => Cause::Conflict { owners, is_atomic: spot.is_atomic() },
        }
    }

    /// Whether the path is in a Secret's `data` or `stringData`, which the server makes one.
    pub(super) fn is_folded(&self, path: &[Step]) -> bool {
        self.request.pair.target.is_secret()
            && matches!(path.first().and_then(Step::name), Some("data" | "stringData"))
    }

    fn by_server(&self, spot: &Spot, path: &[Step]) -> Cause {
        let owners = || names(self.owners_after.of(path).managers.iter().copied());
        match (spot.sides.before, spot.sides.merged, spot.sides.after) {
            (.., None) => Cause::NotStored,
            _ if self.is_folded(path) => Cause::FromStringData,
            (_, Some(merged), _) if !value::is_zero(merged) => Cause::Rewritten(owners()),
            (Some(_), ..) => Cause::BackToDefault(owners()),
            (None, ..) => Cause::Defaulted(owners()),
        }
    }

    fn removed(&self, spot: &Spot, parent: &Spot, path: &[Step]) -> Cause {
        let Sides { stated, last_applied, .. } = spot.sides;
        let retains = match self.mode() {
            Mode::Strategic => parent.sides.stated.is_some_and(|it| it.get(RETAIN_KEYS).is_some()),
            _ => {
                self.is_strategic()
                    && matches!(path.last(), Some(Step::Field(_)))
                    && last_applied.is_none()
            }
        };
        let how = match self.mode() {
            _ if stated == Some(&Value::Null) => Removal::ByNull,
            Mode::ServerSide if self.applied_before(path) => Removal::Pruned,
            Mode::ServerSide if self.request.options.migrate => Removal::PrunedByMigration,
            Mode::Update => Removal::LeftOut,
            Mode::Json => Removal::ByOperation,
            Mode::ClientSide if last_applied.is_some() && stated.is_none() => Removal::LeftTheFile,
            _ if stated.is_some_and(|it| it[PATCH] == "delete") => Removal::ByDirective,
            _ if retains => Removal::NotRetained,
            Mode::Strategic if matches!(path.last(), Some(Step::Value(_))) => {
                Removal::FromPrimitiveList
            }
            _ => Removal::Mistaken(self.matched_by(parent)),
        };
        Cause::Removed { how, owners: self.others(&self.owners_before, path) }
    }

    fn container(&self, spot: &Spot) -> Cause {
        match self.replacement(spot) {
            Some(replacement) => Cause::Replaced(replacement),
            None if spot.is_reordered() => Cause::Reordered,
            None if matches!(self.mode(), Mode::Update | Mode::Json) => Cause::ChangedInside,
            None if spot.is_list() => Cause::MergedByItem(self.matched_by(spot)),
            None => Cause::MergedByKey,
        }
    }

    fn written(&self, spot: &Spot, path: &[Step], owned_path: &[Step]) -> Cause {
        let owners = self.others(&self.owners_before, owned_path);
        match spot.sides.before {
            _ if self.mode() == Mode::Structured => Cause::ChangeWins,
            None if self.record.live.is_none() => Cause::Created,
            None if matches!(path.last(), Some(Step::Key(_))) => Cause::NewItem,
            None => Cause::Added,
            Some(_) if owners.is_empty() => Cause::NewValue,
            Some(_) if self.mode() == Mode::ServerSide => Cause::Upgraded(owners),
            Some(_) => Cause::Overwritten(owners),
        }
    }

    fn unchanged(&self, spot: &Spot, parent: &Spot, path: &[Step], owned_path: &[Step]) -> Cause {
        let owners = self.others(&self.owners_after, owned_path);
        let is_stated = spot.sides.stated.is_some() && self.mode() != Mode::Json;
        if let Some(cause) = self.ignored(path).filter(|_| is_stated) {
            return Cause::Ignored(cause);
        }
        match (is_stated, owners.is_empty()) {
            (true, false) if self.mode() == Mode::ServerSide => Cause::Shared(owners),
            (true, _) => Cause::Restated(owners),
            (false, true) => Cause::Untouched,
            (false, false) if self.applied_before(owned_path) => Cause::StillOwned(owners),
            (false, false) => Cause::NotStated { owners, is_near: parent.sides.stated.is_some() },
        }
    }
}
