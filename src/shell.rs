//! Commands that users paste into a POSIX shell.

use std::path::PathBuf;

/// Where a kubectl command is to go, whatever the current context is by the time it is pasted.
#[derive(Debug, Clone, Default)]
pub struct Destination {
    pub context: Option<String>,
    /// Absolute paths, in the order in which they are merged.
    pub kubeconfigs: Vec<PathBuf>,
    pub namespace: Option<String>,
}

impl Destination {
    /// The same cluster, and an object's own namespace if it has one.
    pub fn within(&self, namespace: Option<&str>) -> Self {
        Self { namespace: namespace.map(Into::into).or(self.namespace.clone()), ..self.clone() }
    }

    /// `kubectl`, `verb`, the flags that name the destination, and `rest`.
    pub fn kubectl(&self, verb: &[&str], rest: &[&str]) -> String {
        let mut flags = Vec::from_iter(self.context.iter().map(|it| format!("--context={it}")));
        let mut variable = String::new();
        match self.kubeconfigs.as_slice() {
            [] => {}
            [file] => flags.push(format!("--kubeconfig={}", file.display())),
            // The flag takes only one file.
            files => {
                let list = std::env::join_paths(files).unwrap_or_default();
                variable = format!("KUBECONFIG={} ", command([&*list.to_string_lossy()]));
            }
        }
        flags.extend(self.namespace.iter().map(|it| format!("--namespace={it}")));
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        variable + &command([&["kubectl"], verb, &flags, rest].concat())
    }
}

/// The words as one command line. Whatever they hold stays text.
pub fn command<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let quote = |word: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=:@%+,".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.to_owned();
        }
        // Single quotes throughout keep JSON readable, which general-purpose quoters do not.
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shell_splits_the_command_into_the_same_words() {
        let words =
            ["kubectl", "", "a b", "it's", "$(reboot)", "`x`", r#"{"a":"\n"}"#, "*", "~", "#"];
        assert_eq!(shlex::split(&super::command(words)).unwrap(), words);
        assert_eq!(super::command(["-p", r#"{"a":"$b"}"#]), r#"-p '{"a":"$b"}'"#);
    }
}
