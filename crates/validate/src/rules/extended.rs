//! Extended instruction sets: importing them, and handing their instructions on.

use spirv::Op;

use super::{capabilities, debug, glsl, ids};
use crate::binary::{self, Inst};
use crate::error::Check;
use crate::grammar;
use crate::module::{Class, Cursor, Module};

// What an import's `Def::link` holds.
const GLSL: u32 = 0;
const DEBUG_INFO: u32 = 1;
const OTHER_NON_SEMANTIC: u32 = 2;
const UNCHECKED: u32 = 3;
const PRINTF: u32 = 4;

pub fn import(m: &mut Module, i: &Inst) -> Check {
    let set = if binary::string_bytes(i.args).eq(*b"GLSL.std.450") {
        GLSL
    } else if binary::string(i.args).starts_with("NonSemantic.") {
        capabilities::available(m, 6, &["SPV_KHR_non_semantic_info"], || "a non-semantic instruction set".into())?;
        match binary::string(i.args).strip_prefix("NonSemantic.Shader.DebugInfo.").map(str::parse::<u32>) {
            None if binary::string(i.args) == "NonSemantic.DebugPrintf" => PRINTF,
            None => OTHER_NON_SEMANTIC,
            // Later versions only add instructions and optional operands.
            Some(Ok(100..)) => DEBUG_INFO,
            Some(_) => fail!("the debug instruction set's version must be a number from 100 up"),
        }
    } else {
        require!(grammar::instruction_set(&binary::string(i.args)).is_some(), "there is no such instruction set");
        UNCHECKED
    };
    m.def_mut(i.id).link = set;
    Ok(())
}

#[inline(always)]
pub fn instruction(m: &mut Module, i: &Inst) -> Check {
    let (set, number) = (m.def(i.arg(0)).link, i.arg(1));
    let inner = Inst { args: i.args_from(2), ..*i };
    require!(set != UNCHECKED, Unsupported: "semantic instruction sets other than GLSL.std.450");
    let accepts = if set == GLSL { Class::VALUE | Class::POINTER } else { Class::all().difference(Class::UNDEFINED) };
    for &operand in inner.args {
        require!(operand != i.id, "an instruction cannot use its own result");
        ids::use_id(m, i.site(), operand, accepts)?;
    }
    if set == GLSL {
        require!(m.cursor == Cursor::Block, "this instruction must be in a block");
        return glsl::check(m, &inner, number);
    }
    non_semantic(m, inner, i.arg(0), number)
}

fn non_semantic(m: &mut Module, i: Inst, set: u32, number: u32) -> Check {
    m.def_mut(i.id).class = Class::NON_SEMANTIC;
    if m.def(set).link == DEBUG_INFO {
        return debug::info(m, &i, set, number);
    }
    require!(
        matches!(m.cursor, Cursor::Module | Cursor::Block),
        "inside a function, this instruction must be in a block"
    );
    if m.def(set).link == PRINTF { printf(m, &i, number) } else { Ok(()) }
}

fn printf(m: &Module, i: &Inst, number: u32) -> Check {
    require!(number == 1, "DebugPrintf is the only instruction of its set");
    require!(m.def(i.ty).op == Op::TypeVoid, "the result type must be void");
    require!(m.def(i.arg(0)).class == Class::STRING, "the format must be an OpString");
    require!(i.args_from(1).iter().all(|&id| m.type_of(id) != 0), "only values can be printed");
    Ok(())
}
