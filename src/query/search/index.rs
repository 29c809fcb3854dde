//! Every path of a schema, as a flat tree in which parents come before their children.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::filter::Filter;
use super::prose::Prose;
use super::score::Term;
use super::word::Name;
use crate::query::describe::Facts;
use crate::schema::{Place, Schema, TypeId};

/// One path.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// A root is its own parent.
    pub parent: u32,
    pub member: u32,
    /// How likely this path is to be wanted, whatever the query.
    pub prior: i16,
}

/// A root, or one type's field: what all paths that end with it share.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// The type that has the field. `None` for a root.
    pub owner: Option<TypeId>,
    pub element: TypeId,
    pub name: u32,
    /// The name of its type, by which its fields can be asked for too: `PodSpec.containers`.
    pub type_name: Option<u32>,
    /// The same for every version of one field.
    pub field: u32,
}

#[derive(Default)]
pub struct Index {
    pub(super) names: Vec<Name>,
    /// The roots come first, and have the numbers of their members.
    pub(super) entries: Vec<Entry>,
    pub(super) members: Vec<Member>,
    pub(super) roots: Vec<TypeId>,
    /// The entries, field by field; and where each field's begin, and the last one's end.
    pub(super) by_field: (Vec<u32>, Vec<u32>),
    /// The entries of each row of the glossary, found when it first matches.
    pub(super) rows: Vec<OnceLock<Box<[usize]>>>,
    /// Built when a query first needs it.
    prose: OnceLock<Prose>,
    /// The last filters, and whether they admit each entry. Typing beside them does not change that.
    admitted: Mutex<(Vec<Filter>, Arc<[bool]>)>,
    /// The words of the last query. A keystroke changes one of them.
    terms: Mutex<Vec<Arc<Term>>>,
}

impl Index {
    pub(super) fn member(&self, entry: usize) -> &Member {
        &self.members[self.entries[entry].member as usize]
    }

    pub(super) fn name(&self, entry: usize) -> &Name {
        &self.names[self.member(entry).name as usize]
    }

    pub(super) fn fields(&self) -> usize {
        self.by_field.1.len() - 1
    }

    pub(super) fn parent(&self, entry: usize) -> Option<usize> {
        Some(self.entries[entry].parent as usize).filter(|&parent| parent != entry)
    }

    /// The entry, then its ancestors.
    pub(super) fn trail(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entry), |&it| self.parent(it))
    }

    pub(super) fn root_of(&self, entry: usize) -> TypeId {
        self.roots[self.trail(entry).last().unwrap_or(entry)]
    }

    pub(super) fn place(&self, entry: usize) -> Place {
        let fields = self.trail(entry).filter(|&it| it >= self.roots.len());
        let mut fields: Vec<_> = fields.map(|it| self.name(it).text.clone()).collect();
        fields.reverse();
        Place { root: self.root_of(entry), fields }
    }

    pub(super) fn entry_at(&self, place: &Place) -> Option<usize> {
        let root = self.roots.iter().position(|root| *root == place.root)?;
        place.fields.iter().try_fold(root, |parent, name| {
            let is_child = |&it: &usize| {
                self.entries[it].parent as usize == parent && self.name(it).text == *name
            };
            (parent + 1..self.entries.len()).find(is_child)
        })
    }

    fn entries_of(&self, field: usize) -> impl ExactSizeIterator<Item = usize> {
        let (entries, starts) = &self.by_field;
        entries[starts[field] as usize..starts[field + 1] as usize].iter().map(|&it| it as usize)
    }

    /// Those whose last name is this one.
    pub(super) fn entries_called(&self, name: &str) -> impl Iterator<Item = usize> {
        // A kind and a field of one name are two names.
        let names: Vec<_> =
            (0..).zip(&self.names).filter(|(_, it)| it.text == name).map(|(at, _)| at).collect();
        let members = self.members.iter().filter(|member| names.contains(&member.name));
        let fields: BTreeSet<_> = members.map(|member| member.field as usize).collect();
        fields.into_iter().flat_map(|field| self.entries_of(field))
    }

    /// Every entry of this entry's field.
    pub(super) fn places_of(&self, entry: usize) -> impl ExactSizeIterator<Item = usize> {
        self.entries_of(self.member(entry).field as usize)
    }

    /// The member as a field of its own type, whatever leads there.
    fn facts<'s>(&self, schema: &'s Schema, member: &Member) -> Facts<'s> {
        let root = Facts::root(schema, member.owner.unwrap_or(member.element));
        let name = &self.names[member.name as usize].text;
        member.owner.and_then(|_| root.child(name)).unwrap_or(root)
    }

    pub(super) fn prose(&self, schema: &Schema) -> &Prose {
        let firsts = (0..self.fields()).filter_map(|field| self.entries_of(field).next());
        self.prose.get_or_init(|| Prose::new(firsts.map(|it| self.facts(schema, self.member(it)))))
    }

    /// Does ahead of time what the first query would otherwise wait for.
    pub fn warm_up(&self, schema: &Schema) {
        self.prose(schema);
    }

    /// Each word comes with whether to look for it in descriptions too.
    pub(super) fn terms<'w>(
        &self,
        schema: &Schema,
        words: impl Iterator<Item = (&'w str, bool)>,
    ) -> Vec<Arc<Term>> {
        let mut last = self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        let term = |(word, in_prose)| {
            let known = last.iter().find(|term| term.is_for(word, in_prose)).cloned();
            known.unwrap_or_else(|| Arc::new(Term::new(self, schema, word, in_prose)))
        };
        *last = words.map(term).collect();
        last.clone()
    }

    pub(super) fn admitted(&self, schema: &Schema, filters: &[Filter]) -> Arc<[bool]> {
        let mut last = self.admitted.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != filters {
            let may_pass = |member: &Member| {
                let facts = self.facts(schema, member);
                filters.iter().all(|filter| filter.admits_somewhere(&facts))
            };
            let may_pass: Vec<_> = self.members.iter().map(may_pass).collect();
            let by_path = || filters.iter().filter(|filter| filter.depends_on_path());
            let passes = |entry: usize| {
                may_pass[self.entries[entry].member as usize]
                    && by_path().all(|it| it.admits(&Facts::at(schema, self.place(entry))))
            };
            *last = (filters.to_vec(), (0..self.entries.len()).map(passes).collect());
        }
        Arc::clone(&last.1)
    }
}
