//! The snippet's marks: making them, giving them values, and removing them.

use super::Explore;
use super::drafting::NOTHING_SELECTED;
use crate::query::describe::Facts;
use crate::query::draft::Mark;
use crate::query::placeholder;
use crate::report::{text, theme};
use crate::schema::{Found, Pick};
use crate::tui::action::{Action, Choices, Command, Effect, Request};
use crate::value::{self, Value, write};

/// What `=` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Value,
    /// One more, for a list of scalars.
    Item,
    KeyAndValue,
    /// That of a map of structs, into which later marks go.
    Key,
}

fn entry(facts: &Facts) -> Option<Entry> {
    let (node, has_fields) = (facts.node, !facts.node.fields().is_empty());
    match facts.field? {
        _ if node.is_map() && node.inner().is_some() && has_fields => Some(Entry::Key),
        _ if has_fields => None,
        _ if node.is_list() => Some(Entry::Item),
        _ if node.is_map() => Some(Entry::KeyAndValue),
        _ => Some(Entry::Value),
    }
}

/// As the user would type it.
fn typed(value: &Value) -> String {
    value.as_str().map_or_else(|| write::inline(value), Into::into)
}

impl Explore {
    /// The list of structs that the selected row is or stands in, and its current item.
    pub(super) fn list_around(&self) -> Option<(Found, usize)> {
        self.draft.list_around(&self.schema, &self.facts()?.place)
    }

    pub(super) fn mark_command(&mut self, command: Command) -> Effect {
        if let Some(error) = self.draft.obstacle() {
            return Effect::Say(format!("Mend the snippet with `e` first: {}", error.cause));
        }
        let place = self.facts().map(|it| it.place);
        match (command, place) {
            (Command::RemoveMark, _) => self.offer_removal((0..self.draft.marks().len()).collect()),
            (_, None) => Effect::say(NOTHING_SELECTED),
            (Command::SetValue, _) => self.ask_for_value(None),
            (Command::Mark, Some(place)) => match self.draft.marks_at(&self.schema, &place)[..] {
                [] => {
                    self.add(Mark { found: self.draft.address(&self.schema, &place), value: None })
                }
                [only] => self.remove_mark(only),
                ref several => self.offer_removal(several.into()),
            },
            _ => self.choose_item(command),
        }
    }

    fn add(&mut self, mark: Mark) -> Effect {
        let root = mark.found.place.root;
        let has_it = self.draft.marks().iter().any(|it| it.found.place.root == root);
        let is_another = self.draft.root().is_some_and(|it| it != root) && !has_it;
        self.draft.set(&self.schema, mark);
        self.show_draft();
        match is_another {
            true => Effect::Say(format!(
                "That starts another document, a {}. Space takes it back.",
                self.schema.root_name(root)
            )),
            false => Effect::None,
        }
    }

    fn offer_removal(&self, indices: Vec<usize>) -> Effect {
        const WIDTH: usize = 72;
        if indices.is_empty() {
            return Effect::say("Nothing is marked.");
        }
        let option = |index: usize| {
            let spelled = self.draft.marks()[index].spelled(&self.schema);
            let (path, value) = spelled.split_at(spelled.find('=').unwrap_or(spelled.len()));
            let names = path.split('.').map(|it| text::line(it, theme::PLAIN)).collect();
            let mut line = text::trail(names, ".", WIDTH - value.len().min(WIDTH / 3));
            line.push_span(text::span(value, theme::GOOD));
            (text::clip(line, WIDTH), Action::RemoveMark(index))
        };
        Effect::Offer(Choices::new("Remove the mark of", indices.into_iter().map(option).collect()))
    }

    pub(super) fn remove_mark(&mut self, index: usize) -> Effect {
        self.draft.remove(&self.schema, index);
        self.show_draft();
        Effect::None
    }

