//! Lays out a host structure for each one that buffers, immediates or vertex inputs hold.

use std::collections::{BTreeMap, BTreeSet};

use shc_consteval::Store;
use shc_sema::interface::{EntryPoint, Io, IoKind};
use shc_sema::program::{NodeKind, Program};
use shc_types::{AddressSpace, Count, Scalar, ScalarKind, Stage, StructId, TypeId};

use super::Language;
use super::model::{Constant, Element, Field, Literal, Struct, Type};

pub(super) type HostTypes<'a> = BTreeMap<TypeId, &'a str>;

pub(super) fn collect<'a>(
    program: &'a Program,
    store: &'a Store,
    host_types: &HostTypes<'a>,
    language: Language,
) -> Vec<Struct<'a>> {
    let mut layout =
        Layout { store, host_types, language, structs: Vec::new(), known: BTreeMap::new(), described: BTreeSet::new() };
    let is_shared = |space| matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate);
    for global in program.globals.iter().filter(|global| is_shared(global.space)) {
        let mut inner = global.ty;
        while let shc_types::Type::Array { element, .. } | shc_types::Type::BindingArray { element, .. } =
            store.ty(inner)
        {
            inner = element;
        }
        if let shc_types::Type::Struct(id) = store.ty(inner) {
            layout.structure(inner, id);
        }
    }
    for entry in program.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
        layout.vertex_inputs(program, entry);
    }
    layout.structs
}

struct Layout<'l, 'a> {
    store: &'a Store,
    host_types: &'l HostTypes<'a>,
    language: Language,
    structs: Vec<Struct<'a>>,
    /// The place of each structure that has WGSL's layout, and the most that the host may align it to.
    known: BTreeMap<TypeId, (usize, u64)>,
    /// The structures whose vertex attributes are done.
    described: BTreeSet<TypeId>,
}

/// A host type, and the most that the host may align it to.
struct Aligned<'a> {
    ty: Type<'a>,
    align: u64,
}

impl Aligned<'_> {
    fn times(mut self, length: impl Into<u64>) -> Self {
        self.ty.lengths.insert(0, length.into());
        self
    }
}

/// Fields in the order of their offsets, with the gaps between them filled.
#[derive(Default)]
struct Fields<'a> {
    fields: Vec<Field<'a>>,
    end: u64,
    align: u64,
}

impl<'a> Fields<'a> {
    fn pad_to(&mut self, offset: u64) {
        if offset > self.end {
            let ty = Type { element: Element::Scalar(Scalar::U8), lengths: vec![offset - self.end] };
            self.fields.push(Field { name: None, ty, offset: std::mem::replace(&mut self.end, offset) });
        }
    }

    fn add(&mut self, name: &'a str, Aligned { ty, align }: Aligned<'a>, offset: u64, size: u64) {
        self.pad_to(offset);
        self.fields.push(Field { name: Some(name), ty, offset });
        (self.end, self.align) = (offset + size, self.align.max(align));
    }

    fn finish(mut self, name: String, size: u64, constants: Vec<Constant>) -> Struct<'a> {
        self.pad_to(size);
        let packing = (!size.is_multiple_of(self.align)).then(|| 1 << size.trailing_zeros());
        Struct { name, fields: self.fields, size, packing, constants }
    }
}

/// One `@location` of a vertex shader.
struct Attribute<'a> {
    name: &'a str,
    ty: TypeId,
    location: u32,
}

