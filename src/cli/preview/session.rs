//! The session that `preview`'s arguments describe.

use std::sync::Arc;

use super::{Arguments, Modes};
use crate::cli::output::remark;
use crate::cli::{Context, Failure, cluster, note_skipped, on_disk};
use crate::preview::session::{Session, Sheet, Side};
use crate::preview::{Mode, Options, helm, remote};
use crate::query::repository::{Repository, Skip};
use crate::value::Input;

fn options(arguments: &Arguments) -> Result<Options, Failure> {
    let mode = match arguments.modes {
        Modes::One(mode) => mode,
        Modes::Helm | Modes::All => Mode::default(),
    };
    let is_helm = arguments.modes == Modes::Helm;
    let misfits = [
        (
            arguments.migrate && (mode != Mode::ServerSide || is_helm),
            "--migrate goes with a server-side apply",
        ),
        (
            arguments.previous.is_some() && mode.is_patch(),
            "--previous goes with manifests, not with a patch",
        ),
        (arguments.helm_release.is_some() && !is_helm, "--helm-release goes with --as helm"),
        (arguments.summary && arguments.modes == Modes::All, "--summary goes with one mode"),
    ];
    if let Some((_, complaint)) = misfits.iter().find(|it| it.0) {
        return Err(Failure::usage(complaint));
    }
    Ok(Options {
        mode,
        manager: arguments.field_manager.clone(),
        force: arguments.force_conflicts,
        subresource: arguments.subresource,
        migrate: arguments.migrate,
        validate: arguments.validate,
        ..Options::default()
    })
}

/// The session, and notes on what had to be assumed.
pub fn open(
    context: &Context,
    arguments: &Arguments,
    mut repository: Repository,
) -> Result<(Session, Vec<String>), Failure> {
    let options = options(arguments)?;
    repository.keep_objects(&context.schema);
    note_skipped(&repository);
    if repository.skipped.contains_key(&Skip::Kustomization) {
        remark("warning", "a kustomization is not followed without -k");
    }
    Failure::of_unread(repository.unread)?;
    let changes: Vec<_> =
        repository.files.into_iter().map(|it| Sheet { input: it.input, file: it.path }).collect();
    let first = changes
        .first()
        .cloned()
        .ok_or_else(|| Failure::usage("there is no manifest to preview"))?;
    let previous = arguments
        .previous
        .as_ref()
        .map(|file| Ok::<_, Failure>(Sheet::new(Input::read(file)?, on_disk(file))))
        .transpose()?;
    let (schema, assumptions) =
        (Arc::clone(&context.schema), arguments.reading.assumptions(context)?);
    let mut session = Session::new(schema, None, first, options, assumptions)
        .of_deploy(changes, previous.clone());
    let mut notes = Vec::new();
    match (&arguments.live, context.source.cluster()) {
        (Some(file), _) => session.set_live(Some(cluster::live_objects(context, file)?)),
        (None, Some(cluster)) => session.set_live(remote::fetch_for(cluster, &session)?),
        (None, None) => {}
    }
    if arguments.modes == Modes::Helm {
        let pairs: Vec<_> = session.pairs()?.into_iter().flatten().collect();
        let (name, namespace) =
            (arguments.helm_release.as_deref(), session.assumptions.namespace.as_deref());
        (*session.options_mut(), notes) = helm::options(&pairs, name, namespace, session.options());
    }
    if let Some(previous) =
        previous.filter(|_| arguments.live.is_none() && context.source.cluster().is_none())
    {
        let mut release = session.clone().of_deploy(vec![previous], None);
        release.accept(jiff::Timestamp::now());
        session.set_live(release.sheet(Side::Live).cloned());
        notes.push(
            "With no live objects, the cluster is taken to hold just what --previous made.".into(),
        );
    }
    Ok((session, notes))
}
