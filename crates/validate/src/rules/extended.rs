//! Extended instruction sets: importing them, and handing their instructions on.

use super::{capabilities, debug, glsl, ids};
use crate::binary::{self, Inst};
use crate::error::Check;
use crate::module::{Class, Cursor, Module};

// What an import's `Def::link` holds.
const GLSL: u32 = 0;
const DEBUG_INFO: u32 = 1;
const OTHER_NON_SEMANTIC: u32 = 2;
const UNCHECKED: u32 = 3;

pub fn import(m: &mut Module, i: &Inst) -> Check {
    let is_named = |name: &str| binary::string_bytes(i.args).eq(name.bytes());
    let set = if is_named("GLSL.std.450") {
        GLSL
    } else if binary::string(i.args).starts_with("NonSemantic.") {
        capabilities::available(m, 6, &["SPV_KHR_non_semantic_info"], || "a non-semantic instruction set".into())?;
        if is_named("NonSemantic.Shader.DebugInfo.100") { DEBUG_INFO } else { OTHER_NON_SEMANTIC }
    } else {
        require!(
            rspirv::grammar::ext_inst_table(&binary::string(i.args)).is_some(),
            "there is no such instruction set"
        );
        UNCHECKED
    };
    m.def_mut(i.id).link = set;
    Ok(())
}

pub fn instruction(m: &mut Module, i: &Inst) -> Check {
    let (set, number) = (m.def(i.arg(0)).link, i.arg(1));
    let inner = Inst { args: i.args_from(2), ..*i };
    require!(set != UNCHECKED, Unsupported: "semantic instruction sets other than GLSL.std.450");
    let accepts = if set == GLSL { Class::VALUE | Class::POINTER } else { Class::all().difference(Class::UNDEFINED) };
    for &operand in inner.args {
        require!(operand != i.id, "an instruction cannot use its own result");
        ids::use_id(m, &inner, operand, accepts)?;
    }
    if set == GLSL {
        require!(m.cursor == Cursor::Block, "this instruction must be in a block");
        return glsl::check(m, &inner, number);
    }
    m.def_mut(i.id).class = Class::NON_SEMANTIC;
    if set == DEBUG_INFO {
        return debug::info(m, &inner, i.arg(0), number);
    }
    require!(
        matches!(m.cursor, Cursor::Module | Cursor::Block),
        "inside a function, this instruction must be in a block"
    );
    Ok(())
}
