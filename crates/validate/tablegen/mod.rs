//! Writes the grammar as Rust. `src/grammar/tables.rs` describes the records.

mod kinds;
mod versions;

use std::collections::BTreeMap;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::{self, ExtendedInstruction, Instruction, LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv::{Capability, Op};

const INSTRUCTION_SETS: &[&str] = &[
    "GLSL.std.450",
    "NonSemantic.Shader.DebugInfo.100",
    "Arm.MotionEngine.100",
    "DebugInfo",
    "NonSemantic.ClspvReflection",
    "NonSemantic.DebugBreak",
    "NonSemantic.DebugPrintf",
    "NonSemantic.VkspReflection",
    "OpenCL.DebugInfo.100",
    "OpenCL.std",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
    "SPV_AMD_shader_trinary_minmax",
    "TOSA.001000.1",
];

/// The items of one array. Equal runs of them are stored once.
#[derive(Default)]
struct Pool {
    items: Vec<String>,
    starts: BTreeMap<Vec<String>, usize>,
}

impl Pool {
    /// Gives the run's start and end, in parentheses.
    fn add(&mut self, run: impl IntoIterator<Item = String>) -> String {
        let run = Vec::from_iter(run);
        let length = run.len();
        let start = *self.starts.entry(run).or_insert_with_key(|run| {
            self.items.extend_from_slice(run);
            self.items.len() - length
        });
        format!("({start}, {})", start + length)
    }
}

#[derive(Default)]
struct Pools {
    names: String,
    operands: Pool,
    capabilities: Pool,
    extensions: Pool,
    enumerants: Pool,
    extended: Pool,
}

pub fn tables() -> String {
    let mut pools = Pools::default();
    let kinds = [kinds::MASKS, kinds::VALUES, kinds::OTHERS].concat();
    let shapes = Vec::from_iter(grammar::INSTRUCTION_TABLE.iter().map(|instruction| pools.shape(instruction)));
    let values = Vec::from_iter(kinds::MASKS.iter().chain(kinds::VALUES).map(|&kind| pools.values(kind)));
    let sets = Vec::from_iter(INSTRUCTION_SETS.iter().map(|name| pools.instruction_set(name)));
    let array = |item: &str, name: &str, ty: &str, items: &[String]| {
        format!("pub(super) {item} {name}: &[{ty}] = &[\n{}\n];\n", items.join(",\n"))
    };
    [
        format!("#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum Kind {{ {} }}\n", listed(&kinds)),
        format!("pub(super) const MASKS: usize = {};\n", kinds::MASKS.len()),
        format!("/// The version of what always needs its extension.\npub const NEVER: u8 = {};\n", versions::NEVER),
        format!("static NAMES: &str = {:?};\n", pools.names),
        // A constant, so that the compiler can read it where it specialises the pass for an opcode.
        array("const", "OPERANDS", "Operand", &pools.operands.items),
        array("static", "CAPABILITIES", "Capability", &pools.capabilities.items),
        array("static", "EXTENSIONS", "Name", &pools.extensions.items),
        array("static", "ENUMERANTS", "Enumerant", &pools.enumerants.items),
        array("static", "EXTENDED", "Extended", &pools.extended.items),
        array("static", "SHAPES", "Shape", &shapes),
        array("static", "VALUES", "Enumerants", &values),
        array("static", "INSTRUCTION_SETS", "InstructionSet", &sets),
    ]
    .concat()
}

fn listed(kinds: &[Kind]) -> String {
    Vec::from_iter(kinds.iter().map(|kind| format!("{kind:?}"))).join(", ")
}

impl Pools {
    fn name(&mut self, name: &str) -> String {
        self.names += name;
        format!("Name({}, {})", self.names.len() - name.len(), self.names.len())
    }

    fn operands(&mut self, operands: &[LogicalOperand]) -> String {
        let operand = |LogicalOperand { kind, quantifier }: &LogicalOperand| {
            format!("Operand {{ kind: Kind::{kind:?}, quantifier: Quantifier::{quantifier:?} }}")
        };
        format!("Operands{}", self.operands.add(operands.iter().map(operand)))
    }

    fn capabilities(&mut self, capabilities: &[Capability]) -> String {
        format!("Capabilities{}", self.capabilities.add(capabilities.iter().map(|it| format!("Capability::{it:?}"))))
    }

    fn needs(&mut self, capabilities: &[Capability], extensions: &[&str], since: u8) -> String {
        let mut name = |name: &&str| match self.names.find(name) {
            Some(start) => format!("Name({start}, {})", start + name.len()),
            None => self.name(name),
        };
        let extensions = Vec::from_iter(extensions.iter().map(&mut name));
        let (capabilities, extensions) = (self.capabilities(capabilities), self.extensions.add(extensions));
        format!("Needs {{ capabilities: {capabilities}, extensions: Extensions{extensions}, since: {since} }}")
    }

    fn shape(&mut self, &Instruction { opname, opcode, capabilities, extensions, operands }: &Instruction) -> String {
        let is_result = |operand: &&LogicalOperand| matches!(operand.kind, Kind::IdResultType | Kind::IdResult);
        let is_id = |it: &&LogicalOperand| matches!(it.kind, Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics);
        let (results, others) = operands.split_at(operands.iter().take_while(is_result).count());
        let (ids, rest) = others.split_at(others.iter().take_while(is_id).count());
        let max_ids = if count(ids, OperandQuantifier::ZeroOrMore) > 0 { u16::MAX.into() } else { ids.len() };
        let (results, min_ids, rest) = (results.len(), count(ids, OperandQuantifier::One), self.operands(rest));
        let form = format!("Form::new(Op::{opcode:?}, {results}, {min_ids}, {max_ids}, {rest})");

        // Declaring a capability already calls for its extension or version.
        let by_capability = !capabilities.is_empty() && opcode != Op::TerminateInvocation;
        let since = if by_capability { 0 } else { versions::of_opcode(opcode, extensions) };
        let (name, operands, needs) =
            (self.name(opname), self.operands(operands), self.needs(capabilities, extensions, since));
        format!("Shape {{ form: {form}, name: {name}, operands: {operands}, needs: {needs} }}")
    }

    fn values(&mut self, kind: Kind) -> String {
        let enumerant = |(value, operand): (u32, Operand)| {
            let extensions = operand.required_extensions();
            let since = versions::of_enumerant(kind, value, &extensions);
            let needs = self.needs(&operand.required_capabilities(), &extensions, since);
            let (name, parameters) = (self.name(&spelling(&operand)), self.operands(&operand.additional_operands()));
            format!("Enumerant {{ value: {value}, name: {name}, parameters: {parameters}, needs: {needs} }}")
        };
        let enumerants = Vec::from_iter(kinds::enumerants(kind).into_iter().map(enumerant));
        format!("Enumerants{}", self.enumerants.add(enumerants))
    }

    fn instruction_set(&mut self, name: &str) -> String {
        let instruction = |instruction: &ExtendedInstruction| {
            let (number, required) =
                (u32::from(instruction.opcode), count(instruction.operands, OperandQuantifier::One));
            let (name, capabilities) = (self.name(instruction.opname), self.capabilities(instruction.capabilities));
            format!("Extended {{ number: {number}, name: {name}, required: {required}, capabilities: {capabilities} }}")
        };
        let mut table = Vec::from_iter(grammar::ext_inst_table(name).expect("rspirv knows the set").iter());
        table.sort_by_key(|instruction| u32::from(instruction.opcode));
        let instructions = Vec::from_iter(table.into_iter().map(instruction));
        let (name, instructions) = (self.name(name), self.extended.add(instructions));
        format!("InstructionSet {{ name: {name}, instructions: Instructions{instructions} }}")
    }
}

fn count(operands: &[LogicalOperand], quantifier: OperandQuantifier) -> usize {
    operands.iter().filter(|operand| operand.quantifier == quantifier).count()
}

/// As `spirv-as` reads it. rspirv gives that for the newer masks only when it is asked for the mask itself.
fn spelling(operand: &Operand) -> String {
    match operand {
        Operand::RawAccessChainOperands(mask) => mask.disassemble(),
        Operand::CooperativeMatrixOperands(mask) => mask.disassemble(),
        Operand::TensorAddressingOperands(mask) => mask.disassemble(),
        Operand::MatrixMultiplyAccumulateOperands(mask) => mask.disassemble(),
        Operand::TensorOperands(mask) => mask.disassemble(),
        Operand::CooperativeMatrixReduce(mask) => mask.disassemble(),
        other => other.disassemble(),
    }
}
