//! Whom to trust and which certificate to show, where kubectl accepts more than rustls does alone.

use std::sync::{Arc, LazyLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, InconsistentKeys, RootCertStore,
    SignatureScheme,
};

#[expect(deprecated, reason = "ring has no post-quantum ciphers, but is far lighter than aws-lc")]
static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(crypto::ring::default_provider()));

/// Read on first use, since that is slow, and a machine may have none.
static SYSTEM: LazyLock<Result<rustls_platform_verifier::Verifier, Error>> =
    LazyLock::new(|| rustls_platform_verifier::Verifier::new(Arc::clone(&PROVIDER)));

/// Which certificates a server may show.
#[derive(Debug, Clone)]
pub enum Trust {
    /// `insecure-skip-tls-verify`.
    Any,
    System,
    Stated {
        certificates: Vec<CertificateDer<'static>>,
        verifier: Arc<WebPkiServerVerifier>,
    },
}

/// A client certificate with its chain, and its key, in PEM.
#[derive(Clone, PartialEq, Eq)]
pub struct Identity {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

pub fn config(trust: &Trust, identity: Option<&Identity>) -> Result<ClientConfig, String> {
    let builder = ClientConfig::builder_with_provider(Arc::clone(&PROVIDER))
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust.clone()));
    let Some(identity) = identity else { return Ok(builder.with_no_client_auth()) };
    Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity.certified()?))))
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

impl Identity {
    fn certified(&self) -> Result<CertifiedKey, String> {
        let chain = certificates(&self.certificate);
        if chain.is_empty() {
            return Err("the client certificate is not in PEM".into());
        }
        let key = PrivateKeyDer::from_pem_slice(&self.key);
        let key = key.map_err(|_| "the client key is not in PEM, or is encrypted")?;
        let key = PROVIDER.key_provider.load_private_key(key).map_err(|_| {
            "the client key is not RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519; \
             use such a key, or go through `kubectl proxy`"
        })?;
        // rustls cannot read an X.509 v1 certificate, but has no need to: the server judges it.
        let certified = CertifiedKey::new(chain, key);
        if certified.keys_match() == Err(InconsistentKeys::KeyMismatch.into()) {
            return Err("the client key does not belong to the client certificate".into());
        }
        Ok(certified)
    }
}

impl Trust {
    /// The certificates of a PEM file, or without one the system's. An error names `field`.
    pub fn of(field: &str, pem: Option<&[u8]>) -> Result<Self, String> {
        let Some(pem) = pem.filter(|pem| !pem.is_empty()) else { return Ok(Self::System) };
        let (certificates, mut roots) = (certificates(pem), RootCertStore::empty());
        roots.add_parsable_certificates(certificates.clone());
        let verifier =
            WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&PROVIDER))
                .build();
        let verifier = verifier.map_err(|_| format!("{field} holds no certificate in PEM"))?;
        Ok(Self::Stated { certificates, verifier })
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self {
            Self::Any => Ok(ServerCertVerified::assertion()),
            Self::System => {
                let system = SYSTEM.as_ref().map_err(Clone::clone)?;
                system.verify_server_cert(shown, chain, name, ocsp, now)
            }
            Self::Stated { certificates, verifier } => {
                match verifier.verify_server_cert(shown, chain, name, ocsp, now) {
                    // The user trusts these very bytes, so they need no issuer. Their dates were
                    // checked before either of these complaints could arise; their name was not.
                    Err(Error::InvalidCertificate(flaw))
                        if certificates.contains(shown)
                            && (flaw == CertificateError::UnknownIssuer || is_authority(&flaw)) =>
                    {
                        verify_server_name(&ParsedCertificate::try_from(shown)?, name)?;
                        Ok(ServerCertVerified::assertion())
                    }
                    verdict => verdict,
                }
            }
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if matches!(self, Self::Any) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &PROVIDER.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, shown, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if matches!(self, Self::Any) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &PROVIDER.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, shown, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}

/// Whether the complaint is that the server's own certificate says `CA:TRUE`.
fn is_authority(flaw: &CertificateError) -> bool {
    let CertificateError::Other(other) = flaw else { return false };
    other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
}

/// Why a handshake failed, and a way out.
pub fn explain(error: &Error) -> String {
    use CertificateError::{NotValidForName, NotValidForNameContext, UnknownIssuer};
    use rustls::AlertDescription::HandshakeFailure;
    match error {
        Error::InvalidCertificate(UnknownIssuer) => {
            "no trusted authority signed its certificate; name the one that did in the kubeconfig"
                .into()
        }
        Error::InvalidCertificate(flaw) if is_authority(flaw) => {
            "its certificate is itself an authority (CA:TRUE); add that very certificate to \
             certificate-authority, or go through `kubectl proxy`"
                .into()
        }
        Error::InvalidCertificate(flaw @ (NotValidForName | NotValidForNameContext { .. })) => {
            format!("{flaw}; state one of its names as tls-server-name")
        }
        Error::InvalidMessage(_) => {
            "it does not speak TLS; should its URL start with http://?".into()
        }
        Error::AlertReceived(HandshakeFailure) | Error::PeerIncompatible(_) => format!(
            "{error}; it may want a client certificate, or have a kind of key or cipher that \
             fieldguide lacks, such as P-521. If kubectl connects, go through `kubectl proxy`"
        ),
        _ => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Self-signed with `CA:TRUE`, for own.example, and valid for most of 2027.
    const OWN: &str = "\
-----BEGIN CERTIFICATE-----
MIIBiTCCAS+gAwIBAgIUIOi7cvE/+DYUPHCWyinxFjjeKRswCgYIKoZIzj0EAwIw
DjEMMAoGA1UEAwwDb3duMB4XDTI2MTIyNjA1MjAyMFoXDTI3MTIyNjA1MjAyMFow
DjEMMAoGA1UEAwwDb3duMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEGPfwHtiO
5JPlU0ypqOW8t3X1riZx1xP5grAPUPyNr016/6kUJJkLhPi/1a90tTpxMOVDzhvF
wfGGF0YbCnYfyqNrMGkwHQYDVR0OBBYEFOz6m0ZdorUr4yk237OVAEDPDMS9MB8G
A1UdIwQYMBaAFOz6m0ZdorUr4yk237OVAEDPDMS9MA8GA1UdEwEB/wQFMAMBAf8w
FgYDVR0RBA8wDYILb3duLmV4YW1wbGUwCgYIKoZIzj0EAwIDSAAwRQIhAN/ad6ex
LNTRrd7hkCT6DIZgn4n34w/VmpeFGJedlZqQAiB+dotXa2Yh13EIXeUSBJOi1e9V
+vpy+omnKHZ9G72Y8g==
-----END CERTIFICATE-----";

    #[test]
    fn a_certificate_that_is_its_own_authority_still_needs_its_name_and_dates() {
        let trust = Trust::of("", Some(OWN.as_bytes())).unwrap();
        let is_accepted = |name, year: u64| {
            let midsummer = Duration::from_hours(((year - 1970) * 365 + 190) * 24);
            let (name, now) =
                (ServerName::try_from(name).unwrap(), UnixTime::since_unix_epoch(midsummer));
            trust.verify_server_cert(&certificates(OWN.as_bytes())[0], &[], &name, &[], now).is_ok()
        };
        assert!(is_accepted("own.example", 2027));
        assert!(!is_accepted("other.example", 2027));
        assert!(!is_accepted("own.example", 2026) && !is_accepted("own.example", 2028));
    }
}
