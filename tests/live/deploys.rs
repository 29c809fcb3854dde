//! Whole deploys by the real Helm and kubectl, and the commands that mend a line.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::server::{Server, kubectl, tool};
use crate::support::pty::Pty;
use crate::support::{
    BINARY, Ran, TRAIL_CRD, WEB, comparable, differences, eventually, finish, in_project, tree,
};

struct Cluster {
    server: Server,
    home: tempfile::TempDir,
}

impl Cluster {
    fn start() -> Self {
        let cluster = Self { server: Server::start(""), home: tree(&[]) };
        cluster.server.install(TRAIL_CRD);
        eventually("the Trail known", || {
            cluster.sh(&format!("{BINARY} explain --cluster trail")).status == 0
        });
        cluster
    }

    /// A command line, with kubectl on its PATH and this server as its only one.
    fn sh(&self, line: &str) -> Ran {
        let path = format!("{}:/usr/bin:/bin", kubectl().parent().unwrap().display());
        let mut command = Command::new("sh");
        command.args(["-c", line]).env_clear().env("PATH", path).env("HOME", self.home.path());
        finish(
            command.env("KUBECONFIG", self.server.kubeconfig()).current_dir(self.home.path()),
            "",
        )
    }

    fn get(&self, preview: &Value) -> Option<Value> {
        let [kind, name] = ["kind", "name"].map(|key| preview[key].as_str().unwrap());
        let ran = self.sh(&format!("kubectl get {kind}/{name} -o json --show-managed-fields"));
        (ran.status == 0).then(|| ran.json())
    }

