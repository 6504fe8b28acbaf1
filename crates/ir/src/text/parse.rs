//! Text to a module: its declarations and instructions. The result may still need [`check`](crate::check).

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use shc_base::{Sort, Span};
use shc_types::{Binding, BuiltinValue, Count, Interpolation, Sampling, Stage, Type, TypeId};

use super::{PLAIN_KINDS, snake_case};
use crate::alu::Alu;
use crate::{
    Atomic, Body, Derivative, EntryPoint, FormatId, Function, FunctionId, Global, GlobalId, HitProperty, Inst, Io,
    IoId, Kind, Level, MatrixOp, Ray,
};
use crate::{Local, Memory, Module, Port, Reduction, Scan, Spec, SpecId, SpecKind, Subgroup, Value};

/// The first place at which a text is not IR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub expected: &'static str,
    pub found: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: expected {} before `{}`", self.line, self.expected, self.found)
    }
}

impl std::error::Error for ParseError {}

/// A result, or what was expected instead.
pub(super) type Parsed<T> = Result<T, &'static str>;

#[derive(Default)]
pub(super) struct Parser<'a> {
    pub(super) module: Module,
    /// What is left of the current line.
    pub(super) rest: &'a str,
    /// Structures, and the other types without parts that have been met.
    pub(super) named_types: FxHashMap<&'a str, TypeId>,
    function: Option<FunctionId>,
    results: FxHashMap<&'a str, Value>,
}

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::default();
        for (text, line) in text.lines().zip(1..) {
            parser.rest = text.split_once("//").map_or(text, |(code, _)| code).trim();
            parser.line().map_err(|expected| ParseError { line, expected, found: parser.rest.to_owned() })?;
        }
        parser.module.entry_points.order_by(|entry| entry.function.index());
        Ok(parser.module)
    }
}

