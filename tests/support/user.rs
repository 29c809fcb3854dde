//! A home folder with a kubeconfig and a cache of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::pty::Pty;
use super::{BINARY, Ran, finish, in_project};

pub struct User {
    pub home: TempDir,
}

impl User {
    pub fn with(kubeconfig: &str) -> Self {
        let user = Self { home: TempDir::new().unwrap() };
        fs::write(user.kubeconfig(), kubeconfig).unwrap();
        user
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.home.path().join("kubeconfig")
    }

    fn environment(&self) -> [(&'static str, String); 3] {
        let within = |name| self.home.path().join(name).display().to_string();
        [
            ("HOME", within("cache")),
            ("XDG_CACHE_HOME", within("cache")),
            ("KUBECONFIG", within("kubeconfig")),
        ]
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(arguments).unwrap()).current_dir(in_project(""));
        command.env_clear().envs(self.environment());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments, "")
    }

    pub fn run_with(&self, arguments: &str, input: &str) -> Ran {
        finish(&mut self.command(BINARY, arguments), input)
    }

    pub fn explore(&self, arguments: &str) -> Pty {
        let environment = self.environment();
        let environment = environment.each_ref().map(|(name, value)| (*name, value.as_str()));
        Pty::fieldguide(arguments, (120, 40), &environment)
    }

    pub fn cached_files(&self) -> Vec<PathBuf> {
        fn files(path: PathBuf) -> Vec<PathBuf> {
            match fs::read_dir(&path) {
                Ok(entries) => entries.flat_map(|it| files(it.unwrap().path())).collect(),
                Err(_) => vec![path],
            }
        }
        files(self.home.path().join("cache"))
    }

    pub fn has_cached(&self, text: &str) -> bool {
        let holds = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
        self.cached_files().into_iter().any(holds)
    }
}
