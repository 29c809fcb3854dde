//! Which of several files holds the newest copy of a CRD, going by their paths.

use std::path::Path;

/// In their order: `v2-rc` comes before `v2`, and that before `v2.1`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    PreRelease(String),
    End,
    Text(String),
    /// The count of its digits and the digits, so that it can be of any size.
    Number(usize, String),
}

/// A key that sorts `v1.9.0/crd.yaml` before `v1.10.0/crd.yaml`.
pub fn natural_order(file: &Path) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for name in &file.with_extension("") {
        let runs =
            name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        for run in runs {
            let follows_number = matches!(pieces.last(), Some(Piece::Number(..)));
            pieces.push(piece(&String::from_utf8_lossy(run), follows_number));
        }
        pieces.push(Piece::End);
    }
    pieces
}

fn piece(run: &str, follows_number: bool) -> Piece {
    if run.starts_with(|c: char| c.is_ascii_digit()) {
        let digits = run.trim_start_matches('0');
        return Piece::Number(digits.len(), digits.into());
    }
    let word = run.trim_matches(['-', '.', '_']).to_ascii_lowercase();
    if follows_number && ["alpha", "beta", "pre", "rc"].contains(&word.as_str()) {
        return Piece::PreRelease(word);
    }
    Piece::Text(run.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_sort_as_their_versions_do() {
        let versions =
            "v1.9.0 v1.10 v1.10.0-beta.2 v1.10.0-rc.2 v1.10.0-rc.10 v1.10.0 v1.010.1 v2alpha1 v2";
        for pattern in ["crds/*/crd.yaml", "widget-*.yaml"] {
            let key = |version| natural_order(Path::new(&pattern.replace('*', version)));
            let keys: Vec<_> = versions.split(' ').map(key).collect();
            assert!(keys.is_sorted_by(|a, b| a < b), "{keys:#?}");
        }
    }
}
