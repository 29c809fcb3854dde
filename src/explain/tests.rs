//! Properties that hold for any object, on seeded random ones; and the stories.

use std::sync::Arc;

use rand::prelude::*;
use serde_json::json;

use super::*;
use crate::fieldpath::FieldSet;
use crate::merge::{patch, typed};
use crate::preview::pairing::Assumptions;
use crate::preview::session::Session;
use crate::preview::{Outcome, story};
use crate::query::worked_example::worked_example;
use crate::report::reason::why;
use crate::schema::model::Scalar;
use crate::schema::{ListRule, Place};
use crate::source;
use crate::value::{self, Input};

const NOW: jiff::Timestamp = jiff::Timestamp::UNIX_EPOCH;
const ROUNDS: u64 = 150;

/// A value of the node's shape, from so few scalars that two of them overlap.
fn random(node: Node, depth: usize, rng: &mut SmallRng) -> Value {
    if let Some(item) = node.item().filter(|_| node.is_list()) {
        let items: Vec<_> =
            (0..rng.random_range(1..4)).map(|_| random(item, depth + 1, rng)).collect();
        let mut seen = std::collections::HashSet::new();
        let keyed = items.into_iter().map(|mut value| {
            node.keys()
                .iter()
                .for_each(|key| value[key] = random(item.field(key).unwrap(), depth, rng));
            value
        });
        let is_new = |it: &Value| {
            node.apply_rule() == Some(ListRule::Atomic) || seen.insert(typed::identity(node, it))
        };
        return keyed.filter(is_new).collect();
    }
    if let Some(inner) = node.map_value().filter(|_| node.is_map()) {
        return json!({ *["a", "b.c/d", "<&>"].choose(rng).unwrap(): random(inner, depth + 1, rng) });
    }
    match node.scalar() {
        _ if node.is_map() => {
            let fields = node
                .fields()
                .iter()
                .filter(|it| !["metadata", "status"].contains(&it.name.as_str()));
            let chance =
                if depth > 5 { 0.0 } else { (4.0 / node.fields().len().max(4) as f64).min(0.9) };
            let chosen: Vec<_> =
                fields.filter(|it| rng.random_bool(chance) || it.name == "containers").collect();
            chosen.iter().map(|it| (&it.name, random(node.at(&it.slot), depth + 1, rng))).collect()
        }
        Some(Scalar::Boolean) => true.into(),
        Some(Scalar::String) => json!(["x", "y", "<z>"].choose(rng)),
        _ if node.label() == "Quantity" => json!(["1", "2"].choose(rng)),
        _ => rng.random_range(1..4).into(),
    }
}

/// For each seed: the kind's node, and three random manifests of it.
fn for_random_manifests(check: impl Fn(&Schema, Node, [Value; 3])) {
    let crd = Input::new("crd", include_str!("../../tests/data/cases/crds/greenhouse.yaml"));
    let schema = source::load(None, &[crd]).unwrap();
    let kinds = [
        ("apps/v1", "Deployment"),
        ("networking.k8s.io/v1", "Ingress"),
        ("fieldguide.example/v1", "Greenhouse"),
    ];
    for seed in 0..ROUNDS {
        let (version, kind) = kinds[seed as usize % kinds.len()];
        let (root, mut rng) =
            (schema.node(schema.kind(version, kind).unwrap().ty), SmallRng::seed_from_u64(seed));
        let mut manifest = || {
            let spec = random(root.field("spec").unwrap(), 0, &mut rng);
            json!({"apiVersion": version, "kind": kind, "metadata": {"name": "a", "namespace": "n"}, "spec": spec})
        };
        check(&schema, root, [manifest(), manifest(), manifest()]);
    }
}

fn force(schema: &Schema, live: Option<&Value>, change: &Value, manager: &str) -> Explained {
    let input = |value: &Value| Input::new("input", value.to_string());
    let pairs = Assumptions::default().pair(
        schema,
        &crate::preview::pairing::Inputs {
            changes: vec![&input(change)],
            live: live.map(input).as_ref(),
            previous: None,
        },
        false,
    );
    let options = Options {
        manager: Some(manager.into()),
        force: true,
        unchecked: true,
        ..Options::default()
    };
    let preview = explain(schema, &pairs.unwrap().remove(0).unwrap(), &options, NOW);
    assert_eq!(preview.errors, [], "{change}");
    preview
}

#[test]
fn applying_twice_changes_nothing() {
    for_random_manifests(|schema, _, [first, second, _]| {
        let live = force(schema, None, &first, "a").preview.object;
        let once = force(schema, live.as_ref(), &second, "b").preview.object;
        let twice = force(schema, once.as_ref(), &second, "b");
        assert_eq!(twice.object, once);
        assert!(twice.explanation.rows.iter().all(|row| row.mark == Mark::Same));
    });
}

