//! Structured control flow.
//!
//! One walk down the structural dominator tree puts each block in its innermost construct. Each edge can then be
//! judged in constant time, from the construct it leaves and the part that its target plays.

use super::control_flow::block_index;
use super::dominators::Dominators;
use crate::binary;
use crate::error::Check;
use crate::module::{Block, Module};

/// The first block is never a branch's target, so its index can stand for no block.
const NONE: u32 = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Function,
    Selection,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy, Default)]
struct Construct {
    kind: Kind,
    /// The block that opens it.
    entry: u32,
    /// The targets that a branch may leave by: its own merge block, that of the innermost switch within the innermost
    /// loop, and that loop's merge block and continue target.
    merge: u32,
    switch_merge: u32,
    loop_merge: u32,
    loop_continue: u32,
    /// For a continue construct, the header that it branches back to.
    loop_header: u32,
    depth: u16,
    /// Whether it is in a continue construct, at any depth.
    continuing: bool,
}

/// What a block is to the header that immediately dominates it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Plain,
    Merge,
    ContinueTarget,
    Case,
}

#[derive(Clone, Copy, Default)]
struct Place {
    role: Role,
    /// The construct that it is in, and the one that its terminator is in. They differ for a header.
    outer: u32,
    inner: u32,
    /// For a case, the case that it falls through to.
    falls_to: u32,
    /// Whether a loop header has its back edge, and whether a case is fallen into.
    has_back_edge: bool,
    fallen_into: bool,
}

#[derive(Default)]
pub struct Structure {
    constructs: Vec<Construct>,
    places: Vec<Place>,
    /// The headers whose order of cases is checked once all edges are seen.
    switches: Vec<u32>,
}

