//! A SPIR-V module in editable form, and its conversion from and to words.

use std::fmt;

use rspirv::binary::{self, Assemble, Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar::reflect;
use rspirv::spirv::{Capability, Op};

use crate::Id;
use crate::facts::Facts;

/// A valid shader module that transformations can be applied to.
#[derive(Clone)]
pub struct Module {
    pub(crate) header: ModuleHeader,
    /// Everything before the first type: capabilities, entry points, names and decorations.
    pub(crate) preamble: Vec<Instruction>,
    /// Types, constants and global variables.
    pub(crate) globals: Vec<Instruction>,
    pub(crate) functions: Vec<Function>,
    /// A private `bool` variable that holds true whenever it is read, once a step has added one.
    pub(crate) always_true: Option<Id>,
    pub(crate) facts: Facts,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub definition: Instruction,
    pub parameters: Vec<Instruction>,
    pub blocks: Vec<Block>,
    /// Non-semantic instructions between this function's end and the next function.
    trailer: Vec<Instruction>,
}

#[derive(Clone)]
pub(crate) struct Block {
    pub label: Id,
    pub body: Vec<Instruction>,
    /// The `OpSelectionMerge` or `OpLoopMerge` of a header block.
    pub merge: Option<Instruction>,
    pub terminator: Instruction,
}

/// Why words could not be loaded as a [`Module`].
#[derive(Debug)]
pub struct LoadError(String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}

impl Module {
    /// Loads a shader module. The words must have passed a validator.
    pub fn load(words: &[u32]) -> Result<Self, LoadError> {
        let mut stream = Stream::default();
        binary::parse_words(words, &mut stream)
            .map_err(|error| LoadError(format!("cannot read the module: {error}")))?;
        let mut module =
            stream.into_module().ok_or_else(|| LoadError("the module's functions are malformed".into()))?;
        // Kernels have no structured control flow, and none of the built-ins that the opaque condition is made from.
        if module.capabilities().any(|capability| capability == Capability::Kernel) {
            return Err(LoadError("only shader modules can be mutated, and this is a kernel".into()));
        }
        // rspirv puts its own name here. Drivers choose workarounds by producer, so a mutant keeps the original's.
        module.header.generator = words[2];
        module.facts = Facts::new(&module);
        Ok(module)
    }

    /// The module's binary form.
    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header.assemble();
        let mut write = |instruction: &Instruction| instruction.assemble_into(&mut words);
        self.preamble.iter().chain(&self.globals).for_each(&mut write);
        for function in &self.functions {
            write(&function.definition);
            function.parameters.iter().for_each(&mut write);
            for block in &function.blocks {
                write(&Instruction::new(Op::Label, None, Some(block.label), Vec::new()));
                block.instructions().for_each(&mut write);
            }
            write(&statement(Op::FunctionEnd, []));
            function.trailer.iter().for_each(&mut write);
        }
        words
    }

    pub(crate) fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.preamble_of(Op::Capability).filter_map(|instruction| match instruction.operands.first() {
            Some(Operand::Capability(capability)) => Some(*capability),
            _ => None,
        })
    }

    pub(crate) fn preamble_of(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.preamble.iter().filter(move |instruction| instruction.op() == op)
    }

    /// Every instruction inside a block.
    pub(crate) fn code(&self) -> impl Iterator<Item = &Instruction> {
        self.functions.iter().flat_map(|function| &function.blocks).flat_map(Block::instructions)
    }
}

impl Block {
    pub fn new(label: Id, body: Vec<Instruction>, terminator: Instruction) -> Self {
        Self { label, body, merge: None, terminator }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.body.iter().chain(&self.merge).chain([&self.terminator])
    }

    pub fn phis(&self) -> impl Iterator<Item = &Instruction> {
        self.body.iter().filter(|instruction| instruction.op() == Op::Phi)
    }

