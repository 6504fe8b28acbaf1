//! Results that are kept for as long as the files that they came from stay the same.

use std::cell::RefCell;
use std::hash::Hash;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Workspace;
use super::disk::Stamp;

/// For how many rounds a result that nothing asks for is kept.
const PATIENCE: u64 = 16;

pub(super) struct Memo<K, V>(RefCell<FxHashMap<K, Entry<V>>>);

struct Entry<V> {
    value: Rc<V>,
    inputs: Vec<(Stamp, PathBuf)>,
    last_round: u64,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// `make` gives the result, and the paths that it read or looked for.
    pub fn get(&self, workspace: &Workspace, key: K, make: impl FnOnce() -> (V, Vec<PathBuf>)) -> Rc<V> {
        if let Some(entry) = self.0.borrow_mut().get_mut(&key)
            && (entry.last_round == workspace.round
                || entry.inputs.iter().all(|(stamp, path)| workspace.stamp(path) == *stamp))
        {
            entry.last_round = workspace.round;
            return Rc::clone(&entry.value);
        }
        let (value, paths) = make();
        let inputs = paths.into_iter().map(|path| (workspace.stamp(&path), path));
        let entry = Entry { value: Rc::new(value), inputs: inputs.collect(), last_round: workspace.round };
        Rc::clone(&self.0.borrow_mut().entry(key).insert_entry(entry).get().value)
    }

    pub fn forget(&mut self, key: &K) {
        self.0.get_mut().remove(key);
    }

    /// Drops what has not been asked for lately, unless it `is_held` by something that has.
    pub fn forget_unused(&mut self, round: u64, is_held: impl Fn(&V) -> bool) {
        self.0.get_mut().retain(|_, entry| round - entry.last_round < PATIENCE || is_held(&entry.value));
    }
}
