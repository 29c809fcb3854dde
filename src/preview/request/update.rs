//! Every mode but server-side apply: each makes a whole object, which is then written as an update.

use serde_json::json;

use super::{MANAGED_FIELDS, Record, Refusal, Request};
use crate::merge::managed::{Managers, last_applied};
use crate::merge::patch;
use crate::merge::typed::{self, Duplicates};
use crate::preview::{FieldValidation, Mode, Subresource};
use crate::validation::{Problem, Reason};
use crate::value::{self, Value};

impl Request<'_> {
    /// The whole object that an update or a patch asks for.
    pub(super) fn body(&self, change: Value, record: &mut Record) -> Result<Value, Problem> {
        let root = self.endpoint.root;
        let mut live = record.live.clone();
        live.iter_mut().for_each(|live| record.owners_before.store(live));
        let mut stated = change.clone();
        let mut body = match (self.options.mode, &live) {
            (Mode::ClientSide, _) => self.client_side(&change, live.as_ref(), record)?,
            (Mode::Strategic, Some(live)) => patch::strategic_patch(root, live, &change)?,
            (Mode::Merge, Some(live)) => patch::merge_patch(live, &change),
            (Mode::Json, Some(live)) => {
                stated = patch::json_patch(live, &change)?;
                stated.clone()
            }
            _ => change,
        };
        if let (Some(Subresource::Scale), Some(live)) = (self.options.subresource, live) {
            let scaled = json!({"spec": {"replicas": body["spec"]["replicas"]}});
            body = patch::merge_patch(&live, &scaled);
        }
        value::take(&mut stated, &MANAGED_FIELDS);
        record.stated = Some(stated);
        Ok(body)
    }

    fn client_side(
        &self,
        file: &Value,
        live: Option<&Value>,
        record: &mut Record,
    ) -> Result<Value, Problem> {
        let root = self.endpoint.root;
        let misshapen =
            typed::validate(root, &json!({"metadata": file["metadata"]}), Duplicates::Allowed);
        if let Some(problem) = misshapen.into_iter().find(|it| it.is_wrong_type()) {
            return Err(problem.into());
        }
        let new = last_applied::annotated(file);
        let Some(live) = live else { return Ok(new) };
        let unreadable = |_| {
            Problem::new(&last_applied::path(), Reason::Invalid, "the live annotation is not JSON")
        };
        record.last_applied = last_applied::read(live).transpose().map_err(unreadable)?;
        if record.last_applied.is_none() {
            let note =
                "The live object has no last-applied annotation, so this apply deletes nothing.";
            record.notes.push(note.into());
        }
        let last = record.last_applied.as_ref().unwrap_or(&Value::Null);
        if self.endpoint.is_custom() {
            return Ok(patch::merge_patch(live, &patch::three_way_merge_patch(last, &new, live)));
        }
        Ok(patch::strategic_patch(
            root,
            live,
            &patch::three_way_strategic_patch(root, last, &new, live)?,
        )?)
    }

    pub(super) fn update(&self, mut object: Value, record: &mut Record) -> Result<Value, Refusal> {
        let root = self.endpoint.root;
        if !object.is_object() {
            return Err(Problem::wrong_type(&[], root, &object).into());
        }
        let sent = value::take(&mut object, &MANAGED_FIELDS)
            .filter(|_| self.options.subresource.is_none());
        record.merged = Some(object.clone());
        self.address(&mut object);
        let mut decoded = self.endpoint.decode(&mut object);
        if self.options.field_validation() == FieldValidation::Strict
            || self.endpoint.kind.is_none()
        {
            decoded.problems.append(&mut decoded.unknown);
        }
        let disturbed = decoded.disturbed(root, &object);
        Problem::refuse(decoded.problems)?;
        self.check_identity(&object, record)?;

        let mut managers = match sent.as_ref().map(|it| (it, Managers::decode(root, it))) {
            Some((sent, _)) if *sent == json!([{}]) => Managers::default(),
            Some((_, Ok(sent))) if !sent.entries().is_empty() => sent,
            _ => record.owners_before.clone(),
        };
        match &record.live {
            None => managers.update(&self.writer, &self.endpoint.empty(), &object, &disturbed),
            // An existing object that nobody manages stays that way until its first apply.
            Some(_) if managers.entries().is_empty() => {}
            Some(live) => managers.update(&self.writer, live, &object, &disturbed),
        }
        record.owners_after = managers;
        Ok(object)
    }
}
