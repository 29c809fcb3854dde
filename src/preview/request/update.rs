//! Every mode but server-side apply: each makes a whole object, which is then written as an update.

use serde_json::json;

use super::{MANAGED_FIELDS, Record, Refusal, Request};
use crate::merge::managed::Managers;
use crate::merge::patch;
use crate::preview::{FieldValidation, Mode, Subresource};
use crate::validation::Problem;
use crate::value::{self, Value};

impl Request<'_> {
    /// The whole object that an update or a patch asks for.
    pub(super) fn body(&self, change: Value, record: &mut Record) -> Result<Value, Problem> {
        let root = self.endpoint.root;
        let mut live = record.live.clone();
        live.iter_mut().for_each(|live| record.owners_before.store(live));
        let scales = self.options.subresource == Some(Subresource::Scale);
        // A patch of the scale subresource sees only a Scale.
        let scale = live
            .as_ref()
            .filter(|_| scales)
            .map(|it| json!({"metadata": it["metadata"], "spec": {"replicas": self.replicas(it)}}));
        let mut stated = change.clone();
        let mut body = match (self.options.mode, scale.as_ref().or(live.as_ref())) {
            (Mode::ClientSide, live) => self.client_side(&change, live, record)?,
            (Mode::Strategic, Some(live)) => patch::strategic_patch(root, live, &change)?,
            (Mode::Merge, Some(live)) => patch::merge_patch(live, &change),
            (Mode::Json, Some(live)) => {
                stated = patch::json_patch(live, &change, self.pair.is_escaped)?;
                stated.clone()
            }
            _ => change,
        };
        if let Some(live) = live.filter(|_| scales) {
            stated = self.scaled(&body);
            body = patch::merge_patch(&live, &stated);
        }
        value::take(&mut stated, &MANAGED_FIELDS);
        record.stated = Some(stated);
        Ok(body)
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
        let always_changed = decoded.always_changed(root, &object);
        match self.options.field_validation() {
            _ if self.endpoint.kind.is_none() => decoded.problems.append(&mut decoded.unknown),
            FieldValidation::Strict => decoded.problems.append(&mut decoded.unknown),
            FieldValidation::Warn => record.warnings.extend(self.keyed(&object, decoded.unknown)),
            FieldValidation::Ignore => {}
        }
        decoded.problems.append(&mut decoded.overflows);
        self.refuse(&object, decoded.problems)?;
        self.check_identity(&object, record)?;

        let mut managers = match sent.as_ref().map(|it| (it, Managers::decode(root, it))) {
            Some((sent, _)) if *sent == json!([{}]) => Managers::default(),
            // A custom resource's empty list is lost on its way, as if none was sent.
            Some((sent, _)) if *sent == json!([]) && !self.endpoint.is_custom() => {
                Managers::default()
            }
            Some((_, Ok(sent))) if !sent.entries().is_empty() => sent,
            _ => record.owners_before.clone(),
        };
        match &record.live {
            None => managers.update(&self.writer, &self.endpoint.empty(), &object, &always_changed),
            // An existing object that nobody manages stays that way until its first apply.
            Some(_) if managers.entries().is_empty() => {}
            Some(live) => managers.update(&self.writer, live, &object, &always_changed),
        }
        record.owners_after = managers;
        Ok(object)
    }
}
