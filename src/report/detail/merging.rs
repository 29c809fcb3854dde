//! How a list or map merges, in each way of sending a change.

use super::Page;
use crate::query::describe::{Facts, ListRules};
use crate::report::theme;
use crate::schema::{ListRule, Node};

impl Page {
    pub(super) fn lists(&mut self, facts: &Facts) {
        for rules in facts.node.layers().filter_map(|layer| facts.rules_of(layer)) {
            self.list(rules, facts.schema.is_custom(facts.place.root));
        }
        if facts.node.is_list() {
            self.atomic_ancestor(facts, " but");
        }
    }

    fn atomic_ancestor(&mut self, facts: &Facts, label: &str) {
        if let Some(ancestor) = facts.atomic_ancestor() {
            let name = Facts::at(facts.schema, ancestor).name();
            let body = format!("It is inside `{name}`, which server-side apply replaces whole.");
            self.row(label, &body, theme::PLAIN);
        }
    }

    /// What is unusual about all but its lists.
    pub(super) fn merging(&mut self, facts: &Facts) {
        for layer in facts.node.layers() {
            if layer.is_missing() {
                self.flag("The schema refers to this type, but never defines it.");
            } else if layer.is_map() {
                self.map(layer);
            }
            if layer.patch_strategy().is_some_and(|it| it.retain_keys) {
                self.row("KEYS", "Client-side apply also clears the keys that the file does not state (retainKeys).", theme::PLAIN);
            }
        }
        if facts.node.is_map() {
            self.atomic_ancestor(facts, "OWNED");
        }
        if facts.is_key() {
            self.row(
                "KEY",
                "It identifies the item: a new value makes another item.",
                theme::PLAIN,
            );
        }
        if facts.is_cycle() {
            self.row(
                "CYCLE",
                "This type already stands above, so its fields repeat.",
                theme::PLAIN,
            );
        }
    }

    fn list(&mut self, rules: ListRules, is_custom: bool) {
        let keys = |rule: ListRule| rule.keys().join(" + ");
        let (name, apply): (String, String) = match rules.apply {
            ListRule::Atomic => {
                ("atomic".into(), "replaces the whole list, which has one owner".into())
            }
            ListRule::Set => {
                ("a set".into(), "merges by value; each value has its own owner".into())
            }
            keyed => (
                format!("a map, keyed by {}", keys(keyed)),
                format!("merges items by {}; each has its own owner", keys(keyed)),
            ),
        };
        let patch = match rules.patch {
            None => "This source does not say what a patch or client-side apply does.".into(),
            Some(ListRule::Atomic) => {
                "A patch or client-side apply replaces the whole list.".into()
            }
            Some(ListRule::Set) => "A patch or client-side apply merges by value.".into(),
            Some(keyed) => {
                let alone = if rules.apply.keys().len() > 1 { " alone" } else { "" };
                format!("A patch or client-side apply merges items by {}{alone}.", keys(keyed))
            }
        };
        self.row("LIST", &name, theme::RULE);
        self.row(" apply", &format!("Server-side apply {apply}."), theme::PLAIN);
        self.row(" patch", &patch, theme::PLAIN);
        let Some(patch) = rules.patch.filter(|_| rules.differ()) else { return };
        self.flag(&match (rules.apply, patch) {
            (_, ListRule::Atomic) if is_custom => {
                "The two differ: a patch never merges a custom resource's lists, so it drops items that server-side apply keeps.".into()
            }
            (_, ListRule::Atomic) => "The two differ: a patch drops items that server-side apply keeps.".into(),
            (ListRule::Atomic, _) => "The two differ: server-side apply drops items that a patch keeps.".into(),
            _ => format!("The two differ: items that share their {} are separate to server-side apply, and one to a patch.", keys(patch)),
        });
    }

    fn map(&mut self, node: Node) {
        let is_struct = node.map().is_some_and(|map| !map.fields.is_empty());
        let (label, part) = if is_struct { ("STRUCT", "field") } else { ("MAP", "key") };
        if node.is_atomic_map() {
            self.row(label, "atomic", theme::RULE);
            self.row(
                " apply",
                "Server-side apply replaces it whole, and it has one owner.",
                theme::PLAIN,
            );
        }
        if node.patch_strategy().is_some_and(|it| it.replace) {
            let label = if node.is_atomic_map() { " patch" } else { label };
            self.row(label, "A patch or client-side apply replaces it whole.", theme::PLAIN);
        } else if node.is_atomic_map() {
            self.row(
                " patch",
                &format!("A patch or client-side apply merges it {part} by {part}."),
                theme::PLAIN,
            );
        }
    }
}
