//! Certificates of the kinds that people make with openssl.

use std::path::Path;
use std::process::Command;

use crate::support::finish;

/// Each is `NAME.crt` with `NAME.key`. A server's certificate is for `NAME.example`.
const SCRIPT: &str = r#"
set -e
curve() { openssl ecparam -genkey -name "$2" -out "$1.key"; }
own() { openssl req -x509 -days 2 -key "$1.key" -subj "/CN=$1" -addext "subjectAltName=$2" -out "$1.crt"; }
signed() {
  name=$1; shift
  openssl req -new -key "$name.key" -subj "/CN=$name/O=system:masters" |
    openssl x509 -req -days 2 -CA ca.crt -CAkey ca.key -CAcreateserial -out "$name.crt" "$@"
}
extended() { printf '%s\n' "$2" "$3" > "$1.ext"; signed "$1" -extfile "$1.ext"; }

for name in ca own client leaf sub issuer; do curve $name prime256v1; done
curve p521 secp521r1
openssl genrsa -out v1.key 2048
own ca DNS:ca.example
own own DNS:own.example
# With no extensions, openssl before 3.2 writes X.509 v1.
signed v1
extended client extendedKeyUsage=clientAuth
extended p521 subjectAltName=DNS:p521.example
extended leaf subjectAltName=DNS:leaf.example
extended sub subjectAltName=DNS:sub.example basicConstraints=CA:TRUE
extended issuer subjectAltName=IP:127.0.0.1
"#;

pub fn make(folder: &Path) {
    let ran = finish(Command::new("sh").args(["-c", SCRIPT]).current_dir(folder), "");
    assert_eq!(ran.status, 0, "{ran:?}");
}
