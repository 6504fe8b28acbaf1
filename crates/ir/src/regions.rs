//! The tree of a body's regions, and where each exit goes.
//!
//! A region runs from an `If`, `Switch` or `Loop` to its `End`. Each exit but `Return`, `Kill` and `Unreachable` has
//! a *target* region, and *arrives* at one of that region's markers, where it supplies the phis:
//!
//! ```text
//! loop %0             region 0
//!   %1 = phi.0        from the `loop` itself, and from the `repeat`
//!   if %2             region 1, whose parent is region 0
//!     break %1        targets region 0, and arrives at its `end`
//!   else
//!     yield           targets region 1, and arrives at its `end`
//!   end
//!   continue          targets region 0, and arrives at its `continuing`
//! continuing
//!   repeat %3         targets region 0, and arrives at its `loop`
//! end
//! ```
//!
//! [`RegionTree`] describes a finished body. [`OpenRegions`] is for code that is still writing or checking one.

use std::iter::successors;
use std::ops::{Index, IndexMut, Range};

use shc_base::arena::SideTable;
use shc_base::arena::{Arena, Id};

use crate::{Body, InstId, Kind};

/// The regions around some point, outermost first, with a `T` for each.
#[derive(Debug)]
pub struct OpenRegions<T>(Vec<Open<T>>);

#[derive(Debug)]
struct Open<T> {
    /// The depths of the targets of a `Break` and a `Continue` in this region.
    breaks_to: Option<u32>,
    continues_to: Option<u32>,
    data: T,
}

impl<T> Default for OpenRegions<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> OpenRegions<T> {
    /// Enters the region that `marker` starts: an `If`, a `Switch` or a `Loop`.
    #[inline]
    pub fn open(&mut self, marker: Kind, data: T) {
        let (this, outer) = (Some(self.0.len() as u32), self.0.last());
        let breaks_to = if matches!(marker, Kind::If) { outer.and_then(|outer| outer.breaks_to) } else { this };
        let continues_to = if matches!(marker, Kind::Loop) { this } else { outer.and_then(|outer| outer.continues_to) };
        self.0.push(Open { breaks_to, continues_to, data });
    }

    #[inline]
    pub fn close(&mut self) -> Option<T> {
        self.0.pop().map(|open| open.data)
    }

    /// The depth of the target of an exit here, which indexes these regions.
    #[inline]
    pub fn target(&self, exit: Kind) -> Option<usize> {
        let innermost = self.0.last()?;
        match exit {
            Kind::Break => innermost.breaks_to.map(|depth| depth as usize),
            Kind::Continue => innermost.continues_to.map(|depth| depth as usize),
            Kind::Yield | Kind::Repeat | Kind::BreakIf => Some(self.0.len() - 1),
            _ => None,
        }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn get(&self, depth: usize) -> Option<&T> {
        self.0.get(depth).map(|open| &open.data)
    }

    #[inline]
    pub fn innermost(&self) -> Option<&T> {
        self.0.last().map(|open| &open.data)
    }

    #[inline]
    pub fn innermost_mut(&mut self) -> Option<&mut T> {
        self.0.last_mut().map(|open| &mut open.data)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter().map(|open| &open.data)
    }
}

impl<T> Index<usize> for OpenRegions<T> {
    type Output = T;
    #[inline]
    fn index(&self, depth: usize) -> &T {
        &self.0[depth].data
    }
}

impl<T> IndexMut<usize> for OpenRegions<T> {
    #[inline]
    fn index_mut(&mut self, depth: usize) -> &mut T {
        &mut self.0[depth].data
    }
}

pub type RegionId = Id<Region>;

#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Its `If`, `Switch` or `Loop`.
    pub start: InstId,
    pub continuing: Option<InstId>,
    pub end: InstId,
    pub parent: Option<RegionId>,
    /// Itself if it is a loop, or else the nearest loop around it.
    pub innermost_loop: Option<RegionId>,
    /// A loop's `Repeat` or `BreakIf`. It has none if its continuing block never finishes.
    pub back_edge: Option<InstId>,
    pub first_continue: Option<InstId>,
    /// The last exits that arrive at its `Continuing` and at its `End`.
    last_continue: Option<InstId>,
    last_break: Option<InstId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    region: Option<RegionId>,
    /// From a marker, the region's next. From an exit, the previous one that arrives at the same marker. From a phi,
    /// the marker that it follows.
    link: Option<InstId>,
}

/// One way to reach a marker.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// An exit, or the `Loop` itself for its first turn.
    pub exit: InstId,
    /// Those of its operands that the marker's phis choose from.
    pub operands: Range<usize>,
}

/// Its memory is reused from one body to the next.
#[derive(Debug, Default)]
pub struct RegionTree {
    /// In the order of their starts.
    pub regions: Arena<Region>,
    nodes: SideTable<InstId, Node>,
    /// Each with its latest marker.
    open: OpenRegions<(RegionId, InstId)>,
}