    /// Previews, deploys, and holds each object to its preview. Returns what was foretold.
    fn foretell(&self, preview: &str, deploy: &str) -> String {
        let ours = self.sh(&format!("{preview} --cluster -o json"));
        let (previews, mut told) = (ours.json_lines(), Vec::new());
        let before: Vec<_> = previews.iter().map(|it| self.get(it)).collect();
        let theirs = self.sh(deploy);
        assert_eq!(ours.status == 0, theirs.status == 0, "{deploy}: {ours:?} {theirs:?}");
        for (preview, before) in previews.iter().zip(before) {
            let (after, name) = (self.get(preview), preview["name"].as_str().unwrap());
            let word = preview[if preview["outcome"] == "applied" { "action" } else { "outcome" }]
                .as_str()
                .unwrap();
            let content = |it: &Option<Value>| it.as_ref().map(comparable);
            match word {
                "delete" => assert_eq!(after, None),
                "create" | "change" if theirs.status == 0 => {
                    assert_eq!(
                        differences(&content(&after).unwrap(), &comparable(&preview["object"]), ""),
                        [""; 0],
                        "{deploy}: {name}"
                    );
                }
                "create" | "change" => {}
                _ => assert_eq!(content(&before), content(&after), "{deploy}: {name}"),
            }
            assert!(preview["outcome"] == "applied" || theirs.err.contains(name), "{theirs:?}");
            let template =
                |it: &Option<Value>| it.as_ref().map(|it| it["spec"]["template"].clone());
            assert_eq!(
                preview["restartsPods"],
                before.is_some() && after.is_some() && template(&before) != template(&after)
            );
            told.extend((word != "none").then(|| format!("{word} {name}")));
        }
        told.sort();
        told.join(", ")
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn each_upgrade_by_helm_goes_as_previewed() {
    for version in ["4.2", "3.15"] {
        let (cluster, helm) =
            (Cluster::start(), tool(&format!("kubernetes-helm={version}")).join("helm"));
        let (helm, chart) = (helm.display(), in_project("tests/data/chart"));
        let chart = format!("shop '{}'", chart.display());
        assert_eq!(cluster.sh(&format!("{helm} install {chart}")).status, 0);
        // What others do to its objects is no business of Helm's.
        cluster.sh("kubectl scale deploy/web --replicas 3; kubectl set env deploy/web OTHER=1");
        let upgrade = |values: &str| {
            let preview = format!(
                "{helm} get manifest shop > last; {helm} template {chart} --set {values} | {BINARY} preview - --previous last --as helm"
            );
            cluster.foretell(&preview, &format!("{helm} upgrade {chart} --set {values}"))
        };
        assert_eq!(upgrade("image=shop:1"), "");
        assert_eq!(upgrade("image=shop:2"), "change web");
        assert_eq!(upgrade("image=shop:2,extras=false"), "change ridge, change web, delete extra");
        assert_eq!(upgrade("image=shop:2,extras=false,tier=api"), "invalid web");
        assert_eq!(upgrade("image=shop:2,extras=false,size=2Gi"), "invalid db");
        cluster.sh("kubectl set image deploy/web app=hotfix:1");
        assert_eq!(
            upgrade("image=shop:3,extras=false"),
            if version == "4.2" { "conflict web" } else { "change web" }
        );
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn each_apply_of_an_overlay_goes_as_previewed() {
    let cluster = Cluster::start();
    let write = |name: &str, text: &str| {
        let file = cluster.home.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    };
    write("base/kustomization.yaml", "resources: [web.yaml, claim.yaml]\n");
    write("base/web.yaml", WEB);
    write(
        "base/claim.yaml",
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}",
    );
    write("last", "");
    let apply = |overlay: &str| {
        write(
            "prod/kustomization.yaml",
            &format!("resources: [../base]\nlabels: [{{pairs: {{part: shop}}}}]\n{overlay}"),
        );
        let deploy = "kubectl apply -k prod --prune -l part=shop && kubectl kustomize prod > last";
        cluster
            .foretell(&format!("{BINARY} preview -k prod --previous last --as client-side"), deploy)
    };
    let map = "configMapGenerator: [{name: extra, literals: [a=b], options: {disableNameSuffixHash: true}}]\n";
    let image = "images: [{name: web, newTag: '2'}]\n";
    assert_eq!(apply(map), "create data, create extra, create web");
    assert_eq!(apply(&format!("{map}{image}")), "change web");
    assert_eq!(apply(image), "delete extra");
    let patch = |kind, path, value| {
        format!(
            "{image}patches: [{{target: {{kind: {kind}}}, patch: '- {{op: add, path: {path}, value: {value}}}'}}]\n"
        )
    };
    assert_eq!(apply(&patch("Deployment", "/spec/selector/matchLabels", "{}")), "invalid web");
    assert_eq!(
        apply(&patch("PersistentVolumeClaim", "/spec/resources/requests/storage", "1Gi")),
        "invalid data"
    );
    assert_eq!(cluster.sh(&format!("{BINARY} validate -k prod")).status, 0);
    assert_eq!(cluster.sh(&format!("{BINARY} validate -k nowhere")).status, 2);
}

#[test]
#[ignore = "needs kube-apiserver"]
fn each_copied_mend_does_what_it_says() {
    let cluster = Cluster::start();
    let (file, home) =
        (cluster.home.path().join("web.yaml"), cluster.home.path().to_str().unwrap());
    let apply = "kubectl apply --server-side --field-manager ci -f web.yaml";
    let live = || cluster.sh("kubectl get deploy/web -o json --show-managed-fields").json();
    let run = |arguments: &str, keys: &str, deed: &str| {
        let arguments =
            format!("{arguments} --kubeconfig '{}'", cluster.server.kubeconfig().display());
        let mut pty =
            Pty::fieldguide(&arguments, (160, 50), &[("SSH_TTY", "/dev/pts/0"), ("HOME", home)]);
        pty.wait_for("Live, with owners").press(keys).press("Y").wait_for(deed).wait_for("close");
        let screen = pty.screen().contents();
        let row = |text: &str| screen.lines().position(|it| it.contains(text)).unwrap();
        pty.press(&"j".repeat(row(deed) - row("Copy as") - 1)).press("\r").wait_for("OSC 52");
        let ran = cluster.sh(&pty.clipboard().unwrap());
        assert_eq!(ran.status, 0, "{deed}: {}", ran.err);
    };
    let merge = format!("preview -i '{}' --field-manager ci", file.display());
    fs::write(&file, WEB).unwrap();
    cluster.sh(&format!(
        "{apply}; kubectl set image deploy/web app=hotfix:1; kubectl set env deploy/web A=1 B=2"
    ));

    assert_ne!(cluster.sh(apply).status, 0);
    run(&merge, "", "hand it over to ci");
    assert_eq!(live()["spec"]["template"]["spec"]["containers"][0]["image"], "hotfix:1");
    assert_eq!(cluster.sh(apply).status, 0);

    fs::write(&file, WEB.replace("  replicas: 2\n", "")).unwrap();
    run(&merge, "", "hand it over, so that ci can drop it");
    assert!(cluster.sh(apply).status == 0 && live()["spec"]["replicas"] == 2);

    let variables = || live()["spec"]["template"]["spec"]["containers"][0]["env"].to_string();
    run("deploy/web", "/env value\r", "remove this item of `env`");
    assert_eq!(variables(), r#"[{"name":"B","value":"2"}]"#);
    run("deploy/web", "/env value\r", "remove `value`");
    assert_eq!(variables(), r#"[{"name":"B"}]"#);
    run("deploy/web", "/env name\r", "drop the manager kubectl-set");
    assert!(!live().to_string().contains("kubectl-set") && variables().contains('B'));
}

#[test]
#[ignore = "needs kube-apiserver"]
fn one_key_asks_the_server_about_all_objects() {
    let cluster = Cluster::start();
    let file = cluster.home.path().join("all.yaml");
    fs::write(
        &file,
        format!(
            "{WEB}---\n{}",
            WEB.replace("name: web", "name: api, namespace: nowhere}")
                .replace("\n  name: api", " {name: api")
        ),
    )
    .unwrap();
    let arguments = format!(
        "preview -i '{}' --kubeconfig '{}'",
        file.display(),
        cluster.server.kubeconfig().display()
    );
    let mut pty =
        Pty::fieldguide(&arguments, (120, 24), &[("HOME", cluster.home.path().to_str().unwrap())]);
    pty.wait_for("2 objects")
        .press("S")
        .wait_for("the server agrees")
        .wait_for("the server refuses it (404)");
    assert_eq!(cluster.sh("kubectl get deploy -A -o name").out, "");
}
