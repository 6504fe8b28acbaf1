//! Names, source text, and the NonSemantic.Shader.DebugInfo.100 instructions.

use spirv::NonsemanticShaderDebuginfo100Op::{self as DebugOp, *};
use spirv::Op;

use super::ids;
use crate::binary::Inst;
use crate::error::Check;
use crate::grammar::InstructionSet;
use crate::module::{Cursor, INT, Module, UINT};

pub fn name(m: &Module, i: &Inst) -> Check {
    ids::defined(m, i.arg(0))?;
    require!(
        i.op == Op::Name || (i.arg(1) as usize) < m.members(i.arg(0)).len(),
        "OpMemberName must name a member of a structure type"
    );
    Ok(())
}

pub fn source(m: &mut Module, i: &Inst) -> Check {
    require!(i.op == Op::Source || m.source_end == i.at, "OpSourceContinued must follow the source that it continues");
    m.source_end = i.at + 1 + i.args.len() as u32;
    Ok(())
}

/// What an operand of a debug instruction must be.
#[derive(Clone, Copy, Debug)]
enum Want {
    Anything,
    Text,
    /// An unsigned 32-bit `OpConstant`.
    Number,
    Constant,
    ConstantOrNone,
    Integer,
    Type,
    TypeOrVoid,
    Scope,
    /// A variable or parameter.
    Storage,
    Function,
    One(DebugOp),
    AnyOf(&'static [DebugOp]),
}

/// The last entry also stands for any further operands.
fn wants(op: DebugOp) -> &'static [Want] {
    use Want::*;
    const SOURCE: Want = One(DebugSource);
    match op {
        DebugCompilationUnit => &[Number, Number, SOURCE, Number],
        DebugSource | DebugSourceContinued | DebugStoragePath => &[Text],
        DebugBuildIdentifier => &[Text, Number],
        DebugEntryPoint => &[One(DebugFunction), One(DebugCompilationUnit), Text, Text],
        DebugTypeBasic => &[Text, Constant, Number, Number],
        DebugTypePointer | DebugTypeQualifier => &[Type, Number],
        DebugTypeVector => &[One(DebugTypeBasic), Number],
        DebugTypeMatrix => &[One(DebugTypeVector), Number, Anything],
        DebugTypeArray => &[Type, Anything],
        DebugTypedef => &[Text, Type, SOURCE, Number, Number, Scope],
        DebugTypeFunction => &[Number, TypeOrVoid, Type],
        DebugTypeEnum => &[Text, Type, SOURCE, Number, Number, Scope, Constant, Number, Anything],
        DebugTypeComposite => &[
            Text,
            Number,
            SOURCE,
            Number,
            Number,
            Scope,
            Text,
            ConstantOrNone,
            Number,
            AnyOf(&[DebugTypeMember, DebugFunction, DebugTypeInheritance]),
        ],
        DebugTypeMember => &[Text, Type, SOURCE, Number, Number, Constant, Constant, Number, Constant],
        DebugGlobalVariable => {
            &[Text, Type, SOURCE, Number, Number, Scope, Text, Anything, Number, One(DebugTypeMember)]
        }
        DebugFunctionDeclaration => &[Text, One(DebugTypeFunction), SOURCE, Number, Number, Scope, Text, Number],
        DebugFunction => &[
            Text,
            One(DebugTypeFunction),
            SOURCE,
            Number,
            Number,
            Scope,
            Text,
            Number,
            Number,
            One(DebugFunctionDeclaration),
        ],
        DebugFunctionDefinition => &[One(DebugFunction), Function],
        DebugLexicalBlock => &[SOURCE, Number, Number, Scope, Text],
        DebugScope => &[Scope, One(DebugInlinedAt)],
        DebugInlinedAt => &[Number, Scope, One(DebugInlinedAt)],
        DebugLocalVariable => &[Text, Type, SOURCE, Number, Number, Scope, Number],
        DebugDeclare => &[One(DebugLocalVariable), Storage, One(DebugExpression), Integer],
        DebugValue => &[One(DebugLocalVariable), Anything, One(DebugExpression), Anything],
        DebugOperation => &[Number],
        DebugExpression => &[One(DebugOperation)],
        DebugLine => &[SOURCE, Number],
        _ => &[Anything],
    }
}

