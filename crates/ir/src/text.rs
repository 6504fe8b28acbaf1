//! The text form of the IR, for people and for tests.

use std::fmt::{self, Display, Formatter};

use shc_consteval::{Store, ValueId};
use shc_types::{Scalar, Type, TypeId};

use crate::{Function, Inst, Kind, Module, Port, Source, SpecKind, Subgroup, Value};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let store = &self.store;
        for (index, spec) in self.specs.iter().enumerate() {
            write!(f, "spec ${index}: {} = ", store.display(spec.ty))?;
            match spec.kind {
                SpecKind::Input { name, id, default } => {
                    writeln!(f, "id {id} {} default {}", store.text(name), Constant(store, default))?;
                }
                SpecKind::Derived { op, args } => {
                    writeln!(f, "{}{}", op.name(), Operands(self, &[], &args[..op.signature().operands.len()]))?;
                }
            }
        }
        for (index, global) in self.globals.iter().enumerate() {
            write!(f, "global @{}.{index}: {}", store.text(global.name), store.display(global.pointer))?;
            if let Some(binding) = global.binding {
                write!(f, " set {} binding {}", binding.group, binding.binding)?;
            }
            if let Some(initial) = global.initial {
                write!(f, " = {}", Constant(store, initial))?;
            }
            writeln!(f)?;
        }
        for entry in &self.entry_points {
            let name = store.text(self.functions[entry.function].name);
            write!(f, "entry {} {name}.{}", entry.stage, entry.function.index())?;
            if entry.stage == shc_types::Stage::Compute {
                write!(f, " size{}", Operands(self, &[], &entry.workgroup_size))?;
            }
            writeln!(f)?;
        }
        for &id in self.callees_first.iter().filter(|&&id| !self.functions[id].body.insts.is_empty()) {
            let function = &self.functions[id];
            write!(f, "\nfn {}.{}", store.text(function.name), id.index())?;
            if function.result != TypeId::VOID {
                write!(f, " -> {}", store.display(function.result))?;
            }
            writeln!(f)?;
            self.write_body(f, function)?;
        }
        Ok(())
    }
}

impl Module {
    fn write_body(&self, f: &mut Formatter<'_>, function: &Function) -> fmt::Result {
        let (mut numbers, mut count, mut depth) = (Vec::new(), 0, 1usize);
        for inst in function.body.insts.iter() {
            numbers.push(count);
            count += u32::from(inst.ty != TypeId::VOID && inst.kind != Kind::Nop);
        }
        for (inst, number) in function.body.insts.iter().zip(&numbers).filter(|(inst, _)| inst.kind != Kind::Nop) {
            let between = matches!(inst.kind, Kind::Else | Kind::Case { .. } | Kind::Continuing);
            depth -= usize::from(between || inst.kind == Kind::End);
            write!(f, "{:1$}", "", 2 * depth)?;
            depth += usize::from(between || matches!(inst.kind, Kind::If | Kind::Switch | Kind::Loop));
            if inst.ty != TypeId::VOID {
                write!(f, "%{number}: {} = ", self.store.display(inst.ty))?;
            }
            self.write_operation(f, function, inst)?;
            writeln!(f, "{}", Operands(self, &numbers, function.body.args(inst)))?;
        }
        Ok(())
    }

