//! The physical layout: bytes, the header, instruction boundaries and strings.

use spirv::{MAGIC_NUMBER, Op};

use crate::Error;
use crate::error::Check;

pub const HEADER_WORDS: usize = 5;

/// Reads the words of a `.spv` file, in whichever byte order its magic number shows.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    let (words, rest) = bytes.as_chunks::<4>();
    let decode = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == MAGIC_NUMBER => u32::from_be_bytes,
        _ => fail!("the file does not start with the SPIR-V magic number"),
    };
    require!(rest.is_empty(), "the file's size is not a multiple of four bytes");
    Ok(words.iter().map(|&word| decode(word)).collect())
}

pub struct Header {
    /// The minor version: every SPIR-V so far is 1.x.
    pub version: u8,
    pub generator: u32,
    pub bound: u32,
}

pub fn header(words: &[u32]) -> Check<Header> {
    let &[magic, version, generator, bound, schema, ..] = words else {
        fail!("the module is shorter than its five-word header")
    };
    require!(magic == MAGIC_NUMBER, "the module does not start with the SPIR-V magic number");
    let [0, 1, version @ 0..=6, 0] = version.to_be_bytes() else {
        fail!("the header's version is not one of 1.0 to 1.6")
    };
    require!(schema == 0, "the header's reserved word must be 0");
    require!(u32::try_from(words.len()).is_ok(), Unsupported: "a module of 16 GiB or more");
    Ok(Header { version, generator, bound })
}

/// The opcode and operand words of the instruction that starts at `words[at]`.
#[inline]
pub fn instruction_at(words: &[u32], at: usize) -> Check<(u16, &[u32])> {
    let first = words.get(at).copied().unwrap_or(0);
    match words.get(at + 1..at + (first >> 16) as usize) {
        Some(operands) => Ok((first as u16, operands)),
        None => fail!("an instruction's word count is 0, or runs past the end of the module"),
    }
}

/// One instruction, split by its grammar.
#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub op: Op,
    /// The index of its first word in the module.
    pub at: u32,
    /// The result type, or 0.
    pub ty: u32,
    /// The result id, or 0.
    pub id: u32,
    /// The words after those.
    pub args: &'a [u32],
}

/// Which instruction something happens in. It fits a register, so slow paths cost the fast ones nothing to reach.
#[derive(Clone, Copy)]
pub struct Site {
    pub op: Op,
    pub at: u32,
}

impl<'a> Inst<'a> {
    #[inline]
    pub fn site(&self) -> Site {
        Site { op: self.op, at: self.at }
    }

    /// Reads 0, which is never an id, past the end.
    #[inline]
    pub fn arg(&self, index: usize) -> u32 {
        self.args.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn args_from(&self, index: usize) -> &'a [u32] {
        self.args.get(index..).unwrap_or_default()
    }
}

/// Splits a literal string, with its terminator, from the front of `words`.
pub fn split_string(words: &[u32]) -> Check<(&[u32], &[u32])> {
    let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    match words.iter().position(has_zero_byte) {
        Some(last) => Ok(words.split_at(last + 1)),
        None => fail!("a literal string must end with a zero byte inside its instruction"),
    }
}

pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

pub fn string(words: &[u32]) -> String {
    String::from_utf8_lossy(&string_bytes(words).collect::<Vec<_>>()).into_owned()
}
