//! The JSON that maps each permutation to its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use shc::Define;
use shc::permute::Permutations;

use super::plan::Plan;
use crate::files::paths::{folder_of, relative_to};

/// Raised only when a field is removed or changes its meaning.
const VERSION: u32 = 1;

/// A module, and the permutations that give it.
pub struct Record {
    pub permutations: Permutations,
    /// An index into the plan's entries.
    pub entry: usize,
    pub file: PathBuf,
    pub reflection: PathBuf,
}

/// One line for each permutation, ordered by input, permutation and entry point. `records` has a list for each input.
pub fn text<'a>(plan: &Plan<'_>, path: &Path, records: impl Iterator<Item = &'a [Record]>) -> String {
    let (mut text, mut separator) = (format!("{{\n  \"version\": {VERSION},\n  \"permutations\": ["), "");
    for (input, records) in plan.inputs.iter().zip(records) {
        let mut rows =
            Vec::from_iter(records.iter().flat_map(|record| record.permutations.iter().map(move |one| (one, record))));
        rows.sort_by_key(|(permutation, record)| (permutation.index(), record.entry));
        let mut spellings = HashMap::new();
        for (permutation, record) in rows {
            let [input, file, reflection] = [&input.path, &record.file, &record.reflection]
                .map(|file| spellings.entry(file).or_insert_with(|| relative_to(folder_of(path), file)).clone());
            let definitions =
                Map::from_iter(permutation.definitions().map(|(name, define)| (name.into(), value(define))));
            let entry = plan.entries[record.entry];
            let row = json!({"input": input, "definitions": definitions, "entry": entry, "file": file, "reflection": reflection});
            text += &format!("{}\n    {row}", std::mem::replace(&mut separator, ","));
        }
    }
    text + "\n  ]\n}\n"
}

fn value(define: Define) -> Value {
    define.to_string().parse().expect("a flag or a finite number reads as JSON")
}
