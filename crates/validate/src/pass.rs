//! The one pass over a module's instructions.

use spirv::Op;

use crate::binary::{self, HEADER_WORDS, Inst};
use crate::error::Check;
use crate::grammar::{self, Form};
use crate::module::Module;
use crate::rules::{self, Scratch, capabilities, ids, layout, operands};
use crate::{Options, Target};

const MAX_BOUND: u32 = 0x3f_ffff;

pub fn run(words: &[u32], target: Target, options: Options) -> Check {
    let header = binary::header(words)?;
    let newest = match target {
        Target::Vulkan1_1 => 3,
        Target::Vulkan1_2 => 5,
        Target::Vulkan1_3 | Target::Vulkan1_4 | Target::Universal => 6,
    };
    if header.version > newest {
        let (version, needed) = (header.version, if header.version == 6 { 3 } else { 2 });
        fail_with!(
            Invalid,
            "SPIR-V 1.{version} needs the target vulkan1.{needed}; this one stops at SPIR-V 1.{newest}"
        );
    }
    require!(header.bound <= MAX_BOUND, Limit: "the id bound may be at most 4,194,303");

    let mut module = Module::new(words, &header, target, options);
    let mut scratch = Scratch::default();
    let mut at = HEADER_WORDS;
    while at < words.len() {
        at += instruction(&mut module, &mut scratch, at).map_err(|error| error.at(at as u32))?;
    }
    rules::finish(&mut module)
}

/// Checks the instruction at word `at` and returns its length.
#[inline(always)]
fn instruction(m: &mut Module, scratch: &mut Scratch, at: usize) -> Check<usize> {
    let (opcode, words) = binary::instruction_at(m.words, at)?;
    // Each of the commonest opcodes gets a copy of the step, with its form as a constant.
    macro_rules! dispatch {
        ($($op:ident)+) => {
            match opcode {
                $(_ if opcode == Op::$op as u16 => step(m, scratch, const { &grammar::common(Op::$op) }, at, words),)+
                _ => uncommon(m, scratch, opcode, at, words),
            }
        };
    }
    dispatch!(
        Load Store AccessChain FunctionCall Variable CompositeExtract VectorShuffle CompositeConstruct ExtInst
        Constant Phi Label Branch BranchConditional SelectionMerge Decorate MemberDecorate
        FMul FAdd FSub FDiv IAdd ISub IMul BitwiseAnd VectorTimesScalar
    )?;
    Ok(1 + words.len())
}

#[inline(never)]
fn uncommon<'a>(m: &mut Module<'a>, scratch: &mut Scratch, opcode: u16, at: usize, words: &'a [u32]) -> Check {
    let Some(shape) = grammar::shape(opcode) else { fail!(Unsupported: "an opcode that is not in the SPIR-V grammar") };
    if shape.needs.is_anything() {
        capabilities::opcode(m, shape)?;
        // Other extensions have their own ideas of where instructions stand and what operands may name.
        rules::supported(shape.form.op)?;
    }
    step(m, scratch, &shape.form, at, words)
}

#[inline(always)]
fn step<'a>(m: &mut Module<'a>, scratch: &mut Scratch, form: &Form, at: usize, words: &'a [u32]) -> Check {
    let (ty, id, args) = match (form.has_type, form.has_id, words) {
        (true, _, &[ty, id, ref args @ ..]) => (ty, id, args),
        (false, true, &[id, ref args @ ..]) => (0, id, args),
        (false, false, args) => (0, 0, args),
        _ => fail!("the instruction ends before its result id"),
    };
    let inst = Inst { op: form.op, at: at as u32, ty, id, args };
    layout::place(m, form.op, form.section)?;
    operands::check(m, &inst, form)?;
    if form.has_type {
        ids::define_value(m, &inst)?;
    } else if form.has_id {
        ids::define_other(m, &inst)?;
    }
    rules::check(m, scratch, form.op, &inst)
}
