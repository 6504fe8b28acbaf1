//! The SPIR-V grammar, which the build script takes from rspirv, and the ways to look things up in it.

mod form;
mod tables;
#[cfg(test)]
mod tests;

pub use form::{Form, Section};
use spirv::Op;
use tables::{ENUMERANTS, INSTRUCTION_SETS, MASKS, SHAPES, VALUES};
pub use tables::{Enumerant, Extended, InstructionSet, Kind, NEVER, Needs, Operand, Quantifier, Shape};

/// Core opcodes lie below this; extensions number theirs sparsely from 4096.
const CORE_OPCODES: usize = 416;
/// Nearly all the enumerants that a module has lie below this.
const SMALL_VALUES: usize = 64;
/// In an index, it lies beyond the end of any table.
const ABSENT: u16 = u16::MAX;

/// Where each core opcode is in `SHAPES`.
static CORE: [u16; CORE_OPCODES] = {
    let (mut index, mut position) = ([ABSENT; CORE_OPCODES], 0);
    while (SHAPES[position].form.op as usize) < CORE_OPCODES {
        index[SHAPES[position].form.op as usize] = position as u16;
        position += 1;
    }
    index
};

/// Where each kind's small values are in `ENUMERANTS`.
static SMALL: [[u16; SMALL_VALUES]; VALUES.len()] = {
    let (mut index, mut kind, mut position) = ([[ABSENT; SMALL_VALUES]; VALUES.len()], 0, 0);
    while kind < VALUES.len() {
        let mut values = VALUES[kind].get();
        while let [first, rest @ ..] = values {
            if (first.value as usize) < SMALL_VALUES {
                index[kind][first.value as usize] = position;
            }
            (values, position) = (rest, position + 1);
        }
        kind += 1;
    }
    index
};

#[inline]
pub fn shape(opcode: u16) -> Option<&'static Shape> {
    match CORE.get(usize::from(opcode)) {
        Some(&position) => SHAPES.get(usize::from(position)),
        None => search(SHAPES, opcode.into(), |shape| shape.form.op as u32),
    }
}

/// Without the `Op` in front. `Op`'s own `Debug` says the same, but takes long to compile.
pub fn opcode_name(op: Op) -> &'static str {
    shape(op as u16).map_or("", |shape| shape.name.get())
}

/// The form of an opcode that any module may use, as a constant for which the compiler can specialise the pass.
pub const fn common(op: Op) -> Form {
    let shape = &SHAPES[CORE[op as usize] as usize];
    assert!(!shape.needs.is_anything());
    shape.form
}

#[inline(always)]
pub fn enumerant(kind: Kind, value: u32) -> Option<&'static Enumerant> {
    match SMALL.get(kind as usize)?.get(value as usize) {
        Some(&position) => ENUMERANTS.get(usize::from(position)),
        None => search(VALUES[kind as usize].get(), value, |enumerant| enumerant.value),
    }
}

#[inline(always)]
pub fn is_mask(kind: Kind) -> bool {
    (kind as usize) < MASKS
}

/// The enumerants in `word`, in the order of their parameters: itself, or each bit of a mask.
#[inline(always)]
pub fn parts(kind: Kind, word: u32) -> impl Iterator<Item = u32> {
    let mask = is_mask(kind);
    let mut rest = (!mask || word != 0).then_some(word);
    std::iter::from_fn(move || {
        let word = rest?;
        let part = if mask { word & word.wrapping_neg() } else { word };
        rest = (part != word).then_some(word ^ part);
        Some(part)
    })
}

/// `word` as assembly has it, if it is a valid operand of this kind.
pub fn spelling(kind: Kind, word: u32) -> Option<String> {
    let name = |value| enumerant(kind, value).map(|enumerant| enumerant.name.get());
    if word == 0 {
        return name(0).map(String::from);
    }
    Some(parts(kind, word).map(name).collect::<Option<Vec<_>>>()?.join("|"))
}

pub fn instruction_set(name: &str) -> Option<&'static InstructionSet> {
    INSTRUCTION_SETS.iter().find(|set| set.name.get() == name)
}

impl InstructionSet {
    /// `GLSL.std.450`.
    pub const GLSL: &Self = &INSTRUCTION_SETS[0];
    /// `NonSemantic.Shader.DebugInfo.100`.
    pub const DEBUG_INFO: &Self = &INSTRUCTION_SETS[1];

    #[inline]
    pub fn instruction(&self, number: u32) -> Option<&'static Extended> {
        // Most sets count up from 1 with no gaps.
        let instructions = self.instructions.get();
        let likely = instructions.get(number.wrapping_sub(1) as usize).filter(|found| found.number == number);
        likely.or_else(|| search(instructions, number, |instruction| instruction.number))
    }
}

#[inline(never)]
fn search<T>(sorted: &'static [T], wanted: u32, number: impl Fn(&T) -> u32) -> Option<&'static T> {
    sorted.binary_search_by_key(&wanted, number).ok().map(|position| &sorted[position])
}
