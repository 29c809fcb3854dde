//! Signing in, redirects, retries and time limits, against a mock API server.
//! `tests/live/kubeconfigs.rs` holds the forms of a kubeconfig against kubectl.
#![cfg(unix)]

mod support;

use std::fs;

use serde_json::{Value, json};
use support::mock::{KETTLES, Mock, TOKEN};
use support::user::User;
use support::{BINARY, Ran, finish};

const EXPLAIN: &str = "explain --cluster kt.spec.litres";

#[track_caller]
fn assert_says(ran: &Ran, status: i32, words: &[&str]) {
    assert_eq!(ran.status, status, "{ran:?}");
    assert!(words.iter().all(|it| ran.err.contains(it)), "{words:?} in {ran:?}");
}

/// A user whose plugin notes each request, and gives the token `run-N` on its Nth run.
fn with_plugin(mock: &Mock, more: Value) -> User {
    let script = r#"log=${KUBECONFIG%/*}/runs; echo "$KUBERNETES_EXEC_INFO" >> "$log"
        n=0; while read -r line; do n=$((n + 1)); done < "$log"
        echo "Visit the sign-in page" >&2; echo "{\"status\": {\"token\": \"run-$n\"}}""#;
    let mut exec = json!({"command": "/bin/sh", "args": ["-c", script], "apiVersion": "client.authentication.k8s.io/v1"});
    exec.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    mock.user_with(json!({"exec": exec}))
}

/// The `spec` that the plugin was given on each run.
fn runs(user: &User) -> Vec<Value> {
    let log = fs::read_to_string(user.home.path().join("runs")).unwrap_or_default();
    log.lines().map(|line| line.parse::<Value>().unwrap()["spec"].take()).collect()
}

#[test]
fn a_plugin_runs_once_and_again_after_a_401() {
    for (accepted, status, count) in [("run-1", 0, 1), ("run-2", 0, 2), ("none", 2, 2)] {
        let mock = Mock::start();
        mock.require(accepted);
        let user = with_plugin(&mock, json!({}));
        assert_says(&user.run(EXPLAIN), status, &["Visit the sign-in page"]);
        assert_eq!(runs(&user), vec![json!({"interactive": false}); count]);
    }
}

