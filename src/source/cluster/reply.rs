//! A server's answer.

use std::time::Duration;

use http::StatusCode;
use http::header::{self, HeaderMap, HeaderName};
use serde::de::DeserializeOwned;

use super::ClusterError;
use super::error::first_line;
use crate::value::Value;

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub(super) server: String,
    pub(super) path: String,
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long to wait, if the server is busy and asks to be tried again.
    pub(super) fn pause(&self) -> Option<Duration> {
        let asked = self.header(header::RETRY_AFTER).and_then(|it| it.trim().parse::<u32>().ok());
        let seconds = match self.status {
            StatusCode::TOO_MANY_REQUESTS => asked.unwrap_or(1),
            status if status.is_server_error() => asked?,
            _ => return None,
        };
        Some(Duration::from_secs(seconds.into()))
    }

    /// The body of a refusal, which is a `Status` unless a proxy wrote it.
    pub fn refusal(&self) -> Value {
        let text =
            || serde_json::json!({"message": first_line(&String::from_utf8_lossy(&self.body))});
        serde_json::from_slice(&self.body).unwrap_or_else(|_| text())
    }

    pub fn error(&self) -> ClusterError {
        let message = first_line(self.refusal()["message"].as_str().unwrap_or_default());
        let (server, path) = (self.server.clone(), self.path.clone());
        ClusterError::Refused { server, path, status: self.status, message }
    }

    /// The body of a success.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, ClusterError> {
        if !self.status.is_success() {
            return Err(self.error());
        }
        serde_json::from_slice(&self.body).map_err(|error| ClusterError::Garbled {
            server: self.server.clone(),
            path: self.path.clone(),
            cause: error.to_string(),
        })
    }
}
