//! The editor's side of the language server protocol, with the real binary on the other.

use std::collections::VecDeque;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::{BINARY, PATIENCE};

pub struct Editor {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Those that came while an answer was awaited.
    unread: VecDeque<Notification>,
    folder: PathBuf,
    /// The file that was opened last.
    pub uri: String,
    count: i32,
}

impl Editor {
    pub fn start(folder: &Path, flags: &str, takes_snippets: bool) -> Self {
        let mut command = Command::new(BINARY);
        command
            .arg("lsp")
            .args(shlex::split(flags).unwrap())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(message);
            }
        });
        let input = child.stdin.take().unwrap();
        let mut editor = Self {
            child,
            input,
            messages,
            unread: VecDeque::new(),
            folder: folder.into(),
            uri: String::new(),
            count: 0,
        };
        let capabilities = json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": takes_snippets}}}});
        editor.ask("initialize", json!({"rootUri": format!("file://{}", folder.display()), "capabilities": capabilities}));
        editor.tell("initialized", json!({}));
        editor
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    /// It fails on an error response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.into(), params.clone()))
            .write(&mut self.input)
            .unwrap();
        loop {
            match self.messages.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => {
                    assert!(response.error.is_none(), "{method} {params}: {response:?}");
                    return response.result.unwrap_or_default();
                }
                Message::Notification(notification) => self.unread.push_back(notification),
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    /// Opens the file, or changes it if it is open, and returns its diagnostics.
    pub fn write(&mut self, name: &str, text: &str) -> Vec<Value> {
        let uri = format!("file://{}", self.folder.join(name).display());
        self.count += 1;
        let document =
            json!({"uri": uri, "version": self.count, "languageId": "yaml", "text": text});
        match std::mem::replace(&mut self.uri, uri) == self.uri {
            true => self.tell(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            ),
            false => self.tell("textDocument/didOpen", json!({"textDocument": document})),
        }
        let version = self.count;
        self.diagnostics(|it| it["version"] == version)
    }

    /// The next ones for the open file that fit.
    pub fn diagnostics(&mut self, fits: impl Fn(&Value) -> bool) -> Vec<Value> {
        loop {
            let next = self.unread.pop_front().map(Message::from);
            if let Message::Notification(it) =
                next.unwrap_or_else(|| self.messages.recv_timeout(PATIENCE).unwrap())
                && it.params["uri"] == self.uri
                && fits(&it.params)
            {
                return it.params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// A request about a place in the open file.
    pub fn at(&mut self, method: &str, line: usize, character: usize) -> Value {
        let position = json!({"line": line, "character": character});
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position, "range": range, "context": {"diagnostics": [], "triggerKind": 1}});
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Returns the server's exit status.
    pub fn leave(&mut self) -> i32 {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
