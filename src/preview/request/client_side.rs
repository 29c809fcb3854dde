//! Client-side apply, in which kubectl works out a patch and the server only carries it out.

use serde_json::json;

use super::{Record, Request};
use crate::merge::managed::last_applied;
use crate::merge::patch;
use crate::validation::{self, Problem, Reason};
use crate::value::Value;

/// What kubectl sends.
pub enum ClientSide {
    Create(Value),
    MergePatch(Value),
    StrategicPatch(Value),
}

fn last_applied(live: &Value) -> Result<Option<Value>, Problem> {
    let unreadable =
        |_| Problem::new(&last_applied::path(), Reason::Invalid, "the live annotation is not JSON");
    last_applied::read(live).transpose().map_err(unreadable)
}

impl Request<'_> {
    pub fn client_side_request(
        &self,
        file: &Value,
        live: Option<&Value>,
    ) -> Result<ClientSide, Problem> {
        let root = self.endpoint.root;
        if let Some(problem) =
            validation::misshapen(root, &json!({"metadata": file["metadata"]})).pop()
        {
            return Err(problem);
        }
        let mut new = last_applied::annotated(file);
        let Some(live) = live else {
            patch::prune_nulls(&mut new);
            return Ok(ClientSide::Create(new));
        };
        let last = last_applied(live)?.unwrap_or_default();
        Ok(match self.endpoint.is_custom() {
            true => ClientSide::MergePatch(patch::three_way_merge_patch(&last, &new, live)),
            false => ClientSide::StrategicPatch(patch::three_way_strategic_patch(
                root, &last, &new, live,
            )?),
        })
    }

    /// The whole object that results.
    pub(super) fn client_side(
        &self,
        file: &Value,
        live: Option<&Value>,
        record: &mut Record,
    ) -> Result<Value, Problem> {
        if let Some(live) = live {
            record.last_applied = last_applied(live)?;
            if record.last_applied.is_none() {
                let note = "The live object has no last-applied annotation, so this apply deletes nothing.";
                record.notes.push(note.into());
            }
        }
        let before = live.unwrap_or(&Value::Null);
        Ok(match self.client_side_request(file, live)? {
            ClientSide::Create(object) => object,
            ClientSide::MergePatch(sent) => patch::merge_patch(before, &sent),
            ClientSide::StrategicPatch(sent) => {
                patch::strategic_patch(self.endpoint.root, before, &sent)?
            }
        })
    }
}
