//! No command prints a Secret's value unless it is asked to. `src/tui/tests` has the screens.

mod support;

use support::run_with;
use support::secrets::{LIVE, leaks, marked};

const SEEDS: u64 = 120;

#[test]
fn a_marked_value_is_in_no_text_and_no_error() {
    let live = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&live, LIVE).unwrap();
    let against = format!("--live '{}'", live.path().display());
    let modes =
        ["server-side", "client-side", "update --validate warn", "strategic", "merge", "all"];
    let (mut broken, mut shown) = (0, 0);
    for (seed, mode) in (0..SEEDS).zip(modes.iter().cycle()) {
        let (secret, preview) = (marked(seed), format!("preview - {against} --as {mode}"));
        for command in ["validate -", "owners -", "preview -", &preview] {
            let ran = run_with(command, &secret);
            assert!(!leaks(&format!("{ran:?}")), "{command}\n{secret}\n{}{}", ran.out, ran.err);
            broken += usize::from(command == "owners -" && ran.status == 2);
        }
        shown += usize::from(leaks(&run_with("owners - --show-secrets", &secret).out));
    }
    assert!(broken > 20 && shown > 20, "{broken} could not be read, and {shown} were shown");
}

#[test]
fn what_is_harmless_stays_in_view() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: gate, labels: {app: web}}, \
                  type: kubernetes.io/basic-auth, stringData: {password: hunter2}}";
    let shown = run_with("owners -", secret).out;
    for line in ["name: gate", "app: web", "type: kubernetes.io/basic-auth", "password: ••••••"]
    {
        assert!(shown.contains(line), "{shown}");
    }
}