impl<'a> Parser<'a> {
    /// Takes `token` and the spaces after it, if it is next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    pub(super) fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(token) }
    }

    /// Takes a name or a number, with any dotted suffixes.
    pub(super) fn word(&mut self) -> &'a str {
        let word = self.rest.split([' ', ',', ':', '<', '>', '(', ')']).next().unwrap_or_default();
        self.eat(word);
        word
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.word().parse().map_err(|_| "a number")
    }

    /// Takes one or more of something, between commas.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn line(&mut self) -> Parsed<()> {
        match () {
            () if self.rest.is_empty() => {}
            () if self.eat("struct ") => self.structure()?,
            () if self.eat("spec ") => self.spec()?,
            () if self.eat("global @") => self.global()?,
            () if self.eat("entry ") => self.entry_point()?,
            () if self.eat("fn ") => self.function()?,
            () => self.instruction()?,
        }
        if self.rest.is_empty() { Ok(()) } else { Err("the end of the line") }
    }

    /// Takes `name.id`.
    fn numbered_name(&mut self) -> Parsed<(&'a str, usize)> {
        self.word()
            .rsplit_once('.')
            .and_then(|(name, id)| Some((name, id.parse().ok()?)))
            .ok_or("a name, a dot and an id")
    }

    fn spec(&mut self) -> Parsed<()> {
        self.word();
        self.expect(":")?;
        let ty = self.ty()?;
        self.expect("=")?;
        let kind = if self.eat("id ") {
            let (id, name) = (self.number()?, self.word());
            self.expect("default")?;
            SpecKind::Input { name: self.module.store.add_text(name), id, default: self.constant()? }
        } else {
            let (op, _) = Alu::resolve(self.word()).ok_or("an operation")?;
            let given = self.list(Self::operand)?;
            SpecKind::Derived { op, args: [0, 1, 2].map(|place| *given.get(place).unwrap_or(&given[0])) }
        };
        self.module.specs.add(Spec { ty, kind });
        Ok(())
    }

    fn global(&mut self) -> Parsed<()> {
        let (name, id) = self.numbered_name()?;
        if id != self.module.globals.len() {
            return Err("the next global's id");
        }
        self.expect(":")?;
        let pointer = self.ty()?;
        let (space, ty) = self.module.target_of(pointer).ok_or("a pointer type")?;
        let mut binding = None;
        if self.eat("set ") {
            let group = self.number()?;
            self.expect("binding")?;
            binding = Some(Binding { group, binding: self.number()? });
        }
        let initial = self.eat("=").then(|| self.constant()).transpose()?;
        let name = self.module.store.add_text(name);
        self.module.globals.add(Global { binding, initial, ..Global::new(name, space, ty, pointer) });
        Ok(())
    }

    /// Takes a function's name. The ids that the text skips become functions with empty bodies.
    fn function_id(&mut self) -> Parsed<FunctionId> {
        let (name, index) = self.numbered_name()?;
        let (name, functions) = (self.module.store.add_text(name), &mut self.module.functions);
        while functions.len() <= index {
            functions.add(Function { name, result: TypeId::VOID, body: Body::default(), span: Span::default() });
        }
        functions[FunctionId::new(index)].name = name;
        Ok(FunctionId::new(index))
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let stage = Stage::from_name(self.word()).ok_or("a stage")?;
        let (function, mut workgroup_size) = (self.function_id()?, [self.module.store.u32(1).into(); 3]);
        if self.eat("size ") {
            workgroup_size = self.list(Self::operand)?.try_into().map_err(|_| "three extents")?;
        }
        self.module.entry_points.push(EntryPoint::new(function, stage, workgroup_size));
        Ok(())
    }

    fn function(&mut self) -> Parsed<()> {
        let id = self.function_id()?;
        if self.eat("->") {
            self.module.functions[id].result = self.ty()?;
        }
        self.module.callees_first.push(id);
        self.function = Some(id);
        self.results.clear();
        Ok(())
    }

    fn instruction(&mut self) -> Parsed<()> {
        let function = self.function.ok_or("a declaration")?;
        let (name, mut ty) = (self.eat("%").then(|| self.word()), TypeId::VOID);
        if name.is_some() {
            self.expect(":")?;
            ty = self.ty()?;
            self.expect("=")?;
        }
        let spelling = self.word();
        let callee = (spelling == "call").then(|| self.function_id()).transpose()?;
        let local = (spelling == "declare").then(|| self.word());
        let args = if self.rest.is_empty() { Vec::new() } else { self.list(Self::operand)? };
        let first = args.first().map_or(ty, |&arg| self.module.type_of(&self.module.functions[function].body, arg));
        let kind = match (callee, local, spelling.split_once('.')) {
            (Some(callee), ..) => Kind::Call(callee),
            (_, Some(name), _) => {
                let (name, ty) = (self.module.store.add_text(name), self.module.store.pointee(first).unwrap_or(first));
                Kind::Declare(self.module.debug.locals.add(Local { name, ty, param: None }))
            }
            (.., Some(("input", port))) => Kind::Input(self.io(function, port, ty, false)?),
            (.., Some(("output", port))) if args.len() > 1 => {
                let elements = self.module.store.intern(Type::Array { element: first, count: Count::Runtime });
                Kind::Output(self.io(function, port, elements, true)?)
            }
            (.., Some(("output", port))) => Kind::Output(self.io(function, port, first, true)?),
            _ => self_contained_kind(spelling).ok_or("an operation")?,
        };
        let body = &mut self.module.functions[function].body;
        let args = body.operands.add_all(args);
        let result = Value::inst(body.insts.add(Inst { kind, ty, args, at: 0 }));
        self.results.extend(name.map(|name| (name, result)));
        Ok(())
    }

    fn io(&mut self, function: FunctionId, spelling: &str, ty: TypeId, output: bool) -> Parsed<IoId> {
        let port = port(spelling).ok_or("a built-in value or a location")?;
        let Module { entry_points, io, .. } = &mut self.module;
        let entry = entry_points.iter_mut().find(|entry| entry.function == function).ok_or("an entry point")?;
        let found = entry.declared.iter().copied().find(|&id| (io[id].port, io[id].output) == (port, output));
        Ok(found.unwrap_or_else(|| {
            entry.declared.push(io.next_id());
            io.add(Io { name: Default::default(), ty, port, stage: entry.stage, output })
        }))
    }

    pub(super) fn operand(&mut self) -> Parsed<Value> {
        if self.eat("%") {
            let name = self.word();
            self.results.get(name).copied().ok_or("an earlier result")
        } else if self.eat("@") {
            let (_, id) = self.numbered_name()?;
            (id < self.module.globals.len()).then(|| Value::global(GlobalId::new(id))).ok_or("an earlier global")
        } else if self.eat("$") {
            let id = self.number()?;
            (id < self.module.specs.len()).then(|| Value::spec(SpecId::new(id))).ok_or("an earlier constant")
        } else {
            self.constant().map(Value::constant)
        }
    }
}

