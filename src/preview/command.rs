//! The kubectl command that would make a previewed change.

use super::pairing::Target;
use super::{Action, Mode, Preview};
use crate::shell::{self, Destination};
use crate::value::{Value, write};

/// The object as kubectl names it.
pub(super) fn resource(target: &Target) -> String {
    let resource = format!("{}.{}", target.kind.to_lowercase(), target.group);
    format!("{}/{}", resource.trim_end_matches('.'), target.name)
}

/// `file` is where the change is kept. Without one, the command carries the change itself.
pub fn kubectl_command(
    preview: &Preview,
    change: &Value,
    file: Option<&str>,
    destination: &Destination,
) -> Option<String> {
    let (target, options) = (&preview.target, &preview.options);
    let (object, destination) = (resource(target), destination.within(target.namespace.as_deref()));
    if options.helm.is_some() {
        return None;
    }
    if preview.is_removed {
        return (preview.action == Action::Delete)
            .then(|| destination.kubectl(&["delete", &object], &[]));
    }
    let json = write::json(change);
    let verb: &[&str] = match options.mode {
        Mode::ServerSide if options.force => &["apply", "--server-side", "--force-conflicts"],
        Mode::ServerSide => &["apply", "--server-side"],
        Mode::ClientSide => &["apply"],
        Mode::Update if preview.creates => &["create"],
        Mode::Update => &["replace"],
        Mode::Structured => return None,
        patch => &["patch", &object, "--type", patch.name()],
    };
    let mut words = Vec::new();
    words.extend((options.manager.iter()).map(|it| format!("--field-manager={it}")));
    words.extend((options.subresource.iter()).map(|it| format!("--subresource={}", it.name())));
    if let Some(validate) = options.validate.filter(|_| !options.mode.is_patch()) {
        words.push(format!("--validate={}", validate.name()));
    }
    let (source, input) = match (options.mode.is_patch(), file) {
        (true, Some(file)) => (["--patch-file", file], None),
        (true, None) => (["-p", &json], None),
        (false, Some(file)) => (["-f", file], None),
        (false, None) => (["-f", "-"], Some(shell::command(["printf", "%s", &json]) + " | ")),
    };
    let rest: Vec<_> = words.iter().map(String::as_str).chain(source).collect();
    let command = destination.kubectl(verb, &rest);
    Some(input.unwrap_or_default() + &command)
}
