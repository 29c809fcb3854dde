//! Commands that users paste into a POSIX shell.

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
