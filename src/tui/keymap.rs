//! The one table of keys. It drives dispatch, the footer, the help screen and the manual.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::Command::{self, *};
use super::action::Motion::*;
use crate::tty;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Wherever letters are not text.
    Anywhere,
    Tree,
    Search,
    Merge,
    Picker,
    Manifest,
    Folder,
    Compare,
    Prompt,
    Menu,
}

impl Scope {
    pub const ALL: [Self; 10] = [
        Self::Tree,
        Self::Search,
        Self::Merge,
        Self::Manifest,
        Self::Folder,
        Self::Compare,
        Self::Picker,
        Self::Menu,
        Self::Prompt,
        Self::Anywhere,
    ];

    /// Whether letters are text here.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Search | Self::Picker | Self::Prompt)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Anywhere => "Anywhere",
            Self::Tree => "The tree",
            Self::Search => "Search",
            Self::Merge => "The merge screen",
            Self::Picker => "Live objects",
            Self::Manifest => "A manifest, or a live object",
            Self::Folder => "A folder",
            Self::Compare => "Compare",
            Self::Menu => "Menus and lists",
            Self::Prompt => "Prompts",
        }
    }
}

pub struct Binding {
    pub scope: Scope,
    /// Separated by spaces. The footer shows the first.
    pub keys: &'static str,
    pub command: Command,
    pub help: &'static str,
}

const fn bind(scope: Scope, keys: &'static str, command: Command, help: &'static str) -> Binding {
    Binding { scope, keys, command, help }
}

