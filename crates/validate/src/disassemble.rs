//! SPIR-V as text, in the syntax that `spirv-as` reads.
//!
//! The words are walked here because rspirv's parser panics on some malformed ones. Every name comes from rspirv.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::Error;
use crate::binary::{self, HEADER_WORDS};
use crate::error::Check;
use crate::grammar::{self, InstructionSet, Kind, Operand, Quantifier};

/// Longer names give way to the id's number, so that the text stays proportional to the module.
const MAX_NAME: usize = 80;
/// How many characters of an instruction an error quotes.
const MAX_EXCERPT: usize = 300;

/// Writes a module as text, one instruction a line unless a string breaks it.
/// The module need not be valid, only well formed.
///
/// Types, scalar constants and ids with an `OpName` are shown by name, and other ids by number.
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    let header = binary::header(words)?;
    let printer = Printer::new(words);
    let mut text = format!(
        "; SPIR-V\n; Version: 1.{}\n; Generator: {:#010x}\n; Bound: {}\n",
        header.version, header.generator, header.bound
    );
    let mut in_block = false;
    let mut at = HEADER_WORDS;
    while at < words.len() {
        let blame = |error: Error| error.at(at as u32);
        let (opcode, operands) = binary::instruction_at(words, at).map_err(blame)?;
        let op = Op::from_u32(opcode.into());
        in_block &= !matches!(op, Some(Op::Label | Op::FunctionEnd));
        text += if op == Some(Op::Function) { "\n" } else { "" };
        text += if in_block { "  " } else { "" };
        printer.instruction(opcode, operands, &mut text).map_err(blame)?;
        text.push('\n');
        in_block |= op == Some(Op::Label);
        at += 1 + operands.len();
    }
    Ok(text)
}

/// As much of the instruction at word `at` as can be read.
pub(crate) fn excerpt(words: &[u32], at: usize) -> Option<String> {
    let (opcode, operands) = binary::instruction_at(words, at).ok()?;
    let mut text = String::new();
    let complete = Printer::new(words).instruction(opcode, operands, &mut text).is_ok();
    let clipped: String = text.chars().take(MAX_EXCERPT).collect();
    let ellipsis = if complete && clipped.len() == text.len() { "" } else { " ..." };
    (!text.is_empty()).then(|| clipped.replace('\r', "\\r").replace('\n', "\\n") + ellipsis)
}

/// How to read a literal of some type.
#[derive(Clone, Copy)]
enum Number {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

#[derive(Default)]
struct Printer {
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// For scalar types, and for values of them.
    numbers: FxHashMap<u32, Number>,
    imports: FxHashMap<u32, &'static InstructionSet>,
}

impl Printer {
    fn new(words: &[u32]) -> Self {
        let mut printer = Self::default();
        let mut at = HEADER_WORDS;
        while let Ok((opcode, operands)) = binary::instruction_at(words, at) {
            if let Some(shape) = grammar::shape(opcode) {
                printer.learn(shape, operands);
            }
            at += 1 + operands.len();
        }
        printer
    }

    fn learn(&mut self, shape: &grammar::Shape, operands: &[u32]) {
        match (shape.form.op, operands) {
            (Op::TypeInt, &[id, width, 0]) => self.numbers.insert(id, Number::Unsigned(width)),
            (Op::TypeInt, &[id, width, _]) => self.numbers.insert(id, Number::Signed(width)),
            (Op::TypeFloat, &[id, width]) => self.numbers.insert(id, Number::Float(width)),
            (Op::TypeFloat, &[id, width, _encoding]) => self.numbers.insert(id, Number::Unsigned(width)),
            (_, &[ty, id, ..]) if shape.form.has_type => {
                self.numbers.get(&ty).copied().and_then(|n| self.numbers.insert(id, n))
            }
            _ => None,
        };
        if let (Op::ExtInstImport, [id, name @ ..]) = (shape.form.op, operands) {
            self.imports.extend(grammar::instruction_set(&binary::string(name)).map(|set| (*id, set)));
        }
        if let (Some(name), Some(&id)) =
            (self.suggest_name(shape.form.op, operands), operands.get(usize::from(shape.form.has_type)))
        {
            self.name(id, &name);
        }
    }

