//! Gets fieldguide's verdicts on many manifests in one run, and holds them to a server's.

use serde_json::Value;

/// What a server, or fieldguide, says to one manifest.
#[derive(Debug, Default, Clone)]
pub struct Verdict {
    pub refuses: bool,
    /// The paths that a refusal names.
    pub blames: Vec<String>,
    pub warns: bool,
    /// Its words, for a failing test to show.
    pub says: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    FalseAlarm,
    Missed,
    WrongField,
    NoWarning,
}

/// Each manifest takes two lines.
pub fn stream(manifests: &[Value]) -> String {
    manifests.iter().map(|manifest| format!("---\n{manifest}\n")).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// The JSON of a server-side apply by `ci` of each manifest, each against the same live object.
pub fn previews(manifests: &[Value], live: Option<&Value>, flags: &str) -> Vec<Value> {
    let ran = super::preview(live, &stream(manifests), &format!("--field-manager ci {flags}"));
    let answers = ran.json_lines();
    assert_eq!(answers.len(), manifests.len(), "{}", ran.err);
    answers
}

pub fn validations(manifests: &[Value], flags: &str) -> Vec<Verdict> {
    let ran = super::run_with(&format!("validate - -o json {flags}"), &stream(manifests));
    let mut verdicts = vec![Verdict::default(); manifests.len()];
    for row in ran.json().as_array().unwrap() {
        let verdict = &mut verdicts[(row["line"].as_u64().unwrap() as usize - 1) / 2];
        verdict.says += &format!("{}: {}; ", text(&row["path"]), text(&row["message"]));
        if row["severity"] == "error" {
            verdict.refuses = true;
            verdict.blames.push(text(&row["path"]));
        } else {
            verdict.warns = true;
        }
    }
    verdicts
}

/// The field names of a path, whichever way it names list items.
fn names(path: &str) -> Vec<String> {
    let (mut plain, mut depth) = (String::new(), 0);
    for c in path.chars() {
        match c {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    let is_name = |it: &&str| !it.is_empty() && it.parse::<usize>().is_err();
    plain.split('.').filter(is_name).map(Into::into).collect()
}

impl Verdict {
    pub fn of_preview(answer: &Value) -> Self {
        let rows = |key: &str| answer[key].as_array().unwrap().iter();
        let warnings: Vec<_> =
            rows("warnings").filter(|it| it["code"] == "server-warning").collect();
        let said = rows("problems").chain(warnings.iter().copied());
        Self {
            refuses: answer["outcome"] != "applied",
            blames: rows("problems").map(|it| text(&it["path"])).collect(),
            warns: !warnings.is_empty(),
            says: said
                .map(|it| format!("{}: {}; ", text(&it["path"]), text(&it["message"])))
                .collect(),
        }
    }

    /// Whether it names a field that the server names or that was edited, one below, or its parent.
    pub fn blames_like(&self, server: &Self, edited: &[String]) -> bool {
        if server.blames.is_empty() || server.blames.iter().any(|it| it.is_empty() || it == "<nil>")
        {
            return true;
        }
        let edited: Vec<_> =
            edited.iter().map(|it| it.replace('/', ".").replace("~1", "/")).collect();
        let targets: Vec<_> = server.blames.iter().chain(&edited).map(|it| names(it)).collect();
        self.blames.iter().map(|it| names(it)).any(|ours| {
            let is_parent =
                |target: &[String]| ours.len() > 1 && ours == target[..target.len() - 1];
            targets.iter().any(|target| ours.starts_with(target) || is_parent(target))
        })
    }

    /// `edited` holds JSON pointers.
    pub fn fault(&self, server: &Self, edited: &[String]) -> Option<Fault> {
        match (self.refuses, server.refuses) {
            (true, false) => Some(Fault::FalseAlarm),
            (false, true) => Some(Fault::Missed),
            (true, true) => (!self.blames_like(server, edited)).then_some(Fault::WrongField),
            (false, false) => (server.warns && !self.warns).then_some(Fault::NoWarning),
        }
    }
}
