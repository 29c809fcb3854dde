//! The paths of a schema, with what queries have worked out about them so far.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::filter::Filter;
use super::glossary;
use super::paths::{Member, Paths, Prose};
use super::score::Term;
use crate::query::describe::Facts;
use crate::schema::{Place, Schema, TypeId, descriptions};
use crate::value::MAX_DEPTH;

static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/search.index"));

pub struct Index {
    pub(super) paths: Paths,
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
    pub fn new(schema: &Schema) -> Self {
        Self::within(schema, None)
    }

    /// With an API version, only its kinds are indexed.
    pub fn within(schema: &Schema, api_version: Option<&str>) -> Self {
        let (paths, prose) = match api_version {
            None if schema.is_default => {
                let (paths, prose): (Paths, Prose) =
                    postcard::from_bytes(PACKED).expect("this build packed it");
                (paths, prose.into())
            }
            _ => (Paths::new(schema.graph(), api_version, MAX_DEPTH), OnceLock::new()),
        };
        let rows = glossary::rows().iter().map(|_| OnceLock::new()).collect();
        Self { paths, prose, rows, admitted: Mutex::default(), terms: Mutex::default() }
    }

    pub(super) fn root_of(&self, entry: usize) -> TypeId {
        self.paths.roots[self.paths.trail(entry).last().unwrap_or(entry)]
    }

    pub(super) fn place(&self, entry: usize) -> Place {
        let fields = self.paths.trail(entry).filter(|&it| it >= self.paths.roots.len());
        let mut fields: Vec<_> = fields.map(|it| self.paths.name(it).text.to_string()).collect();
        fields.reverse();
        Place { root: self.root_of(entry), fields }
    }

    pub(super) fn entry_at(&self, place: &Place) -> Option<usize> {
        let root = self.paths.roots.iter().position(|root| *root == place.root)?;
        place.fields.iter().try_fold(root, |parent, name| {
            let is_child = |&it: &usize| {
                self.paths.entries[it].parent as usize == parent
                    && self.paths.name(it).text == *name
            };
            (parent + 1..self.paths.entries.len()).find(is_child)
        })
    }

    /// Those whose last name is this one.
    pub(super) fn entries_called(&self, name: &str) -> impl Iterator<Item = usize> {
        // A kind and a field of one name are two names.
        let names: Vec<_> = (0..)
            .zip(&self.paths.names)
            .filter(|(_, it)| it.text == name)
            .map(|(at, _)| at)
            .collect();
        let members = self.paths.members.iter().filter(|member| names.contains(&member.name));
        let fields: BTreeSet<_> = members.map(|member| member.field as usize).collect();
        fields.into_iter().flat_map(|field| self.paths.entries_of(field))
    }

    /// Every entry of this entry's field.
    pub(super) fn places_of(&self, entry: usize) -> impl ExactSizeIterator<Item = usize> {
        self.paths.entries_of(self.paths.member(entry).field as usize)
    }

    /// The member as a field of its own type, whatever leads there.
    fn facts<'s>(&self, schema: &'s Schema, member: &Member) -> Facts<'s> {
        let root = Facts::root(schema, member.owner.unwrap_or(member.element));
        let name = &self.paths.names[member.name as usize].text;
        member.owner.and_then(|_| root.child(name)).unwrap_or(root)
    }

    pub(super) fn prose(&self, schema: &Schema) -> &Prose {
        self.prose.get_or_init(|| Prose::new(&self.paths, schema.graph(), descriptions::find))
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
            let may_pass: Vec<_> = self.paths.members.iter().map(may_pass).collect();
            let by_path = || filters.iter().filter(|filter| filter.depends_on_path());
            let passes = |entry: usize| {
                may_pass[self.paths.entries[entry].member as usize]
                    && by_path().all(|it| it.admits(&Facts::at(schema, self.place(entry))))
            };
            *last = (filters.to_vec(), (0..self.paths.entries.len()).map(passes).collect());
        }
        Arc::clone(&last.1)
    }
}