fn port(spelling: &str) -> Option<Port> {
    let (name, suffix) = spelling.split_once('.').map_or((spelling, None), |(name, suffix)| (name, Some(suffix)));
    Some(match name.parse() {
        Ok(location) => {
            let blend_src = suffix.map(str::parse).transpose().ok()?;
            Port::Location {
                location,
                blend_src,
                interpolation: Interpolation::Perspective,
                sampling: Sampling::Center,
                per_primitive: false,
            }
        }
        Err(_) if spelling == "point_size" => Port::PointSize,
        Err(_) => Port::Builtin { value: BuiltinValue::from_name(name)?, invariant: suffix == Some("invariant") },
    })
}

/// A kind that names nothing in the module.
fn self_contained_kind(spelling: &str) -> Option<Kind> {
    Some(match spelling.split('.').collect::<Vec<_>>()[..] {
        ["phi", position] => Kind::Phi(position.parse().ok()?),
        ["extract", index] => Kind::Extract(index.parse().ok()?),
        ["insert", index] => Kind::Insert(index.parse().ok()?),
        ["array_length", member] => Kind::ArrayLength(member.parse().ok()?),
        ["shuffle", digits] => {
            let mut components = [0; 4];
            for (place, digit) in digits.chars().enumerate() {
                *components.get_mut(place)? = digit.to_digit(8)? as u8;
            }
            Kind::Shuffle(components)
        }
        ["atomic", op] => Kind::Atomic(Atomic::from_name(op)?),
        ["barrier", memory] => Kind::Barrier(Memory::from_name(memory)?),
        ["sample", level] => Kind::Sample { level: Level::from_name(level)?, compare: false },
        ["sample", level, "compare"] => Kind::Sample { level: Level::from_name(level)?, compare: true },
        ["gather"] => Kind::Gather { compare: false },
        ["gather", "compare"] => Kind::Gather { compare: true },
        ["derivative", derivative] => Kind::Derivative(Derivative::from_name(derivative)?),
        ["subgroup", op, scan] => Kind::Subgroup(Subgroup::Reduce(Reduction::from_name(op)?, Scan::from_name(scan)?)),
        ["subgroup", op] => Kind::Subgroup(*Subgroup::PLAIN.iter().find(|&plain| snake_case(plain) == op)?),
        ["texel_atomic", op] => Kind::TexelAtomic(Atomic::from_name(op)?),
        ["matrix", op] => Kind::Matrix(MatrixOp::from_name(op)?),
        ["ray", "query_get", property] => Kind::Ray(Ray::QueryGet(HitProperty::from_name(property)?)),
        ["ray", "hit_get", property] => Kind::Ray(Ray::HitGet(HitProperty::from_name(property)?)),
        ["ray", op] => Kind::Ray(*Ray::PLAIN.iter().find(|&plain| snake_case(plain) == op)?),
        ["print", format] => Kind::Print(FormatId::new(format.parse().ok()?)),
        ["case"] => Kind::Case { default: false },
        ["default"] => Kind::Case { default: true },
        _ => match Alu::resolve(spelling) {
            Some((op, _)) => Kind::Alu(op),
            None => *PLAIN_KINDS.iter().find(|&plain| snake_case(plain) == spelling)?,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_gives_its_line_and_what_was_expected() {
        let cases = [
            ("return", "a declaration"),
            ("fn f.0\n  return %x", "an earlier result"),
            ("fn f.0\n  %x: u33 = param", "a type"),
            ("fn f.0\n  %x: u32 = iaddd 1u, 1u", "an operation"),
            ("fn f.0\n  return vec3<u32>(1u, 2u)", "one part, or all of them"),
            ("global @g.1: ptr<private, u32>", "the next global's id"),
            ("global @g.0: ptr<private, u32> 0u", "the end of the line"),
        ];
        for (text, expected) in cases {
            let error = text.parse::<Module>().unwrap_err();
            assert_eq!((error.line, error.expected), (text.lines().count(), expected), "{text}");
        }
    }
}