#[test]
fn a_plugin_that_fails_is_not_run_again_for_the_requests_that_waited() {
    let user = with_plugin(
        &Mock::start(),
        json!({"args": ["-c", r#"echo {} >> "${KUBECONFIG%/*}/runs"; exit 3"#]}),
    );
    assert_says(&user.run(EXPLAIN), 2, &["cannot sign in", "`/bin/sh` failed"]);
    assert_eq!(runs(&user).len(), 1);
}

#[test]
fn a_plugin_is_interactive_only_where_it_can_have_the_terminal() {
    let mock = Mock::start();
    for (mode, arguments, expected) in [
        ("IfAvailable", EXPLAIN, true),
        ("Never", EXPLAIN, false),
        ("IfAvailable", "--cluster kt.spec.litres", false),
        ("Always", "--cluster kt.spec.litres", true),
    ] {
        let user = with_plugin(&mock, json!({"interactiveMode": mode}));
        let mut pty = user.explore(arguments);
        pty.wait_for("integer");
        assert_eq!(runs(&user), [json!({"interactive": expected})], "{mode} {arguments}");
    }
    let user = with_plugin(&mock, json!({"interactiveMode": "Always"}));
    assert_says(&user.run(EXPLAIN), 2, &["needs a terminal"]);
    assert!(runs(&user).is_empty());
}

#[test]
fn a_plugin_that_asks_is_told_of_the_cluster() {
    let mock = Mock::start();
    let user = with_plugin(&mock, json!({"provideClusterInfo": true}));
    assert_says(&user.run(EXPLAIN), 0, &[]);
    assert_eq!(runs(&user)[0]["cluster"], json!({"server": mock.url, "config": null}));
}

#[test]
fn a_server_without_a_scheme_or_tls_settings_is_plain_http() {
    let mock = Mock::start();
    let kubeconfig = fs::read_to_string(mock.user().kubeconfig()).unwrap();
    assert_says(&User::with(&kubeconfig.replace("http://", "")).run(EXPLAIN), 0, &[]);
}

#[test]
fn no_token_crosses_the_network_in_the_clear() {
    let proxy = Mock::start();
    let mut kubeconfig: Value =
        fs::read_to_string(proxy.user().kubeconfig()).unwrap().parse().unwrap();
    kubeconfig["clusters"][0]["cluster"] =
        json!({"server": "http://cluster.invalid", "proxy-url": proxy.url});
    User::with(&kubeconfig.to_string()).run(EXPLAIN);
    let requests = proxy.requests();
    assert!(requests[0].url.starts_with("http://cluster.invalid/"), "{requests:?}");
    assert!(!format!("{requests:?}").contains(TOKEN));
}

#[test]
fn the_home_folders_kubeconfig_does_not_stand_in_for_a_missing_one() {
    let mock = Mock::start();
    let user = mock.user();
    let home = user.home.path();
    fs::create_dir(home.join(".kube")).unwrap();
    fs::rename(user.kubeconfig(), home.join(".kube/config")).unwrap();
    let mut command = user.command(BINARY, EXPLAIN);
    assert_says(&finish(command.env("HOME", home), ""), 2, &["no file of KUBECONFIG exists"]);
    assert!(mock.requests().is_empty());
    assert_says(&finish(command.env("KUBECONFIG", ""), ""), 0, &[]);
}

#[test]
fn a_broken_kubeconfig_is_not_quoted() {
    let start = "current-context: c\ncontexts: [{name: c, context: {cluster: c, user: u}}]\n\
                 clusters: [{name: c, cluster: {server: 'http://127.0.0.1:1'}}]\n";
    for (user, said) in [
        ("{token: *hunter2}", "kubeconfig:4:"),
        ("{exec: {command: x, args: hunter2}}", "`u` has an invalid exec.args"),
        ("{client-certificate-data: hunter2!}", "client-certificate-data is not base64"),
    ] {
        let ran = User::with(&format!("{start}users: [{{name: u, user: {user}}}]")).run(EXPLAIN);
        assert_says(&ran, 2, &[said]);
        assert!(!ran.err.contains("hunter2"), "{ran:?}");
    }
}

#[test]
fn redirects_are_followed_and_the_token_stays_with_its_server() {
    for status in [301, 302, 303, 307, 308] {
        let (mock, other) = (Mock::start(), Mock::start());
        mock.require(TOKEN);
        mock.once("GET /apis", status, "Location: /apis?moved");
        mock.once("GET /api", status, &format!("Location: {}/api", other.url));
        let ran = mock.user().run(EXPLAIN);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""));
        assert!(!other.requests()[0].headers.contains_key("authorization"));
    }
    let mock = Mock::start();
    (0..11).for_each(|_| mock.once("GET /apis", 308, "Location: /apis"));
    assert_says(&mock.user().run(EXPLAIN), 2, &["308", "redirect has no end"]);
}

#[test]
fn a_write_follows_no_redirect_that_drops_its_dry_run() {
    let mock = Mock::start();
    mock.once(&format!("PATCH {KETTLES}/red"), 308, "Location: /elsewhere");
    let kettle = "{apiVersion: tea.example/v1, kind: Kettle, metadata: {name: red}}";
    mock.user().run_with("preview - --cluster --ask-server", kettle);
    let requests = mock.requests();
    assert!(requests.iter().any(|it| it.method == "PATCH"));
    assert!(requests.iter().all(|it| it.url != "/elsewhere"));
}

#[test]
fn a_busy_server_is_asked_again_if_it_says_so_and_there_is_time() {
    for (status, header, exit) in [
        (429, "Retry-After: 0", 0),
        (503, "Retry-After: 0", 0),
        (503, "Retry-After: 3600", 2),
        (503, "Server: mock", 2),
    ] {
        let mock = Mock::start();
        (0..5).for_each(|_| mock.once("GET /apis", status, header));
        assert_says(&mock.user().run(EXPLAIN), exit, &[]);
    }
}

#[test]
fn documents_that_hang_are_waited_for_once() {
    let mock = Mock::start();
    let names: Vec<_> = (0..200).map(|index| format!("g{index}.example/v1")).collect();
    let group = |name| json!({"versions": [{"groupVersion": name}]});
    mock.set("/apis", 200, json!({"groups": names.iter().map(group).collect::<Value>()}));
    names.iter().for_each(|name| mock.set(&format!("/apis/{name}"), 200, json!({})));
    mock.stall_under("/openapi/v3/");
    assert_says(&mock.user().run("types --cluster --request-timeout 2s"), 2, &["timed out"]);
    let asked = mock.requests().into_iter().filter(|it| it.url.starts_with("/openapi/v3/"));
    assert_eq!(asked.count(), 128);
}

#[test]
fn a_request_timeout_of_zero_is_no_limit() {
    assert_says(&Mock::start().user().run(&format!("{EXPLAIN} --request-timeout 0")), 0, &[]);
}
