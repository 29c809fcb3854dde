//! The little of Go's syntax that openapi-gen writes: imports, and functions that return a literal.

use std::collections::HashMap;

use super::Fault;
use super::tokens::{Token, tokens};
use crate::value::{self, MAX_DEPTH, Value};

#[derive(Debug, Clone)]
pub enum Expr {
    Literal(Value),
    /// `true`, `nil`, or a constant of another package.
    Name(String),
    /// `T{key: value}` or `T{value}`. The type is empty where Go lets it be left out.
    Composite {
        ty: String,
        elements: Vec<(Option<Expr>, Expr)>,
    },
    /// `name(arguments)`, or `receiver{}.name(arguments)`.
    Call {
        receiver: Option<String>,
        name: String,
        arguments: Vec<Expr>,
    },
}

#[derive(Default)]
pub struct File {
    /// The path of each package, by the name under which the file uses it.
    pub imports: HashMap<String, String>,
    /// What each function returns, and the offset of its name.
    pub functions: HashMap<String, (usize, Expr)>,
}

struct Parser<'t> {
    tokens: std::iter::Peekable<std::vec::IntoIter<(usize, Token<'t>)>>,
    end: usize,
}

pub fn parse(text: &str) -> Result<File, Fault> {
    let mut parser =
        Parser { tokens: tokens(text)?.into_iter().peekable(), end: text.trim_end().len() };
    let (mut file, mut function) = (File::default(), None);
    while let Some((offset, token)) = parser.tokens.next() {
        match token {
            Token::Word("import") => parser.imports(&mut file.imports),
            Token::Word("func") => function = parser.word().map(|name| (name, offset)),
            Token::Word("return") => {
                if let Some((name, offset)) = function.take() {
                    file.functions.insert(name.into(), (offset, parser.expression(0)?));
                }
            }
            _ => {}
        }
    }
    Ok(file)
}

impl<'t> Parser<'t> {
    fn take(&mut self, mark: char) -> bool {
        self.tokens.next_if(|(_, token)| *token == Token::Mark(mark)).is_some()
    }

    fn word(&mut self) -> Option<&'t str> {
        let (_, Token::Word(word)) = *self.tokens.peek()? else { return None };
        self.tokens.next().map(|_| word)
    }

    fn literal(&mut self) -> Option<Value> {
        match self.tokens.next_if(|(_, token)| matches!(token, Token::Literal(_)))? {
            (_, Token::Literal(value)) => Some(value),
            _ => None,
        }
    }

    fn expected(&mut self, what: &str) -> Fault {
        match self.tokens.peek() {
            Some(&(offset, _)) => Fault::new(offset, format!("expected {what}")),
            None => Fault::new(
                self.end,
                "the file stops in the middle of a definition, so it is only a fragment",
            ),
        }
    }

    fn imports(&mut self, imports: &mut HashMap<String, String>) {
        let is_group = self.take('(');
        loop {
            let alias = self.word();
            let Some(Value::String(path)) = self.literal() else { return };
            let name = alias.or(path.rsplit('/').next()).unwrap_or_default();
            imports.insert(name.into(), path.clone());
            if !is_group {
                return;
            }
        }
    }

    fn expression(&mut self, depth: usize) -> Result<Expr, Fault> {
        if depth > MAX_DEPTH {
            return Err(self.expected(&format!("nesting within the limit of {MAX_DEPTH} levels")));
        }
        self.take('&');
        let is_negative = self.take('-');
        if let Some(mut literal) = self.literal() {
            while self.take('+') {
                let more = self.literal().ok_or_else(|| self.expected("a string"))?;
                if let Value::String(text) = &mut literal {
                    *text += value::text(&more);
                }
            }
            return Ok(Expr::Literal(if is_negative {
                format!("-{literal}").parse().unwrap_or_default()
            } else {
                literal
            }));
        }
        let name = self.name()?;
        if self.take('(') {
            return self.call(None, name, depth);
        }
        if !self.take('{') {
            return if name.is_empty() {
                Err(self.expected("a value"))
            } else {
                Ok(Expr::Name(name))
            };
        }
        let elements = self.elements('}', depth)?;
        if !self.take('.') {
            return Ok(Expr::Composite { ty: name, elements });
        }
        match self.word().filter(|_| self.take('(')) {
            Some(method) => self.call(Some(name), method.into(), depth),
            None => Err(self.expected("a method call")),
        }
    }

    /// A name or a type, such as `spec.Schema`, `[]string` or `map[string]interface{}`.
    fn name(&mut self) -> Result<String, Fault> {
        let mut name = String::new();
        loop {
            if self.take('[') {
                self.word();
                if !self.take(']') {
                    return Err(self.expected("`]`"));
                }
                name += "[]";
            } else if self.take('.') {
                name += ".";
            } else if let Some(word) =
                (!name.ends_with(char::is_alphanumeric)).then(|| self.word()).flatten()
            {
                name += word;
                if word == "interface" && !(self.take('{') && self.take('}')) {
                    return Err(self.expected("`{}`"));
                }
            } else {
                return Ok(name);
            }
        }
    }

    fn call(
        &mut self,
        receiver: Option<String>,
        name: String,
        depth: usize,
    ) -> Result<Expr, Fault> {
        let arguments = self.elements(')', depth)?.into_iter().map(|(_, value)| value).collect();
        Ok(Expr::Call { receiver, name, arguments })
    }

    fn elements(&mut self, close: char, depth: usize) -> Result<Vec<(Option<Expr>, Expr)>, Fault> {
        let mut elements = Vec::new();
        while !self.take(close) {
            let first = self.expression(depth + 1)?;
            elements.push(match self.take(':') {
                true => (Some(first), self.expression(depth + 1)?),
                false => (None, first),
            });
            if !self.take(',') && self.tokens.peek().is_none_or(|(_, it)| *it != Token::Mark(close))
            {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(elements)
    }
}
