//! A small assembler that completes a few instructions into a whole module.
//!
//! Instructions are separated by `;` and go to their own section, or to `%main` if they belong in a block or start with
//! `^`. Those after `end` follow `%main`. `@` words set the stage and version. Types and constants declare themselves
//! from their names: `%u32`, `%vec2_f32`, `%mat3_vec2_f32`, `%ptr_Input_f32`, `%f32_1.5`, and `%any_T` for some `T`.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::grammar as tables;
use spirv::MAGIC_NUMBER;

use crate::Target;
use crate::grammar::{self, Kind, Section};

#[derive(Default)]
struct Assembler {
    ids: HashMap<String, u32>,
    defined: HashSet<String>,
    sections: BTreeMap<Section, Vec<u32>>,
}

pub fn assemble(source: &str) -> (Vec<u32>, Target) {
    let (settings, lines): (Vec<_>, Vec<_>) =
        source.split(';').map(str::trim).filter(|line| !line.is_empty()).partition(|line| line.starts_with('@'));
    let setting = |name: &str| settings.iter().any(|line| line.split(' ').any(|word| word[1..] == *name));
    let version = (0..=6).find(|minor| setting(&format!("1.{minor}"))).unwrap_or(3);
    let target = match version {
        _ if setting("kernel") || setting("universal") => Target::Universal,
        0..=3 => Target::Vulkan1_1,
        _ => Target::Vulkan1_3,
    };
    let defaults: &[&str] = if setting("kernel") {
        &[
            "Capability Kernel",
            "Capability Addresses",
            "MemoryModel Physical32 OpenCL",
            "EntryPoint Kernel %main \"main\"",
        ]
    } else if setting("fragment") {
        &["Capability Shader", "EntryPoint Fragment %main \"main\"", "ExecutionMode %main OriginUpperLeft"]
    } else if setting("vertex") {
        &["Capability Shader", "EntryPoint Vertex %main \"main\""]
    } else {
        &["Capability Shader", "EntryPoint GLCompute %main \"main\"", "ExecutionMode %main LocalSize 1 1 1"]
    };
    let opcode = |line: &str| line.split(' ').next().unwrap().to_owned();
    let mut all: Vec<String> = lines.iter().map(|&line| line.into()).collect();
    let interface = all.iter().position(|line| line.starts_with("interface")).map(|index| all.remove(index));
    for &default in defaults.iter().chain(&["MemoryModel Logical GLSL450"]).rev() {
        let replaced = opcode(default) != "Capability" && lines.iter().any(|line| opcode(line) == opcode(default));
        if !(replaced || setting("kernel") && default.ends_with("GLSL450")) {
            let listed = interface.as_ref().filter(|_| opcode(default) == "EntryPoint").map_or("", |line| &line[9..]);
            all.insert(0, format!("{default}{listed}"));
        }
    }
    if !all.iter().any(|line| line == "end") {
        all.extend(["Return".into(), "end".into()]);
    }
    all.insert(0, "%start = Label".into());
    all.insert(0, "%main = Function %void None %fn_void".into());

    let mut assembler = Assembler::default();
    assembler.defined.extend(all.iter().filter_map(|line| Some(line.split_once(" = ")?.0.replace('^', ""))));
    for line in &all {
        assembler.line(if line == "end" { "FunctionEnd" } else { line });
    }
    let header = [MAGIC_NUMBER, 0x1_0000 | version << 8, 0, assembler.ids.len() as u32 + 1, 0];
    (header.into_iter().chain(assembler.sections.into_values().flatten()).collect(), target)
}

