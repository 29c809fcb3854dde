//! The reason for a line of a result, in a few words and in a sentence.

use crate::explain::{Cause, Explained, Reason, Removal, Row, subject};
use crate::fieldpath::{self, Step};
use crate::merge::patch::DELETE_FROM;
use crate::preview::Mode;

/// What can be done about a conflict.
pub fn ways_out(owner: &str) -> String {
    format!(
        "Drop the field to leave it to {owner}, state the live value to share it, \
         or force to take it over."
    )
}

/// A few words for the margin, if the line needs any.
pub fn tag(row: &Row) -> Option<String> {
    Some(match &row.reason.as_ref().filter(|it| it.is_notable())?.cause {
        Cause::Conflict { owners, .. } | Cause::ConflictOfForm(owners) => {
            format!("owned by {owners}")
        }
        Cause::Forced { owners, .. } | Cause::Upgraded(owners) | Cause::Overwritten(owners) => {
            format!("taken from {owners}")
        }
        Cause::LastApplied => "kubectl's record".into(),
        Cause::FromStringData => "from stringData".into(),
        Cause::NotStored => "not stored".into(),
        Cause::Rewritten(_) => "rewritten".into(),
        Cause::BackToDefault(_) => "back to default".into(),
        Cause::Defaulted(_) => "default".into(),
        Cause::Removed { how, .. } => removal_tag(how).into(),
        Cause::Replaced(_) => "replaced whole".into(),
        Cause::Reordered => "reordered".into(),
        Cause::NewItem => "new item".into(),
        Cause::Ignored(_) => "ignored".into(),
        Cause::Shared(owners) => format!("shared with {owners}"),
        Cause::StillOwned(owners) => format!("kept: {owners} owns it"),
        Cause::NotStated { owners, .. } => format!("kept: {owners}'s"),
        _ => return None,
    })
}

fn removal_tag(how: &Removal) -> &'static str {
    match how {
        Removal::ByNull => "deleted by null",
        Removal::Pruned | Removal::PrunedByMigration | Removal::LeftTheFile => "dropped",
        Removal::LeftOut => "left out",
        Removal::ByOperation => "removed",
        Removal::ByDirective => "$patch: delete",
        Removal::NotRetained => "$retainKeys",
        Removal::FromPrimitiveList => "deleted",
        Removal::Mistaken(_) => "lost",
    }
}

/// Empty for a line that is no result's.
pub fn why(preview: &Explained, row: &Row) -> String {
    row.reason.as_ref().map(|reason| sentence(preview, &row.path, reason)).unwrap_or_default()
}

