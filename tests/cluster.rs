//! The commands against a mock API server. `tests/live` has those that need a real one.
#![cfg(unix)]

mod support;

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};
use support::mock::{KETTLES, Mock, TOKEN};
use support::user::User;
use support::{BINARY, Ran, TRAIL_CRD, finish};

const EXPLAIN: &str = "explain --cluster kt.spec.litres -o json";

fn documents_fetched(mock: &Mock) -> Vec<String> {
    let urls = mock.requests().into_iter().map(|it| it.url);
    urls.filter(|url| url.starts_with("/openapi/v3/")).collect()
}

fn kettle(litres: u32) -> Value {
    let metadata = json!({"name": "red", "namespace": "kitchen"});
    json!({"apiVersion": "tea.example/v1", "kind": "Kettle", "metadata": metadata, "spec": {"litres": litres}})
}

#[track_caller]
fn assert_says(ran: &Ran, status: i32, words: &[&str]) {
    assert_eq!(ran.status, status, "{ran:?}");
    assert!(words.iter().all(|it| ran.err.contains(it)), "{words:?} in {ran:?}");
}

#[test]
fn without_a_cluster_flag_the_server_is_not_asked() {
    let mock = Mock::start();
    assert_says(&mock.user().run("explain pod"), 0, &[]);
    assert_says(&mock.user().run_with("preview - --ask-server", "{}"), 2, &["needs --cluster"]);
    assert_says(&mock.user().run("types --cluster --release 1.34"), 2, &["not both"]);
    assert!(mock.requests().is_empty());
}

#[test]
fn discovery_gives_the_short_names_and_the_preferred_version() {
    assert_eq!(Mock::start().user().run(EXPLAIN).json()["apiVersion"], "tea.example/v1beta1");
}

#[test]
fn crds_from_files_join_the_clusters_kinds() {
    let types = Mock::start().user().run(&format!("types --cluster --schema {TRAIL_CRD}")).out;
    assert!(
        types.contains("Kettle") && types.contains("Trail") && !types.contains("Pod"),
        "{types}"
    );
}

#[test]
fn only_documents_with_a_new_hash_are_fetched_again() {
    let mock = Mock::start();
    let user = mock.user();
    user.run(EXPLAIN);
    assert_eq!(documents_fetched(&mock).len(), 3);
    assert_says(&user.run(EXPLAIN), 0, &[]);
    assert_eq!(documents_fetched(&mock), [""; 0]);
    mock.publish(&["litres", "watts"]);
    assert_says(&user.run("explain --cluster kt.spec.watts"), 0, &[]);
    assert_eq!(documents_fetched(&mock).len(), 2);
}

