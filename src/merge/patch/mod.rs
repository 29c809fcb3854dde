//! The patch formats, and the patch that client-side apply computes. None of them knows managers.

mod json;
mod order;
mod strategic;
mod three_way;

pub use json::{json_patch, merge_patch, prune_nulls, three_way_merge_patch};
pub use strategic::strategic_patch;
pub use three_way::three_way_strategic_patch;

pub const PATCH: &str = "$patch";
pub const RETAIN_KEYS: &str = "$retainKeys";
pub const SET_ORDER: &str = "$setElementOrder/";
pub const DELETE_FROM: &str = "$deleteFromPrimitiveList/";

pub fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN_KEYS || key.starts_with(SET_ORDER) || key.starts_with(DELETE_FROM)
}
