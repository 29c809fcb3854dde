//! The functions that Kubernetes adds to CEL. Strings, optionals and some of the list functions come
//! with the crate.

mod lists;
mod network;
mod ordered;
mod text;

use std::sync::{Arc, LazyLock};

use cel::common::types::{CelBool, CelOptional, DYN_TYPE, LIST_TYPE, Type};
use cel::common::value::{CowVal, Val};
use cel::{Context, Env, ExecutionError, FunctionContext, Value, extensions};

use super::run;

type Outcome = Result<Value, ExecutionError>;
/// Gives `None` where no overload takes the arguments. A target is the first of them.
type Library = fn(&str, &[Value]) -> Option<Outcome>;
type Answer<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;
type Function =
    Box<dyn for<'b, 'v> Fn(&mut FunctionContext<'b, 'v>) -> Answer<'b, 'v> + Send + Sync>;

const LIBRARIES: [(&str, Library); 4] = [
    (lists::NAMES, lists::call),
    (network::NAMES, network::call),
    (ordered::NAMES, ordered::call),
    (text::NAMES, text::call),
];

/// Those of the crate, without their prefixes.
const STANDARD: &str = "bool bytes charAt contains distinct double duration dyn endsWith flatten format \
    getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes \
    getMonth getSeconds hasValue indexOf int join lastIndexOf lowerAscii none of ofNonZeroValue quote \
    range replace reverse size slice sort split startsWith string substring timestamp trim type uint \
    upperAscii value";

/// Whether there is an operator or a function with this name, or with this after its prefix.
pub fn has(name: &str) -> bool {
    let all = LIBRARIES.iter().map(|it| it.0).chain([STANDARD]).flat_map(|it| it.split(' '));
    name.starts_with(['_', '@', '!', '-'])
        || all.into_iter().any(|it| it.rsplit('.').next() == Some(name))
}

/// An error that the server has too. The cause completes "since …".
pub fn error(cause: &str) -> ExecutionError {
    ExecutionError::function_error("", cause)
}

pub fn root() -> &'static Context<'static, 'static> {
    static ROOT: LazyLock<Context> = LazyLock::new(|| build().expect("no name is declared twice"));
    &ROOT
}

fn build() -> Result<Context<'static, 'static>, cel::DeclarationError> {
    let mut env = Env::stdlib();
    env.set_error_on_duplicate_map_keys(false);
    env.add_extension(extensions::strings)?;
    env.add_extension(extensions::lists)?;
    env.add_overload("@checked", "checked", vec![DYN_TYPE], checked)?;
    env.add_overload("@has", "has", vec![DYN_TYPE, DYN_TYPE], has_field)?;
    // The crate has functions of these names, so ours have to be overloads of them.
    env.add_member_overload("indexOf", "list_first", LIST_TYPE, vec![DYN_TYPE], |it| {
        apply(lists::call, "indexOf", &it)
    })?;
    env.add_member_overload("lastIndexOf", "list_last", LIST_TYPE, vec![DYN_TYPE], |it| {
        apply(lists::call, "lastIndexOf", &it)
    })?;
    for ty in [network::IP, network::CIDR] {
        env.add_overload("string", ty, vec![Type::new_opaque_type(ty)], |it| {
            apply(network::call, "string", &it)
        })?;
    }
    for ty in [network::IP, network::CIDR, ordered::QUANTITY, ordered::SEMVER] {
        env.add_type(Type::new_opaque_type(ty))?;
    }

    let mut root = Context::with_env(Arc::new(env));
    for (names, library) in LIBRARIES {
        for name in names.split(' ') {
            let function: Function = Box::new(move |call| {
                let arguments: Vec<_> =
                    call.this.take().into_iter().chain(call.args.drain(..)).collect();
                apply(library, name, &arguments)
            });
            root.add_function(name, function)?;
        }
    }
    Ok(root)
}

fn apply<'b, 'v>(library: Library, name: &str, arguments: &[CowVal]) -> Answer<'b, 'v> {
    let values: Result<Vec<_>, _> =
        arguments.iter().map(|it| Value::try_from(it.as_ref())).collect();
    let Some(outcome) = library(name, &values?) else {
        let types = arguments.iter().map(|it| it.get_type().name().into());
        return Err(ExecutionError::no_such_overload(name, types.collect()));
    };
    let value: Box<dyn Val> = outcome?.try_into()?;
    Ok(CowVal::Owned(value))
}

fn checked<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Answer<'b, 'v> {
    run::check(arguments[0].as_ref())?;
    Ok(arguments.swap_remove(0))
}

fn has_field<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Answer<'b, 'v> {
    let holder = match arguments[0].downcast_ref::<CelOptional>() {
        Some(optional) => optional.option(),
        None => Some(arguments[0].as_ref()),
    };
    let has = holder
        .and_then(|it| it.as_indexer())
        .is_some_and(|it| it.get(arguments[1].as_ref()).is_ok());
    Ok(CowVal::owned(CelBool::from(has)))
}

/// One of the libraries' own types.
fn opaque<T: 'static>(value: &Value) -> Option<&T> {
    match value {
        Value::Opaque(opaque) => opaque.downcast_ref(),
        _ => None,
    }
}

fn optional(value: Option<Value>) -> Value {
    use cel::objects::OptionalValue;
    Value::Opaque(Arc::new(value.map_or_else(OptionalValue::none, OptionalValue::of)))
}
