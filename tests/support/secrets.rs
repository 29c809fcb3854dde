//! Secrets with a marked value at a random place, in valid and in broken YAML.
//! The explorer's own tests use this file too.

use rand::prelude::*;

/// It is base64 itself, and `ENCODED` is what the server makes of it in `stringData`.
pub const MARK: &str = "SEKRETvalue0";
const ENCODED: &str = "U0VLUkVUdmFsdWUw";

pub const LIVE: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: gate
  namespace: default
  annotations: {copy: '{\"pw\":\"SEKRETvalue0\"}'}
data: {pw: SEKRETvalue0, old: U0VLUkVUdmFsdWUw}
";

/// Lines to put into `metadata` if they are indented, and else behind it. `@` is the value.
const PLACES: [&str; 17] = [
    "data:\n  pw: @",
    "stringData:\n  pw: @",
    "stringdata:\n  pw: @",
    "Data:\n  other: b25l\n  pw: @",
    "stringData: @",
    "stringData:\n- @",
    "stringData:\n- name: pw\n  value: @",
    "stringData:\n  pw:\n    inner: @",
    "stringData: {other: a, pw: @}",
    "stringData:\npw: @",
    "stringData:\n  pw: a\n  pw: @",
    "spec:\n  template:\n    data:\n      pw: @",
    "  annotations:\n    example.com/original: @",
    "  annotations: {example.com/original: '{\"pw\": \"@\"}'}",
    "  stringData:\n    pw: @",
    "  labels:\n    stringData:\n      pw: @",
    "  password: @",
];
/// The ways to write the value. Many are what a password with such signs becomes by mistake.
const SPELLINGS: [&str; 24] = [
    "@",
    "@",
    "@",
    "'@'",
    "\"@\"",
    "'@",
    "\"\\q@\"",
    "*@",
    "&@",
    "&@ a",
    "!@",
    "!!int @",
    "!!binary @%",
    "#@",
    "a # was @",
    "{@==}",
    "{a:@}",
    "[@]",
    "[a?@]",
    "a: @",
    "%@",
    "|\n        a\n        @",
    "a\n        @",
    "|\n-----BEGIN KEY-----\n@\n-----END KEY-----",
];
const HEADS: [&str; 5] = [
    "apiVersion: v1\nkind: Secret",
    "apiVersion: v1\nkind: Secret",
    "apiVersion: v1\nkind: Secret",
    "apiVersion: v1\nkind: secret",
    "apiVersion: v2\nKind: Secret",
];

pub fn leaks(text: &str) -> bool {
    [&MARK[..8], &ENCODED[..8]].iter().any(|start| text.contains(start))
}

pub fn marked(seed: u64) -> String {
    let mut rng = SmallRng::seed_from_u64(seed);
    let mut pick = |choices: &[&'static str]| *choices.choose(&mut rng).unwrap();
    let place = pick(&PLACES).replace('@', &pick(&SPELLINGS).replace('@', MARK));
    let (head, body) = (pick(&HEADS), format!("metadata:\n  name: gate\n{place}"));
    let secret = match rng.random_bool(0.8) {
        true => format!("{head}\n{body}\n"),
        false => format!("{body}\n{head}\n"),
    };
    let other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: plain}\ndata: {shown: openly}\n";
    match rng.random_range(0..6) {
        0 => format!("{secret}---\n{other}"),
        1 => format!("apiVersion: v1\nkind: List\nitems:\n- {}\n", secret.replace('\n', "\n  ")),
        2 => format!("{secret}broken: [\n"),
        _ => secret,
    }
}
