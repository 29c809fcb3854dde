//! The Kubernetes authors' descriptions, as `build/descriptions.rs` packed them.

use super::{package, short_name};

static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptions.index"));
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/descriptions.text"));

/// The release that they were written for.
pub const RELEASE: &str = "1.34";

/// Where the types of the retired `extensions` group went.
const SUCCESSORS: [&str; 2] = ["io.k8s.api.apps", "io.k8s.api.networking"];

fn piece(number: usize) -> &'static str {
    let (offsets, _) = INDEX.as_chunks::<4>();
    let offset = |number: usize| u32::from_le_bytes(offsets[number]) as usize;
    &TEXT[offset(number)..offset(number + 1)]
}

fn exact(ty: &str, field: Option<&str>) -> Option<&'static str> {
    let key = field.map_or_else(|| ty.to_owned(), |field| [ty, " ", field].concat());
    let (mut low, mut high) = (0, INDEX.len() / 8);
    while low < high {
        let middle = low.midpoint(high);
        match piece(2 * middle).cmp(&key) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Some(piece(2 * middle + 1)),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    None
}

/// The description of a type, or of one of its fields. A type of a retired version gets that of
/// its namesake in a stable one.
pub fn find(ty: &str, field: Option<&str>) -> Option<&'static str> {
    exact(ty, field).or_else(|| {
        let group = package(package(ty));
        let groups = match group {
            "io.k8s.api.extensions" => &SUCCESSORS[..],
            _ => &[group],
        };
        let mut packages = (groups.iter()).flat_map(|group| [(group, "v2"), (group, "v1")]);
        packages.find_map(|(group, version)| {
            exact(&format!("{group}.{version}.{}", short_name(ty)), field)
        })
    })
}