fn satisfies(m: &Module, set: u32, id: u32, want: Want) -> bool {
    let def = m.def(id);
    let debug_op = match *m.operands(id) {
        [of, number, ..] if def.op == Op::ExtInst && of == set => DebugOp::from_u32(number),
        _ => None,
    };
    let is_type = || {
        debug_op.is_some_and(|op| {
            (DebugTypeBasic..=DebugTypeTemplateParameterPack).contains(&op)
                || matches!(op, DebugTypeMatrix | DebugInfoNone)
        })
    };
    match want {
        Want::Anything => true,
        Want::Text => def.op == Op::String,
        Want::Number => def.op == Op::Constant && def.num.is_32(UINT, 1),
        Want::Constant => def.op == Op::Constant,
        Want::ConstantOrNone => def.op == Op::Constant || debug_op == Some(DebugInfoNone),
        Want::Integer => def.ty != 0 && def.num.is_scalar(INT),
        Want::Type => is_type(),
        Want::TypeOrVoid => is_type() || def.op == Op::TypeVoid,
        Want::Scope => {
            matches!(debug_op, Some(DebugCompilationUnit | DebugFunction | DebugLexicalBlock | DebugTypeComposite))
        }
        Want::Storage => matches!(def.op, Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter),
        Want::Function => id == m.body.id,
        Want::One(op) => debug_op == Some(op),
        Want::AnyOf(ops) => debug_op.is_some_and(|op| ops.contains(&op)),
    }
}

/// `i` holds only the operands after the instruction's number.
pub fn info(m: &mut Module, i: &Inst, set: u32, number: u32) -> Check {
    let (Some(op), Some(grammar)) = (DebugOp::from_u32(number), InstructionSet::DEBUG_INFO.instruction(number)) else {
        fail!(Unsupported: "a debug instruction that is not in the grammar")
    };
    require!(m.def(i.ty).op == Op::TypeVoid, "a debug instruction's result type must be void");
    require!(i.args.len() >= grammar.required.into(), "the instruction ends before its last operand");
    let is_local = matches!(
        op,
        DebugScope | DebugNoScope | DebugDeclare | DebugValue | DebugLine | DebugNoLine | DebugFunctionDefinition
    );
    require!(!is_local || m.cursor != Cursor::Module, "this debug instruction must be inside a function");
    require!(
        is_local || m.cursor == Cursor::Module && m.functions.is_empty(),
        "this debug instruction must come before all functions"
    );

    let wants = wants(op);
    for (index, &id) in i.args.iter().enumerate() {
        let want = wants[index.min(wants.len() - 1)];
        if !satisfies(m, set, id, want) {
            fail_with!(Invalid, "operand {} of {op:?} is of the wrong kind: expected {want:?}", index + 1);
        }
    }
    if matches!(op, DebugSource | DebugSourceContinued) {
        return embed(m, i, op);
    }
    let number = |index| m.constant(i.arg(index)).unwrap_or(0);
    match op {
        DebugTypeVector | DebugTypeMatrix => require!(matches!(number(1), 1..=4), "the count must be from 1 to 4"),
        DebugFunctionDefinition => {
            require!(
                m.body.block == m.body.entry_block,
                "DebugFunctionDefinition must be in its function's first block"
            )
        }
        DebugLine => require!(
            number(1) > 0 && (number(1), number(3)) <= (number(2), number(4)),
            "lines count from 1, and a range cannot end before it starts"
        ),
        _ => {}
    }
    let within = |source, line, column| m.source_texts.check(m.def(i.arg(source)).link, number(line), number(column));
    if op == DebugLine {
        return within(0, 1, 3).and(within(0, 2, 4));
    }
    let is_position = |run: &[Want]| matches!(run, [Want::One(DebugSource), Want::Number, Want::Number]);
    wants.windows(3).position(is_position).map_or(Ok(()), |source| within(source, source + 1, source + 2))
}

fn embed(m: &mut Module, i: &Inst, op: DebugOp) -> Check {
    if op == DebugSource {
        m.def_mut(i.id).link = m.source_texts.begin();
    }
    // Each use of a string reads it again, so this keeps the work in proportion to the module.
    require!(m.source_texts.words_read <= 16 * m.words.len(), Unsupported: "source text that is embedded many times over");
    let text = m.operands(i.arg(usize::from(op == DebugSource)));
    m.source_texts.append(text)
}