#[test]
fn a_damaged_or_outdated_cache_is_rebuilt() {
    let mock = Mock::start();
    let user = mock.user();
    let expected = user.run(EXPLAIN).out;
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes["fieldguide cache ".len()] = b'0',
    ];
    for damage in damages {
        for file in user.cached_files() {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        mock.requests();
        let ran = user.run(EXPLAIN);
        assert_eq!((&ran.out, ran.err.as_str()), (&expected, ""));
        assert_eq!(documents_fetched(&mock).len(), 3);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let user = Mock::start().user();
    fs::write(user.home.path().join("cache"), "a file, not a folder").unwrap();
    assert_says(&user.run(EXPLAIN), 0, &["cannot be cached"]);
}

#[test]
fn a_server_without_openapi_v3_is_read_through_v2() {
    let mock = Mock::start();
    mock.set("/openapi/v3", 404, json!({}));
    let user = mock.user();
    for is_cached in [false, true] {
        assert_eq!(user.run(EXPLAIN).json()["type"], "integer");
        let asked = mock.requests().into_iter().find(|it| it.url == "/openapi/v2").unwrap();
        assert_eq!(asked.headers.contains_key("if-none-match"), is_cached);
    }
    mock.publish(&["litres", "watts"]);
    mock.set("/openapi/v3", 404, json!({}));
    assert_says(&user.run("explain --cluster kt.spec.watts"), 0, &[]);
}

#[test]
fn a_failing_group_is_named_and_the_rest_opens() {
    for path in ["/apis/tea.example/v1beta1", "/openapi/v3/apis/tea.example/v1beta1"] {
        let mock = Mock::start();
        mock.set(path, 503, json!({"message": "the brewer is down"}));
        let user = mock.user();
        for _cold_then_warm in 0..2 {
            let ran = user.run(EXPLAIN);
            assert_says(&ran, 0, &["tea.example/v1beta1 is left out", "the brewer is down"]);
            assert_eq!(ran.json()["apiVersion"], "tea.example/v1");
        }
    }
}

#[test]
fn a_group_that_aggregated_discovery_calls_stale_is_named() {
    let mock = Mock::start();
    let group = json!({"metadata": {"name": "metrics.k8s.io"}, "versions": [{"version": "v1beta1", "freshness": "Stale"}]});
    mock.set("/apis", 200, json!({"kind": "APIGroupDiscoveryList", "items": [group]}));
    assert_says(
        &mock.user().run("explain --cluster sec"),
        0,
        &["metrics.k8s.io/v1beta1 is left out"],
    );
}

#[test]
fn a_document_that_fails_later_keeps_its_earlier_copy() {
    let mock = Mock::start();
    let user = mock.user();
    user.run(EXPLAIN);
    mock.publish(&["litres", "watts"]);
    mock.set("/openapi/v3/apis/tea.example/v1beta1", 500, json!({}));
    assert_says(&user.run(EXPLAIN), 0, &["tea.example/v1beta1 may be out of date"]);
    mock.publish(&["litres", "watts"]);
    assert_says(&user.run("explain --cluster kt.spec.watts"), 0, &[]);
}

#[test]
fn refusals_name_the_server_and_the_cause() {
    for (status, cause, tries) in
        [(401, "credentials", 1), (403, "not for you", 1), (429, "overloaded", 11)]
    {
        let mock = Mock::start();
        mock.set("/apis", status, json!({"message": "not for you"}));
        assert_says(&mock.user().run(EXPLAIN), 2, &[&mock.url, &status.to_string(), cause]);
        assert_eq!(mock.requests().iter().filter(|it| it.url == "/apis").count(), tries);
    }
}

#[test]
fn a_silent_server_times_out_and_the_cache_stands_in() {
    let mock = Mock::start();
    let (stranger, regular) = (mock.user(), mock.user());
    regular.run(EXPLAIN);
    mock.stall(true);
    let impatient = format!("{EXPLAIN} --request-timeout 100ms");
    assert_says(&stranger.run(&impatient), 2, &[&mock.url, "timed out"]);

    let two_hours_ago = std::time::SystemTime::now() - std::time::Duration::from_mins(121);
    for file in regular.cached_files() {
        fs::File::open(file).unwrap().set_modified(two_hours_ago).unwrap();
    }
    assert_says(&regular.run(&impatient), 0, &["cached 2 hours ago", "timed out"]);
}

#[test]
fn a_server_that_hangs_up_is_named_without_its_password() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let user = User::with(&format!(
        "clusters: [{{name: c, cluster: {{server: 'http://me:hunter2@{address}'}}}}]\n\
         contexts: [{{name: c, context: {{cluster: c}}}}]"
    ));
    assert_says(&user.run("types --cluster"), 2, &["no current context", "one of: c"]);
    assert_says(&user.run("types --context c"), 2, &[&format!("cannot reach http://{address}")]);
}

#[test]
fn the_flags_and_the_environment_choose_the_context_and_the_namespace() {
    let mock = Mock::start();
    let (user, other) = (mock.user(), User::with("not: [a kubeconfig"));
    let file = user.kubeconfig().display().to_string();
    let missing = |ran, said| assert_says(&ran, 1, &[said]);
    missing(user.run("owners --cluster kt/red"), "home has no Kettle red in the namespace kitchen");
    missing(
        user.run("--context work owners kt/red"),
        "work has no Kettle red in the namespace office",
    );
    missing(user.run("owners --cluster kt/red -n shed"), "in the namespace shed");
    missing(other.run(&format!("owners kt/red --kubeconfig '{file}'")), "home has no Kettle");
    let mut listed = user.command(BINARY, "owners --cluster kt/red");
    missing(finish(listed.env("KUBECONFIG", format!("{file}.absent:{file}")), ""), "home has no");
    assert_says(&user.run("types --context play"), 2, &["no context `play`", "home, work"]);
    assert_says(&other.run("types --cluster"), 2, &["cannot use the kubeconfig"]);
}