    pub fn phis_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.body.iter_mut().filter(|instruction| instruction.op() == Op::Phi)
    }

    /// The labels that the terminator can branch to.
    pub fn successors(&self) -> impl Iterator<Item = Id> {
        let first = match self.terminator.op() {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => usize::MAX,
        };
        self.terminator.operands.iter().skip(first).filter_map(Operand::id_ref_any)
    }

    pub fn merge_label(&self) -> Option<Id> {
        self.merge.as_ref()?.id_at(0)
    }

    /// The continue target, if this is a loop header.
    pub fn continue_label(&self) -> Option<Id> {
        self.merge.as_ref()?.id_at(1)
    }

    /// The first index of `body` that is past the instructions which must open a block.
    pub fn first_free_index(&self) -> usize {
        /// `DebugFunctionDefinition`, which must stay in the entry block. GLSL.std.450 has no such number.
        const FUNCTION_DEFINITION: Operand = Operand::LiteralExtInstInteger(101);
        let pinned = |instruction: &Instruction| {
            matches!(instruction.op(), Op::Phi | Op::Variable | Op::UntypedVariableKHR)
                || instruction.operands.get(1) == Some(&FUNCTION_DEFINITION)
        };
        self.body.iter().rposition(pinned).map_or(0, |last| last + 1)
    }
}

/// Short names for what every transformation asks of an instruction.
pub(crate) trait InstructionExt {
    fn op(&self) -> Op;
    /// The operand at `index`, if it is an id.
    fn id_at(&self, index: usize) -> Option<Id>;
    fn ids(&self) -> impl Iterator<Item = Id>;
}

impl InstructionExt for Instruction {
    fn op(&self) -> Op {
        self.class.opcode
    }

    fn id_at(&self, index: usize) -> Option<Id> {
        self.operands.get(index)?.id_ref_any()
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        self.operands.iter().filter_map(Operand::id_ref_any)
    }
}

/// An instruction that has a result, and only ids for operands.
pub(crate) fn value(op: Op, ty: Id, result: Id, operands: impl IntoIterator<Item = Id>) -> Instruction {
    Instruction::new(op, Some(ty), Some(result), operands.into_iter().map(Operand::IdRef).collect())
}

/// An instruction that has no result, and only ids for operands.
pub(crate) fn statement(op: Op, operands: impl IntoIterator<Item = Id>) -> Instruction {
    Instruction::new(op, None, None, operands.into_iter().map(Operand::IdRef).collect())
}

/// The instructions in file order. rspirv's own loader refuses `OpExecutionModeId` and module-level debug information.
#[derive(Default)]
struct Stream {
    header: Option<ModuleHeader>,
    instructions: Vec<Instruction>,
}

impl Consumer for Stream {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.header = Some(header);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}

type Instructions = std::iter::Peekable<std::vec::IntoIter<Instruction>>;

impl Stream {
    fn into_module(self) -> Option<Module> {
        let mut rest = self.instructions.into_iter().peekable();
        let preamble = take_until(&mut rest, |op| {
            op.is_type() || reflect::is_location_debug(op) || matches!(op, Op::TypeForwardPointer | Op::Function)
        });
        let globals = take_until(&mut rest, |op| op == Op::Function);
        let mut functions = Vec::new();
        while let Some(definition) = rest.next() {
            functions.push(read_function(definition, &mut rest)?);
        }
        Some(Module { header: self.header?, preamble, globals, functions, always_true: None, facts: Facts::default() })
    }
}

/// Reads through `OpFunctionEnd` and up to the next function. An `OpLine` outside any block is dropped.
fn read_function(definition: Instruction, rest: &mut Instructions) -> Option<Function> {
    let (mut parameters, mut blocks) = (Vec::new(), Vec::new());
    loop {
        let instruction = rest.next()?;
        match instruction.op() {
            Op::FunctionParameter => parameters.push(instruction),
            Op::Label => {
                let mut body = take_until(rest, reflect::is_block_terminator);
                let merge = body.pop_if(|last| matches!(last.op(), Op::SelectionMerge | Op::LoopMerge));
                blocks.push(Block { label: instruction.result_id?, body, merge, terminator: rest.next()? });
            }
            Op::Line | Op::NoLine => {}
            Op::FunctionEnd => break,
            _ => return None,
        }
    }
    Some(Function { definition, parameters, blocks, trailer: take_until(rest, |op| op == Op::Function) })
}

fn take_until(rest: &mut Instructions, stop: impl Fn(Op) -> bool) -> Vec<Instruction> {
    std::iter::from_fn(|| rest.next_if(|instruction| !stop(instruction.op()))).collect()
}
