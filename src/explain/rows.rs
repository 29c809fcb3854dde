//! Lays values out as lines of YAML that remember their paths.

use std::sync::Arc;

use super::spot::{Sides, Spot};
use super::{Reason, Remark};
use crate::fieldpath::{Path, Step};
use crate::value::secret::{MASK, Secrecy};
use crate::value::{self, Value, write};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Same,
    Added,
    Removed,
    Modified,
    Conflict,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub path: Path,
    pub mark: Mark,
    /// The indentation, the dashes and the key: `  - name:`.
    pub lead: String,
    /// The value that a modified line had.
    pub old: Option<String>,
    /// Empty on a line that only opens a list or map.
    pub value: String,
    /// `old` and `value` are a Secret's, and are shown only on request.
    pub is_secret: bool,
    /// What stands for `lead` then, if even the key is hidden.
    pub masked_lead: Option<String>,
    /// Another way to read the value: a file mode in octal.
    pub aside: Option<String>,
    pub owners: Arc<[String]>,
    /// Only the lines of a result have one.
    pub reason: Option<Reason>,
    /// What the server would say of the line.
    pub remark: Option<Remark>,
}

/// YAML reads `644` as a decimal, and the server prints `0644` as 420.
fn octal(spot: &Spot, key: Option<&str>) -> Option<String> {
    if !matches!(key, Some("mode" | "defaultMode")) || spot.node.is_none() {
        return None;
    }
    let Sides { before, after, .. } = spot.sides;
    let mut modes: Vec<_> = before.into_iter().chain(after).filter_map(Value::as_u64).collect();
    modes.dedup();
    let modes: Vec<_> = modes.iter().map(|mode| format!("0{mode:03o}")).collect();
    (!modes.is_empty()).then(|| format!("octal {}", modes.join(" → ")))
}

/// One list or map that is being laid out.
struct Level {
    /// The column at which its entries start.
    indent: usize,
    /// The dashes of list items whose first line is still to come.
    dashes: usize,
    secrecy: Secrecy,
}

pub struct Rows {
    rows: Vec<Row>,
    levels: Vec<Level>,
}

impl Rows {
    pub fn new(secrecy: Secrecy) -> Self {
        Self { rows: Vec::new(), levels: vec![Level { indent: 0, dashes: 0, secrecy }] }
    }

    /// Adds the spot's own lines. If it has children, returns true, and `close` must follow them.
    pub fn open(&mut self, spot: &Spot, path: &[Step], annotate: impl Fn(&mut Row)) -> bool {
        let Sides { before, after, .. } = spot.sides;
        let Some(level) = self.levels.last_mut() else { return false };
        let key = path.last().and_then(Step::name);
        let (indent, mut dashes) = (level.indent, std::mem::take(&mut level.dashes));
        let is_key_hidden = key.is_some_and(|key| level.secrecy.hides_key(key));
        let content = indent + if key.is_none() { 2 } else { 0 };
        dashes += usize::from(key.is_none());
        if spot.is_nested() && key.is_none() {
            self.levels.push(Level { indent: content, dashes, secrecy: spot.secrecy });
            return true;
        }
        let label = key.map(|key| write::string(key) + ":").unwrap_or_default();
        let margin = format!("{:1$}{2}", "", content - 2 * dashes, "- ".repeat(dashes));
        let mut row = Row {
            path: path.to_vec(),
            mark: match (before, after) {
                (None, _) => Mark::Added,
                (_, None) => Mark::Removed,
                _ if spot.is_nested() && !spot.is_reordered() || before == after => Mark::Same,
                _ => Mark::Modified,
            },
            lead: format!("{margin}{label}"),
            old: None,
            value: String::new(),
            is_secret: !spot.is_nested() && spot.is_secret(),
            masked_lead: is_key_hidden.then(|| format!("{margin}{MASK}:")),
            aside: octal(spot, key),
            owners: Arc::default(),
            reason: None,
            remark: None,
        };
        row.lead.truncate(row.lead.trim_end().len());
        let first = self.rows.len();
        if spot.is_nested() {
            row.value =
                after.filter(|it| value::is_hollow(it)).map(write::inline).unwrap_or_default();
            self.rows.push(row);
            let indent = indent + if spot.is_list() { 0 } else { 2 };
            self.levels.push(Level { indent, dashes: 0, secrecy: spot.secrecy });
        } else {
            self.scalar(row, before, after, indent + 2);
        }
        self.rows[first..].iter_mut().for_each(annotate);
        spot.is_nested()
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut Row> {
        self.rows.get_mut(index)
    }

    pub fn close(&mut self) {
        self.levels.pop();
    }

    /// A string of several lines is shown as a block, and compared line by line.
    fn scalar(
        &mut self,
        mut row: Row,
        before: Option<&Value>,
        after: Option<&Value>,
        indent: usize,
    ) {
        let is_block = |it: &Value| write::literal(it).is_some_and(|(_, lines)| lines.count() > 1);
        let header = after.or(before).and_then(write::literal).map(|(header, _)| header);
        let all_blocks = before.into_iter().chain(after).all(is_block) && !row.is_secret;
        let Some(header) = header.filter(|_| all_blocks) else {
            row.value = after.or(before).map(write::inline).unwrap_or_default();
            row.old = before.filter(|_| row.mark == Mark::Modified).map(write::inline);
            return self.rows.push(row);
        };
        self.rows.push(Row { value: header.into(), ..row.clone() });
        let [old, new] = [before, after].map(|it| it.map_or("", value::text));
        for line in similar::TextDiff::from_lines(old, new).iter_all_changes() {
            self.rows.push(Row {
                mark: match line.tag() {
                    similar::ChangeTag::Equal => Mark::Same,
                    similar::ChangeTag::Delete => Mark::Removed,
                    similar::ChangeTag::Insert => Mark::Added,
                },
                lead: " ".repeat(indent - 1),
                value: line.value().trim_end_matches('\n').into(),
                ..row.clone()
            });
        }
    }

    pub fn finish(self) -> Vec<Row> {
        self.rows
    }
}