impl Assembler {
    fn line(&mut self, line: &str) {
        let text = line.trim_start_matches('^');
        let (result, text) = text.split_once(" = ").map_or((None, text), |(result, text)| (Some(result), text));
        let mut tokens: Vec<_> = text.split(' ').filter(|token| !token.is_empty()).collect();
        let Some(name) = (!tokens.is_empty()).then(|| tokens.remove(0)) else { return };
        let grammar = tables::INSTRUCTION_TABLE.iter().find(|entry| entry.opname == name).expect(name);
        let shape @ grammar::Shape { form, .. } = grammar::shape(grammar.opcode as u16).unwrap();
        if let Some(result) = result {
            tokens.insert(usize::from(form.has_type), result);
        }
        let kinds: Vec<_> = shape.operands.get().iter().map(|operand| operand.kind).collect();
        let operands: Vec<_> = tokens.iter().flat_map(|token| self.token(token, &kinds)).collect();
        let is_global = match name {
            "Variable" => !tokens.contains(&"Function"),
            _ => name == "Undef" || name == "ExtInst" && result.is_some_and(|result| result.starts_with("%info")),
        };
        let section = match form.section {
            _ if line.starts_with('^') => Section::Functions,
            _ if is_global => Section::Globals,
            section => section.min(Section::Functions),
        };
        let words = self.sections.entry(section).or_default();
        words.push((operands.len() as u32 + 1) << 16 | grammar.opcode as u32);
        words.extend(operands);
    }

    fn token(&mut self, token: &str, kinds: &[Kind]) -> Vec<u32> {
        if token.starts_with('%') {
            if !self.defined.contains(token) {
                self.declare(token);
            }
            let next = self.ids.len() as u32 + 1;
            return vec![*self.ids.entry(token.into()).or_insert(next)];
        }
        if let Some(text) = token.strip_prefix('"') {
            let mut bytes = text.trim_end_matches('"').replace("\\n", "\n").into_bytes();
            bytes.resize(bytes.len() / 4 * 4 + 4, 0);
            return bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        }
        let number = token.parse::<i64>().map(|number| number as u32).or(token.parse().map(f32::to_bits));
        vec![number.unwrap_or_else(|_| token.split('|').map(|name| enumerant(name, kinds)).sum())]
    }

    fn declare(&mut self, id: &str) {
        let (head, rest) = id[1..].split_once('_').unwrap_or((&id[1..], ""));
        let (kind, size) = head.split_at(head.find(|c: char| c.is_ascii_digit()).unwrap_or(head.len()));
        let definition = match (kind, rest) {
            ("void", "") => "TypeVoid".into(),
            ("bool", "") => "TypeBool".into(),
            ("sampler", "") => "TypeSampler".into(),
            ("scene", "") => "TypeAccelerationStructureKHR".into(),
            ("query", "") => "TypeRayQueryKHR".into(),
            ("true", "") => "ConstantTrue %bool".into(),
            ("glsl", "") => "ExtInstImport \"GLSL.std.450\"".into(),
            ("u", "") => format!("TypeInt {size} 0"),
            ("i", "") => format!("TypeInt {size} 1"),
            ("f", "") => format!("TypeFloat {size}"),
            ("u" | "i" | "f", _) => format!("Constant %{head} {rest}"),
            ("vec", _) => format!("TypeVector %{rest} {size}"),
            ("mat", _) => format!("TypeMatrix %{rest} {size}"),
            ("fn", _) => format!("TypeFunction %{rest}"),
            ("ptr", _) => format!("TypePointer {}", rest.replacen('_', " %", 1)),
            ("null", _) => format!("ConstantNull %{rest}"),
            ("any", _) => format!("Undef %{rest}"),
            _ => return,
        };
        self.defined.insert(id.into());
        self.line(&format!("{id} = {definition}"));
    }
}

fn enumerant(name: &str, kinds: &[Kind]) -> u32 {
    let named = |table: &'static tables::InstructionTable<tables::ExtInstOp>| {
        table.iter().find(|entry| entry.opname == name).map(|entry| entry.opcode.into())
    };
    let value_of = |kind| {
        (0..=0x2000)
            .find(|&value| grammar::enumerant(kind, value).is_some_and(|enumerant| enumerant.name.get() == name))
    };
    (kinds.iter().chain(&[Kind::BuiltIn, Kind::FPRoundingMode]).find_map(|&kind| value_of(kind)))
        .or_else(|| {
            tables::INSTRUCTION_TABLE.iter().find(|entry| entry.opname == name).map(|entry| entry.opcode as u32)
        })
        .or_else(|| named(&tables::GLSL_STD_450_INSTRUCTION_TABLE))
        .or_else(|| named(&tables::NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE))
        .expect(name)
}