#[rustfmt::skip]
pub static BINDINGS: &[Binding] = &[
    bind(Scope::Tree, "→ l", Open, "open, or go to the first field"),
    bind(Scope::Tree, "← h", Close, "close, or go to the parent"),
    bind(Scope::Tree, "Enter", Choose, "open or close"),
    bind(Scope::Tree, "/", Search, "search by name, or ask in plain words"),
    bind(Scope::Tree, "y", Copy, "copy a YAML snippet of the selection, or the marks"),
    bind(Scope::Tree, "Y", CopyOther, "copy as a path, JSONPath, command or description"),
    bind(Scope::Tree, "m", Merge, "merge: a list's worked example, else the samples"),
    bind(Scope::Tree, "M", Samples, "merge: the samples"),
    bind(Scope::Tree, "o", PickLive, "with a cluster: a live object of the kind, with its owners"),
    bind(Scope::Tree, "Ctrl-r", Reload, "load the cluster's schema or the files again"),
    bind(Scope::Tree, "d", Definition, "go to the definition of the field's type"),
    bind(Scope::Tree, "[ Backspace", Back, "back to where you were before a jump"),
    bind(Scope::Tree, "]", Forward, "forward again"),
    bind(Scope::Tree, "v", NextVersion, "the kind's next API version, in place"),
    bind(Scope::Tree, "a", AllKinds, "switch between the everyday kinds and all, by API group"),
    bind(Scope::Tree, "t", SwitchView, "switch between kinds and all named types"),
    bind(Scope::Tree, "u", UsedBy, "the fields and kinds that use the type"),
    bind(Scope::Tree, "R", ToggleCel, "show or hide the CEL under each rule's message"),
    bind(Scope::Tree, "r", SwitchSource, "switch release or source, in place"),
    bind(Scope::Tree, "c", Compare, "compare with another release, source or version"),
    bind(Scope::Tree, "Space", Mark, "mark the field for the snippet, or unmark it"),
    bind(Scope::Tree, "=", SetValue, "give the field a value, a map another key, or a list another value"),
    bind(Scope::Tree, "+", NewItem, "snippet: start another item of the list that the field is in"),
    bind(Scope::Tree, ">", NextItem, "snippet: work on that list's next item"),
    bind(Scope::Tree, "<", PreviousItem, "snippet: work on its previous item"),
    bind(Scope::Tree, "N", SetName, "snippet: name the object, its labels and its containers"),
    bind(Scope::Tree, "e", Edit, "snippet: edit it in $EDITOR, and come back"),
    bind(Scope::Tree, "C", Complete, "snippet: a whole manifest, or only the marks"),
    bind(Scope::Tree, "#", Comments, "snippet: with descriptions as comments, or without"),
    bind(Scope::Tree, "w", Save, "snippet: save it to a file"),
    bind(Scope::Tree, "S", Preview, "snippet: send it to the merge screen as the change"),
    bind(Scope::Tree, "p", Print, "snippet: quit, and print it"),
    bind(Scope::Tree, "X", RemoveMark, "snippet: choose one mark to remove"),
    bind(Scope::Tree, "x", ClearMarks, "snippet: clear the marks"),
    bind(Scope::Tree, "Tab", NextPane, "switch between the tree, the details and the snippet"),
    bind(Scope::Tree, "J", ScrollDetailDown, "scroll the snippet, or else the details, down"),
    bind(Scope::Tree, "K", ScrollDetailUp, "scroll them up"),

    bind(Scope::Search, "↓ Ctrl-n", Move(Down), "next hit"),
    bind(Scope::Search, "↑ Ctrl-p", Move(Up), "previous hit"),
    bind(Scope::Search, "Enter", Choose, "reveal the hit in the tree"),
    bind(Scope::Search, "Tab", OtherPlaces, "the other places of the field, and back"),
    bind(Scope::Search, "Ctrl-t", ThisKind, "only the kind that was selected, or all"),
    bind(Scope::Search, "PgDn", ScrollDetailDown, "scroll the details down"),
    bind(Scope::Search, "PgUp", ScrollDetailUp, "scroll the details up"),
    bind(Scope::Search, "Esc", Leave, "back to where you were"),
    bind(Scope::Search, "Ctrl-c", Abort, "quit"),

    bind(Scope::Merge, "f", Force, "force conflicts, or stop forcing"),
    bind(Scope::Merge, "a", NextMode, "send the change as the next mode"),
    bind(Scope::Merge, "A", AllModes, "all modes side by side, where they differ"),
    bind(Scope::Merge, "b", NextManager, "send it by the next manager"),
    bind(Scope::Merge, "i", Migrate, "move client-side ownership as kubectl does, or not"),
    bind(Scope::Merge, "c", Accept, "continue: accept the result as the live object"),
    bind(Scope::Merge, "u", Undo, "undo an accept or a copy's edit, or go back a step"),
    bind(Scope::Merge, "e", Edit, "edit the change, or the live side, in $EDITOR: its own file, if it has one"),
    bind(Scope::Merge, "Enter t", Choose, "go to the line's field in the tree; in the table, open the object"),
    bind(Scope::Merge, "/", Search, "search, with the object's kind first"),
    bind(Scope::Merge, "n", NextChange, "next change"),
    bind(Scope::Merge, "N", PreviousChange, "previous change"),
    bind(Scope::Merge, "z", Fold, "fold or unfold the unchanged lines"),
    bind(Scope::Merge, "Tab → l", NextPane, "next pane"),
    bind(Scope::Merge, "Shift-Tab ← h", PreviousPane, "previous pane"),
    bind(Scope::Merge, "]", NextObject, "next object of the file"),
    bind(Scope::Merge, "[", PreviousObject, "previous object"),
    bind(Scope::Merge, "y", Copy, "copy the result"),
    bind(Scope::Merge, "Y", CopyOther, "copy the kubectl command, the result, the change, or a command that mends the line"),
    bind(Scope::Merge, "s", Secrets, "show or mask a Secret's values"),
    bind(Scope::Merge, "o", PickLive, "with a cluster: pick a live object"),
    bind(Scope::Merge, "S", AskServer, "with a cluster: ask the server by a dry run; in the table, about all objects"),
    bind(Scope::Merge, "m", Samples, "the samples"),

    bind(Scope::Picker, "↓ Ctrl-n", Move(Down), "next object"),
    bind(Scope::Picker, "↑ Ctrl-p", Move(Up), "previous object"),
    bind(Scope::Picker, "Enter", Choose, "show it with its owners, or merge the change into it"),
    bind(Scope::Picker, "Tab", AllNamespaces, "all namespaces, and back"),
    bind(Scope::Picker, "Esc", Leave, "back to where you were"),
    bind(Scope::Picker, "Ctrl-c", Abort, "quit"),

    bind(Scope::Manifest, "n", NextChange, "next problem"),
    bind(Scope::Manifest, "N", PreviousChange, "previous problem"),
    bind(Scope::Manifest, "Enter", Choose, "go to the line's field in the tree"),
    bind(Scope::Manifest, "]", NextObject, "next document"),
    bind(Scope::Manifest, "[", PreviousObject, "previous document"),
    bind(Scope::Manifest, "e", Edit, "edit it in $EDITOR, at this line"),
    bind(Scope::Manifest, "/", Search, "search, with the object's kind first"),
    bind(Scope::Manifest, "y", Copy, "copy the line's field as YAML"),
    bind(Scope::Manifest, "Y", CopyOther, "copy it as a path or a command, or a command that mends a live line"),
    bind(Scope::Manifest, "m", Merge, "merge: what applying it would do"),
    bind(Scope::Manifest, "Tab", NextPane, "switch between the file and the details"),
    bind(Scope::Manifest, "s", Secrets, "show or mask a Secret's values"),

    bind(Scope::Folder, "Enter → l", Choose, "open the file"),
    bind(Scope::Folder, "n", NextChange, "next file with a problem"),
    bind(Scope::Folder, "N", PreviousChange, "previous one"),
    bind(Scope::Folder, "e", Edit, "edit the file in $EDITOR, at its first problem"),
    bind(Scope::Folder, "/", Search, "search"),
    bind(Scope::Folder, "m", Merge, "merge: what applying all of it would do"),

    bind(Scope::Compare, "/", Search, "keep only the rows with these words"),
    bind(Scope::Compare, "Enter → l", Choose, "go to the field in the tree"),

    bind(Scope::Prompt, "↓ Ctrl-n", Move(Down), "next of the values to choose from"),
    bind(Scope::Prompt, "↑ Ctrl-p", Move(Up), "previous one"),
    bind(Scope::Prompt, "Enter", Choose, "done"),
    bind(Scope::Prompt, "Esc", Leave, "cancel"),
    bind(Scope::Prompt, "Ctrl-c", Abort, "quit"),

    bind(Scope::Menu, "Enter → l", Choose, "choose"),
    bind(Scope::Menu, "s", ShowText, "show what would be copied, to select it by hand"),

    bind(Scope::Anywhere, "↓ j", Move(Down), "down"),
    bind(Scope::Anywhere, "↑ k", Move(Up), "up"),
    bind(Scope::Anywhere, "Ctrl-d", Move(HalfPageDown), "half a page down"),
    bind(Scope::Anywhere, "Ctrl-u", Move(HalfPageUp), "half a page up"),
    bind(Scope::Anywhere, "PgDn", Move(PageDown), "a page down"),
    bind(Scope::Anywhere, "PgUp", Move(PageUp), "a page up"),
    bind(Scope::Anywhere, "g Home", Move(First), "to the top"),
    bind(Scope::Anywhere, "G End", Move(Last), "to the bottom"),
    bind(Scope::Anywhere, "Esc", Leave, "back to the screen before, or cancel what is running"),
    bind(Scope::Anywhere, "!", Warnings, "the warnings from loading the source"),
    bind(Scope::Anywhere, "?", Help, "help"),
    bind(Scope::Anywhere, "Ctrl-z", Suspend, "suspend"),
    bind(Scope::Anywhere, "q", Quit, "quit, and print the snippet if stdout is redirected"),
    bind(Scope::Anywhere, "Ctrl-c", Abort, "quit"),
];