#[test]
fn a_local_cluster_is_reached_through_the_kubeconfigs_proxy_but_not_the_environments() {
    let (mock, proxy) = (Mock::start(), Mock::start());
    let user = mock.user();
    let direct = finish(user.command(BINARY, EXPLAIN).env("HTTPS_PROXY", &proxy.url), "");
    assert_eq!((direct.status, proxy.requests().len()), (0, 0));

    let mut kubeconfig: Value = fs::read_to_string(user.kubeconfig()).unwrap().parse().unwrap();
    kubeconfig["clusters"][0]["cluster"]["proxy-url"] = proxy.url.as_str().into();
    assert_says(&User::with(&kubeconfig.to_string()).run(EXPLAIN), 2, &["404"]);
    assert!(proxy.requests()[0].url.starts_with(&mock.url));
}

#[test]
fn as_a_kubectl_plugin_it_defaults_to_the_current_context() {
    let user = Mock::start().user();
    let plugin = user.home.path().join("kubectl-fieldguide");
    std::os::unix::fs::symlink(BINARY, &plugin).unwrap();
    assert_says(&finish(&mut user.command(&plugin, "explain kettle"), ""), 0, &[]);
    assert_says(&finish(&mut user.command(&plugin, "explain pod --release 1.34"), ""), 0, &[]);
}

#[test]
fn a_credential_plugin_signs_in_and_its_token_is_never_shown_or_kept() {
    let mock = Mock::start();
    let credential = json!({"kind": "ExecCredential", "status": {"token": TOKEN}});
    let user = |then: &str| {
        let script = format!("echo '{credential}'; {then}");
        mock.user_with(json!({"exec": {"command": "/bin/sh", "args": ["-c", script], "apiVersion": "client.authentication.k8s.io/v1"}}))
    };
    let signed_in = user("exit 0");
    assert_says(&signed_in.run(EXPLAIN), 0, &[]);
    assert_eq!(mock.requests()[0].headers["authorization"], format!("Bearer {TOKEN}"));
    assert!(!signed_in.has_cached(TOKEN));
    let failed = user("exit 3").run(EXPLAIN);
    assert_says(&failed, 2, &["cannot sign in", &mock.url]);
    assert!(!failed.err.contains(TOKEN));
}

#[test]
fn only_gets_and_dry_runs_are_ever_sent() {
    let mock = Mock::start();
    let user = mock.user();
    let change = kettle(2).to_string();
    let mut methods = Vec::new();
    for exists in [false, true] {
        mock.set(&format!("{KETTLES}/red"), if exists { 200 } else { 404 }, kettle(1));
        let ran = user.run_with("preview - --cluster --as all -o json", &change);
        assert_eq!(ran.json_lines()[0]["changes"].to_string().contains("modified"), exists);
        assert!(mock.requests().iter().all(|it| it.method == "GET"));
        user.run_with(
            "preview - --cluster --as all --ask-server --field-manager 'a&dryRun=#'",
            &change,
        );
        for write in mock.requests().into_iter().filter(|it| it.method != "GET") {
            assert!(write.url.contains("?dryRun=All&"), "{write:?}");
            assert_eq!(write.url.matches("dryRun=").count(), 1, "{write:?}");
            methods.push(write.method);
        }
    }
    assert!(["PATCH", "POST", "PUT"].iter().all(|it| methods.contains(&it.to_string())));

    let astray = change.replace("red", "red/proxy");
    assert_says(&user.run_with("preview - --cluster --ask-server", &astray), 2, &["red/proxy"]);
    assert!(mock.requests().iter().all(|it| !it.url.contains("red")));
}