/// `path` is that of the line or the change that has the reason.
pub fn sentence(preview: &Explained, path: &[Step], reason: &Reason) -> String {
    let (path, _) = fieldpath::discreet(preview.target.secrecy(), &path[..reason.depth]);
    let (me, mode) = (&preview.explanation.writer, preview.options.mode_title());
    let (field, subject) = (fieldpath::show(path), subject(path));
    let whole = |is_atomic: &bool| if *is_atomic { " whole, as it is atomic" } else { "" };
    let owns =
        |owners: &str| format!("{} owns it", if owners.is_empty() { "nobody" } else { owners });
    match &reason.cause {
        Cause::Conflict { owners, is_atomic } => format!(
            "{owners} owns {field}{}, and {me} would change it. {}",
            whole(is_atomic),
            ways_out(owners)
        ),
        Cause::ConflictOfForm(owners) => format!(
            "{owners} owns {field}, and {me} states it in another form than the stored one. \
             The server compares before it respells or adds defaults, so that conflicts. {}",
            ways_out(owners)
        ),
        Cause::Forced { owners, is_atomic } => {
            format!("{owners} owned {field}{}; with force, {me} takes it over.", whole(is_atomic))
        }
        Cause::LastApplied => {
            "kubectl keeps the file that it applied here, to compare the next one with.".into()
        }
        Cause::FromStringData => "The server encodes each key of stringData into `data`.".into(),
        Cause::NotStored => format!("The server does not store {subject} as {me} leaves it."),
        Cause::Rewritten(owners) => {
            format!("The server stores its own form of {subject}; {}.", owns(owners))
        }
        Cause::BackToDefault(owners) => format!(
            "{me} leaves {subject} unset, so the server's default takes its place; {}.",
            owns(owners)
        ),
        Cause::Defaulted(owners) => {
            format!("Nobody states {subject}, so the server fills it in; {}.", owns(owners))
        }
        Cause::Removed { how, owners } => match (removal(how, me, &subject, mode), owners.as_str())
        {
            (clause, "") => format!("{clause}."),
            (clause, owners) => format!("{clause}, although {owners} owned it."),
        },
        Cause::Replaced(replacement) => {
            format!("{me}'s value replaces the live one whole: {}.", replacement.clause(&subject))
        }
        Cause::Reordered => format!("The items of {subject} that {me} states take its order."),
        Cause::ChangedInside => format!("This {mode} by {me} changes something inside {subject}."),
        Cause::MergedByItem(matching) => {
            format!("This {mode} by {me} merges {subject} item by item, matched by {matching}.")
        }
        Cause::MergedByKey => format!("This {mode} by {me} merges {subject} key by key."),
        Cause::ChangeWins => format!("The change states {subject}, and the change wins."),
        Cause::Created => format!("{me} creates the object with {subject}."),
        Cause::NewItem => {
            let keys = path.last().map(Step::to_string).unwrap_or_default();
            format!("No live item has the keys {keys}, so {me}'s item is added.")
        }
        Cause::Added => {
            format!("{me} states {subject}, which the live object lacks, so it is added.")
        }
        Cause::NewValue => format!("{me} states a new value, and no other manager owns {subject}."),
        Cause::Upgraded(owners) => format!(
            "{me} takes {subject} from {owners} without force, as it is unchanged since the last \
             client-side apply."
        ),
        Cause::Overwritten(owners) => format!(
            "{me} overwrites {subject} and takes it from {owners}: only server-side apply has \
             conflicts, and this is {} {mode}.",
            if preview.options.mode == Mode::Update { "an" } else { "a" }
        ),
        Cause::Ignored(cause) => format!("{subject} stays as it is: {cause}."),
        Cause::Restated(owners) if owners.is_empty() => {
            format!("{me} states {subject} as it already is.")
        }
        Cause::Restated(owners) => {
            format!("{me} states {subject} as it already is, so {owners} still owns it.")
        }
        Cause::Shared(owners) => format!(
            "{me} states the value that {owners} set, so there is no conflict, and they share {subject}."
        ),
        Cause::Untouched => format!("{me} does not touch {subject}, so it stays."),
        Cause::StillOwned(owners) => {
            format!("{me} no longer states {subject}, but {owners} owns it too, so it stays.")
        }
        Cause::NotStated { owners, .. } => {
            format!("{me} does not state {subject}, and {owners} owns it, so it stays.")
        }
    }
}

fn removal(how: &Removal, me: &str, subject: &str, mode: &str) -> String {
    match how {
        Removal::ByNull => format!("{me} sets {subject} to null, which deletes it"),
        Removal::Pruned => format!(
            "{me} applied {subject} before and no longer states it, and no other applier does, \
             so it is pruned"
        ),
        Removal::PrunedByMigration => {
            format!(
                "The migration gives {subject} to {me}, which does not state it, so it is pruned"
            )
        }
        Removal::LeftOut => {
            format!("An update replaces the whole object, and {me} leaves {subject} out")
        }
        Removal::ByOperation => format!("An operation of {me}'s JSON patch removes {subject}"),
        Removal::LeftTheFile => {
            format!("The last applied file had {subject} and this one has not, so {me} deletes it")
        }
        Removal::ByDirective => format!("{me}'s patch deletes {subject} with `$patch: delete`"),
        Removal::NotRetained => format!(
            "{me}'s patch keeps only the keys that it names here ($retainKeys), so {subject} goes"
        ),
        Removal::FromPrimitiveList => {
            format!("{me}'s patch removes this value with {}", DELETE_FROM.trim_end_matches('/'))
        }
        Removal::Mistaken(matching) => {
            format!(
                "This {mode} by {me} matches items by {matching}, and takes {subject} for another"
            )
        }
    }
}
