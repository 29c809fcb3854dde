//! ConfigMaps and Secrets.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::prelude::*;

const MAX_BYTES: usize = 1 << 20;
const FROZEN: &[When] = &[Was("immutable", &["true"])];
const NEW_OBJECT: &str = "create one with another name and point its users at that, or delete this one and create it again";
const TLS: &[When] = &[Is("type", &["kubernetes.io/tls"])];

pub const TABLE: Table = &[
    (
        &["core.v1.ConfigMap", "core.v1.Secret"],
        &[
            keys("data", DATA_KEY),
            keys("binaryData", DATA_KEY),
            finds("data", "may hold at most 1 MiB in all", oversized),
            immutable("data").when(FROZEN).mend(NEW_OBJECT),
            immutable("binaryData").when(FROZEN).mend(NEW_OBJECT),
            immutable("immutable").when(FROZEN).mend(NEW_OBJECT),
        ],
    ),
    (
        &["core.v1.ConfigMap"],
        &[finds("data", "may share no key with binaryData", |it| {
            value::entries(&it.new["data"])
                .filter(|(key, _)| it.new["binaryData"].get(key).is_some())
                .map(|(_, it)| it)
                .collect()
        })],
    ),
    (
        &["core.v1.Secret"],
        &[
            immutable("type"),
            finds("data", "needs tls.crt and tls.key", |it| {
                unless(it, has(it, "tls.crt") && has(it, "tls.key"))
            })
            .when(TLS)
            .blames("data"),
            finds(
                "data",
                "tls.crt and tls.key should be a certificate and its key, in PEM",
                odd_pem,
            )
            .when(TLS)
            .warns()
            .since(33),
            finds("data", "needs username or password", |it| {
                unless(it, has(it, "username") || has(it, "password"))
            })
            .when(&[Is("type", &["kubernetes.io/basic-auth"])])
            .blames("data"),
            finds("data", "needs ssh-privatekey", |it| {
                unless(it, is_set(&it.new["data"]["ssh-privatekey"]))
            })
            .when(&[Is("type", &["kubernetes.io/ssh-auth"])])
            .blames("data"),
            finds("data", "needs .dockerconfigjson, with a JSON object in it", |it| {
                unless(it, holds_json(it, ".dockerconfigjson"))
            })
            .when(&[Is("type", &["kubernetes.io/dockerconfigjson"])])
            .blames("data"),
            finds("data", "needs .dockercfg, with a JSON object in it", |it| {
                unless(it, holds_json(it, ".dockercfg"))
            })
            .when(&[Is("type", &["kubernetes.io/dockercfg"])])
            .blames("data"),
            holds("metadata", "needs the annotation kubernetes.io/service-account.name", |it| {
                is_set(&it.value["annotations"]["kubernetes.io/service-account.name"])
            })
            .when(&[Is("type", &["kubernetes.io/service-account-token"])])
            .blames("metadata.annotations"),
        ],
    ),
];

pub fn decoded(base64: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(value::text(base64)).unwrap_or_default()
}

/// Whether the bytes have a PEM block whose label ends with `label`.
pub fn has_pem(bytes: &[u8], label: &str) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let has = |edge: &str| {
        text.lines()
            .any(|it| it.starts_with(edge) && it.trim_end().ends_with(&format!("{label}-----")))
    };
    has("-----BEGIN ") && has("-----END ")
}

/// Blames the object's data, or the object if it has none.
fn unless<'v>(object: &Owner<'v>, is_fine: bool) -> Vec<&'v Value> {
    if is_fine { Vec::new() } else { vec![object.new.get("data").unwrap_or(object.new)] }
}

fn has(secret: &Owner, key: &str) -> bool {
    secret.new["data"].get(key).is_some()
}

fn holds_json(secret: &Owner, key: &str) -> bool {
    let json = serde_json::from_slice::<Value>(&decoded(&secret.new["data"][key]));
    json.is_ok_and(|it| it.is_object() || it.is_null())
}

fn odd_pem<'v>(secret: &Owner<'v>) -> Vec<&'v Value> {
    let is_pem = |key: &str, label| has_pem(&decoded(&secret.new["data"][key]), label);
    unless(secret, is_pem("tls.crt", "CERTIFICATE") && is_pem("tls.key", "PRIVATE KEY"))
}

fn oversized<'v>(object: &Owner<'v>) -> Vec<&'v Value> {
    let size = |field: &str, is_encoded: bool| -> usize {
        let texts = value::children(&object.new[field]).map(value::text);
        texts
            .map(|it| if is_encoded { it.trim_end_matches('=').len() * 3 / 4 } else { it.len() })
            .sum()
    };
    unless(object, size("data", object.kind() == "Secret") + size("binaryData", true) <= MAX_BYTES)
}
