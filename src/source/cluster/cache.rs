//! The files in which a context's schema is kept between runs.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Cluster;

/// Raise the number when what is kept changes its layout.
const FORMAT: &str = concat!("fieldguide cache 3 ", env!("CARGO_PKG_VERSION"));
const LONGEST_NAME: usize = 100;
/// How the name of a file starts while it is written. `file_name` gives none like it.
const UNFINISHED: &str = ".tmp";
/// No write takes this long, so an unfinished file of this age has lost its process.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

pub struct Cache {
    /// `None` for a user who has no home.
    folder: Option<PathBuf>,
}

impl Cache {
    pub fn of(cluster: &Cluster) -> Self {
        // One URL can lead to several clusters, told apart by the context's certificate.
        let host = cluster.server.rsplit("://").next().unwrap_or_default();
        let name = file_name(&format!("{host} {}", cluster.context));
        Self { folder: dirs::cache_dir().map(|it| it.join("fieldguide").join(name)) }
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(file_name(name)))
    }

    /// `None` if the file is missing, damaged, or from another version.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.file(name)?).ok()?;
        let (checksum, packed) = bytes.strip_prefix(stamp().as_bytes())?.split_first_chunk()?;
        let is_whole = u32::from_le_bytes(*checksum) == crc32fast::hash(packed);
        is_whole.then(|| postcard::from_bytes(packed).ok())?
    }

    /// Another process sees the old file or the new one, never a part.
    pub fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let folder = self.folder.as_ref().ok_or(io::Error::other("there is no cache folder"))?;
        let packed = postcard::to_allocvec(value).map_err(|it| io::Error::other(it.to_string()))?;
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, folder)?;
        for part in [stamp().as_bytes(), &crc32fast::hash(&packed).to_le_bytes(), &packed] {
            file.write_all(part)?;
        }
        file.persist(folder.join(file_name(name)))?;
        Ok(())
    }

    /// Removes what interrupted writes have left.
    pub fn sweep(&self) {
        let Some(Ok(entries)) = self.folder.as_ref().map(fs::read_dir) else { return };
        for entry in entries.flatten() {
            let is_unfinished = entry.file_name().to_string_lossy().starts_with(UNFINISHED);
            if is_unfinished && age(&entry.path()) > ABANDONED_AFTER {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn remove(&self, name: &str) {
        let _ = self.file(name).map(fs::remove_file);
    }

    /// Notes that the server has just vouched for the file.
    pub fn confirm(&self, name: &str) {
        let file = self.file(name).and_then(|it| File::options().write(true).open(it).ok());
        let _ = file.map(|file| file.set_modified(SystemTime::now()));
    }

    /// The time since it was written or confirmed.
    pub fn age(&self, name: &str) -> Duration {
        self.file(name).map(|file| age(&file)).unwrap_or_default()
    }
}

fn age(file: &Path) -> Duration {
    let modified = file.metadata().and_then(|it| it.modified()).ok();
    modified.and_then(|it| it.elapsed().ok()).unwrap_or_default()
}

/// A pack does not describe itself, so a change to the graph's types has to outdate it too.
fn stamp() -> String {
    format!("{FORMAT} {:08x}\n", crc32fast::hash(include_bytes!("../../schema/model/mod.rs")))
}

/// Safe on every file system, and still distinct.
fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let readable: String = name.chars().map(safe).take(LONGEST_NAME).collect();
    format!("{readable}-{:08x}", crc32fast::hash(name.as_bytes()))
}
