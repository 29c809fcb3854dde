//! One sentence for each line of a result: the rule that decided it, and the managers concerned.

use foldhash::HashMap;

use super::rows::{Mark, Row};
use super::spot::{Sides, Spot};
use crate::fieldpath::{self, Step};
use crate::merge::managed::{Conflict, Manager, Managers, last_applied};
use crate::merge::patch::{DELETE_FROM, PATCH, RETAIN_KEYS};
use crate::preview::Mode;
use crate::preview::request::{Record, Request};
use crate::value::{self, Value};

pub struct Reason {
    pub tag: String,
    pub sentence: String,
    /// It also explains what changed below.
    pub is_inherited: bool,
}

fn reason(tag: impl Into<String>, sentence: impl Into<String>) -> Reason {
    Reason { tag: tag.into(), sentence: sentence.into(), is_inherited: false }
}

impl Reason {
    fn inherited(self) -> Self {
        Self { is_inherited: true, ..self }
    }
}

/// What can be done about a conflict.
pub fn ways_out(owner: &str) -> String {
    format!(
        "Drop the field to leave it to {owner}, state the live value to share it, \
         or force to take it over."
    )
}

pub(super) fn names<'m>(managers: impl IntoIterator<Item = &'m Manager>) -> String {
    let mut names: Vec<_> = managers.into_iter().map(Manager::to_string).collect();
    names.dedup();
    names.join(" and ")
}

/// The last name of a path, or its last item, for use in a sentence.
pub(super) fn subject(path: &[Step]) -> String {
    match path.last() {
        Some(Step::Field(name)) => format!("`{name}`"),
        _ => "this item".into(),
    }
}

pub struct Reasons<'r> {
    pub(super) request: &'r Request<'r>,
    pub(super) record: &'r Record,
    conflicts: HashMap<&'r [Step], Vec<&'r Manager>>,
}

impl<'r> Reasons<'r> {
    pub fn new(request: &'r Request, record: &'r Record) -> Self {
        let mut conflicts: HashMap<_, Vec<_>> = HashMap::default();
        for Conflict { manager, path } in &record.conflicts {
            conflicts.entry(path.as_slice()).or_default().push(manager);
        }
        Self { request, record, conflicts }
    }

    pub(super) fn mode(&self) -> Mode {
        self.request.options.mode
    }

    pub(super) fn writer(&self) -> &Manager {
        &self.request.writer.manager
    }

    /// The owners of a path, the writer aside.
    pub(super) fn others(&self, managers: &Managers, path: &[Step]) -> String {
        names(managers.owners(path).into_iter().filter(|it| !it.is(self.writer())))
    }

    pub(super) fn applied_before(&self, path: &[Step]) -> bool {
        let fields = self.record.owners_before.fields_of(self.writer());
        self.mode() == Mode::ServerSide && fields.is_some_and(|fields| fields.at(path).is_some())
    }

    pub fn annotate(&self, row: &mut Row, owned_path: &[Step], reason: &Reason) {
        let owners = self.record.owners_after.owners(owned_path);
        row.owners = owners.iter().map(ToString::to_string).collect();
        row.tag.clone_from(&reason.tag);
        row.why.clone_from(&reason.sentence);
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
        if let Some(owners) = self.conflicts.get(path) {
            return self.conflict(spot, path, &names(owners.iter().copied()));
        }
        let is_servers = before != after
            && merged != after
            && (!spot.is_nested() || merged.is_none() || after.is_none());
        match (inherited, after) {
            _ if before == after => self.unchanged(spot, parent, path, owned_path),
            _ if path == last_applied::path() && after.is_some() => reason(
                "kubectl's record",
                "kubectl keeps the file that it applied here, to compare the next one with.",
            ),
            (None, Some(after))
                if value::is_hollow(after)
                    && before.is_some()
                    && merged.is_none_or(Value::is_null) =>
            {
                self.removed(spot, parent, path).inherited()
            }
            _ if is_servers => self.by_server(spot, path),
            (Some(inherited), _) => reason("", &inherited.sentence),
            (None, None) => self.removed(spot, parent, path).inherited(),
            (None, Some(_)) if spot.is_nested() && before.is_some() => self.container(spot, path),
            (None, Some(_)) => self.written(spot, path, owned_path),
        }
    }

