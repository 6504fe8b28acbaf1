//! The rules, one family to a file.
#![allow(dead_code)]

pub mod capabilities;
pub mod ids;
pub mod layout;
pub mod operands;

use rspirv::spirv::Op;

use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Class, Cursor, Module};

#[derive(Default)]
pub struct Scratch {}

pub fn check<'a>(m: &mut Module<'a>, _: &mut Scratch, inst: &Inst<'a>) -> Check {
    match inst.op {
        Op::Capability => capabilities::declare(m, inst)?,
        Op::Extension => capabilities::extension(m, inst)?,
        Op::MemoryModel => capabilities::memory_model(m, inst)?,
        Op::Function => {
            m.def_mut(inst.id).class = Class::FUNCTION;
            m.cursor = Cursor::Parameters;
        }
        op if rspirv::grammar::reflect::is_block_terminator(op) => m.cursor = Cursor::BetweenBlocks,
        _ => {}
    }
    Ok(())
}

pub fn finish(m: &mut Module) -> Check {
    layout::finish(m)?;
    m.deferred.iter().try_for_each(|inst| capabilities::provided(m, inst).map_err(|error| error.at(inst.at)))
}
