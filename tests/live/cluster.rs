//! `--cluster` against a real server.

use std::fs;

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::TRAIL_CRD;
use crate::support::user::User;

fn admin(server: &Server) -> User {
    User::with(&fs::read_to_string(server.kubeconfig()).unwrap())
}

fn succeed(server: &Server, arguments: &str, input: &str) -> String {
    let ran = server.kubectl(arguments, input);
    assert_eq!(ran.status, 0, "kubectl {arguments}: {}", ran.err);
    ran.out
}

/// A CRD's schema and a new role both take effect a moment after they are stored.
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let pause = |_| std::thread::sleep(std::time::Duration::from_millis(100));
    assert!((0..300).map(pause).any(|()| holds()), "never: {what}");
}

fn deployment(replicas: u32) -> String {
    let labels = json!({"app": "web"});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "web", "image": "web:1"}]}});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": pod});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}).to_string()
}

fn trail(grade: &str) -> String {
    json!({"apiVersion": "fieldguide.example/v1", "kind": "Trail", "metadata": {"name": "ridge"}, "spec": {"grade": grade}}).to_string()
}

#[test]
#[ignore = "needs kube-apiserver"]
fn a_crd_installed_after_caching_appears_and_outlasts_the_server() {
    let server = Server::start("");
    let user = admin(&server);
    let hpa = user.run("explain --cluster hpa -o json");
    assert_eq!((&hpa.json()["apiVersion"], hpa.err.as_str()), (&json!("autoscaling/v2"), ""));
    assert_eq!(user.run("explain --cluster tr").status, 1);

    server.install(TRAIL_CRD);
    let explain = "explain --cluster tr.spec.stops -o json";
    eventually("the Trail is known", || {
        let ran = user.run(explain);
        ran.status == 0 && ran.err.is_empty()
    });
    let from_file = user.run(&format!("explain --schema {TRAIL_CRD} tr.spec.stops -o json")).json();
    assert_eq!(user.run(explain).json(), from_file);

    server.stop();
    let address = format!("cannot reach https://127.0.0.1:{}", server.port);
    eventually("the server is gone", || user.run(explain).err.contains(&address));
    let offline = user.run(explain);
    assert_eq!(offline.json(), from_file);
    assert!(offline.err.contains("using the schema cached"), "{offline:?}");
    user.explore("--cluster tr.spec")
        .wait_for("› spec")
        .wait_for("Warning: using the schema cached");
    let stranger = admin(&server).run(explain);
    assert!(stranger.status == 2 && stranger.err.contains(&address), "{stranger:?}");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn a_user_who_may_only_read_and_may_not_list_crds_gets_everything_but_a_dry_run() {
    let server = Server::start("");
    server.install(TRAIL_CRD);
    succeed(&server, "apply --server-side --field-manager warden -f -", &trail("easy"));
    succeed(&server, "create serviceaccount reader", "");
    succeed(&server, "create role reader --verb get,list --resource trails.fieldguide.example", "");
    succeed(&server, "create rolebinding reader --role reader --serviceaccount default:reader", "");
    let token = succeed(&server, "create token reader", "");
    let mut kubeconfig: Value =
        serde_yaml::from_str(&fs::read_to_string(server.kubeconfig()).unwrap()).unwrap();
    kubeconfig["users"][0]["user"]["token"] = token.trim().into();
    let user = User::with(&kubeconfig.to_string());

    eventually("the role holds", || user.run("owners --cluster tr/ridge").out.contains("warden"));
    let crd = user.run("owners --cluster crd/trails.fieldguide.example");
    assert!(crd.status == 2 && crd.err.contains("403 Forbidden"), "{crd:?}");
    let preview = user.run_with("preview - --cluster --ask-server -o json", &trail("steep")).json();
    assert_eq!(preview["conflicts"], json!([{"manager": "warden", "field": ".spec.grade"}]));
    assert!(preview["server"]["message"].as_str().unwrap().contains("cannot patch"), "{preview}");
    assert!(!user.has_cached(token.trim()) && !user.has_cached("\"ridge\""));
}

#[test]
#[ignore = "needs kube-apiserver"]
fn previews_agree_with_the_dry_run_and_leave_the_objects_as_they_were() {
    let server = Server::start("");
    server.install(TRAIL_CRD);
    let user = admin(&server);
    eventually("the Trail is known", || user.run("explain --cluster tr").status == 0);
    let agrees = |flags: &str, change: &str, outcome: &str| {
        let ran =
            user.run_with(&format!("preview - --cluster --ask-server -o json {flags}"), change);
        let answer = &ran.json()["server"];
        assert!(answer["agrees"] == true && answer["outcome"] == outcome, "{flags}: {answer:#}");
    };
    let stored = || succeed(&server, "get deploy,trails -o json --show-managed-fields", "");

    let (nothing, originals) = (stored(), [deployment(2), trail("easy")]);
    for flags in ["--as server-side", "--as client-side", "--as update"] {
        originals.iter().for_each(|change| agrees(flags, change, "applied"));
    }
    assert_eq!(stored(), nothing);

    originals.iter().for_each(|it| drop(succeed(&server, "apply -f -", it)));
    let before = stored();
    assert!(before.contains("resourceVersion"));
    for change in [deployment(3), trail("steep")] {
        agrees("--field-manager ci", &change, "conflict");
        for flags in ["--field-manager ci --force-conflicts", "--as client-side", "--as merge"] {
            agrees(flags, &change, "applied");
        }
    }
    agrees("--as update", &deployment(3), "applied");
    agrees("--as strategic --live deploy/web", "spec: {replicas: 3}", "applied");
    agrees("--as merge --live deploy/web --subresource scale", "spec: {replicas: 3}", "applied");
    agrees("--as json --live tr/ridge", "[{op: add, path: /spec/grade, value: steep}]", "applied");
    agrees("", &trail("vertical").replace("ridge", "cliff"), "invalid");
    assert_eq!(stored(), before);

    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";
    let allocated = user.run_with("preview - --cluster --ask-server", service).out;
    assert!(allocated.contains("≠ .spec.clusterIP\n"), "{allocated}");
}
