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
    fn last_sent(&self, live: &Value) -> Result<Option<Value>, Problem> {
        if self.options.helm.is_none() {
            return last_applied(live);
        }
        let mut previous = self.pair.previous.clone();
        previous.iter_mut().for_each(|it| self.address(it));
        Ok(previous)
    }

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
        let is_helm = self.options.helm.is_some();
        let mut new = if is_helm { file.clone() } else { last_applied::annotated(file) };
        let Some(live) = live else {
            if !is_helm {
                patch::prune_nulls(&mut new);
            }
            return Ok(ClientSide::Create(new));
        };
        let last = self.last_sent(live)?.unwrap_or_default();
        Ok(match self.endpoint.is_custom() {
            // Helm does not look at a live custom resource, so it leaves what others changed.
            true if is_helm && !last.is_null() => {
                ClientSide::MergePatch(patch::three_way_merge_patch(&last, &new, &last))
            }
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
            record.last_applied = self.last_sent(live)?;
            if record.last_applied.is_none() {
                let note = match self.options.helm {
                    Some(_) => {
                        "What left the chart is seen only with --previous, which takes `helm get manifest`."
                    }
                    None => {
                        "The live object has no last-applied annotation, so this apply deletes nothing."
                    }
                };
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