    fn conflict(&self, spot: &Spot, path: &[Step], owners: &str) -> Reason {
        let (me, field) = (self.writer(), fieldpath::show(path));
        if spot.sides.before == spot.sides.after && !self.request.options.force {
            let sentence = format!(
                "{owners} owns {field}, and {me} states it in another form than the stored one. \
                 The server compares before it respells or adds defaults, so that conflicts. {}",
                ways_out(owners)
            );
            return reason(format!("owned by {owners}"), sentence).inherited();
        }
        let whole = if spot.is_atomic() { " whole, as it is atomic" } else { "" };
        if self.request.options.force {
            let sentence =
                format!("{owners} owned {field}{whole}; with force, {me} takes it over.");
            return reason(format!("taken from {owners}"), sentence).inherited();
        }
        let sentence =
            format!("{owners} owns {field}{whole}, and {me} would change it. {}", ways_out(owners));
        reason(format!("owned by {owners}"), sentence).inherited()
    }

    fn by_server(&self, spot: &Spot, path: &[Step]) -> Reason {
        let (me, subject) = (self.writer(), subject(path));
        let owner = match self.record.owners_after.owners(path).as_slice() {
            [] => "nobody owns it".into(),
            owners => format!("{} owns it", names(owners.iter().copied())),
        };
        let is_folded =
            self.request.pair.target.is_secret() && path.first() == Some(&Step::field("data"));
        match (spot.sides.before, spot.sides.merged, spot.sides.after) {
            (.., Some(_)) if is_folded => {
                reason("from stringData", "The server encodes each key of stringData into `data`.")
            }
            (.., None) => reason(
                "not stored",
                format!("The server does not store {subject} as {me} leaves it."),
            ),
            (_, Some(merged), _) if !value::is_zero(merged) => reason(
                "rewritten",
                format!("The server stores its own form of {subject}; {owner}."),
            ),
            (Some(_), ..) => reason(
                "back to default",
                format!(
                    "{me} leaves {subject} unset, so the server's default takes its place; {owner}."
                ),
            ),
            (None, ..) => reason(
                "default",
                format!("Nobody states {subject}, so the server fills it in; {owner}."),
            ),
        }
    }

    fn removed(&self, spot: &Spot, parent: &Spot, path: &[Step]) -> Reason {
        let (me, subject) = (self.writer(), subject(path));
        let Sides { stated, last_applied, .. } = spot.sides;
        let owners = self.others(&self.record.owners_before, path);
        let despite = match owners.as_str() {
            "" => String::new(),
            owners => format!(", although {owners} owned it"),
        };
        let retains = match self.mode() {
            Mode::Strategic => parent.sides.stated.is_some_and(|it| it.get(RETAIN_KEYS).is_some()),
            _ => {
                self.is_strategic()
                    && matches!(path.last(), Some(Step::Field(_)))
                    && last_applied.is_none()
            }
        };
        let (tag, cause) = match self.mode() {
            _ if stated == Some(&Value::Null) => {
                ("deleted by null", format!("{me} sets {subject} to null, which deletes it"))
            }
            Mode::ServerSide if self.applied_before(path) => (
                "dropped",
                format!(
                    "{me} applied {subject} before and no longer states it, and no other applier does, so it is pruned"
                ),
            ),
            Mode::ServerSide if self.request.options.migrate => (
                "dropped",
                format!(
                    "The migration gives {subject} to {me}, which does not state it, so it is pruned"
                ),
            ),
            Mode::Update => (
                "left out",
                format!("An update replaces the whole object, and {me} leaves {subject} out"),
            ),
            Mode::Json => {
                ("removed", format!("An operation of {me}'s JSON patch removes {subject}"))
            }
            Mode::ClientSide if last_applied.is_some() && stated.is_none() => (
                "dropped",
                format!(
                    "The last applied file had {subject} and this one has not, so {me} deletes it"
                ),
            ),
            _ if stated.is_some_and(|it| it[PATCH] == "delete") => {
                ("$patch: delete", format!("{me}'s patch deletes {subject} with `$patch: delete`"))
            }
            _ if retains => (
                "$retainKeys",
                format!(
                    "{me}'s patch keeps only the keys that it names here ($retainKeys), so {subject} goes"
                ),
            ),
            Mode::Strategic if matches!(path.last(), Some(Step::Value(_))) => (
                "deleted",
                format!(
                    "{me}'s patch removes this value with {}",
                    DELETE_FROM.trim_end_matches('/')
                ),
            ),
            _ => (
                "lost",
                format!(
                    "This {} by {me} matches items by {}, and takes {subject} for another",
                    self.mode().title(),
                    self.matched_by(parent)
                ),
            ),
        };
        reason(tag, format!("{cause}{despite}."))
    }

