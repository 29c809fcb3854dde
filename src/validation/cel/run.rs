//! Runs an expression, and tells the errors that the server has too from those that are ours.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cel::common::types::{CelBool, CelString};
use cel::common::value::Val;
use cel::objects::Opaque;
use cel::{Context, ExecutionError, IdedExpr, Value};

use super::{Failure, Operand, Unreadable, compile, library};
use crate::validation::memo::Memo;

/// The most characters or items in one value. A request to the server holds at most 3 MiB.
pub(super) const MOST_ITEMS: usize = 4 << 20;
const TOO_LONG: &str = "it was cut off for taking too long";
const TOO_LARGE: &str = "it was cut off for building too large a value";

/// The time that is left for the expressions of one object.
pub struct Budget(Duration);

impl Default for Budget {
    /// An object has one for its type's rules and one for policies, and both fit in two seconds.
    fn default() -> Self {
        Self(Duration::from_millis(700))
    }
}

/// The run on this thread. The crate's functions get nothing but their arguments.
#[derive(Default)]
struct Run {
    deadline: Option<Instant>,
    /// Why a part had no value here that has one on the server.
    doubt: Option<String>,
}

thread_local! {
    static RUN: RefCell<Run> = RefCell::default();
}

/// Gives up on a part of the expression. The rest may still decide it, as in `… || true`.
pub(super) fn give_up(cause: &str) -> ExecutionError {
    RUN.with_borrow_mut(|run| run.doubt = Some(cause.into()));
    ExecutionError::InternalError(cause.into())
}

pub(super) fn check_size(items: usize) -> Result<(), ExecutionError> {
    if items > MOST_ITEMS { Err(give_up(TOO_LARGE)) } else { Ok(()) }
}

/// Fails if the run is out of time, or the value is too large or stands for a failure.
pub(super) fn check(value: &dyn Val) -> Result<(), ExecutionError> {
    if RUN.with_borrow(|run| run.deadline).is_some_and(|deadline| Instant::now() > deadline) {
        return Err(give_up(TOO_LONG));
    }
    if value.get_type().name() == FAILED
        && let Value::Opaque(opaque) = Value::try_from(value)?
    {
        return Err(match opaque.downcast_ref() {
            Some(Failure::Error(cause)) => library::error(cause),
            Some(Failure::Unchecked(cause)) => give_up(cause),
            None => give_up(FAILED),
        });
    }
    check_size(value.as_sizer().map_or(0, |it| *it.size().inner() as usize))
}

const FAILED: &str = "@failure";

impl Opaque for Failure {
    fn runtime_type_name(&self) -> &str {
        FAILED
    }
}

/// The variables that expressions can use.
pub struct Scope<'p>(Context<'p, 'static>);

impl Scope<'_> {
    pub fn new() -> Self {
        Self(library::root().new_inner_scope())
    }

    pub fn inner(&self) -> Scope<'_> {
        Scope(self.0.new_inner_scope())
    }

    pub fn set(&mut self, name: &str, value: Operand) {
        self.0.add_variable_as_val(name, value.0);
    }

    /// Defines one of a policy's `variables`. If it fails, only what uses it does.
    pub fn define(&mut self, name: &str, source: &str, budget: &mut Budget) {
        let name = format!("variables.{name}");
        match self.run(source, budget) {
            Ok(value) => self.set(&name, value),
            Err(failure) => self.set_failed(&name, failure),
        }
    }

    /// For `namespaceObject` or one of the `variables`, whose uses `rewrite` checks.
    pub fn set_failed(&mut self, name: &str, failure: Failure) {
        self.0.add_variable_from_value(name, Value::Opaque(Arc::new(failure)));
    }

    /// Why the expression has no value, if it has none.
    pub fn failure(&self, source: &str, budget: &mut Budget) -> Option<Failure> {
        self.run(source, budget).err()
    }

    pub fn holds(&self, source: &str, budget: &mut Budget) -> Result<bool, Failure> {
        let value = self.run(source, budget)?.0;
        let answer = value.downcast_ref::<CelBool>().map(|it| *it.inner());
        answer.ok_or_else(|| Failure::Unchecked("its value is neither true nor false".into()))
    }

    /// The value of a `messageExpression`. The server too drops one that is not a line of text.
    pub fn message(&self, source: &str, budget: &mut Budget) -> Option<String> {
        let value = self.run(source, budget).ok()?.0;
        let message = value.downcast_ref::<CelString>()?.inner().trim();
        (!message.is_empty() && message.len() <= 5 << 10 && !message.contains('\n'))
            .then(|| message.into())
    }

    fn run(&self, source: &str, budget: &mut Budget) -> Result<Operand, Failure> {
        static COMPILED: Memo<Result<IdedExpr, Unreadable>> = Memo::new();
        let compiled = COMPILED.get(source, compile);
        let expression = match &*compiled {
            Ok(_) if budget.0.is_zero() => Err("an earlier one used up the time"),
            Ok(expression) => Ok(expression),
            Err(unreadable) => Err(unreadable.cause()),
        };
        let expression = expression.map_err(|cause| Failure::Unchecked(cause.into()))?;

        let deadline = Instant::now() + budget.0;
        RUN.set(Run { deadline: Some(deadline), doubt: None });
        let value = Value::resolve_val(expression, &self.0).map(|it| Operand(it.into_owned()));
        budget.0 = deadline.saturating_duration_since(Instant::now());
        let doubt = RUN.take().doubt;
        value.map_err(|error| doubt.map_or_else(|| classify(error), Failure::Unchecked))
    }
}

fn classify(error: ExecutionError) -> Failure {
    use ExecutionError::*;
    let is_scalar =
        |ty: &String| ["bool", "double", "int", "null_type", "string"].contains(&ty.as_str());
    let is_operator = |function: &str| function.contains('_');
    Failure::Error(match error {
        NoSuchKey(key) => format!("`{key}` is not set"),
        IndexOutOfBounds(_) => "a list has too few items".into(),
        DivisionByZero(_) | RemainderByZero(_) => "it divides by zero".into(),
        Overflow(..) => "a number grows too large".into(),
        FunctionError { function, message } if function.is_empty() => message,
        FunctionError { function, .. } => format!("`{function}` cannot take its value"),
        // A value whose type varies. With other types, it may be our functions that fall short.
        NoSuchOverload(overload)
            if is_operator(overload.function())
                || overload.argument_types().iter().all(is_scalar) =>
        {
            let function = overload.function().trim_matches(['_', '@']);
            format!("`{function}` does not work on {}", overload.argument_types().join(" and "))
        }
        UnsupportedBinaryOperator(_, left, right) => {
            format!("it calculates with {} and {}", left.type_of(), right.type_of())
        }
        UnexpectedType { got, .. } if is_scalar(&got) => format!("it meets an unexpected {got}"),
        UndeclaredReference(name) => return Failure::Unchecked(format!("`{name}` is not known")),
        _ => return Failure::Unchecked("fieldguide cannot evaluate it for these types".into()),
    })
}