impl<'a> Layout<'_, 'a> {
    /// Recurses as deep as the type, which the front end limits.
    fn ty(&mut self, ty: TypeId) -> Aligned<'a> {
        let plain = |element, align| Aligned { ty: Type { element, lengths: Vec::new() }, align };
        let info = self.store.info(ty);
        if let Some(host) = self.host_types.get(&ty) {
            // A type with the size of a `vec3` cannot have its alignment.
            return plain(Element::Host(host), u64::from(info.align).min(1 << info.size.trailing_zeros()));
        }
        match info.ty {
            shc_types::Type::Scalar(scalar) => plain(Element::Scalar(scalar), info.size),
            shc_types::Type::Atomic(scalar) => self.ty(TypeId::scalar(scalar)),
            shc_types::Type::AtomicVec2u => self.ty(TypeId::vector(2, Scalar::U32)),
            shc_types::Type::Vector { size, scalar } => self.ty(TypeId::scalar(scalar)).times(size),
            shc_types::Type::Matrix { columns, rows, scalar } => {
                self.element(TypeId::vector(rows, scalar)).times(columns)
            }
            shc_types::Type::Array { element, count: Count::Fixed(count) } => self.element(element).times(count),
            shc_types::Type::Array { element, .. } => self.element(element).times(self.tail_length()),
            shc_types::Type::Struct(id) => {
                let (index, align) = self.structure(ty, id);
                plain(Element::Struct(index), align)
            }
            other => unreachable!("no structure in a buffer holds {other:?}"),
        }
    }

    /// Only a `vec3` is smaller than its stride, so as an element or a column it becomes a `vec4`.
    fn element(&mut self, ty: TypeId) -> Aligned<'a> {
        match self.store.ty(ty) {
            shc_types::Type::Vector { size: 3, scalar } => self.ty(TypeId::vector(4, scalar)),
            _ => self.ty(ty),
        }
    }

    /// The length that a runtime-sized array is given. C++ has neither empty arrays nor flexible members.
    fn tail_length(&self) -> u64 {
        u64::from(self.language == Language::C)
    }

    fn structure(&mut self, ty: TypeId, id: StructId) -> (usize, u64) {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let (store, mut fields, mut constants) = (self.store, Fields::default(), Vec::new());
        let mut size = store.info(ty).size;
        for member in store.members(id) {
            let (name, offset, info) = (store.text(member.name), member.offset.into(), store.info(member.ty));
            let mut member_size = info.size;
            if let shc_types::Type::Array { element, count: Count::Runtime } = info.ty {
                constants.push(Constant::bytes(format!("{}_OFFSET", name.to_uppercase()), offset));
                constants
                    .push(Constant::bytes(format!("{}_STRIDE", name.to_uppercase()), store.info(element).stride()));
                if self.tail_length() == 0 {
                    (member_size, size) = (0, offset);
                }
            }
            fields.add(name, self.ty(member.ty), offset, member_size);
        }
        let known = (self.structs.len(), fields.align);
        self.structs.push(fields.finish(store.text(store.structure(id).name).to_owned(), size, constants));
        self.known.insert(ty, known);
        known
    }

    /// One structure for each parameter that is one, and one for all the other parameters.
    fn vertex_inputs(&mut self, program: &'a Program, entry: &EntryPoint) {
        let (store, function, mut loose) = (self.store, &program.functions[entry.function], Vec::new());
        let attribute = |name, io: &Io| match io.kind {
            IoKind::Location { location, .. } => Some(Attribute { name, ty: io.ty, location }),
            IoKind::Builtin { .. } => None,
        };
        for inputs in program.io[entry.inputs].chunk_by(|a, b| a.param == b.param) {
            let param = &program.nodes[function.params.at(inputs[0].param as usize)];
            match (store.ty(param.ty), param.kind) {
                (shc_types::Type::Struct(id), _) if self.described.insert(param.ty) => {
                    let named = store.members(id).iter().zip(inputs);
                    let attributes =
                        Vec::from_iter(named.filter_map(|(member, io)| attribute(store.text(member.name), io)));
                    match self.known.get(&param.ty) {
                        Some(&(index, _)) => describe_attributes(&mut self.structs[index], &attributes),
                        None => self.packed(store.text(store.structure(id).name).to_owned(), &attributes),
                    }
                }
                (shc_types::Type::Struct(_), _) => {}
                (_, NodeKind::Param { name, .. }) => loose.extend(attribute(program.names.text(name), &inputs[0])),
                _ => unreachable!("a function starts with its parameters"),
            }
        }
        self.packed(format!("{}_input", program.names.text(function.name.symbol)), &loose);
    }

    /// The host chooses where attributes lie, so they are as close as WebGPU's 4-byte alignment allows.
    fn packed(&mut self, name: String, attributes: &[Attribute<'a>]) {
        const ATTRIBUTE_ALIGN: u64 = 4;
        if attributes.is_empty() {
            return;
        }
        let mut fields = Fields::default();
        for attribute in attributes {
            let ty = self.ty(attribute.ty);
            let offset = fields.end.next_multiple_of(ty.align.max(ATTRIBUTE_ALIGN));
            fields.add(attribute.name, ty, offset, self.store.info(attribute.ty).size);
        }
        let size = fields.end.next_multiple_of(fields.align.max(ATTRIBUTE_ALIGN));
        let mut structure = fields.finish(name, size, Vec::new());
        describe_attributes(&mut structure, attributes);
        self.structs.push(structure);
    }
}

/// `attributes` are in the order of the structure's fields.
fn describe_attributes(structure: &mut Struct<'_>, attributes: &[Attribute<'_>]) {
    let mut fields = structure.fields.iter();
    for attribute in attributes {
        let field = fields.find(|field| field.name == Some(attribute.name)).expect("each attribute has a field");
        let name = attribute.name.to_uppercase();
        structure.constants.extend([
            Constant::u32(format!("{name}_LOCATION"), attribute.location),
            Constant::bytes(format!("{name}_OFFSET"), field.offset),
            Constant::new(format!("{name}_FORMAT"), Literal::Int(Scalar::I32, vertex_format(attribute.ty).into())),
        ]);
    }
}

/// The `VkFormat` that holds a scalar or vector as it is.
fn vertex_format(ty: TypeId) -> u32 {
    let (scalar, lanes) = ty.component().zip(ty.lanes()).expect("an attribute is a scalar or a vector");
    // Vulkan numbers the formats of one width in runs, one for each count of components: from R16_UINT, R32_UINT and
    // R64_UINT. In each run the signed and float formats follow the unsigned one.
    let (first, run) = match scalar.bits() {
        16 => (74, 7),
        32 => (98, 3),
        _ => (110, 3),
    };
    let kind = match scalar.kind() {
        ScalarKind::Bool | ScalarKind::Unsigned => 0,
        ScalarKind::Signed => 1,
        ScalarKind::Float => 2,
    };
    first + run * u32::from(lanes - 1) + kind
}