/// The key's name in the table.
fn name(key: KeyEvent) -> Option<String> {
    let name = match key.code {
        _ if key.modifiers.contains(KeyModifiers::ALT) => return None,
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return Some(format!("Ctrl-{c}"));
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(c) => return Some(c.into()),
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Enter => "Enter",
        KeyCode::Tab => "Tab",
        KeyCode::BackTab => "Shift-Tab",
        KeyCode::Backspace => "Backspace",
        KeyCode::Esc => "Esc",
        _ => return None,
    };
    Some(name.into())
}

fn active(scope: Scope) -> impl Iterator<Item = &'static Binding> {
    let inherits = move |it: &Binding| {
        it.scope == Scope::Anywhere && (!scope.takes_text() || it.command == Suspend)
    };
    BINDINGS.iter().filter(move |binding| binding.scope == scope || inherits(binding))
}

pub fn command(scope: Scope, key: KeyEvent) -> Option<Command> {
    let name = name(key)?;
    let binding = active(scope).find(|binding| binding.keys.split(' ').any(|key| key == name));
    binding.map(|binding| binding.command)
}

/// The first key of a command.
pub fn key(scope: Scope, command: Command) -> String {
    let binding = active(scope).find(|binding| binding.command == command);
    spelled(binding.and_then(|it| it.keys.split(' ').next()).unwrap_or_default())
}

/// Keys as this terminal can show them. A `v` in place of an arrow would pass for a key itself.
pub fn spelled(keys: &str) -> String {
    let arrows = [('↑', "Up"), ('↓', "Down"), ('←', "Left"), ('→', "Right")];
    let arrows = arrows.into_iter().filter(|_| tty::is_ascii());
    arrows.fold(keys.into(), |keys, (arrow, name)| keys.replace(arrow, name))
}
