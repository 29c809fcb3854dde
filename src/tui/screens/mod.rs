//! The screens. Each owns its state, takes an action and returns an effect. None knows another.

mod compare;
mod copy_menu;
mod explore;
mod folder;
mod help;
mod manifest;
mod menu;
mod picker;
mod plain_text;
mod prompt;
mod samples;
mod search;
mod server_answer;
mod warnings;
mod workbench;

use std::path::PathBuf;

use ratatui::Frame;
use ratatui::layout::Rect;

pub use compare::Compare;
pub use copy_menu::CopyMenu;
pub use explore::Explore;
pub use folder::FolderView;
pub use help::Help;
pub use manifest::ManifestView;
pub use menu::Menu;
pub use picker::Picker;
pub use plain_text::PlainText;
pub use prompt::Prompt;
pub use samples::Samples;
pub use search::Search;
pub use server_answer::ServerAnswer;
pub use warnings::Warnings;
pub use workbench::Workbench;

use super::action::{Action, Command, Effect, Unsaved};
use super::keymap::Scope;

pub trait Screen {
    fn name(&self) -> &'static str;

    fn scope(&self) -> Scope;

    fn act(&mut self, action: Action) -> Effect;

    fn draw(&mut self, frame: &mut Frame, area: Rect);

    /// The commands that are of use just now, the most useful first, each with its footer label.
    fn hints(&self) -> Vec<(Command, &'static str)>;

    /// What the header says. Without it, the screen below has the word.
    fn subject(&self) -> Option<String> {
        None
    }

    /// What to print on the way out, if stdout is redirected.
    fn snippet(&self) -> Option<String> {
        None
    }

    /// The user's work that would be lost with this screen.
    fn unsaved(&self) -> Option<Unsaved> {
        None
    }

    /// The files and folders whose changes it wants to hear of.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether it waits for a task. Keys then wait too.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether the screen below shows around it.
    fn is_overlay(&self) -> bool {
        false
    }

    /// If not, the terminal's own text selection works.
    fn wants_mouse(&self) -> bool {
        true
    }
}

/// The hints whose condition holds.
fn applicable<const N: usize>(
    hints: [(bool, Command, &'static str); N],
) -> Vec<(Command, &'static str)> {
    let hints = hints.into_iter();
    hints.filter_map(|(applies, command, label)| applies.then_some((command, label))).collect()
}
