//! The decorations of ids and of structure members.

use std::ops::Range;

use spirv::Decoration;

/// The decorations of one id or member, with the values that rules compare.
#[derive(Clone, Copy, Default)]
pub struct Decorations {
    mask: u64,
    /// `Offset` on a member, or `Index` on a variable.
    pub offset_or_index: u32,
    /// `ArrayStride` on a type, or `MatrixStride` on a member.
    pub stride: u32,
    pub location: u32,
    pub component: u32,
    pub built_in: u32,
    /// The newest `MemberDecoration` of this id, counted from 1.
    last_member: u32,
}

/// The core decorations are numbered below 48, and the few others that rules ask about take the bits above.
/// The rest have no bit.
const fn bit(decoration: Decoration) -> u64 {
    match decoration {
        Decoration::PerVertexKHR => 1 << 48,
        Decoration::RestrictPointer => 1 << 49,
        Decoration::AliasedPointer => 1 << 50,
        Decoration::NonUniform => 1 << 51,
        Decoration::NoSignedWrap => 1 << 52,
        Decoration::NoUnsignedWrap => 1 << 53,
        Decoration::PerPrimitiveEXT => 1 << 54,
        Decoration::ArrayStrideIdEXT => 1 << 55,
        Decoration::FuncParamAttr => 0,
        _ if (decoration as u32) < 48 => 1 << decoration as u32,
        _ => 0,
    }
}

impl Decorations {
    #[inline]
    pub fn has(&self, decoration: Decoration) -> bool {
        self.mask & bit(decoration) != 0
    }

    #[inline]
    pub fn has_any<const N: usize>(&self, decorations: [Decoration; N]) -> bool {
        self.mask & decorations.into_iter().fold(0, |mask, decoration| mask | bit(decoration)) != 0
    }

    pub fn is_block(&self) -> bool {
        self.has_any([Decoration::Block, Decoration::BufferBlock])
    }

    /// Adds which decorations `other` has, without their values.
    pub fn absorb(&mut self, other: &Self) {
        self.mask |= other.mask;
    }

    #[inline]
    pub fn insert(&mut self, decoration: Decoration, value: u32) {
        self.mask |= bit(decoration);
        match decoration {
            Decoration::Offset | Decoration::Index => self.offset_or_index = value,
            Decoration::ArrayStride | Decoration::MatrixStride => self.stride = value,
            Decoration::Location => self.location = value,
            Decoration::Component => self.component = value,
            Decoration::BuiltIn => self.built_in = value,
            _ => {}
        }
    }
}

/// An `OpMemberDecorate`, kept until its structure is declared and the number of members is known.
#[derive(Clone, Copy)]
pub struct MemberDecoration {
    pub at: u32,
    pub member: u32,
    pub decoration: Decoration,
    pub value: u32,
}

pub struct DecorationTable {
    /// For each id, the index of its set. The first set stays empty.
    indices: Vec<u32>,
    sets: Vec<Decorations>,
    /// Each with the position, counted from 1, of the one before it for the same structure.
    pending: Vec<(MemberDecoration, u32)>,
}

impl DecorationTable {
    pub fn new(ids: usize) -> Self {
        let mut sets = Vec::with_capacity(32);
        sets.push(Decorations::default());
        Self { indices: vec![0; ids], sets, pending: Vec::with_capacity(32) }
    }

    #[inline]
    pub fn index(&self, id: u32) -> u32 {
        self.indices.get(id as usize).copied().unwrap_or(0)
    }

    /// The index of the set of `id`, which gets one if it has none. `id` must be below the module's bound.
    #[inline]
    pub fn own_index(&mut self, id: u32) -> u32 {
        if self.index(id) == 0 {
            if id as usize >= self.indices.len() {
                self.indices.resize(id as usize + 1, 0);
            }
            self.indices[id as usize] = self.allocate(1).start;
        }
        self.index(id)
    }

    #[inline]
    pub fn set(&self, index: u32) -> &Decorations {
        &self.sets[index as usize]
    }

    #[inline]
    pub fn set_mut(&mut self, index: u32) -> &mut Decorations {
        &mut self.sets[index as usize]
    }

    pub fn members(&self, range: Range<u32>) -> &[Decorations] {
        &self.sets[range.start as usize..range.end as usize]
    }

    /// Adds `count` empty sets.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> Range<u32> {
        let start = self.sets.len();
        self.sets.resize(start + count, Decorations::default());
        start as u32..self.sets.len() as u32
    }

    pub fn queue(&mut self, owner: u32, decoration: MemberDecoration) {
        let last = &mut self.sets[owner as usize].last_member;
        self.pending.push((decoration, *last));
        *last = self.pending.len() as u32;
    }

    pub fn has_queued(&self, owner: u32) -> bool {
        self.set(owner).last_member != 0
    }

    pub fn dequeue(&mut self, owner: u32) -> Option<MemberDecoration> {
        let last = &mut self.sets[owner as usize].last_member;
        let (decoration, previous) = self.pending[last.checked_sub(1)? as usize];
        *last = previous;
        Some(decoration)
    }
}
