//! What a module holds besides code.

use shc_base::Span;
use shc_base::arena::{Arena, Id};
use shc_consteval::{Store, ValueId};
use shc_types::{
    Access, AddressSpace, Binding, BuiltinValue, DepthMode, EarlyDepthTest, Interpolation, Sampling, Stage, Text,
    Topology, Type, TypeId,
};

use crate::alu::Alu;
use crate::{Body, Layouts, Options, Source, Tally, Value};

pub type FunctionId = Id<Function>;
pub type GlobalId = Id<Global>;
pub type SpecId = Id<Spec>;
pub type IoId = Id<Io>;
pub type LocalId = Id<Local>;
pub type FormatId = Id<Text>;

/// Only what the entry points reach is emitted, so a pass can leave unused functions, globals and constants behind.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Those that it was lowered with.
    pub options: Options,
    pub store: Store,
    pub globals: Arena<Global>,
    pub layouts: Layouts,
    /// Each comes after those that it uses.
    pub specs: Arena<Spec>,
    /// The length of each array whose count is `Count::Override`, by its `SizeId`.
    pub sizes: Vec<Option<Value>>,
    pub io: Arena<Io>,
    /// The formats of `debugPrintf`.
    pub formats: Arena<Text>,
    /// Cooperative matrices need the Vulkan memory model, which then holds for the whole module.
    pub has_cooperative_matrices: bool,
    pub functions: Arena<Function>,
    /// Every function, each after those that it calls.
    pub callees_first: Vec<FunctionId>,
    /// In the order of their functions.
    pub entry_points: Vec<EntryPoint>,
    /// Empty unless the options ask for debug information.
    pub debug: Debug,
    /// Whether some invocations of a workgroup may skip a barrier, which WGSL forbids and wgpu allows.
    pub has_divergent_barrier: bool,
    /// The rules that have fired so far.
    pub tally: Tally,
}

impl Module {
    /// The type of a value that `body` uses.
    #[inline]
    pub fn type_of(&self, body: &Body, value: Value) -> TypeId {
        match value.source() {
            Source::Inst(id) => body.insts[id].ty,
            Source::Const(id) => self.store.type_of(id),
            Source::Global(id) => self.globals[id].pointer,
            Source::Spec(id) => self.specs[id].ty,
        }
    }

    /// Of scalars and vectors joined end to end, the one that holds this lane, and the lane within it.
    #[inline]
    pub fn lane_among(&self, body: &Body, parts: &[Value], mut lane: u32) -> Option<(Value, u32)> {
        for &part in parts {
            let Some(later) = lane.checked_sub(self.type_of(body, part).lanes()?.into()) else {
                return Some((part, lane));
            };
            lane = later;
        }
        None
    }

    /// Whether nothing can write through any pointer to this variable.
    #[inline]
    pub fn is_read_only(&self, variable: Value) -> bool {
        let pointer = variable.as_global().map(|id| self.store.ty(self.globals[id].pointer));
        matches!(pointer, Some(Type::Pointer { access: Access::Read, .. }))
    }

    /// The entry point that `function` is, if any.
    pub fn entry_point_of(&self, function: FunctionId) -> Option<&EntryPoint> {
        let found = self.entry_points.binary_search_by_key(&function.index(), |entry| entry.function.index());
        found.ok().map(|position| &self.entry_points[position])
    }

