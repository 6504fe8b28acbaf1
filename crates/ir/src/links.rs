//! Which markers belong together.

use crate::{Body, InstId, Kind};

/// Leads from each marker of a region to its next one. Reusable from body to body.
#[derive(Debug, Default)]
pub struct Links {
    next: Vec<u32>,
    open: Vec<u32>,
}

impl Links {
    pub fn compute(&mut self, body: &Body) {
        if self.next.len() < body.insts.len() {
            self.next.resize(body.insts.len(), 0);
        }
        for (index, inst) in body.insts.iter().enumerate() {
            let (follows, opens) = match inst.kind {
                Kind::If | Kind::Switch | Kind::Loop => (false, true),
                Kind::Else | Kind::Case { .. } | Kind::Continuing => (true, true),
                Kind::End => (true, false),
                _ => continue,
            };
            if follows && let Some(previous) = self.open.pop() {
                self.next[previous as usize] = index as u32;
            }
            if opens {
                self.open.push(index as u32);
            }
        }
    }

    /// The `Else`, `Case`, `Continuing` or `End` that follows a marker other than `End`.
    #[inline]
    pub fn next(&self, marker: InstId) -> InstId {
        InstId::new(self.next[marker.index()] as usize)
    }
}