impl RegionTree {
    pub fn compute(&mut self, body: &Body) {
        self.regions.clear();
        self.nodes.reset(body.insts.len(), Node::default());
        let (mut current, mut at_marker) = (None, Node::default());
        for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
            match inst.kind {
                Kind::Phi(_) => self.nodes[id] = at_marker,
                Kind::If | Kind::Switch | Kind::Loop => {
                    current = Some(self.start(id, inst.kind, current));
                    at_marker = Node { region: current, link: Some(id) };
                }
                Kind::Else | Kind::Case { .. } | Kind::Continuing | Kind::End => {
                    at_marker = Node { region: current, link: Some(id) };
                    self.next_block(id, inst.kind);
                    current = self.open.innermost().map(|&(region, _)| region);
                }
                kind if kind.is_exit() => self.nodes[id] = Node { region: current, link: self.arrive(id, kind) },
                _ => self.nodes[id].region = current,
            }
        }
    }

    fn start(&mut self, start: InstId, kind: Kind, parent: Option<RegionId>) -> RegionId {
        let outer_loop = parent.and_then(|parent| self.regions[parent].innermost_loop);
        let region = self.regions.add(Region {
            start,
            continuing: None,
            end: start,
            parent,
            innermost_loop: if matches!(kind, Kind::Loop) { Some(self.regions.next_id()) } else { outer_loop },
            back_edge: None,
            first_continue: None,
            last_continue: None,
            last_break: None,
        });
        self.nodes[start].region = Some(region);
        self.open.open(kind, (region, start));
        region
    }

    fn next_block(&mut self, marker: InstId, kind: Kind) {
        let (region, latest) = self.open.innermost_mut().expect("the IR's markers nest");
        self.nodes[std::mem::replace(latest, marker)].link = Some(marker);
        self.nodes[marker].region = Some(*region);
        let region = &mut self.regions[*region];
        if matches!(kind, Kind::Continuing) {
            region.continuing = Some(marker);
        } else if matches!(kind, Kind::End) {
            region.end = marker;
            self.open.close();
        }
    }

    /// If the instruction is an exit with a target, records it there and gives the previous such exit.
    #[inline]
    fn arrive(&mut self, exit: InstId, kind: Kind) -> Option<InstId> {
        let region = &mut self.regions[self.open[self.open.target(kind)?].0];
        if matches!(kind, Kind::Repeat | Kind::BreakIf) {
            region.back_edge = Some(exit);
        }
        match kind {
            Kind::Repeat => None,
            Kind::Continue => {
                region.first_continue.get_or_insert(exit);
                region.last_continue.replace(exit)
            }
            _ => region.last_break.replace(exit),
        }
    }

    /// The innermost region around an instruction. A marker or a phi belongs to its own region.
    #[inline]
    pub fn region_of(&self, inst: InstId) -> Option<RegionId> {
        self.nodes[inst].region
    }

    /// The region that a marker or a phi is part of.
    #[inline]
    pub fn own_region(&self, marker: InstId) -> &Region {
        &self.regions[self.nodes[marker].region.expect("a marker has a region")]
    }

    /// The `Else`, `Case`, `Continuing` or `End` that follows a marker other than `End`.
    #[inline]
    pub fn next_marker(&self, marker: InstId) -> InstId {
        self.nodes[marker].link.expect("only an `End` is the last of its region's markers")
    }

    /// The `Loop`, `Continuing` or `End` that a phi follows.
    #[inline]
    pub fn marker_of(&self, phi: InstId) -> InstId {
        self.nodes[phi].link.expect("a phi follows a marker")
    }

    /// The markers of a region, in order.
    pub fn markers(&self, region: &Region) -> impl Iterator<Item = InstId> {
        successors(Some(region.start), |&marker| self.nodes[marker].link)
    }

    /// The exits that arrive at a `Loop`, a `Continuing` or an `End`, last first.
    #[inline]
    pub fn exits_to(&self, marker: InstId) -> impl Iterator<Item = InstId> {
        let region = self.own_region(marker);
        let last = match marker {
            _ if marker == region.start => region.back_edge.or(Some(marker)),
            _ if marker == region.end => region.last_break,
            _ => region.last_continue,
        };
        successors(last, move |&exit| match marker == region.start {
            true => (exit != marker).then_some(marker),
            false => self.nodes[exit].link,
        })
    }

    /// The same exits, each with the operands that it carries there.
    #[inline]
    pub fn arrivals(&self, body: &Body, marker: InstId) -> impl Iterator<Item = Arrival> {
        self.exits_to(marker).map(move |exit| Arrival { exit, operands: self.carried(body, exit, marker) })
    }

    /// The operands that an exit carries to a marker. Only a `BreakIf` has others too.
    #[inline]
    pub fn carried(&self, body: &Body, exit: InstId, marker: InstId) -> Range<usize> {
        let count = body.insts[exit].args.len();
        if !matches!(body.insts[exit].kind, Kind::BreakIf) {
            return 0..count;
        }
        let start = self.own_region(marker).start;
        let split = 1 + body.insts[start].args.len();
        if marker == start { 1..split } else { split..count }
    }
}
