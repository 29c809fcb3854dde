//! Walks several versions of an object side by side.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::fieldpath::Step;
use crate::merge::typed::{Form, below, form, identified};
use crate::merge::{patch, typed};
use crate::schema::Node;
use crate::value::secret::Secrecy;
use crate::value::{self, Value, write};

/// Longer atomic lists are lined up by position, because a diff of them could take seconds.
const MAX_DIFFED_ITEMS: usize = 2000;
/// How far ahead an item's edited form is looked for.
const MAX_ITEMS_SKIPPED: usize = 20;

/// The indices of an item before and after.
type Pairs = Vec<(Option<usize>, Option<usize>)>;

/// What each version holds at one path.
#[derive(Clone, Copy, Default)]
pub struct Sides<'v> {
    pub before: Option<&'v Value>,
    pub after: Option<&'v Value>,
    pub stated: Option<&'v Value>,
    pub merged: Option<&'v Value>,
    pub last_applied: Option<&'v Value>,
}

impl<'v> Sides<'v> {
    fn all(self) -> [Option<&'v Value>; 5] {
        [self.before, self.after, self.stated, self.merged, self.last_applied]
    }

    fn from([before, after, stated, merged, last_applied]: [Option<&'v Value>; 5]) -> Self {
        Self { before, after, stated, merged, last_applied }
    }
}

pub struct Spot<'v> {
    /// `None` where the schema does not know the value.
    pub node: Option<Node<'v>>,
    pub sides: Sides<'v>,
    pub secrecy: Secrecy,
    /// The keys that identify it, if it is an item of a keyed list.
    keys: &'v [String],
    is_reordered: OnceCell<bool>,
}

impl<'v> Spot<'v> {
    pub fn root(node: Node<'v>, sides: Sides<'v>, secrecy: Secrecy) -> Self {
        Self { node: Some(node), sides, secrecy, keys: &[], is_reordered: OnceCell::new() }
    }

    /// The value to show: the new one, or else the one that went.
    pub fn value(&self) -> Option<&'v Value> {
        self.sides.after.or(self.sides.before)
    }

    /// Whether any of its versions is shown only on request.
    pub fn is_secret(&self) -> bool {
        self.sides.all().into_iter().flatten().any(|it| self.secrecy.hides(it))
    }

    /// Whether it takes lines of its own. One that changes its shape is shown on one line.
    pub fn is_nested(&self) -> bool {
        let shown = [self.sides.before, self.sides.after].into_iter().flatten();
        let nested = || shown.clone().filter(|it| write::is_nested(it));
        let fits = |it: &Value| nested().all(|other| other.is_array() == it.is_array());
        nested().next().is_some()
            && self.secrecy != Secrecy::Hidden
            && shown.clone().all(|it| value::is_hollow(it) || write::is_nested(it) && fits(it))
    }

    pub fn is_list(&self) -> bool {
        let mut sides = self.sides.all().into_iter().flatten();
        sides.find(|it| write::is_nested(it)).is_some_and(Value::is_array)
    }

    fn keyed(&self) -> Option<Node<'v>> {
        let list = Value::Array(Vec::new());
        self.node.filter(|node| self.is_list() && form(*node, &list) == Form::List)
    }

    /// Whether the items that a set or keyed list kept now stand in another order.
    pub fn is_reordered(&self) -> bool {
        let (Some(list), Some(before), Some(after)) =
            (self.keyed(), self.sides.before, self.sides.after)
        else {
            return false;
        };
        *self.is_reordered.get_or_init(|| {
            if before == after {
                return false;
            }
            let positions: HashMap<_, _> =
                numbered(list, before).zip(0..).map(|((id, _), at)| (id, at)).collect();
            !numbered(list, after).filter_map(|(id, _)| positions.get(&id)).is_sorted()
        })
    }

    /// Every child that any of `before`, `after` and `stated` has, in the order in which to show them.
    pub fn children(&self) -> Vec<(Step, Self)> {
        let children = match self.keyed() {
            Some(list) => self.identified_items(list),
            None if self.is_list() => self.aligned_items(),
            None => self.entries(),
        };
        let keys = self.node.map_or(&[][..], Node::keys);
        let spot = |(step, sides): (Step, Sides<'v>)| {
            let node = self.node.and_then(|node| below(node, &step));
            let secrecy = self.secrecy.below(step.name());
            (step, Self { node, sides, secrecy, keys, is_reordered: OnceCell::new() })
        };
        children.into_iter().map(spot).collect()
    }

    fn entries(&self) -> Vec<(Step, Sides<'v>)> {
        let shown = self.sides.all().into_iter().take(3).flatten();
        let mut keys: Vec<_> = shown.flat_map(value::entries).map(|(key, _)| key).collect();
        // As people write it: what names a thing comes before the rest.
        let rank = |key: &String| {
            let leading =
                ["apiVersion", "kind", "name", "metadata"].iter().position(|it| it == key);
            (!self.keys.contains(key), leading.unwrap_or(usize::MAX))
        };
        keys.sort_by_key(|key| (rank(key), *key));
        keys.dedup();
        keys.retain(|key| {
            !patch::is_directive(key) || self.value().is_some_and(|it| it.get(key).is_some())
        });
        let sides = |key: &String| Sides::from(self.sides.all().map(|side| side?.get(key)));
        keys.into_iter().map(|key| (Step::field(key), sides(key))).collect()
    }

    /// The items of `after` in order, each lost one behind the item that it followed.
    fn identified_items(&self, list: Node) -> Vec<(Step, Sides<'v>)> {
        let items = self
            .sides
            .all()
            .map(|side| side.map_or_else(Vec::new, |it| numbered(list, it).collect()));
        let [before, after, stated, ..] = &items;
        let mut by_id = items
            .each_ref()
            .map(|items| items.iter().map(|(id, item)| (id, *item)).collect::<HashMap<_, _>>());
        // A patch may name an item by only some of its keys.
        let mut unmatched = Vec::new();
        for (id, item) in stated
            .iter()
            .filter(|(id, _)| !by_id[0].contains_key(id) && !by_id[1].contains_key(id))
            .collect::<Vec<_>>()
        {
            let is_partial = list.keys().iter().any(|key| item.get(key).is_none());
            let agrees = |other: &Value| {
                list.keys().iter().all(|key| item.get(key).is_none_or(|it| *it == other[key]))
            };
            let mut twins =
                after.iter().chain(before).take(if is_partial { usize::MAX } else { 0 });
            match twins.find(|(_, other)| agrees(other)) {
                _ if typed::identity(list, item).is_err() => {}
                Some((twin, _)) => drop(by_id[2].entry(twin).or_insert(item)),
                None => unmatched.push(id),
            }
        }
        let mut lost: HashMap<_, Vec<_>> = HashMap::default();
        let mut previous = None;
        for (id, _) in before {
            match by_id[1].contains_key(id) {
                true => previous = Some(id),
                false => lost.entry(previous).or_default().push(id),
            }
        }
        let mut order = lost.remove(&None).unwrap_or_default();
        for (id, _) in after {
            order.push(id);
            order.extend(lost.remove(&Some(id)).into_iter().flatten());
        }
        let sides = |id| Sides::from(by_id.each_ref().map(|items| items.get(id).copied()));
        order.into_iter().chain(unmatched).map(|id| (id.0.clone(), sides(id))).collect()
    }

    /// The items of an atomic list, lined up as in a text diff.
    fn aligned_items(&self) -> Vec<(Step, Sides<'v>)> {
        let [before, after, ..] = self.sides.all().map(|side| side.map_or(&[][..], value::items));
        let mut pairs = Vec::new();
        let mut line_up = |old: Range<usize>, new: Range<usize>| {
            let is_in_place = old.len() == new.len();
            pairs.extend(edits(old, new, |old, new| {
                is_alike(&before[old], &after[new], is_in_place)
            }));
        };
        if before == after || before.len().max(after.len()) > MAX_DIFFED_ITEMS {
            line_up(0..before.len(), 0..after.len());
        } else {
            let [old, new] =
                [before, after].map(|items| items.iter().map(value::go_json).collect::<Vec<_>>());
            for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
                line_up(DiffOp::old_range(&operation), DiffOp::new_range(&operation));
            }
        }
        let sides = |(old, new): (Option<usize>, Option<usize>)| {
            let sides = Sides {
                before: old.map(|index| &before[index]),
                ..Sides::from(self.sides.all().map(|side| side?.get(new?)))
            };
            (Step::Index(new.or(old).unwrap_or_default()), sides)
        };
        pairs.into_iter().map(sides).collect()
    }
}