fn holds(node: Node, whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(map) => {
            map.iter().all(|(key, part)| holds(node.child(key).unwrap(), &whole[key], part))
        }
        Value::Array(items) => {
            let is_held =
                |part| value::items(whole).iter().any(|it| holds(node.item().unwrap(), it, part));
            items.iter().all(is_held)
        }
        _ => whole == part,
    }
}

#[test]
fn a_forced_apply_leaves_what_it_stated_and_gives_every_change_a_reason() {
    for_random_manifests(|schema, root, [first, second, mut third]| {
        // The server makes this one follow serviceAccountName.
        value::take(&mut third, &["spec", "template", "spec", "serviceAccount"]);
        let live = force(schema, None, &first, "a").preview.object;
        let live = force(schema, live.as_ref(), &second, "b").preview.object;
        let result = force(schema, live.as_ref(), &third, "a");
        assert!(holds(root, result.object.as_ref().unwrap(), &third), "{third}");
        assert!(result.explanation.rows.iter().all(|row| why(&result, row).ends_with('.')));
    });
}

#[test]
fn fields_v1_round_trips() {
    for_random_manifests(|_, root, [manifest, ..]| {
        let set = typed::field_set(root, &manifest);
        let text = set.to_fields_v1().to_string();
        assert_eq!(FieldSet::from_fields_v1(&text.parse().unwrap()), Ok(set));
    });
}

#[test]
fn the_three_way_patch_of_equal_objects_is_empty() {
    for_random_manifests(|_, root, [it, ..]| {
        assert_eq!(patch::three_way_strategic_patch(root, &it, &it, &it), Ok(json!({})));
        assert_eq!(patch::three_way_merge_patch(&it, &it, &it), json!({}));
    });
}

fn outcome(session: &Session) -> Explained {
    explain(&session.schema, &session.pairs().unwrap().remove(0).unwrap(), session.options(), NOW)
}

#[test]
fn every_sample_plays_to_its_end_and_back() {
    let schema = story::samples_schema();
    let mut told = Vec::new();
    for story in story::samples() {
        let mut line = story.title.clone() + ":";
        let mut session = Session::of_story(Arc::clone(&schema), story, NOW);
        let opening = outcome(&session).preview.object;
        let mut accepted = 0;
        loop {
            let preview = outcome(&session);
            line += &format!(" {}", preview.outcome.name());
            line.extend(
                preview.explanation.warnings.iter().map(|it| format!(" ({})", it.code.name())),
            );
            if !session.has_next_step() {
                break;
            }
            accepted += usize::from(session.accept(NOW));
        }
        (0..accepted).for_each(|_| assert!(session.undo()));
        assert_eq!(outcome(&session).object, opening);
        told.push(line);
    }
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn every_list_has_a_worked_example_that_shows_its_rule() {
    let crds = ["greenhouse", "expedition", "lighthouse"].map(|name| {
        Input::read(
            format!("{}/tests/data/cases/crds/{name}.yaml", env!("CARGO_MANIFEST_DIR")).as_ref(),
        )
        .unwrap()
    });
    for release in ["1.37", "1.13"] {
        let schema = Arc::new(source::load(Some(release), &crds).unwrap());
        let mut places: Vec<_> = schema.kinds().iter().map(|kind| Place::root(kind.ty)).collect();
        let (mut seen, mut faults) = (std::collections::HashSet::new(), Vec::new());
        places.sort_by_key(|place| schema.stored_kind(place.root).is_none());
        let mut next = 0;
        while let Some(place) = places.get(next).cloned() {
            next += 1;
            let node = schema.node_at(&place);
            if seen.insert(node.element().id) {
                places.extend(node.fields().iter().map(|field| place.child(&field.name)));
            }
            let Some(story) = worked_example(&schema, &place) else { continue };
            let preview = outcome(&Session::of_story(Arc::clone(&schema), story, NOW));
            let facts = crate::query::describe::Facts::at(&schema, place);
            let list = node.layers().find(|it| it.is_list()).unwrap();
            let is_atomic =
                list.apply_rule() == Some(ListRule::Atomic) || facts.atomic_ancestor().is_some();
            let expected = if is_atomic { Outcome::Conflict } else { Outcome::Applied };
            if preview.outcome != expected
                || preview.creates
                || preview.explanation.changes.is_empty()
            {
                faults.push(format!(
                    "{release} {}: {:?} {:?}",
                    facts.path(),
                    preview.outcome,
                    preview.errors.first()
                ));
            }
        }
        assert!(faults.is_empty() && next > 2000, "{}", faults.join("\n"));
    }
}
