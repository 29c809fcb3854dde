//! CEL as Kubernetes has it, on the evaluator of the `cel` crate. An expression is compiled when an
//! object first reaches it.

mod fields;
mod library;
mod operand;
mod rewrite;
mod run;

use cel::IdedExpr;
use cel::parser::PrattParser;

pub use fields::{FieldPath, fixed_fields, mentioned_fields, unknown_variables};
pub use operand::{Operand, operand};
pub use rewrite::is_reserved;
pub use run::{Budget, Scope};

/// The server's own limit is on the text, at 100,000 characters.
const MOST_NODES: usize = 10_000;
/// Running an expression recurses this deep.
const MOST_LEVELS: usize = 100;

/// Why an expression has no value. Each text completes "since …".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// It fails on the server too. The text may quote the object.
    Error(String),
    /// What the server makes of it is not known.
    Unchecked(String),
}

/// Why an expression cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unreadable {
    /// The line and column of the mistake.
    Syntax(isize, isize),
    TooLarge,
}

/// The expression as it is written, with only the standard macros expanded.
fn parse(source: &str) -> Result<IdedExpr, Unreadable> {
    let parser =
        PrattParser::new().enable_optional_syntax(true).max_expression_node_count(MOST_NODES);
    let mut expression = parser.parse(source).map_err(|errors| match errors.errors.first() {
        Some(error) if !error.msg.contains("limit") => Unreadable::Syntax(error.pos.0, error.pos.1),
        _ => Unreadable::TooLarge,
    })?;
    if is_deeper(&mut expression, MOST_LEVELS) { Err(Unreadable::TooLarge) } else { Ok(expression) }
}

/// The expression as it is run.
fn compile(source: &str) -> Result<IdedExpr, Unreadable> {
    let mut expression = parse(source)?;
    rewrite::rewrite(&mut expression);
    if is_deeper(&mut expression, MOST_LEVELS) { Err(Unreadable::TooLarge) } else { Ok(expression) }
}

impl Unreadable {
    /// Completes "since …".
    fn cause(&self) -> &'static str {
        match self {
            Self::Syntax(..) => "it is not valid CEL",
            Self::TooLarge => "it is too large",
        }
    }
}

/// Why fieldguide could not run the expression, whatever it is given. It completes "since …".
pub fn obstacle(source: &str) -> Option<String> {
    match compile(source) {
        Ok(mut expression) => rewrite::obstacle(&mut expression),
        Err(unreadable) => Some(unreadable.cause().into()),
    }
}

fn is_deeper(expression: &mut IdedExpr, levels: usize) -> bool {
    levels == 0 || rewrite::parts(expression).into_iter().any(|part| is_deeper(part, levels - 1))
}

/// Why the server cannot parse the expression, if it cannot.
pub fn syntax_error(source: &str) -> Option<String> {
    match parse(source) {
        Err(Unreadable::Syntax(1, column)) => Some(format!("is not valid CEL, at column {column}")),
        Err(Unreadable::Syntax(line, column)) => {
            Some(format!("is not valid CEL, at column {column} of its line {line}"))
        }
        _ => None,
    }
}

/// Whether it is a transition rule.
pub fn uses_old_self(source: &str) -> bool {
    source.contains("oldSelf") && !mentioned_fields(source, "oldSelf").is_empty()
}

/// The expression on one line.
pub fn one_line(source: &str) -> String {
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}
