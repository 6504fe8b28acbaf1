//! A function's control-flow graph, with blocks named by their index.
//!
//! There are two dominator trees. The plain one follows branches, and decides where a value may be used. The
//! structural one also has an edge from each header to its merge block and continue target, and decides which
//! construct a block is in (SPIR-V specification, section 2.11).

use rustc_hash::FxHashMap;

use crate::Id;
use crate::module::Function;

#[derive(Clone)]
pub(crate) struct Cfg {
    indices: FxHashMap<Id, usize>,
    successors: Vec<Vec<usize>>,
    /// For each header, its merge block.
    merges: Vec<Option<usize>>,
    /// For each loop header, its continue target.
    continues: Vec<Option<usize>>,
    pub plain: Dominators,
    pub structural: Dominators,
}

/// A loop around some block.
#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub merge: usize,
    pub continue_target: usize,
    /// Whether that block is in the loop's continue construct, which only its last block may leave.
    pub continuing: bool,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let blocks = &function.blocks;
        let indices: FxHashMap<_, _> = blocks.iter().enumerate().map(|(index, block)| (block.label, index)).collect();
        let index_of = |label: Id| indices.get(&label).copied();
        let successors: Vec<Vec<_>> =
            blocks.iter().map(|block| block.successors().filter_map(index_of).collect()).collect();
        let merges: Vec<_> = blocks.iter().map(|block| block.merge_label().and_then(index_of)).collect();
        let continues: Vec<_> = blocks.iter().map(|block| block.continue_label().and_then(index_of)).collect();
        let mut structural = successors.clone();
        for (block, edges) in structural.iter_mut().enumerate() {
            edges.extend(merges[block].into_iter().chain(continues[block]));
        }
        let (plain, structural) = (Dominators::new(&successors), Dominators::new(&structural));
        Self { indices, successors, merges, continues, plain, structural }
    }

    pub fn index_of(&self, label: Id) -> Option<usize> {
        self.indices.get(&label).copied()
    }

    pub fn successors(&self, block: usize) -> &[usize] {
        &self.successors[block]
    }

    pub fn merge_of(&self, header: usize) -> Option<usize> {
        self.merges[header]
    }

    pub fn is_merge(&self, block: usize) -> bool {
        self.merges.contains(&Some(block))
    }

    pub fn is_continue_target(&self, block: usize) -> bool {
        self.continues.contains(&Some(block))
    }

    /// The loops that hold `block`, innermost first.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = Loop> {
        self.structural.ancestors(block).filter_map(move |header| {
            let (merge, continue_target) = (self.merges[header]?, self.continues[header]?);
            let continuing = self.structural.dominates(continue_target, block);
            (!self.structural.dominates(merge, block)).then_some(Loop { merge, continue_target, continuing })
        })
    }

    /// How many constructs hold the most deeply nested block.
    pub fn nesting(&self) -> usize {
        let mut depths = vec![0; self.merges.len()];
        for &block in self.structural.order.iter().skip(1) {
            let parent = self.structural.parents[block];
            depths[block] = depths[parent] + usize::from(self.merges[parent].is_some_and(|merge| merge != block));
        }
        depths.into_iter().max().unwrap_or(0)
    }

    /// The plain dominators as they would be with one more branch.
    pub fn dominators_with_edge(&self, from: usize, to: usize) -> Dominators {
        let mut successors = self.successors.clone();
        successors[from].push(to);
        Dominators::new(&successors)
    }
}

const UNREACHABLE: usize = usize::MAX;

/// A dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
#[derive(Clone)]
pub(crate) struct Dominators {
    /// The reachable blocks in reverse postorder.
    order: Vec<usize>,
    /// Each block's immediate dominator. The entry block is its own.
    parents: Vec<usize>,
    /// Each block's subtree, as a range of preorder numbers.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    fn new(successors: &[Vec<usize>]) -> Self {
        let order = reverse_postorder(successors);
        let parents = immediate_dominators(successors, &order);
        let mut sizes = vec![1; successors.len()];
        for &block in order.iter().skip(1).rev() {
            sizes[parents[block]] += sizes[block];
        }
        let mut subtrees = vec![0..0; successors.len()];
        let mut next_child = vec![0; successors.len()];
        for &block in &order {
            let start = next_child[parents[block]];
            next_child[parents[block]] += sizes[block];
            next_child[block] = start + 1;
            subtrees[block] = start..start + sizes[block];
        }
        Self { order, parents, subtrees }
    }

    pub fn reaches(&self, block: usize) -> bool {
        self.parents[block] != UNREACHABLE
    }

    /// Whether `block` is reachable, and only through `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        self.reaches(block) && self.subtrees[dominator].contains(&self.subtrees[block].start)
    }

    /// `block` and its dominators, nearest first.
    fn ancestors(&self, block: usize) -> impl Iterator<Item = usize> {
        let first = self.reaches(block).then_some(block);
        std::iter::successors(first, |&block| (block != 0).then(|| self.parents[block]))
    }
}

fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let Some(from_entry) = successors.first() else { return Vec::new() };
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let (mut order, mut stack) = (Vec::new(), vec![(0, from_entry.iter())]);
    while let Some((block, unvisited)) = stack.last_mut() {
        if let Some(&next) = unvisited.find(|&&next| !seen[next]) {
            seen[next] = true;
            stack.push((next, successors[next].iter()));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}

fn immediate_dominators(successors: &[Vec<usize>], order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; successors.len()];
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
    }
    let mut parents = vec![UNREACHABLE; successors.len()];
    if let Some(entry) = parents.first_mut() {
        *entry = 0;
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &from in order {
            for &to in &successors[from] {
                let (mut a, mut b) = (from, if parents[to] == UNREACHABLE { from } else { parents[to] });
                while a != b {
                    if ranks[a] > ranks[b] { a = parents[a] } else { b = parents[b] }
                }
                changed |= std::mem::replace(&mut parents[to], a) != a;
            }
        }
    }
    parents
}
