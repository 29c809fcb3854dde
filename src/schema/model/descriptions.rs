//! Looks up a description in what `build/descriptions.rs` packed.

use super::{package, short_name};

/// Where the types of the retired `extensions` group went.
const SUCCESSORS: [&str; 2] = ["io.k8s.api.apps", "io.k8s.api.networking"];

const VERSIONS: [&str; 7] = ["v2", "v1", "v1beta2", "v1beta1", "v1alpha3", "v1alpha2", "v1alpha1"];

pub struct Descriptions<'d> {
    pub index: &'d [u8],
    pub text: &'d str,
}

impl<'d> Descriptions<'d> {
    fn exact(&self, ty: &str, field: Option<&str>) -> Option<&'d str> {
        let key = field.map_or_else(|| ty.to_owned(), |field| [ty, " ", field].concat());
        let (rows, _) = self.index.as_chunks::<4>().0.as_chunks::<4>();
        let checksum = crc32fast::hash(key.as_bytes());
        let first = rows.partition_point(|row| u32::from_le_bytes(row[0]) < checksum);
        let rows = rows[first..].iter().map(|row| row.map(u32::from_le_bytes));
        let piece = |start: u32, end: u32| &self.text[start as usize..end as usize];
        rows.take_while(|row| row[0] == checksum)
            .find(|&[_, start, middle, _]| piece(start, middle) == key)
            .map(|[.., middle, end]| piece(middle, end))
    }

    /// The description of a type, or of one of its fields. A type of a retired version gets that of
    /// its namesake in the most stable one that has it.
    pub fn find(&self, ty: &str, field: Option<&str>) -> Option<&'d str> {
        self.exact(ty, field).or_else(|| {
            let group = package(package(ty));
            let groups = match group {
                "io.k8s.api.extensions" => &SUCCESSORS[..],
                _ => &[group],
            };
            let mut packages =
                groups.iter().flat_map(|group| VERSIONS.map(|version| (group, version)));
            packages.find_map(|(group, version)| {
                self.exact(&format!("{group}.{version}.{}", short_name(ty)), field)
            })
        })
    }
}
