//! A module to text.

use std::fmt::{self, Display, Formatter, Write};

use rustc_hash::FxHashMap;
use shc_base::arena::SideTable;
use shc_consteval::ValueId;
use shc_types::{AddressSpace, CooperativeMatrix, Count, Scalar, Type, TypeId};

use super::{plain_kind, snake_case};
use crate::{Body, FunctionId, GlobalId, Inst, InstId, Kind, Module, Port, Ray, Source, SpecKind, Subgroup, Value};

/// A larger constant is shown by its type alone, so that the text stays proportional to the code.
const LARGEST_SHOWN: u64 = 256;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer {
            module: self,
            numbers: SideTable::default(),
            structs: String::new(),
            struct_names: FxHashMap::default(),
            namesakes: FxHashMap::default(),
        };
        let mut text = String::new();
        printer.declarations(&mut text)?;
        for &id in self.callees_first.iter().filter(|&&id| !self.functions[id].body.insts.is_empty()) {
            printer.function(&mut text, id)?;
        }
        write!(f, "{}{text}", printer.structs)
    }
}

struct Printer<'a> {
    module: &'a Module,
    /// The number of each result in the current function.
    numbers: SideTable<InstId, u32>,
    /// The declarations of the structures that have been mentioned.
    structs: String,
    struct_names: FxHashMap<TypeId, String>,
    /// How many of them have each name.
    namesakes: FxHashMap<&'a str, u32>,
}

