//! Dominator trees of reducible graphs, in O(edges x log blocks) and without recursion.

use crate::error::Check;
use crate::module::{Block, Body};
use crate::{Error, ErrorKind};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    /// The position in reverse postorder.
    rank: u32,
    parent: u32,
    depth: u32,
    /// An ancestor chosen by the skew-binary scheme, so that any ancestor is logarithmically many steps away.
    jump: u32,
    /// Its subtree takes the preorder numbers `first..first + size`, of which those from `next` are still free.
    first: u32,
    next: u32,
    size: u32,
}

#[derive(Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    order: Vec<u32>,
    /// For the depth-first search: a block and its next edge.
    stack: Vec<(u32, u32)>,
    back_edges: Vec<(u32, u32)>,
}

impl Dominators {
    /// With `structural`, a header also has edges to its merge block and continue target.
    pub fn compute(&mut self, body: &Body, structural: bool) -> Check {
        let first_edge = |block: &Block| if structural { block.merges } else { block.successors };
        self.search(body, first_edge);
        self.link(body, first_edge);
        self.number();
        let Some(&(from, _)) = self.back_edges.iter().find(|&&(from, to)| !self.dominates(to, from)) else {
            return Ok(());
        };
        let error = if structural {
            Error::new(ErrorKind::Invalid, "this enters a cycle other than through one loop header")
        } else {
            Error::new(ErrorKind::Unsupported, "irreducible control flow")
        };
        Err(error.at(body.blocks[from as usize].terminator))
    }

    /// The reachable blocks in reverse postorder, so each comes after its dominators.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The immediate dominator of a reachable block. The first block is its own.
    #[inline]
    pub fn parent(&self, block: u32) -> u32 {
        self.nodes[block as usize].parent
    }

    /// Every block dominates an unreachable one.
    #[inline]
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.nodes[a as usize], &self.nodes[b as usize]);
        b.first.wrapping_sub(a.first) < a.size || b.rank == UNREACHED
    }

    fn search(&mut self, body: &Body, first_edge: impl Fn(&Block) -> u32) {
        let unreached = Node { rank: UNREACHED, parent: UNREACHED, depth: 0, jump: 0, first: 0, next: 1, size: 0 };
        self.nodes.clear();
        self.nodes.resize(body.blocks.len(), unreached);
        self.order.clear();
        self.order.reserve(body.blocks.len());
        (self.nodes[0].size, self.nodes[0].parent) = (1, 0);
        let (mut block, mut edge) = (0, first_edge(&body.blocks[0]));
        loop {
            if edge < body.blocks[block as usize].end {
                let target = body.edges[edge as usize];
                edge += 1;
                if self.nodes[target as usize].size == 0 {
                    self.nodes[target as usize].size = 1;
                    self.stack.push((block, edge));
                    (block, edge) = (target, first_edge(&body.blocks[target as usize]));
                }
            } else {
                self.order.push(block);
                let Some(resumed) = self.stack.pop() else { break };
                (block, edge) = resumed;
            }
        }
        self.order.reverse();
    }

    /// In a reducible graph back edges change no dominator, so one sweep settles each block before it is left.
    fn link(&mut self, body: &Body, first_edge: impl Fn(&Block) -> u32) {
        self.back_edges.clear();
        let nodes = self.nodes.as_mut_slice();
        for (rank, &block) in (0..).zip(&self.order) {
            let parent_index = nodes[block as usize].parent;
            let parent = nodes[parent_index as usize];
            let above = nodes[parent.jump as usize];
            let doubles = parent.depth - above.depth == above.depth - nodes[above.jump as usize].depth;
            let node = &mut nodes[block as usize];
            node.rank = rank;
            node.jump = if doubles { above.jump } else { parent_index };
            node.depth = parent.depth + u32::from(rank != 0);

            let edges = &body.blocks[block as usize];
            for &target in &body.edges[first_edge(edges) as usize..edges.end as usize] {
                match nodes[target as usize] {
                    Node { parent: UNREACHED, .. } => nodes[target as usize].parent = block,
                    Node { rank: UNREACHED, parent, .. } => nodes[target as usize].parent = meet(nodes, parent, block),
                    _ => self.back_edges.push((block, target)),
                }
            }
        }
    }

    fn number(&mut self) {
        let nodes = self.nodes.as_mut_slice();
        for &block in self.order[1..].iter().rev() {
            let Node { parent, size, .. } = nodes[block as usize];
            nodes[parent as usize].size += size;
        }
        for &block in &self.order[1..] {
            let Node { parent, size, .. } = nodes[block as usize];
            let first = nodes[parent as usize].next;
            nodes[parent as usize].next += size;
            (nodes[block as usize].first, nodes[block as usize].next) = (first, first + 1);
        }
    }
}

/// The nearest common ancestor of two ranked nodes. No ancestor of a node ranks after it.
#[inline]
fn meet(nodes: &[Node], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        if nodes[a as usize].rank < nodes[b as usize].rank {
            (a, b) = (b, a);
        }
        let later = &nodes[a as usize];
        a = if nodes[later.jump as usize].rank >= nodes[b as usize].rank { later.jump } else { later.parent };
    }
    a
}