#[test]
fn the_servers_differences_are_shown_and_a_secrets_are_masked() {
    let mock = Mock::start();
    let user = mock.user();
    let secret = |value| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "pw", "namespace": "kitchen"}, "data": {"a": value}});
    let path = "/api/v1/namespaces/kitchen/secrets/pw";
    let ask = |flags| {
        let arguments = format!("preview - --cluster --ask-server --as merge {flags}");
        user.run_with(&arguments, &secret("b3Vycw==").to_string())
    };
    mock.set(path, 200, secret("bGl2ZQ=="));
    mock.set(&format!("PATCH {path}"), 200, secret("dGhlaXJz"));
    let difference = json!({"path": ".data.a", "preview": "b3Vycw==", "server": "dGhlaXJz"});
    assert!(
        ask("-o json").json()["server"]["differences"].as_array().unwrap().contains(&difference)
    );
    assert!(ask("").out.contains("≠ .data.a"));

    for (status, answer, exit) in
        [(200, secret("dGhlaXJz"), 0), (422, json!({"message": "bad: dGhlaXJz"}), 1)]
    {
        mock.set(&format!("PATCH {path}"), status, answer);
        let masked = ask("");
        assert_eq!(masked.status, exit);
        assert!(!format!("{masked:?}").contains("dGhlaXJz"), "{masked:?}");
        assert!(ask("--show-secrets").out.contains("dGhlaXJz"));
    }
    assert!(!user.has_cached("bGl2ZQ==") && !user.has_cached(TOKEN));
}

#[test]
fn the_first_frame_does_not_wait_and_keys_typed_meanwhile_count() {
    let mock = Mock::start();
    let user = mock.user();
    mock.stall(true);
    assert_eq!(user.explore("--cluster").wait_for("Asking http").press("\x1b").end(), 0);
    let mut unknown = user.explore("--cluster teapot");
    unknown.wait_for("Asking http");
    let mut typed = user.explore("--cluster");
    typed.wait_for("Asking http").press("/litres\r");
    mock.stall(false);
    typed.wait_for("spec › litres");
    assert_eq!(unknown.end(), 1);
}

#[test]
fn a_second_start_shows_the_cached_tree_and_keeps_its_place_through_the_refresh() {
    let mock = Mock::start();
    let user = mock.user();
    user.run(EXPLAIN);
    mock.publish(&["amps", "litres"]);
    mock.stall(true);
    let mut cancelled = user.explore("--cluster kt");
    cancelled.wait_for("cancel loading").press("\x1b").wait_for("Loading cancelled");
    let mut newer = user.explore("--cluster kt.spec.amps");
    let mut pty = user.explore("--cluster kt.spec.litres --api-version tea.example/v1");
    pty.wait_for("cached").wait_for("Kettle tea.example/v1 › spec › litres");
    mock.stall(false);
    pty.wait_for("amps").wait_for("Kettle tea.example/v1 › spec › litres");
    newer.wait_for("spec › amps");

    mock.publish(&["watts"]);
    mock.set("/api/v1", 503, json!({}));
    pty.press("\x12").wait_for("has no Kettle.spec.litres");
    pty.press("!").wait_for("v1 is left out");
}

#[test]
fn schema_files_load_behind_the_screen_and_still_end_with_their_errors() {
    let user = Mock::start().user();
    assert_eq!(user.explore("--schema Cargo.toml").wait_for("error: Cargo.toml").end(), 2);
    assert_eq!(user.explore(&format!("--schema {TRAIL_CRD} trail.nothing")).end(), 1);
    let piped = format!("sh -c \"cat {TRAIL_CRD} | '{BINARY}' --schema - trail.spec\"");
    support::pty::Pty::start(&piped, (80, 24), &[]).wait_for("+ stdin").wait_for("› spec");
}

#[test]
fn the_merge_screen_picks_a_live_object_and_asks_the_server() {
    let mock = Mock::start();
    let names =
        ["blue", "red"].map(|name| json!({"metadata": {"name": name, "namespace": "kitchen"}}));
    mock.set(KETTLES, 200, json!({"items": names}));
    mock.set(&format!("{KETTLES}/red"), 200, kettle(1));
    mock.set(&format!("PATCH {KETTLES}/red"), 200, kettle(7));
    let user = mock.user();
    let mut pty = user.explore("--cluster kt --api-version tea.example/v1");
    pty.wait_for("o live object")
        .press("o")
        .wait_for("blue")
        .press("\r")
        .wait_for("no Kettle blue");
    pty.press("re\r")
        .wait_for("Live, with owners")
        .press("m")
        .wait_for("Kettle kitchen/red, server-side apply");
    pty.press("S").wait_for("Send a dry run?").press("j\r").wait_for("≠ .spec.litres");

    let mut offline = user.explore("pod");
    offline.wait_for("/ search").settle();
    assert!(!offline.screen().contents().contains("live object"));
    offline.press("o").wait_for("needs a cluster");
}
