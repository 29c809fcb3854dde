//! An image's reference, as far as its pull policy depends on it.

/// `None` if the reference is not valid, or has only a digest.
pub fn tag(reference: &str) -> Option<&str> {
    let (name, digest) = reference.split_once('@').map_or((reference, None), |(a, b)| (a, Some(b)));
    let (repository, tag) = match name.rsplit_once(':') {
        Some((repository, tag)) if !tag.contains('/') => (repository, Some(tag)),
        _ => (name, None),
    };
    let path = match repository.split_once('/') {
        Some((host, path)) if is_host(host) => path,
        _ => repository,
    };
    let is_valid =
        path.len() <= 255 && path.split('/').all(is_component) && digest.is_none_or(is_digest);
    tag.or(digest.is_none().then_some("latest")).filter(|_| is_valid)
}

fn is_host(text: &str) -> bool {
    let (host, port) = text.split_once(':').unwrap_or((text, "0"));
    let is_label = |label: &str| {
        let is_plain = label.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        is_plain && !label.is_empty() && !label.starts_with('-') && !label.ends_with('-')
    };
    host.split('.').all(is_label) && !port.is_empty() && port.bytes().all(|it| it.is_ascii_digit())
}

fn is_component(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_joint = |it: &str| [".", "_", "__"].contains(&it) || it.bytes().all(|it| it == b'-');
    text.starts_with(is_letter) && text.ends_with(is_letter) && text.split(is_letter).all(is_joint)
}

fn is_digest(text: &str) -> bool {
    let (algorithm, hex) = text.split_once(':').unwrap_or_default();
    [("sha256", 64), ("sha384", 96), ("sha512", 128)].contains(&(algorithm, hex.len()))
        && hex.bytes().all(|it| it.is_ascii_hexdigit() && !it.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_valid_reference_has_a_tag() {
        for (reference, tag) in [
            ("app", Some("latest")),
            ("Example.com:5000/a/b__c", Some("latest")),
            ("example.com/app:1.2", Some("1.2")),
            ("app-", None),
            ("App", None),
            ("example.com//app", None),
            ("app@sha256:12", None),
        ] {
            assert_eq!(super::tag(reference), tag, "{reference}");
        }
    }
}
