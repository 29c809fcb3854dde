//! ValidatingAdmissionPolicies: each binding, with each of its params.

use serde_json::json;

use super::matching::Match;
use super::{Request, Subresource, stored};
use crate::fieldpath::{Path, Step};
use crate::schema::admission::POLICY;
use crate::validation::cel::{self, Budget, Failure, Scope, operand};
use crate::validation::{Findings, Problem, Reason, selects, with_generated_name};
use crate::value::{self, Value, text};

/// What one policy has against a request.
struct Objection {
    path: Path,
    message: String,
    /// Why an expression failed. It may quote the object.
    cause: Option<String>,
}

struct Run<'a> {
    request: &'a Request<'a>,
    name: &'a str,
    spec: &'a Value,
    budget: &'a mut Budget,
    findings: &'a mut Findings,
}

pub fn admit(request: &Request, findings: &mut Findings) {
    let (mut budget, mut scope) = (Budget::default(), None);
    for policy in request.admission.registered(POLICY) {
        let (name, spec) = (text(&policy["metadata"]["name"]), &policy["spec"]);
        let by_policy = request.matches(&spec["matchConstraints"]);
        if by_policy == Match::No
            || value::items(&spec["matchConstraints"]["resourceRules"]).is_empty()
        {
            continue;
        }
        let mut run = Run { request, name, spec, budget: &mut budget, findings };
        for binding in request.admission.bindings_of(policy) {
            match request.matches(&binding["spec"]["matchResources"]).min(by_policy.clone()) {
                Match::No => {}
                Match::Unchecked(cause) => run.give_up(&cause),
                Match::Yes => {
                    run.binding(&binding["spec"], scope.get_or_insert_with(|| scope_of(request)))
                }
            }
        }
    }
}

/// Whether one of a webhook's match conditions is false.
pub fn is_ruled_out(request: &Request, webhook: &Value) -> bool {
    let conditions = value::items(&webhook["matchConditions"]);
    !conditions.is_empty()
        && meets(conditions, &scope_of(request), &mut Budget::default()) == Ok(false)
}

/// One that is false outweighs those that fail.
fn meets(conditions: &[Value], scope: &Scope, budget: &mut Budget) -> Result<bool, Failure> {
    let mut outcome = Ok(true);
    for condition in conditions {
        match scope.holds(text(&condition["expression"]), budget) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(_) if matches!(outcome, Err(Failure::Unchecked(_))) => {}
            Err(failure) => outcome = Err(failure),
        }
    }
    outcome
}

fn scope_of(request: &Request) -> Scope<'static> {
    let Request { kind, resource, old, namespace, .. } = request;
    let mut object = with_generated_name(request.object).into_owned();
    if let Some(namespace) = namespace {
        object["metadata"]["namespace"] = (*namespace).into();
    }
    if request.is("", "Pod") && object["spec"]["serviceAccountName"].is_null() {
        object["spec"]["serviceAccountName"] = "default".into();
    }
    let of_kind = json!({"group": kind.group, "version": kind.version, "kind": kind.name});
    let of_resource =
        json!({"group": kind.group, "version": kind.version, "resource": resource.plural});
    let name = &object["metadata"]["name"];
    let mut about = json!({
        "kind": of_kind, "requestKind": of_kind, "resource": of_resource, "requestResource": of_resource,
        "operation": request.operation(), "name": name, "dryRun": false,
        "namespace": if request.is("", "Namespace") { name.as_str() } else { *namespace },
        "subResource": request.subresource.map(Subresource::name),
        "requestSubResource": request.subresource.map(Subresource::name),
    });
    value::as_map(&mut about).retain(|_, it| !it.is_null());

    let mut scope = Scope::new();
    scope.set("object", operand(None, &object));
    scope.set("oldObject", operand(None, old.unwrap_or(&Value::Null)));
    scope.set("request", operand(None, &about));
    scope
}

