//! Real programs that read what fieldguide writes: an editor, and the tools of a CI.

use std::path::Path;
use std::process::Command;

use crate::server::tool;
use crate::support::{BINARY, Ran, WEB, finish, in_project, run_in, tree};

/// With fieldguide on the PATH, and the folder as its home.
fn run(program: &Path, arguments: &[&str], folder: &Path) -> Ran {
    let path = format!("{}:/usr/bin:/bin", Path::new(BINARY).parent().unwrap().display());
    finish(
        Command::new(program)
            .args(arguments)
            .env_clear()
            .env("PATH", path)
            .env("HOME", folder)
            .current_dir(folder),
        "",
    )
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_gets_a_diagnostic_a_fix_a_hover_and_a_completion() {
    let folder = tree(&[("web.yaml", &WEB.replace("replicas", "replcas")), (".git/HEAD", "")]);
    let script = in_project("tests/data/neovim.lua");
    let arguments = ["--headless", "--clean", "-l", script.to_str().unwrap(), "web.yaml"];
    let ran = run(&tool("nvim=0.12").join("nvim"), &arguments, folder.path());
    assert!(
        ran.status == 0 && ran.err.contains("diagnostic: 6 .spec.replcas: unknown field"),
        "{ran:?}"
    );
    assert!(ran.err.contains("merges items by name"), "{ran:?}");
    let written = std::fs::read_to_string(folder.path().join("web.yaml")).unwrap();
    assert!(
        written.starts_with(&format!("{WEB}        ports:\n        - containerPort: 8080\n")),
        "{written}"
    );
    assert_eq!(run_in(&folder, "validate web.yaml").status, 0);
}

#[test]
#[ignore = "needs kubectl"]
fn kubectl_completes_the_plugins_arguments() {
    let folder = tree(&[]);
    std::os::unix::fs::symlink(BINARY, folder.path().join("kubectl-fieldguide")).unwrap();
    let path = format!("{}:{}", folder.path().display(), in_project("packaging").display());
    let mut command = Command::new(crate::server::kubectl());
    // Completing a plugin's arguments needs no cluster, and this kubeconfig names none.
    command.env_clear().env("PATH", path).env("KUBECONFIG", folder.path().join("none"));
    let ran = finish(command.args(["__complete", "fieldguide", "explain", "deploy.spec.repl"]), "");
    assert_eq!(ran.out, "deploy.spec.replicas\n:2\n", "{}", ran.err);
}

/// sarif-tools reads the SARIF, and junitparser the JUnit XML.
#[test]
#[ignore = "needs PyPI"]
fn real_readers_take_the_sarif_and_the_junit_output() {
    let folder = tree(&[
        ("a b.yaml", &format!("{WEB}        \"<&\\e\\n\": 1\n      serviceAccount: a\n")),
        ("ok.yaml", WEB),
    ]);
    for format in ["sarif", "junit"] {
        let output = run_in(&folder, &format!("validate . -o {format}")).out;
        std::fs::write(folder.path().join(format!("out.{format}")), output).unwrap();
    }
    let python = tool("python=3.12").join("python");
    let install = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "sarif-tools==3.0.5",
        "jsonpath-ng==1.7.0",
        "ply==3.11",
        "pyyaml==6.0.3",
        "junitparser==4.0.2",
    ];
    let installed = finish(Command::new(&python).args(install), "");
    assert_eq!(installed.status, 0, "{}", installed.err);
    let script = "
import junitparser, sarif.loader
for it in sarif.loader.load_sarif_file('out.sarif').get_records():
    print(it['Tool'], it['Severity'], it['Code'], it['Location'], it['Line'])
for case in next(iter(junitparser.JUnitXml.fromfile('out.junit'))):
    print(case.name, case.is_passed)
";
    let ran = run(&python, &["-c", script], folder.path());
    let expected = "fieldguide error UnknownField a%20b.yaml 16\nfieldguide warning FieldValueInvalid a%20b.yaml 17\na b.yaml False\nok.yaml True\n";
    assert_eq!(ran.out, expected, "{}", ran.err);
}
