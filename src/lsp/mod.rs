//! The language server: `validate`, the details and the snippets' placeholders, for an editor.

mod completion;
mod diagnostics;
mod hover;
mod positions;
mod workspace;

use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{InitializeParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::workspace::Workspace;
use crate::query::repository::{self, Skip};
use crate::query::validate::Setting;
use crate::schema::Schema;
use crate::source::{self, Source};
use crate::value::Input;

enum Event {
    Editor(Message),
    EditorLeft,
    Loaded(Result<Workspace, String>),
}

/// A file that is open in the editor.
struct Buffer {
    input: Input,
    version: i32,
    /// How it is judged, or why it is not.
    setting: Result<Setting, Skip>,
    /// The editor has not been told its problems yet.
    is_stale: bool,
}

struct Server {
    connection: Connection,
    /// The bundled release stands in until the source is loaded.
    workspace: Workspace,
    is_loading: bool,
    buffers: HashMap<Url, Buffer>,
    reload: Sender<()>,
    takes_snippets: bool,
    is_shut_down: bool,
}

/// Serves one editor on stdin and stdout, until that leaves.
pub fn serve(source: Source) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    let params: InitializeParams = serde_json::from_value(params)?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
        "completionProvider": {"triggerCharacters": [" "]},
        "hoverProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    });
    let about = json!({"name": "fieldguide", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": about}))
        .map_err(io::Error::other)?;

    let (sender, events) = mpsc::channel();
    let (messages, from_editor) = (connection.receiver.clone(), sender.clone());
    std::thread::spawn(move || {
        messages.iter().for_each(|message| drop(from_editor.send(Event::Editor(message))));
        drop(from_editor.send(Event::EditorLeft));
    });
    let release = match &source.base {
        source::Base::Release(release) => release.clone(),
        source::Base::Cluster(_) => None,
    };
    let schema = Arc::new(source::load(release.as_deref(), &[]).map_err(io::Error::other)?);
    // Against the wrong types, the first diagnostics would be false alarms.
    let is_loading = source.cluster().is_some() || !source.files.is_empty();
    let completion =
        params.capabilities.text_document.as_ref().and_then(|it| it.completion.as_ref());
    let takes_snippets =
        completion.and_then(|it| it.completion_item.as_ref()?.snippet_support) == Some(true);
    let reload = workspace::follow(source, workspace::folders(&params), move |it| {
        sender.send(Event::Loaded(it)).is_ok()
    })?;
    let workspace = Workspace {
        schema,
        repository_settings: HashMap::new(),
        has_variables: false,
        warnings: Vec::new(),
    };
    let mut server = Server {
        connection,
        workspace,
        is_loading,
        buffers: HashMap::new(),
        reload,
        takes_snippets,
        is_shut_down: false,
    };
    server.run(&events);
    let is_shut_down = server.is_shut_down;
    drop(server);
    threads.join()?;
    if is_shut_down {
        Ok(())
    } else {
        Err(io::Error::other("the editor left without shutting the server down"))
    }
}

impl Server {
    fn run(&mut self, events: &Receiver<Event>) {
        loop {
            // Typing is caught up with before anything is checked.
            let event = events.try_recv().or_else(|_| {
                self.publish();
                events.recv()
            });
            match event {
                Ok(Event::Editor(Message::Request(request))) => self.answer(request),
                Ok(Event::Editor(Message::Notification(it))) if it.method != told::Exit::METHOD => {
                    drop(self.note(it))
                }
                Ok(Event::Editor(Message::Response(_))) => {}
                Ok(Event::Loaded(loaded)) => self.adopt(loaded),
                _ => return,
            }
        }
    }

    fn tell<N: told::Notification>(&self, params: N::Params) {
        let _ = self.connection.sender.send(Notification::new(N::METHOD.into(), params).into());
    }

    fn adopt(&mut self, loaded: Result<Workspace, String>) {
        let warnings =
            loaded.as_ref().map_or_else(|error| vec![error.clone()], |it| it.warnings.clone());
        for message in warnings.iter().filter(|it| !self.workspace.warnings.contains(it)) {
            self.tell::<told::ShowMessage>(ShowMessageParams {
                typ: MessageType::WARNING,
                message: message.clone(),
            });
        }
        if let Ok(workspace) = loaded {
            self.workspace = workspace;
        }
        (self.workspace.warnings, self.is_loading) = (warnings, false);
        for (uri, buffer) in std::mem::take(&mut self.buffers) {
            self.open(uri, buffer.version, buffer.input.text);
        }
    }

    fn open(&mut self, uri: Url, version: i32, text: String) {
        let path = uri.to_file_path().unwrap_or_default();
        let input = Input::new(uri.as_str(), text);
        let setting =
            repository::setting_of(&path, &input).map(|own| self.workspace.setting(&path, own));
        self.buffers.insert(uri, Buffer { input, version, setting, is_stale: true });
    }

    fn note(
        &mut self,
        Notification { method, params }: Notification,
    ) -> Result<(), serde_json::Error> {
        match method.as_str() {
            told::DidOpenTextDocument::METHOD => {
                let lsp_types::DidOpenTextDocumentParams { text_document: it } =
                    serde_json::from_value(params)?;
                self.open(it.uri, it.version, it.text);
            }
            told::DidChangeTextDocument::METHOD => {
                let lsp_types::DidChangeTextDocumentParams {
                    text_document: it,
                    mut content_changes,
                } = serde_json::from_value(params)?;
                if let Some(change) = content_changes.pop() {
                    self.open(it.uri, it.version, change.text);
                }
            }
            told::DidCloseTextDocument::METHOD => {
                let lsp_types::DidCloseTextDocumentParams { text_document: it } =
                    serde_json::from_value(params)?;
                self.buffers.remove(&it.uri);
                self.tell::<told::PublishDiagnostics>(PublishDiagnosticsParams::new(
                    it.uri,
                    Vec::new(),
                    None,
                ));
            }
            told::DidSaveTextDocument::METHOD => drop(self.reload.send(())),
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) {
        let mut all = Vec::new();
        for (uri, buffer) in
            self.buffers.iter_mut().filter(|(_, it)| it.is_stale && !self.is_loading)
        {
            buffer.is_stale = false;
            let found =
                catch_unwind(AssertUnwindSafe(|| diagnostics::of(&self.workspace.schema, buffer)));
            all.push(PublishDiagnosticsParams::new(
                uri.clone(),
                found.unwrap_or_default(),
                Some(buffer.version),
            ));
        }
        all.into_iter().for_each(|params| self.tell::<told::PublishDiagnostics>(params));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = match method.as_str() {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            asked::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            asked::Completion::METHOD => {
                self.about(params, |schema, buffer, it: lsp_types::TextDocumentPositionParams| {
                    completion::at(schema, buffer, it.position, self.takes_snippets)
                })
            }
            asked::HoverRequest::METHOD => {
                self.about(params, |schema, buffer, it: lsp_types::TextDocumentPositionParams| {
                    hover::at(schema, buffer, it.position)
                })
            }
            asked::CodeActionRequest::METHOD => self.about(params, diagnostics::fixes),
            _ => Err((ErrorCode::MethodNotFound, format!("fieldguide does not answer {method}"))),
        };
        let response = match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        let _ = self.connection.sender.send(response.into());
    }

    /// Answers a request about one buffer. A fault in that costs the editor only this answer.
    fn about<P: DeserializeOwned, R: Serialize>(
        &self,
        params: Value,
        answer: impl FnOnce(&Schema, &Buffer, P) -> R,
    ) -> Result<Value, (ErrorCode, String)> {
        let uri = params["textDocument"]["uri"].as_str().and_then(|it| it.parse::<Url>().ok());
        let params = serde_json::from_value(params)
            .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        let Some(buffer) = uri.and_then(|it| self.buffers.get(&it)) else { return Ok(Value::Null) };
        let answer = catch_unwind(AssertUnwindSafe(|| {
            json!(answer(&self.workspace.schema, buffer, params))
        }));
        answer.map_err(|_| (ErrorCode::InternalError, "fieldguide failed on this text".into()))
    }
}

/// For the fuzzer: each request, at the ends and in the middle of a text's first lines.
#[cfg(any(fuzzing, test))]
pub fn try_everywhere(schema: &Schema, text: &str) {
    let setting = Ok(Setting::default());
    let buffer = Buffer { input: Input::new("", text), version: 0, setting, is_stale: true };
    diagnostics::of(schema, &buffer);
    for (line, content) in (0..12).zip(text.lines()) {
        for column in [content.len() / 2, content.len()] {
            let position = lsp_types::Position::new(line, column as u32);
            completion::at(schema, &buffer, position, line % 2 == 0);
            hover::at(schema, &buffer, position);
        }
    }
}
