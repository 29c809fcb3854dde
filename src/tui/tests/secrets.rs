//! No screen shows or copies a Secret's value until it is unmasked.

#[path = "../../../tests/support/secrets.rs"]
mod marked;

use crossterm::event::Event;

use self::marked::{LIVE, leaks, marked};
use super::{User, code};
use crate::preview::Options;
use crate::preview::pairing::Assumptions;
use crate::preview::session::{Session, Sheet};
use crate::preview::story::samples_schema;
use crate::report::preview::Secrets;
use crate::tui::action::{Effect, Job, Merge};
use crate::value::Input;

const SEEDS: u64 = 150;

impl User {
    /// All that is shown or copied while the keys are pressed.
    fn sees(&mut self, keys: &str) -> String {
        let mut seen = self.press("");
        for key in keys.chars() {
            if let Some(Job::Copy(clip)) = self.app.handle(Event::Key(code(key).into())) {
                seen += &clip.text;
            }
            seen += &self.press("");
        }
        seen
    }
}

#[test]
fn a_marked_value_is_on_no_screen_and_in_no_copy() {
    let (schema, mut user, mut unmasked) = (samples_schema(), User::at("", (140, 30)), 0);
    for seed in 0..SEEDS {
        let input = Input::new("secret.yaml", marked(seed));
        let masked = input.masked().unwrap_or(input.text.clone());
        assert!(!leaks(&masked), "{}\n{masked}", input.text);
        assert_eq!(masked.lines().count(), input.text.lines().count(), "{}", input.text);
        user.open_manifest(input.clone());
        let seen = user.sees("nyGy");
        assert!(!leaks(&seen), "{}\n{seen}", input.text);
        unmasked += usize::from(leaks(&user.sees("s")));
        user.press("\u{1b}");
        let [live, change] =
            [Input::new("live", LIVE), input.clone()].map(|input| Sheet::new(input, None));
        let (options, assumptions) = (Options::default(), Assumptions::default());
        let session = Session::new(schema.clone(), Some(live), change, options, assumptions);
        user.app.carry_out(Effect::Preview(Merge::new(session, Secrets::Masked)));
        let seen = user.sees("zyYaaanAA");
        assert!(!leaks(&seen), "{}\n{seen}", input.text);
        user.press("\u{1b}");
    }
    assert!(unmasked > 40, "{unmasked}");
}

#[test]
fn only_the_secret_of_a_file_is_masked_and_its_keys_stay() {
    let text = "kind: ConfigMap\ndata: {a: b} # plain\n---\nkind: Secret\nmetadata: {name: s}\n\
                data: # old: x\n  pw: |\n    one\n\n    two\n  b: \"é\"\n";
    let masked = "kind: ConfigMap\ndata: {a: b} # plain\n---\nkind: Secret\nmetadata: {name: s}\n\
                  data: # ••••••\n  pw: ••••••\n    ••••••\n\n    ••••••\n  b: ••••••\n";
    assert_eq!(Input::new("", text).masked().unwrap(), masked);
}