impl Printer<'_> {
    fn declarations(&mut self, out: &mut String) -> fmt::Result {
        let module = self.module;
        for (index, spec) in module.specs.iter().enumerate() {
            write!(out, "spec ${index}: {} = ", self.ty(spec.ty))?;
            match spec.kind {
                SpecKind::Input { name, id, default } => {
                    writeln!(out, "id {id} {} default {}", module.store.text(name), self.constant(default))?;
                }
                SpecKind::Derived { op, args } => {
                    writeln!(out, "{}{}", op.name(), self.operands(&args[..op.signature().operands.len()]))?;
                }
            }
        }
        for (id, global) in module.globals.ids().zip(module.globals.iter()) {
            write!(out, "global {}: {}", self.global_name(id), self.ty(global.pointer))?;
            if let Some(binding) = global.binding {
                write!(out, " set {} binding {}", binding.group, binding.binding)?;
            }
            if let Some(initial) = global.initial {
                write!(out, " = {}", self.constant(initial))?;
            }
            writeln!(out)?;
        }
        for (index, &format) in module.formats.iter().enumerate() {
            writeln!(out, "// format {index}: {:?}", module.store.text(format))?;
        }
        for entry in &module.entry_points {
            write!(out, "entry {} {}", entry.stage, self.function_name(entry.function))?;
            if entry.stage.has_workgroups() {
                write!(out, " size{}", self.operands(&entry.workgroup_size))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn global_name(&self, id: GlobalId) -> String {
        format!("@{}.{}", self.module.store.text(self.module.globals[id].name), id.index())
    }

    fn function_name(&self, id: FunctionId) -> String {
        format!("{}.{}", self.module.store.text(self.module.functions[id].name), id.index())
    }

    fn function(&mut self, out: &mut String, id: FunctionId) -> fmt::Result {
        let (body, result) = (&self.module.functions[id].body, self.module.functions[id].result);
        write!(out, "\nfn {}", self.function_name(id))?;
        if result != TypeId::VOID {
            write!(out, " -> {}", self.ty(result))?;
        }
        writeln!(out)?;
        let number =
            |count: &mut u32, inst: &Inst| Some(std::mem::replace(count, *count + u32::from(inst.ty != TypeId::VOID)));
        self.numbers = body.insts.iter().scan(0, number).collect();
        let mut depth = 1usize;
        for (id, inst) in body.insts.ids().zip(body.insts.iter()).filter(|(_, inst)| inst.kind != Kind::Nop) {
            let between = matches!(inst.kind, Kind::Else | Kind::Case { .. } | Kind::Continuing);
            depth -= usize::from(between || inst.kind == Kind::End);
            write!(out, "{:1$}", "", 2 * depth)?;
            depth += usize::from(between || matches!(inst.kind, Kind::If | Kind::Switch | Kind::Loop));
            if inst.ty != TypeId::VOID {
                let ty = self.ty(inst.ty);
                write!(out, "%{}: {ty} = ", self.numbers[id])?;
            }
            writeln!(out, "{}{}", self.operation(body, inst), self.operands(body.args(inst)))?;
        }
        Ok(())
    }

    fn operation(&self, body: &Body, inst: &Inst) -> String {
        let module = self.module;
        let compared = |compare| if compare { ".compare" } else { "" };
        match inst.kind {
            Kind::Alu(op) => {
                let first = body.args(inst).first().and_then(|&arg| module.type_of(body, arg).component());
                let suffix = first.filter(|&scalar| scalar != Scalar::Bool).map(|scalar| format!(".{scalar}"));
                op.name().to_owned() + &suffix.unwrap_or_default()
            }
            Kind::Phi(position) => format!("phi.{position}"),
            Kind::Extract(index) => format!("extract.{index}"),
            Kind::Insert(index) => format!("insert.{index}"),
            Kind::ArrayLength(member) => format!("array_length.{member}"),
            Kind::Shuffle(components) => {
                let used = components.iter().take(inst.ty.lanes().unwrap_or(0).into());
                format!("shuffle.{}", used.map(u8::to_string).collect::<String>())
            }
            Kind::Input(io) => format!("input.{}", module.io[io].port),
            Kind::Output(io) => format!("output.{}", module.io[io].port),
            Kind::Atomic(op) => format!("atomic.{op}"),
            Kind::Barrier(memory) => format!("barrier.{memory}"),
            Kind::Sample { level, compare } => format!("sample.{level}{}", compared(compare)),
            Kind::Gather { compare } => format!("gather{}", compared(compare)),
            Kind::Derivative(derivative) => format!("derivative.{derivative}"),
            Kind::Subgroup(Subgroup::Reduce(op, scan)) => format!("subgroup.{op}.{scan}"),
            Kind::Subgroup(op) => format!("subgroup.{}", snake_case(op)),
            Kind::TexelAtomic(op) => format!("texel_atomic.{op}"),
            Kind::Matrix(op) => format!("matrix.{op}"),
            Kind::Ray(Ray::QueryGet(property)) => format!("ray.query_get.{property}"),
            Kind::Ray(Ray::HitGet(property)) => format!("ray.hit_get.{property}"),
            Kind::Ray(op) => format!("ray.{}", snake_case(op)),
            Kind::Print(format) => format!("print.{}", format.index()),
            Kind::Call(callee) => format!("call {}", self.function_name(callee)),
            Kind::Declare(local) => format!("declare {}", module.store.text(module.debug.locals[local].name)),
            Kind::Case { default } => if default { "default" } else { "case" }.to_owned(),
            plain @ (plain_kind!()) => snake_case(plain),
        }
    }

    /// With a space before them, if there are any.
    fn operands(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| format!(" {}", self.operand(value))).collect::<Vec<_>>().join(",")
    }

    fn operand(&mut self, value: Value) -> String {
        match value.source() {
            Source::Inst(id) => format!("%{}", self.numbers.get(id).unwrap_or(&u32::MAX)),
            Source::Const(id) => self.constant(id),
            Source::Global(id) => self.global_name(id),
            Source::Spec(id) => format!("${}", id.index()),
        }
    }

    fn constant(&mut self, id: ValueId) -> String {
        let store = &self.module.store;
        let ty = store.type_of(id);
        let parts = match (store.value(id), store.ty(ty)) {
            (shc_consteval::Value::Scalar(bits), Type::Scalar(scalar)) => {
                return match (scalar, store.integer(id)) {
                    (Scalar::Bool, _) => (bits != 0).to_string(),
                    (Scalar::U32, _) => format!("{bits}u"),
                    (Scalar::I32, Some(number)) => format!("{number}i"),
                    (_, Some(number)) => format!("{scalar}({number})"),
                    (Scalar::F32, _) => format!("{:?}f", f32::from_bits(bits as u32)),
                    _ => format!("{scalar}({bits:#x})"),
                };
            }
            (_, Type::CooperativeMatrix(_)) => String::new(),
            _ if store.info(ty).size > LARGEST_SHOWN => "..".to_owned(),
            (shc_consteval::Value::Composite(parts), _) => {
                parts.iter().map(|&part| self.constant(part)).collect::<Vec<_>>().join(", ")
            }
            _ => self.constant(store.part(id, 0)),
        };
        format!("{}({parts})", self.ty(ty))
    }

    /// As WGSL spells it, except that each structure has a name of its own, and a length may be a constant's name.
    fn ty(&mut self, ty: TypeId) -> String {
        let store = &self.module.store;
        match store.ty(ty) {
            Type::Array { element, count } => format!("array<{}{}>", self.ty(element), self.count(count)),
            Type::BindingArray { element, count } => {
                format!("binding_array<{}{}>", self.ty(element), self.count(count))
            }
            Type::Pointer { space: AddressSpace::Storage, access, pointee } => {
                format!("ptr<storage, {}, {access}>", self.ty(pointee))
            }
            Type::Pointer { space, pointee, .. } => format!("ptr<{space}, {}>", self.ty(pointee)),
            Type::Struct(_) if self.struct_names.contains_key(&ty) => self.struct_names[&ty].clone(),
            Type::Struct(id) => {
                let member =
                    |member: &shc_types::Member| format!("{}: {}", store.text(member.name), self.ty(member.ty));
                let members = store.members(id).iter().map(member).collect::<Vec<_>>().join(", ");
                let name = store.text(store.structure(id).name);
                let name = match *self.namesakes.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                    1 => name.to_owned(),
                    count => format!("{name}.{count}"),
                };
                self.structs += &format!("struct {name} {{ {members} }}\n");
                self.struct_names.insert(ty, name.clone());
                name
            }
            Type::CooperativeMatrix(CooperativeMatrix { role, scalar, rows, columns }) => {
                format!("subgroup_matrix_{role}<{scalar}, {columns}, {rows}>")
            }
            _ => store.display(ty).to_string(),
        }
    }

    fn count(&mut self, count: Count) -> String {
        match count {
            Count::Fixed(count) => format!(", {count}"),
            Count::Override(size) => match self.module.sizes[size.0 as usize] {
                Some(size) => format!(", {}", self.operand(size)),
                None => ", unknown".to_owned(),
            },
            Count::Runtime => String::new(),
        }
    }
}

impl Display for Port {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin { value, invariant: false } => value.fmt(f),
            Self::Builtin { value, invariant: true } => write!(f, "{value}.invariant"),
            Self::PointSize => f.write_str("point_size"),
            Self::Location { location, blend_src: None, .. } => location.fmt(f),
            Self::Location { location, blend_src: Some(source), .. } => write!(f, "{location}.{source}"),
        }
    }
}