/// Each item with its identity, and the number of earlier items that have the same one.
fn numbered<'v>(list: Node, value: &'v Value) -> impl Iterator<Item = ((Step, usize), &'v Value)> {
    let mut counts: HashMap<Step, usize> = HashMap::with_capacity(value::items(value).len());
    identified(list, value).into_iter().map(move |(step, item)| {
        let count = counts.entry(step.clone()).or_default();
        *count += 1;
        ((step, *count - 1), item)
    })
}

/// What people tell an item by, though the list has no key.
fn name(item: &Value) -> Option<&Value> {
    item.get("name").or(item["metadata"].get("name")).filter(|name| name.is_string())
}

/// How many of the scalars of `old` stand in `new` too, and how many it has.
fn shared_scalars(old: &Value, new: &Value) -> (usize, usize) {
    let add = |sum: (usize, usize), part: (usize, usize)| (sum.0 + part.0, sum.1 + part.1);
    match old {
        Value::Object(map) => {
            map.iter().map(|(key, it)| shared_scalars(it, &new[key])).fold((0, 0), add)
        }
        Value::Array(items) => {
            (0..).zip(items).map(|(at, it)| shared_scalars(it, &new[at])).fold((0, 0), add)
        }
        scalar => (usize::from(scalar == new), 1),
    }
}

/// Whether one item reads as an edit of the other, and not as another item. `is_in_place` says
/// that as many items came as went.
fn is_alike(old: &Value, new: &Value, is_in_place: bool) -> bool {
    if old == new || !old.is_object() || !new.is_object() {
        return old == new;
    }
    if let Some((old, new)) = name(old).zip(name(new)) {
        return old == new;
    }
    let (shared, all) = shared_scalars(old, new);
    let is_wrapper = value::entries(old).all(|(_, it)| value::is_container(it));
    2 * shared > all || is_wrapper && is_in_place
}

/// Lines up two stretches that have no item in common. An item goes with the next one that is alike.
fn edits(old: Range<usize>, new: Range<usize>, is_alike: impl Fn(usize, usize) -> bool) -> Pairs {
    let (mut pairs, mut next) = (Vec::new(), new.start);
    for old in old {
        let Some(twin) = (next..new.end).take(MAX_ITEMS_SKIPPED).find(|&it| is_alike(old, it))
        else {
            pairs.push((Some(old), None));
            continue;
        };
        pairs.extend((next..twin).map(|new| (None, Some(new))));
        pairs.push((Some(old), Some(twin)));
        next = twin + 1;
    }
    pairs.extend((next..new.end).map(|new| (None, Some(new))));
    pairs
}
