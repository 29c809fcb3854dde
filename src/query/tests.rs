use super::search::Index;
use crate::source;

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
        let hits = index.search(&schema, query, 1);
        assert_eq!(schema.path(&hits[0].place), path, "{query}");
    }
    let hit = index.search(&schema, "svc target", 1).remove(0);
    assert_eq!(hit.letters, [0b111_1111, 0, 0, 0b11_1111]);
}
