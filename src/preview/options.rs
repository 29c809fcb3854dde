//! How a change is sent.

use clap::ValueEnum;

use super::{Subresource, helm};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// kubectl apply --server-side
    #[default]
    ServerSide,
    /// kubectl apply
    ClientSide,
    /// kubectl replace, or kubectl create for a new object
    Update,
    /// kubectl patch
    Strategic,
    /// kubectl patch --type merge
    Merge,
    /// kubectl patch --type json
    Json,
    /// structured-merge-diff's plain two-way merge: no managers, no defaults
    Structured,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::ServerSide => "server-side",
            Self::ClientSide => "client-side",
            Self::Update => "update",
            Self::Strategic => "strategic",
            Self::Merge => "merge",
            Self::Json => "json",
            Self::Structured => "structured",
        }
    }

    /// What it is called in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::ServerSide => "server-side apply",
            Self::ClientSide => "client-side apply",
            Self::Update => "update",
            Self::Strategic => "strategic merge patch",
            Self::Merge => "JSON merge patch",
            Self::Json => "JSON patch",
            Self::Structured => "structured merge",
        }
    }

    pub fn is_patch(self) -> bool {
        matches!(self, Self::Strategic | Self::Merge | Self::Json)
    }

    /// The modes in which this change can be sent: a JSON patch is a list, and the rest are maps.
    pub fn fitting(change: &serde_json::Value) -> Vec<Self> {
        let modes = Self::value_variants().iter().copied();
        modes.filter(|mode| (*mode == Self::Json) == change.is_array()).collect()
    }
}

/// What the server does about fields that the kind does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FieldValidation {
    /// Refuse the change
    #[value(alias = "true")]
    Strict,
    /// Drop them, and warn
    Warn,
    /// Drop them
    #[value(alias = "false")]
    Ignore,
}

impl FieldValidation {
    /// As kubectl's `--validate` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Warn => "warn",
            Self::Ignore => "ignore",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    pub mode: Mode,
    /// `None` for the name that kubectl uses in this mode.
    pub manager: Option<String>,
    pub force: bool,
    pub subresource: Option<Subresource>,
    /// Whether kubectl's move from client-side to server-side ownership takes place.
    pub migrate: bool,
    /// `None` for what kubectl asks for in this mode.
    pub validate: Option<FieldValidation>,
    /// Skips validation and feature gates, for made-up values that only illustrate a merge.
    pub unchecked: bool,
    /// Helm sends it. Client-side, it goes by the last release, and not by an annotation.
    pub helm: Option<helm::Release>,
}

impl Options {
    /// As `--as` takes it.
    pub fn mode_name(&self) -> &'static str {
        if self.helm.is_some() { "helm" } else { self.mode.name() }
    }

    /// What the mode is called in a sentence.
    pub fn mode_title(&self) -> &'static str {
        if self.helm.is_some() && self.mode == Mode::ClientSide {
            "three-way merge"
        } else {
            self.mode.title()
        }
    }

    pub fn field_validation(&self) -> FieldValidation {
        // `kubectl patch` has no such flag, and so gets the server's default.
        let usual =
            if self.mode.is_patch() { FieldValidation::Warn } else { FieldValidation::Strict };
        self.validate.unwrap_or(usual)
    }

    pub fn manager_name(&self, creates: bool) -> &str {
        match (self.manager.as_deref(), self.mode) {
            (Some(""), _) => "unknown",
            (Some(name), _) => name,
            (None, Mode::ServerSide | Mode::Structured) => "kubectl",
            (None, Mode::ClientSide) => "kubectl-client-side-apply",
            (None, Mode::Update) if creates => "kubectl-create",
            (None, Mode::Update) => "kubectl-replace",
            (None, Mode::Strategic | Mode::Merge | Mode::Json) => "kubectl-patch",
        }
    }
}
