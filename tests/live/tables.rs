//! The server's answers to the tables that `tests/custom.rs` and `tests/admission.rs` hold
//! fieldguide to.

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::tables::{self, Answer, Row, assert_answers, file_of, widget, widgets};
use crate::support::verdict::{Verdict, stream};
use crate::support::{eventually, run_with};

impl Server {
    fn create(&self, objects: &[Value]) {
        let ran = self.kubectl("create -f -", &stream(objects));
        assert_eq!(ran.status, 0, "{}", ran.err);
    }

    fn create_old(&self, rows: &[Row]) {
        self.create(&rows.iter().filter_map(|it| it.old.clone()).collect::<Vec<_>>());
    }

    fn ask(&self, row: &Row) -> Verdict {
        let verb = if row.old.is_some() { "replace" } else { "create" };
        let ran = self.kubectl(&format!("{verb} --dry-run=server -f -"), &row.manifest.to_string());
        Verdict {
            refuses: ran.status != 0,
            warns: ran.err.contains("Warning:"),
            says: ran.err,
            blames: Vec::new(),
        }
    }

    /// Whether it refuses each, from one run of kubectl. The rows are of new objects with distinct names.
    fn ask_all(&self, rows: &[Row]) -> Vec<Verdict> {
        let manifests: Vec<_> = rows.iter().map(|it| it.manifest.clone()).collect();
        let ran = self.kubectl("create --dry-run=server -o name -f -", &stream(&manifests));
        let accepted: Vec<_> = ran.out.lines().filter_map(|it| it.rsplit('/').next()).collect();
        let refuses = |it: &Value| !accepted.contains(&it["metadata"]["name"].as_str().unwrap());
        manifests.iter().map(|it| Verdict { refuses: refuses(it), ..Verdict::default() }).collect()
    }

    fn flag(&self) -> String {
        format!("--kubeconfig '{}'", self.kubeconfig().display())
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_agrees_on_crds_and_their_values() {
    let server = Server::start("");
    let rows = tables::definitions();
    assert_answers(&rows, &rows.iter().map(|it| server.ask(it)).collect::<Vec<_>>(), false);

    // The old objects come in under a schema that takes anything.
    let (crd, rows) = tables::values(false);
    let install = |crd: Value| server.install(&file_of(&[crd]).path().to_string_lossy());
    install(widgets(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})));
    server.create_old(&rows);
    install(crd);
    let stray = widget("stray", json!({"stray": 1})).to_string();
    eventually("the new schema", || {
        server.kubectl("create --dry-run=server -f -", &stray).status != 0
    });
    let (changes, new): (Vec<_>, Vec<_>) = rows.into_iter().partition(|it| it.old.is_some());
    assert_answers(&new, &server.ask_all(&new), false);
    assert_answers(&changes, &changes.iter().map(|it| server.ask(it)).collect::<Vec<_>>(), false);
}

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_agrees_on_policies_and_gives_them_to_who_may_read_them() {
    let server = Server::start("");
    let (objects, rows) = tables::policies();
    let (registered, plain): (Vec<_>, Vec<_>) =
        objects.into_iter().partition(|it| it["apiVersion"] != "v1");
    server.create(&plain);
    server.create_old(&rows);
    server.create(&registered);
    let last = rows.last().unwrap();
    eventually("the last policy hold", || server.ask(last).says.contains("failed expression"));
    assert_answers(&rows, &rows.iter().map(|it| server.ask(it)).collect::<Vec<_>>(), true);
    assert_answers(&rows, &tables::previews(&rows, &server.flag()), true);

    let text = std::fs::read_to_string(server.kubeconfig()).unwrap();
    let mut kubeconfig: Value = serde_yaml::from_str(&text).unwrap();
    kubeconfig["users"][0]["user"]["as"] = "nobody".into();
    let file = file_of(&[kubeconfig]);
    let ran = run_with(
        &format!("validate - --kubeconfig '{}'", file.path().display()),
        &last.manifest.to_string(),
    );
    let warnings: Vec<_> = ran.err.lines().filter(|it| it.starts_with("warning")).collect();
    assert!(ran.status == 0 && warnings.len() == 1, "{ran:?}");
    assert!(warnings[0].contains("may not read validatingadmissionpolicies"), "{ran:?}");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn the_server_agrees_on_each_version_of_pod_security() {
    let server = Server::start("");
    for level in ["baseline", "restricted"] {
        for version in
            "latest v1.33 v1.31 v1.30 v1.28 v1.26 v1.24 v1.22 v1.21 v1.18 v1.7".split(' ')
        {
            let (namespace, mut rows) = tables::pods(level, version);
            server.create(std::slice::from_ref(&namespace));
            let theirs = server.ask_all(&rows);
            if version == "latest" {
                assert_answers(&rows, &theirs, false);
            }
            rows.iter_mut()
                .zip(&theirs)
                .for_each(|(row, verdict)| row.answer = Answer::from(verdict));
            let file = file_of(&[namespace]);
            assert_answers(
                &rows,
                &tables::previews(&rows, &format!("--admission '{}'", file.path().display())),
                false,
            );
        }
    }
}