/// The fields that the server has filled in by now, with values that cannot be known here.
fn assigned_fields(request: &Request) -> Vec<&'static str> {
    let spec = &request.object["spec"];
    let mut fields = vec!["request.options", "request.uid", "managedFields", "metadata.generation"];
    if request.old.is_none() {
        fields.extend(["metadata.uid", "creationTimestamp"]);
    }
    if request.is("", "Service") {
        let has_node_ports = spec["type"] == "NodePort" || spec["type"] == "LoadBalancer";
        let lacks_one = value::items(&spec["ports"]).iter().any(|it| it["nodePort"].is_null());
        fields.extend((has_node_ports && lacks_one).then_some("nodePort"));
        fields.extend(spec["clusterIP"].is_null().then_some("clusterIP"));
        fields.extend(spec["ipFamilies"].is_null().then_some("ipFamilies"));
    }
    fields
}

impl Run<'_> {
    fn give_up(&mut self, cause: &str) {
        let note = format!("the policy {}, since {cause}", self.name);
        if !self.findings.unchecked.contains(&note) {
            self.findings.unchecked.push(note);
        }
    }

    fn fails_closed(&self) -> bool {
        self.spec["failurePolicy"] != "Ignore"
    }

    fn binding(&mut self, binding: &Value, scope: &Scope) {
        let params = match self.params(&binding["paramRef"]) {
            Ok(params) => params,
            Err(Failure::Unchecked(cause)) => return self.give_up(&cause),
            Err(Failure::Error(_)) if !self.fails_closed() => return,
            // This denies even where the binding only warns.
            Err(Failure::Error(message)) => {
                return self.object(Objection { path: Path::new(), message, cause: None }, true);
            }
        };
        let has_action = |action: &str| {
            value::items(&binding["validationActions"]).iter().any(|it| it == action)
        };
        for param in params.iter().filter(|_| has_action("Deny") || has_action("Warn")) {
            let mut scope = scope.inner();
            scope.set("params", operand(None, param));
            for objection in self.evaluate(scope) {
                self.object(objection, has_action("Deny"));
            }
        }
    }

    fn object(&mut self, Objection { path, message, cause }: Objection, denies: bool) {
        let (verb, list) = match denies {
            true => ("denies this", &mut self.findings.problems),
            false => ("warns", &mut self.findings.warnings),
        };
        let problem = Problem::new(
            &path,
            Reason::Denied,
            format!("the policy {} {verb}: {message}", self.name),
        );
        let problem = Problem { found: cause.map(|cause| format!("since {cause}")), ..problem };
        if !list.contains(&problem) {
            list.push(problem);
        }
    }

    /// A policy without params runs once, with null.
    fn params(&self, reference: &Value) -> Result<Vec<Value>, Failure> {
        let Request { admission, server, namespace, .. } = *self.request;
        let [version, kind] = ["apiVersion", "kind"].map(|key| text(&self.spec["paramKind"][key]));
        if kind.is_empty() || reference.is_null() {
            return Ok(vec![Value::Null]);
        }
        let candidates = admission.objects(version, kind);
        let candidates =
            candidates.ok_or_else(|| Failure::Unchecked(format!("its {kind} is not known")))?;
        let namespace = reference["namespace"].as_str().filter(|it| !it.is_empty()).or(namespace);
        let is_meant = |param: &&Value| {
            let metadata = &param["metadata"];
            let is_chosen = match text(&reference["name"]) {
                "" => selects(&reference["selector"], &metadata["labels"]),
                name => metadata["name"] == name,
            };
            is_chosen
                && (metadata["namespace"].is_null() || metadata["namespace"].as_str() == namespace)
        };
        let params: Vec<_> =
            candidates.iter().filter(is_meant).map(|it| stored(server, it).into_owned()).collect();
        if params.is_empty() && reference["parameterNotFoundAction"] != "Allow" {
            return Err(Failure::Error(format!("its binding finds no {kind} for its params")));
        }
        Ok(params)
    }

    fn evaluate(&mut self, mut scope: Scope) -> Vec<Objection> {
        // Match conditions are not shown the namespace.
        scope.set("namespaceObject", operand(None, &Value::Null));
        match meets(value::items(&self.spec["matchConditions"]), &scope, self.budget) {
            Ok(true) => {}
            Ok(false) => return Vec::new(),
            Err(failure) => return Vec::from_iter(self.failed("a match condition", failure)),
        }
        match &self.request.namespace_object {
            Some(namespace) => scope.set("namespaceObject", operand(None, namespace)),
            None if self.request.namespace.is_some() => {
                scope.set_failed(
                    "namespaceObject",
                    Failure::Unchecked(self.request.unknown_namespace()),
                );
            }
            None => {}
        }
        for variable in value::items(&self.spec["variables"]) {
            scope.define(text(&variable["name"]), text(&variable["expression"]), self.budget);
        }
        let validations = value::items(&self.spec["validations"]).iter();
        let mut objections: Vec<_> =
            validations.filter_map(|it| self.validate(it, &scope)).collect();
        for annotation in value::items(&self.spec["auditAnnotations"]) {
            // What only goes to the audit log is worth no note.
            if let Some(failure @ Failure::Error(_)) =
                scope.failure(text(&annotation["valueExpression"]), self.budget)
            {
                objections.extend(self.failed("an audit annotation", failure));
            }
        }
        objections
    }

    fn validate(&mut self, validation: &Value, scope: &Scope) -> Option<Objection> {
        let expression = text(&validation["expression"]);
        let sources = self.with_variables(expression);
        let mut assigned = assigned_fields(self.request).into_iter();
        if let Some(field) = assigned.find(|field| sources.iter().any(|it| it.contains(field))) {
            self.give_up(&format!("the server fills in {field}"));
            return None;
        }
        let shown = format!("`{}`", cel::one_line(expression));
        let objection = match scope.holds(expression, self.budget) {
            Ok(true) => return None,
            Ok(false) => {
                // A computed message can quote any value.
                let has_secret =
                    self.request.is("", "Secret") || self.spec["paramKind"]["kind"] == "Secret";
                let computed = validation["messageExpression"].as_str().filter(|_| !has_secret);
                let computed = computed.and_then(|it| scope.message(it, self.budget));
                let stated =
                    validation["message"].as_str().map(cel::one_line).filter(|it| !it.is_empty());
                let message = computed.or(stated).unwrap_or_else(|| format!("{shown} must hold"));
                Objection { path: Path::new(), message, cause: None }
            }
            Err(failure) => self.failed(&shown, failure)?,
        };
        Some(Objection { path: self.subject_of(&sources), ..objection })
    }

    fn failed(&mut self, what: &str, failure: Failure) -> Option<Objection> {
        match failure {
            Failure::Error(cause) if self.fails_closed() => {
                let message = format!("{what} cannot be evaluated");
                return Some(Objection { path: Path::new(), message, cause: Some(cause) });
            }
            Failure::Error(_) => {}
            Failure::Unchecked(cause) => self.give_up(&cause),
        }
        None
    }

    /// The expression, and those of the variables that it needs.
    fn with_variables(&self, expression: &str) -> Vec<String> {
        let mut sources = vec![expression.to_owned()];
        // A variable can use only those before it.
        for variable in value::items(&self.spec["variables"]).iter().rev() {
            let name = format!("variables.{}", text(&variable["name"]));
            if sources.iter().any(|it| it.contains(&name)) {
                sources.push(text(&variable["expression"]).into());
            }
        }
        sources
    }

    /// The deepest field of the object that the first source to name one reads.
    fn subject_of(&self, sources: &[String]) -> Path {
        let present = |names: cel::FieldPath| {
            let (mut path, mut at) = (Path::new(), self.request.object);
            for name in names.into_iter().map_while(|it| it) {
                let Some(inner) = at.get(&name) else { break };
                at = inner;
                path.push(Step::field(&name));
            }
            path
        };
        let deepest = |source: &String| {
            let paths = cel::mentioned_fields(source, "object").into_iter().map(present);
            paths.rev().max_by_key(Path::len).filter(|it| !it.is_empty())
        };
        sources.iter().find_map(deepest).unwrap_or_default()
    }
}
