use super::describe::Facts;
use super::draft::{Draft, Mark};
use super::search::{Index, Within};
use crate::schema::Place;
use crate::server::Server;
use crate::source;
use crate::validation::Reason;
use crate::value::Input;

#[test]
fn paths_are_read_as_tools_print_them() {
    let schema = source::load(None, &[]).unwrap();
    let env = "Deployment.spec.template.spec.containers.env";
    for (pasted, path) in [
        ("spec.template.spec.containers[0].env[1]", env),
        ("/spec/template/spec/containers/0/env/-", env),
        ("/metadata/labels/app.kubernetes.io~1name", "Pod.metadata.labels"),
        ("{.items[*].status.phase}", "Pod.status.phase"),
        ("$.spec.containers[?(@.name=='a b')].image", "Pod.spec.containers.image"),
        ("POD.Metadata.annotations.example.com/a", "Pod.metadata.annotations"),
        (
            r#"failed (a/web; apps/v1, Kind=Deployment): .spec.template.spec.containers[name="app"].env: duplicate"#,
            env,
        ),
        (
            r#"The Service "x" is invalid: [spec.ports[0].port: Invalid value: 0, spec.type: Required]"#,
            "Service.spec.ports.port",
        ),
        (
            r#"error: Apply failed with 1 conflict: conflict with "hpa" using apps/v1: .spec.replicas"#,
            "Deployment.spec.replicas",
        ),
    ] {
        assert_eq!(schema.path(&schema.find(pasted, None).unwrap().place), path, "{pasted}");
    }
    let typo = schema.find("spec.replcas", None).unwrap_err();
    assert!(typo.to_string().contains("has no field `replcas`"), "{typo}");
    let line = r#"error when creating "pod.yaml": Pod in version "v1": unknown field "spec.securityContext.capabilities""#;
    let hit = Index::new(&schema).search(&schema, line, Within::All, 1).unwrap().remove(0);
    assert_eq!(schema.path(&hit.place), "Pod.spec.containers.securityContext.capabilities");
}

#[test]
fn the_snippet_of_every_path_parses_and_fits_its_schema() {
    let schema = source::load(None, &[]).unwrap();
    let mut pending: Vec<_> =
        schema.kinds().iter().map(|kind| Facts::at(&schema, Place::root(kind.ty))).collect();
    let mut count = 0;
    while let Some(facts) = pending.pop() {
        let yaml = Draft::of(&[facts.place.clone().into()]).yaml(&schema);
        let manifest = Input::new("snippet", yaml).documents().unwrap().remove(0).value;
        let problems = Server::new(&schema).endpoint(facts.place.root).review(&manifest).problems;
        let misfits = [Reason::TypeInvalid, Reason::UnknownField];
        let flaw = problems.iter().find(|it| misfits.contains(&it.reason));
        assert_eq!(flaw, None, "{}", facts.path());
        pending.extend(facts.children().filter(|_| !facts.is_cycle()));
        count += 1;
    }
    assert!(count > 14_000);
}

#[test]
fn a_draft_takes_checked_values_and_comments() {
    let schema = crate::preview::story::samples_schema();
    let place = |path: &str| schema.find(path, None).unwrap().place;
    let typed = |path: &str, text| Mark::typed(&schema, place(path).into(), text);
    let minutes = |text| typed("trail.spec.stops.minutes", text);
    assert_eq!(minutes("91").unwrap_err(), "must be at most 90, not 91");
    assert!(minutes("soon").unwrap_err().contains("expected integer"));
    let mut draft = Draft::default();
    draft.set(&schema, minutes("45").unwrap());
    draft.set(&schema, typed("trail.spec.notices", "on").unwrap());
    draft.set(&schema, Mark { found: place("trail.spec.grade").into(), value: None });
    draft.has_comments = true;
    insta::assert_snapshot!(draft.yaml(&schema));
}