impl Structure {
    pub fn check(&mut self, m: &Module, tree: &Dominators) -> Check {
        let blocks = &m.body.blocks;
        self.constructs.clear();
        self.constructs.push(Construct::default());
        self.places.clear();
        self.places.resize(blocks.len(), Place::default());
        self.switches.clear();
        for &index in tree.order() {
            let block = &blocks[index as usize];
            self.visit(m, tree, index, block).map_err(|error| error.at(block.terminator))?;
        }
        for &index in &self.switches {
            let block = &blocks[index as usize];
            self.case_order(m, block).map_err(|error| error.at(block.terminator))?;
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, m: &Module, tree: &Dominators, index: u32, block: &Block) -> Check {
        let outer = self.enter(index, tree.parent(index));
        let merges = m.body.merges(block);
        let inner = if merges.is_empty() { outer } else { self.open(m, tree, index, block, outer)? };
        let place = &mut self.places[index as usize];
        (place.outer, place.inner) = (outer, inner);

        let successors = m.body.successors(block);
        if successors.is_empty() {
            require!(!self.constructs[inner as usize].continuing, "a continue construct can only end at its back edge");
        } else if block.is_switch {
            require!(!merges.is_empty(), "OpSwitch needs an OpSelectionMerge before it");
        } else {
            let mut onward = 0;
            for &target in successors {
                onward += u32::from(self.edge(m, tree, index, target, inner)?);
            }
            require!(onward < 2 || merges.len() == 1, "a choice between two paths needs an OpSelectionMerge");
        }
        Ok(())
    }

    fn add(&mut self, construct: Construct) -> u32 {
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }

    /// The construct that a block is in, given its immediate dominator.
    #[inline]
    fn enter(&mut self, index: u32, dominator: u32) -> u32 {
        let Place { outer, inner, .. } = self.places[dominator as usize];
        match self.places[index as usize].role {
            Role::Plain => inner,
            Role::Merge => outer,
            Role::Case => self.add(Construct { kind: Kind::Case, entry: index, ..self.constructs[inner as usize] }),
            Role::ContinueTarget => self.add(continue_construct(self.constructs[inner as usize], index)),
        }
    }

    /// Starts the construct of a header that is in construct `outer`.
    fn open(&mut self, m: &Module, tree: &Dominators, index: u32, block: &Block, outer: u32) -> Check<u32> {
        let outer = self.constructs[outer as usize];
        require!(outer.depth < 1023, Limit: "control flow may nest at most 1,023 deep");
        let merges = m.body.merges(block);
        let merge = merges[0];
        require!(self.claim(tree, index, merge, Role::Merge), "a header must strictly dominate its merge block");
        let mut construct = Construct { kind: Kind::Selection, entry: index, merge, depth: outer.depth + 1, ..outer };
        if let Some(&target) = merges.get(1) {
            construct = Construct {
                kind: Kind::Loop,
                switch_merge: NONE,
                loop_merge: merge,
                loop_continue: target,
                ..construct
            };
            if target == index {
                require!(
                    m.body.successors(block).contains(&index),
                    "a header that is its own continue target must loop alone"
                );
                construct = continue_construct(construct, index);
            } else {
                require!(
                    self.claim(tree, index, target, Role::ContinueTarget),
                    "a loop header must dominate its continue target"
                );
            }
        } else if block.is_switch {
            construct.switch_merge = merge;
            for &case in m.body.successors(block).iter().filter(|&&case| case != merge) {
                require!(
                    self.claim(tree, index, case, Role::Case),
                    "a switch must strictly dominate each of its cases"
                );
            }
            self.switches.push(index);
        }
        Ok(self.add(construct))
    }

    /// Gives `block` a role for `header`. As the header has an edge to it, it is either its parent or no dominator.
    fn claim(&mut self, tree: &Dominators, header: u32, block: u32, role: Role) -> bool {
        self.places[block as usize].role = role;
        tree.parent(block) == header && block != header
    }

    /// Checks an edge out of construct `inner`, and returns whether it goes onward within it.
    #[inline]
    fn edge(&mut self, m: &Module, tree: &Dominators, from: u32, to: u32, inner: u32) -> Check<bool> {
        let construct = &self.constructs[inner as usize];
        let dominator = tree.parent(to);
        if tree.dominates(to, from) {
            require!(
                construct.kind == Kind::Continue && construct.loop_header == to,
                "a back edge must go from the end of a loop's continue construct to that loop's header"
            );
            require!(
                m.body
                    .successors(&m.body.blocks[from as usize])
                    .iter()
                    .all(|&next| next == to || next == construct.merge),
                "a back-edge block can only branch to its loop's header and merge block"
            );
            require!(
                !std::mem::replace(&mut self.places[to as usize].has_back_edge, true),
                "a loop has two back edges"
            );
            return Ok(false);
        }
        match self.places[to as usize].role {
            Role::Plain => {
                require!(
                    self.places[dominator as usize].inner == inner,
                    "this branch leaves its construct other than by a structured exit"
                );
                return Ok(true);
            }
            Role::Merge if construct.kind == Kind::Continue => require!(
                to == construct.merge
                    && m.body.successors(&m.body.blocks[from as usize]).contains(&construct.loop_header),
                "only the back-edge block can leave a continue construct"
            ),
            Role::Merge => require!(
                to == construct.merge || to == construct.switch_merge || to == construct.loop_merge,
                "a branch to a merge block must leave the innermost selection, switch or loop"
            ),
            Role::ContinueTarget => {
                require!(to == construct.loop_continue, "a branch can only continue the innermost loop")
            }
            Role::Case => {
                require!(
                    construct.kind == Kind::Case && tree.parent(construct.entry) == dominator,
                    "a case can only be entered from its switch, or from another of its cases"
                );
                self.fall_through(construct.entry, to)?;
            }
        }
        Ok(false)
    }

    fn fall_through(&mut self, from: u32, to: u32) -> Check {
        let previous = std::mem::replace(&mut self.places[from as usize].falls_to, to);
        if previous != to {
            require!(previous == NONE, "a case falls through to two others");
            require!(
                !std::mem::replace(&mut self.places[to as usize].fallen_into, true),
                "two cases fall through to one"
            );
        }
        Ok(())
    }

    fn case_order(&self, m: &Module, header: &Block) -> Check {
        let falls_to = |case: u32| {
            let place = &self.places[case as usize];
            if place.role == Role::Case { place.falls_to } else { NONE }
        };
        if m.body.successors(header).iter().all(|&case| falls_to(case) == NONE) {
            return Ok(());
        }
        let &[selector, default, ref cases @ ..] = binary::instruction_at(m.words, header.terminator as usize)?.1
        else {
            return Ok(());
        };
        let default = block_index(m, default)?;
        let stride = m.num(selector).width().div_ceil(32) as usize + 1;
        let cases = cases.chunks_exact(stride).map(|case| block_index(m, case[stride - 1]));
        let mut cases = cases.collect::<Check<Vec<_>>>()?;
        cases.dedup();
        // A default with no literal of its own has no place in the list, so falling through it counts as one step.
        let default_is_listed = cases.contains(&default);
        for (position, &case) in cases.iter().enumerate() {
            let next = falls_to(case);
            let next = if next == default && !default_is_listed { falls_to(default) } else { next };
            require!(
                next == NONE || cases.get(position + 1) == Some(&next),
                "a case can only fall through to the one listed after it"
            );
        }
        Ok(())
    }
}

/// The continue construct that starts at `entry`, for the loop construct `of`. Nothing nested in it can leave the loop.
fn continue_construct(of: Construct, entry: u32) -> Construct {
    let loop_header = of.entry;
    Construct {
        kind: Kind::Continue,
        entry,
        loop_header,
        loop_merge: NONE,
        loop_continue: NONE,
        continuing: true,
        ..of
    }
}