    fn write_operation(&self, f: &mut Formatter<'_>, function: &Function, inst: &Inst) -> fmt::Result {
        let compared = |compare| if compare { ".compare" } else { "" };
        match inst.kind {
            Kind::Alu(op) => {
                let first = function.body.args(inst).first().map(|&arg| self.type_of(&function.body, arg));
                let scalar = first.and_then(TypeId::component).filter(|&scalar| scalar != Scalar::Bool);
                f.write_str(op.name())?;
                scalar.map_or(Ok(()), |scalar| write!(f, ".{scalar}"))
            }
            Kind::Phi(position) => write!(f, "phi.{position}"),
            Kind::Extract(index) => write!(f, "extract.{index}"),
            Kind::Insert(index) => write!(f, "insert.{index}"),
            Kind::ArrayLength(member) => write!(f, "array_length.{member}"),
            Kind::Shuffle(components) => {
                f.write_str("shuffle.")?;
                components.iter().take(inst.ty.lanes().unwrap_or(0).into()).try_for_each(|index| index.fmt(f))
            }
            Kind::Input(io) => write!(f, "input.{}", self.io[io].port),
            Kind::Output(io) => write!(f, "output.{}", self.io[io].port),
            Kind::Atomic(op) => write!(f, "atomic.{op}"),
            Kind::Barrier(memory) => write!(f, "barrier.{memory}"),
            Kind::Sample { level, compare } => write!(f, "sample.{level}{}", compared(compare)),
            Kind::Gather { compare } => write!(f, "gather{}", compared(compare)),
            Kind::Derivative(derivative) => write!(f, "derivative.{derivative}"),
            Kind::Subgroup(Subgroup::Reduce(op, scan)) => write!(f, "subgroup.{op}.{scan}"),
            Kind::Subgroup(op) => write!(f, "subgroup.{}", snake_case(op)),
            Kind::Call(callee) => write!(f, "call {}.{}", self.store.text(self.functions[callee].name), callee.index()),
            Kind::Declare(local) => write!(f, "declare {}", self.store.text(self.debug.locals[local].name)),
            Kind::Case { default } => f.write_str(if default { "default" } else { "case" }),
            plain => f.write_str(&snake_case(plain)),
        }
    }
}

/// The name of a variant without fields, as `break_if` for `BreakIf`.
fn snake_case(variant: impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

impl Display for Port {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin { value, .. } => value.fmt(f),
            Self::PointSize => f.write_str("point_size"),
            Self::Location { location, blend_src: None, .. } => location.fmt(f),
            Self::Location { location, blend_src: Some(source), .. } => write!(f, "{location}.{source}"),
        }
    }
}

/// Operands after a space, given the number of each instruction's result.
struct Operands<'a>(&'a Module, &'a [u32], &'a [Value]);

impl Display for Operands<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(module, numbers, values) = *self;
        for (position, value) in values.iter().enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            match value.source() {
                Source::Inst(id) => write!(f, "%{}", numbers.get(id.index()).unwrap_or(&u32::MAX))?,
                Source::Const(id) => Constant(&module.store, id).fmt(f)?,
                Source::Global(id) => write!(f, "@{}.{}", module.store.text(module.globals[id].name), id.index())?,
                Source::Spec(id) => write!(f, "${}", id.index())?,
            }
        }
        Ok(())
    }
}

struct Constant<'a>(&'a Store, ValueId);

impl Display for Constant<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        /// A larger constant is shown by its type alone, so that the text stays proportional to the code.
        const LARGEST_SHOWN: u64 = 256;
        let Self(store, id) = *self;
        let ty = store.type_of(id);
        match (store.value(id), store.ty(ty)) {
            (shc_consteval::Value::Scalar(bits), Type::Scalar(scalar)) => match (scalar, store.integer(id)) {
                (Scalar::Bool, _) => (bits != 0).fmt(f),
                (Scalar::U32, _) => write!(f, "{bits}u"),
                (Scalar::I32, Some(number)) => write!(f, "{number}i"),
                (_, Some(number)) => write!(f, "{scalar}({number})"),
                (Scalar::F32, _) => write!(f, "{:?}f", f32::from_bits(bits as u32)),
                _ => write!(f, "{scalar}({bits:#x})"),
            },
            _ if store.info(ty).size > LARGEST_SHOWN => write!(f, "{}(..)", store.display(ty)),
            (shc_consteval::Value::Composite(parts), _) => {
                let parts: Vec<_> = parts.iter().map(|&part| Constant(store, part).to_string()).collect();
                write!(f, "{}({})", store.display(ty), parts.join(", "))
            }
            _ => write!(f, "{}({})", store.display(ty), Constant(store, store.part(id, 0))),
        }
    }
}
