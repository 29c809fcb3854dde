use super::{Index, Within, glossary};
use crate::source;
use crate::value::Input;

#[test]
fn search_finds_names_paths_and_slips_of_the_finger() {
    let schema = source::load(None, &[]).unwrap();
    let index = Index::new(&schema);
    for (query, path) in [
        ("ingress", "Ingress"),
        ("LabelSelector", "LabelSelector"),
        ("container port", "Pod.spec.containers.ports.containerPort"),
        ("storageclass PVC", "PersistentVolumeClaim.spec.storageClassName"),
        ("toleratoins", "Pod.spec.tolerations"),
        ("tgps", "Pod.spec.terminationGracePeriodSeconds"),
        ("deploy.strategy.maxsurge", "Deployment.spec.strategy.rollingUpdate.maxSurge"),
        ("podspeccontainersimage", "Pod.spec.containers.image"),
        ("/spec/rules/0/http/paths/0/pathType", "Ingress.spec.rules.http.paths.pathType"),
    ] {
        let hits = index.search(&schema, query, Within::All, 1).unwrap();
        assert_eq!(schema.path(&hits[0].place), path, "{query}");
    }
    let hit = index.search(&schema, "svc target", Within::All, 1).unwrap().remove(0);
    assert_eq!(hit.letters, [0b111_1111, 0, 0, 0b11_1111]);
}

/// The queries of a table whose accepted paths are not among the first five hits.
fn unanswered(table: &str) -> Vec<&str> {
    let schema = source::load(None, &[]).unwrap();
    let index = Index::new(&schema);
    let is_answered = |query, accepted| {
        let (hits, accepted) = (
            index.search(&schema, query, Within::All, 5).unwrap(),
            regex::Regex::new(accepted).unwrap(),
        );
        hits.iter().any(|hit| accepted.is_match(&schema.path(&hit.place)))
    };
    let rows = table.lines().map(|row| row.split_once('\t').unwrap());
    rows.filter(|&(query, accepted)| !is_answered(query, accepted))
        .map(|(query, _)| query)
        .collect()
}

#[test]
fn search_answers_nearly_all_realistic_queries() {
    let missed = unanswered(include_str!("../../../tests/data/queries.tsv"));
    assert!(missed.len() <= 1, "{missed:?}");
    let missed = unanswered(include_str!("../../../tests/data/more-queries.tsv"));
    assert!(missed.len() <= 2, "{missed:?}");
}

#[test]
fn search_filters_limits_and_says_why() {
    let schema = source::load(None, &[]).unwrap();
    let index = Index::new(&schema);
    let first = |query: &str, within| index.search(&schema, query, within, 1).unwrap().remove(0);
    let path = |query: &str| schema.path(&first(query, Within::All).place);
    assert_eq!(path("is:differs svc"), "Service.spec.ports");
    assert_eq!(path("is:set deploy"), "Deployment.metadata.finalizers");
    assert_eq!(path("is:set pod final"), "Pod.metadata.finalizers");
    assert_eq!(path("is:map is:required pod cont"), "Pod.spec.containers");
    assert_eq!(path("is:atomic toler"), "Pod.spec.tolerations");
    assert_eq!(path("is:deprecated serviceaccount"), "Pod.spec.serviceAccount");
    assert_eq!(path("type:LabelSelector pdb"), "PodDisruptionBudget.spec.selector");
    assert_eq!(path("since:1.34 hostname"), "Pod.spec.hostnameOverride");
    assert_eq!(path("is:immutable deploy"), "Deployment.spec.selector");
    assert_eq!(path("is:immutable liveness"), "Pod.spec.containers.livenessProbe");
    assert!(index.search(&schema, "is:green", Within::All, 1).is_err());
    let job = schema.kind("batch/v1", "Job").unwrap().ty;
    assert_eq!(
        schema.path(&first("image", Within::Only(job)).place),
        "Job.spec.template.spec.containers.image"
    );
    assert_eq!(first("bidirectional", Within::All).why(&schema).unwrap(), "“bidirectional mounts”");
    assert_eq!(
        first("hosttocontainer", Within::All).why(&schema).unwrap(),
        "can be HostToContainer"
    );
}

#[test]
fn questions_in_plain_words_are_answered() {
    let table = concat!(
        include_str!("../../../tests/data/questions.tsv"),
        include_str!("../../../tests/data/more-questions.tsv")
    );
    let missed = unanswered(table);
    assert!(missed.len() * 20 <= table.lines().count(), "{missed:?}");
}

#[test]
fn every_row_of_the_glossary_is_a_path() {
    let index = Index::new(&source::load(None, &[]).unwrap());
    let rows = glossary::rows().iter().enumerate();
    let lost: Vec<_> = rows
        .filter(|&(row, _)| index.entries_of_row(row).is_empty())
        .map(|(_, it)| it.path)
        .collect();
    assert_eq!(lost, [""; 0]);
}

#[test]
fn a_phrase_follows_its_type_into_the_preferred_kind_and_into_a_crd() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
        group: a.example, names: {kind: Oven, plural: ovens}, scope: Namespaced,
        versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {
          size: {type: object, properties: {limits: {type: object}, requests: {type: object}, claims: {type: object}}},
          hosts: {type: object, properties: {ip: {type: string}, hostnames: {type: array, items: {type: string}}}},
          check: {type: object, properties: {exec: {type: object}, failureThreshold: {type: integer}, grpc: {type: object},
            httpGet: {type: object}, initialDelaySeconds: {type: integer}, periodSeconds: {type: integer},
            successThreshold: {type: integer}, tcpSocket: {type: object}, timeoutSeconds: {type: integer}}}}}}}]}}";
    let schema = source::load(None, &[Input::new("oven", crd)]).unwrap();
    let index = Index::new(&schema);
    let first = |query, kind| {
        let within = Within::Preferring(schema.find(kind, None).unwrap().place.root);
        schema.path(&index.search(&schema, query, within, 1).unwrap()[0].place)
    };
    assert_eq!(first("how often to health check", "oven"), "Oven.check.periodSeconds");
    assert_eq!(
        first("limits", "deploy"),
        "Deployment.spec.template.spec.containers.resources.limits"
    );
    assert_eq!(
        first("OOMKilled", "cj"),
        "CronJob.spec.jobTemplate.spec.template.spec.containers.resources.limits"
    );
    assert_eq!(first("sticky sessions", "deploy"), "Service.spec.sessionAffinity");
}

#[test]
fn scattered_letters_are_no_hit() {
    let schema = source::load(None, &[]).unwrap();
    let index = Index::new(&schema);
    let names = |query| {
        let hits = index.search(&schema, query, Within::All, 100).unwrap();
        hits.iter().map(|hit| schema.path(&hit.place)).collect::<Vec<_>>()
    };
    assert_eq!(names("potato"), [""; 0]);
    assert!(!names("cors").iter().any(|path| path.ends_with("containers")), "{:?}", names("cors"));
    assert_eq!(names("ctnrport")[0], "Pod.spec.containers.ports.containerPort");
}

#[test]
fn the_packed_index_is_the_one_that_would_be_built() {
    let mut schema = source::load(None, &[]).unwrap();
    assert!(schema.is_default && !source::load(Some("1.34"), &[]).unwrap().is_default);
    let packed = Index::new(&schema);
    schema.is_default = false;
    let built = Index::new(&schema);
    assert!(packed.paths == built.paths && packed.prose(&schema) == built.prose(&schema));
}