    fn choose_item(&mut self, command: Command) -> Effect {
        let Some((list, current)) = self.list_around() else {
            return Effect::say(
                "Select a list of structs, or a field in one. For other lists, `=` adds a value.",
            );
        };
        let count = self.draft.count_items(&self.schema, &list);
        let index = match command {
            Command::NewItem => count,
            Command::NextItem => (current + 1) % count.max(1),
            _ => current.checked_sub(1).unwrap_or(count.saturating_sub(1)),
        };
        self.draft.choose_item(&self.schema, &list, Pick::Index(index));
        if command == Command::NewItem {
            // The items that only `C` made up would go once the list has a mark.
            for index in 0..=index {
                let mut item = Mark { found: list.clone(), value: None };
                item.found.picks[list.place.fields.len()].push(Pick::Index(index));
                if index == count || !self.draft.has_within(&self.schema, &item) {
                    self.draft.set(&self.schema, item);
                }
            }
        }
        self.show_draft();
        let name = list.place.fields.last().map_or("", String::as_str);
        Effect::Say(format!(
            "Marks now go into item {} of {} in {name}. `<` and `>` choose another.",
            index + 1,
            count.max(index + 1)
        ))
    }

    /// `refused` is the last answer, and what was wrong with it.
    fn ask_for_value(&self, refused: Option<(String, String)>) -> Effect {
        let Some((entry, facts)) = self.facts().and_then(|it| Some((entry(&it)?, it))) else {
            return Effect::say(
                "Select a field that has no fields of its own. `+` adds an item to a list.",
            );
        };
        let marks = self.draft.marks_at(&self.schema, &facts.place);
        let current = marks.iter().find_map(|&it| self.draft.marks()[it].value.as_ref());
        let example = facts.example().unwrap_or(&Value::Null);
        let (what, sample) = match entry {
            Entry::Value => {
                (facts.node.label(), Some(example).filter(|it| !it.is_null()).map(typed))
            }
            Entry::Item => ("one more value".into(), example.get(0).map(typed)),
            Entry::Key => ("a key".into(), None),
            Entry::KeyAndValue => (
                "key=value".into(),
                value::entries(example).next().map(|(key, it)| format!("{key}={}", typed(it))),
            ),
        };
        let mut request =
            Request::new(format!("{} ({what})", facts.name()), String::new(), Action::TypedValue);
        if matches!(entry, Entry::Value | Entry::Item) {
            request.options = placeholder::choices(&facts).iter().map(typed).collect();
        }
        match current.filter(|_| entry == Entry::Value).map(typed) {
            Some(current) if request.options.is_empty() => request.text = current,
            Some(current) => request.advice = format!("It is now `{current}`."),
            None if request.options.is_empty() => {
                request.advice.extend(sample.map(|it| format!("For example `{it}`")))
            }
            None => {}
        }
        if let Some((text, complaint)) = refused {
            (request.text, request.complaint) = (text, Some(complaint));
        }
        Effect::Prompt(request)
    }

    pub(super) fn take_value(&mut self, answer: String) -> Effect {
        let Some((entry, place)) = self.facts().and_then(|it| Some((entry(&it)?, it.place))) else {
            return Effect::None;
        };
        let (mut found, depth) = (self.draft.address(&self.schema, &place), place.fields.len());
        let mut text = answer.as_str();
        match entry {
            Entry::Value => {}
            Entry::Item => {
                found.picks[depth] =
                    vec![Pick::Index(self.draft.count_values(&self.schema, &found))]
            }
            Entry::Key => {
                found.picks[depth].clear();
                self.draft.choose_item(&self.schema, &found, Pick::Key(answer));
                return self
                    .add(Mark { found: self.draft.address(&self.schema, &place), value: None });
            }
            Entry::KeyAndValue => {
                let halves = [answer.split_once('='), answer.split_once(": ")]
                    .into_iter()
                    .flatten()
                    .min_by_key(|it| it.0.len());
                let Some((key, value)) = halves.filter(|it| !it.0.trim().is_empty()) else {
                    return self
                        .ask_for_value(Some((answer, "type a key, `=`, and its value".into())));
                };
                (found.picks[depth], text) = (vec![Pick::Key(key.trim().into())], value);
            }
        }
        match Mark::typed(&self.schema, found, text) {
            Ok(mark) => self.add(mark),
            Err(complaint) => self.ask_for_value(Some((answer, complaint))),
        }
    }
}