    fn container(&self, spot: &Spot, path: &[Step]) -> Reason {
        let (me, subject) = (self.writer(), subject(path));
        if let Some(cause) = self.replacement(spot, path) {
            let sentence = format!("{me}'s value replaces the live one whole: {cause}.");
            return reason("replaced whole", sentence).inherited();
        }
        let mode = self.mode().title();
        match spot.is_list() {
            _ if spot.is_reordered() => reason(
                "reordered",
                format!("The items of {subject} that {me} states take its order."),
            ),
            _ if matches!(self.mode(), Mode::Update | Mode::Json) => {
                reason("", format!("This {mode} by {me} changes something inside {subject}."))
            }
            true => reason(
                "",
                format!(
                    "This {mode} by {me} merges {subject} item by item, matched by {}.",
                    self.matched_by(spot)
                ),
            ),
            false => reason("", format!("This {mode} by {me} merges {subject} key by key.")),
        }
    }

    fn written(&self, spot: &Spot, path: &[Step], owned_path: &[Step]) -> Reason {
        let (me, subject) = (self.writer(), subject(path));
        let owners = self.others(&self.record.owners_before, owned_path);
        let mode = self.mode().title();
        match spot.sides.before {
            _ if self.mode() == Mode::Structured => {
                reason("", format!("The change states {subject}, and the change wins."))
            }
            None if self.record.live.is_none() => {
                reason("", format!("{me} creates the object with {subject}."))
            }
            None if matches!(path.last(), Some(Step::Key(_))) => {
                let keys = path.last().map(Step::to_string).unwrap_or_default();
                reason(
                    "new item",
                    format!("No live item has the keys {keys}, so {me}'s item is added."),
                )
                .inherited()
            }
            None => reason(
                "",
                format!("{me} states {subject}, which the live object lacks, so it is added."),
            ),
            Some(_) if owners.is_empty() => {
                reason("", format!("{me} states a new value, and no other manager owns {subject}."))
            }
            Some(_) if self.mode() == Mode::ServerSide => reason(
                format!("taken from {owners}"),
                format!(
                    "{me} takes {subject} from {owners} without force, as it is unchanged since the last client-side apply."
                ),
            ),
            Some(_) => reason(
                format!("taken from {owners}"),
                format!(
                    "{me} overwrites {subject} and takes it from {owners}: only server-side apply has conflicts, and this is {} {mode}.",
                    article(mode)
                ),
            ),
        }
    }

    fn unchanged(&self, spot: &Spot, parent: &Spot, path: &[Step], owned_path: &[Step]) -> Reason {
        let (me, subject) = (self.writer(), subject(path));
        let others = self.others(&self.record.owners_after, owned_path);
        let is_stated = spot.sides.stated.is_some() && self.mode() != Mode::Json;
        if let Some(cause) = self.ignored(path).filter(|_| is_stated) {
            return reason("ignored", format!("{subject} stays as it is: {cause}."));
        }
        match (is_stated, others.as_str()) {
            (true, "") => reason("", format!("{me} states {subject} as it already is.")),
            (true, _) if self.mode() == Mode::ServerSide => reason(
                format!("shared with {others}"),
                format!(
                    "{me} states the value that {others} set, so there is no conflict, and they share {subject}."
                ),
            ),
            (true, _) => reason(
                "",
                format!("{me} states {subject} as it already is, so {others} still owns it."),
            ),
            (false, "") => reason("", format!("{me} does not touch {subject}, so it stays.")),
            (false, _) if self.applied_before(owned_path) => reason(
                format!("kept: {others} owns it"),
                format!("{me} no longer states {subject}, but {others} owns it too, so it stays."),
            ),
            (false, _) => reason(
                // Worth a mention only where the change comes close.
                parent.sides.stated.map(|_| format!("kept: {others}'s")).unwrap_or_default(),
                format!("{me} does not state {subject}, and {others} owns it, so it stays."),
            ),
        }
    }
}

fn article(noun: &str) -> &'static str {
    if noun.starts_with('u') { "an" } else { "a" }
}