    fn suggest_name(&self, op: Op, operands: &[u32]) -> Option<String> {
        let name = |id| self.id(id);
        Some(match (op, operands) {
            (Op::Name, [_, text @ ..]) => binary::string(text),
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeSampler, _) => "sampler".into(),
            (Op::TypeInt, &[_, width, signed]) => format!("{}{width}", if signed == 0 { 'u' } else { 'i' }),
            (Op::TypeFloat, &[_, width]) => format!("f{width}"),
            (Op::TypeVector, &[_, component, count]) => format!("vec{count}_{}", name(component)),
            (Op::TypeMatrix, &[_, column, count]) => format!("mat{count}_{}", name(column)),
            (Op::TypeArray, &[_, element, length]) => format!("array_{}_{}", name(element), name(length)),
            (Op::TypeRuntimeArray, &[_, element]) => format!("array_{}", name(element)),
            (Op::TypeStruct, [id, ..]) => format!("struct_{id}"),
            (Op::TypeImage, [id, ..]) => format!("image_{id}"),
            (Op::TypePointer, &[_, class, pointee]) => {
                format!("ptr_{}_{}", grammar::spelling(Kind::StorageClass, class)?, name(pointee))
            }
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::ConstantNull, &[ty, _]) => format!("null_{}", name(ty)),
            (Op::Constant, [ty, _, value @ ..]) => {
                format!("{}_{}", name(*ty), self.number(*ty, &mut &*value).ok()?.replace('-', "n"))
            }
            _ => return None,
        })
    }

    fn name(&mut self, id: u32, wanted: &str) {
        let mut name: String = wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if name.len() > MAX_NAME || name.bytes().all(|byte| byte.is_ascii_digit()) || self.names.contains_key(&id) {
            return;
        }
        if self.taken.contains(&name) {
            name = format!("{name}_{id}");
        }
        if self.taken.insert(name.clone()) {
            self.names.insert(id, name);
        }
    }

    fn id(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn instruction(&self, opcode: u16, mut words: &[u32], text: &mut String) -> Check {
        let Some(shape) = grammar::shape(opcode) else { fail_with!(Invalid, "{opcode} is not an opcode") };
        if let (true, Some(&id)) = (shape.form.has_id, words.get(usize::from(shape.form.has_type))) {
            *text += &format!("%{} = ", self.id(id));
        }
        *text += &format!("Op{}", shape.name.get());
        // What a literal's meaning hangs on: a constant's type, a switch's selector, or an instruction set.
        let context =
            words.get(if shape.form.has_type && !shape.form.op.is_constant() { 2 } else { 0 }).copied().unwrap_or(0);
        self.operands(shape.operands.get(), context, &mut words, text)?;
        require!(words.is_empty(), "the instruction has more operands than its opcode takes");
        Ok(())
    }

    fn operands(&self, operands: &[Operand], context: u32, words: &mut &[u32], text: &mut String) -> Check {
        for operand in operands {
            if operand.quantifier == Quantifier::One || !words.is_empty() {
                self.operand(operand.kind, context, words, text)?;
            }
            while operand.quantifier == Quantifier::ZeroOrMore && !words.is_empty() {
                self.operand(operand.kind, context, words, text)?;
            }
        }
        Ok(())
    }

    fn operand(&self, kind: Kind, context: u32, words: &mut &[u32], text: &mut String) -> Check {
        let shown = match kind {
            Kind::IdResult => return take(words).map(drop),
            Kind::IdResultType | Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => self.reference(words)?,
            Kind::LiteralInteger => take(words)?.to_string(),
            Kind::LiteralFloat => format!("{:?}", f32::from_bits(take(words)?)),
            Kind::LiteralString => {
                let (string, rest) = binary::split_string(words)?;
                *words = rest;
                quoted(&binary::string(string))
            }
            Kind::LiteralContextDependentNumber => self.number(context, words)?,
            Kind::PairLiteralIntegerIdRef => format!("{} {}", self.number(context, words)?, self.reference(words)?),
            Kind::PairIdRefLiteralInteger => format!("{} {}", self.reference(words)?, take(words)?),
            Kind::PairIdRefIdRef => format!("{} {}", self.reference(words)?, self.reference(words)?),
            Kind::LiteralExtInstInteger => {
                let number = take(words)?;
                let known = self.imports.get(&context).and_then(|set| set.instruction(number));
                known.map_or_else(|| number.to_string(), |instruction| instruction.name.get().into())
            }
            Kind::LiteralSpecConstantOpInteger => return self.operation(context, words, text),
            _ => return self.enumerated(kind, context, words, text),
        };
        text.push(' ');
        *text += &shown;
        Ok(())
    }

    fn reference(&self, words: &mut &[u32]) -> Check<String> {
        Ok(format!("%{}", self.id(take(words)?)))
    }

    /// The operation inside an `OpSpecConstantOp`.
    fn operation(&self, context: u32, words: &mut &[u32], text: &mut String) -> Check {
        let shape = u16::try_from(take(words)?).ok().and_then(grammar::shape);
        let Some(shape) =
            shape.filter(|shape| shape.form.has_type && shape.form.has_id && !shape.form.op.is_constant())
        else {
            fail!("OpSpecConstantOp must name an operation")
        };
        *text += &format!(" {}", shape.name.get());
        self.operands(&shape.operands.get()[2..], context, words, text)
    }

    fn enumerated(&self, kind: Kind, context: u32, words: &mut &[u32], text: &mut String) -> Check {
        let word = take(words)?;
        let Some(spelling) = grammar::spelling(kind, word) else {
            fail_with!(Invalid, "{word} is not a valid {kind:?}")
        };
        *text += &format!(" {spelling}");
        for enumerant in grammar::parts(kind, word).filter_map(|part| grammar::enumerant(kind, part)) {
            self.operands(enumerant.parameters.get(), context, words, text)?;
        }
        Ok(())
    }

    /// A literal whose type is, or is that of, `id`.
    fn number(&self, id: u32, words: &mut &[u32]) -> Check<String> {
        let number = self.numbers.get(&id).copied().unwrap_or(Number::Unsigned(32));
        let (Number::Unsigned(width) | Number::Signed(width) | Number::Float(width)) = number;
        let low = take(words)?;
        let bits = u64::from(low) | if width > 32 { u64::from(take(words)?) << 32 } else { 0 };
        let (half, single, double) = (half::f16::from_bits(low as u16), f32::from_bits(low), f64::from_bits(bits));
        Ok(match number {
            Number::Signed(33..) => (bits as i64).to_string(),
            Number::Signed(_) => (low as i32).to_string(),
            Number::Float(16) if half.is_finite() => format!("{:?}", half.to_f32()),
            Number::Float(32) if single.is_finite() => format!("{single:?}"),
            Number::Float(64) if double.is_finite() => format!("{double:?}"),
            Number::Float(16) => non_finite(bits, 5, 10),
            Number::Float(32) => non_finite(bits, 8, 23),
            Number::Float(64) => non_finite(bits, 11, 52),
            Number::Unsigned(_) | Number::Float(_) => bits.to_string(),
        })
    }
}

fn take(words: &mut &[u32]) -> Check<u32> {
    let Some(&word) = words.split_off_first() else { fail!("the instruction ends before its last operand") };
    Ok(word)
}

/// An infinity or NaN as `spirv-as` spells them: a hexadecimal float one past the largest exponent.
fn non_finite(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if (bits >> (exponent_bits + fraction_bits)) & 1 == 1 { "-" } else { "" };
    let fraction = format!(".{:016x}", bits << (64 - fraction_bits));
    format!("{sign}0x1{}p+{}", fraction.trim_end_matches('0').trim_end_matches('.'), 1 << (exponent_bits - 1))
}

/// Assembly has no escape for a tab or a line break, so those stand as they are. Other control characters could steer a
/// terminal, and are spelled out.
fn quoted(string: &str) -> String {
    let mut text = String::from('"');
    for (at, c) in string.char_indices() {
        let is_layout = matches!(c, '\t' | '\n') || string[at..].starts_with("\r\n");
        if c.is_control() && !is_layout || matches!(c, '"' | '\\') {
            text.extend(c.escape_default());
        } else {
            text.push(c);
        }
    }
    text + "\""
}