    /// The address space and the pointee of a pointer type.
    #[inline]
    pub fn target_of(&self, pointer: TypeId) -> Option<(AddressSpace, TypeId)> {
        match self.store.ty(pointer) {
            Type::Pointer { space, pointee, .. } => Some((space, pointee)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    pub result: TypeId,
    pub body: Body,
    /// Empty for a function that the compiler made up.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub name: Text,
    pub space: AddressSpace,
    /// For a buffer or immediate, a structure that no other such type holds, or a binding array of one.
    pub ty: TypeId,
    /// The type of a pointer to it. If its access mode is `read`, nothing writes the variable.
    pub pointer: TypeId,
    pub binding: Option<Binding>,
    /// Only for a private variable.
    pub initial: Option<ValueId>,
    /// It is a uniform buffer whose layout only `uniformBufferStandardLayout` allows.
    pub needs_standard_layout: bool,
    /// `@coherent` and `@volatile`.
    pub coherent: bool,
    pub volatile: bool,
    pub at: u32,
}

impl Global {
    /// A variable with no binding, no initial value and no attributes.
    pub fn new(name: Text, space: AddressSpace, ty: TypeId, pointer: TypeId) -> Self {
        let (needs_standard_layout, coherent, volatile) = (false, false, false);
        Self {
            name,
            space,
            ty,
            pointer,
            binding: None,
            initial: None,
            needs_standard_layout,
            coherent,
            volatile,
            at: 0,
        }
    }
}

/// A specialization constant.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub ty: TypeId,
    pub kind: SpecKind,
}

#[derive(Clone, Copy, Debug)]
pub enum SpecKind {
    /// The host may set it by `id`.
    Input { name: Text, id: u32, default: ValueId },
    /// An integer or boolean operation on scalar constants, which uses as many of `args` as it takes.
    Derived { op: Alu, args: [Value; 3] },
}

/// An input or output of a stage. Entry points may share one. A mesh shader's outputs are arrays, with an element for
/// each vertex or primitive.
#[derive(Clone, Copy, Debug)]
pub struct Io {
    pub name: Text,
    pub ty: TypeId,
    pub port: Port,
    pub stage: Stage,
    pub output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    /// Never one of the values that lowering derives from others. A sample mask is an array of one.
    Builtin {
        value: BuiltinValue,
        invariant: bool,
    },
    PointSize,
    Location {
        location: u32,
        blend_src: Option<u32>,
        interpolation: Interpolation,
        sampling: Sampling,
        per_primitive: bool,
    },
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// It has no parameters and no result, and nothing calls it. Its name is the entry point's.
    pub function: FunctionId,
    pub stage: Stage,
    /// Constants or specialization constants, each a u32.
    pub workgroup_size: [Value; 3],
    pub depth_mode: Option<DepthMode>,
    pub early_depth_test: Option<EarlyDepthTest>,
    /// Its task payload or incoming ray payload, which belongs to its interface even if no instruction names it.
    pub payload: Option<GlobalId>,
    pub mesh: Option<MeshLimits>,
    /// The inputs and outputs that belong to its interface even if no instruction names them.
    pub declared: Vec<IoId>,
}

impl EntryPoint {
    /// One with no attributes and no interface yet.
    pub fn new(function: FunctionId, stage: Stage, workgroup_size: [Value; 3]) -> Self {
        let (depth_mode, early_depth_test, payload, mesh) = (None, None, None, None);
        Self { function, stage, workgroup_size, depth_mode, early_depth_test, payload, mesh, declared: Vec::new() }
    }
}

/// The most that a mesh shader puts out.
#[derive(Clone, Copy, Debug)]
pub struct MeshLimits {
    pub topology: Topology,
    pub vertices: u32,
    pub primitives: u32,
}

/// What a debugger needs to know of the source.
#[derive(Clone, Debug, Default)]
pub struct Debug {
    pub locals: Arena<Local>,
    /// The lexical blocks inside functions.
    pub scopes: Vec<Span>,
    /// In the order of their types.
    pub structs: Vec<StructSource>,
    /// In the order of their offsets.
    pub constants: Vec<NamedConstant>,
}

/// The offsets of the names in a structure's declaration.
#[derive(Clone, Debug)]
pub struct StructSource {
    pub ty: TypeId,
    pub at: u32,
    pub members: Vec<u32>,
}

/// A `const` or an `override` of the source.
#[derive(Clone, Copy, Debug)]
pub struct NamedConstant {
    pub name: Text,
    pub at: u32,
    /// A constant or a specialization constant.
    pub value: Value,
    /// Whether a function declares it.
    pub is_local: bool,
}

/// A `var`, `let` or parameter of the source.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Text,
    pub ty: TypeId,
    pub param: Option<u32>,
}
