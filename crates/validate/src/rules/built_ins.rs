//! Vulkan's rules for built-in variables: each one's type, and the stages that read and write it.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::error::Check;
use crate::module::{BOOL, FLOAT, INT, Module, Pointer, Scalar, Stages, Variable};
use crate::{Error, ErrorKind};

#[derive(Clone, Copy)]
enum Type {
    Bool,
    /// So many 32-bit components.
    Numbers(Scalar, u32),
    /// Of 32-bit scalars, and of any length if none is given.
    Array(Scalar, Option<i64>),
}

struct Rules {
    built_in: BuiltIn,
    ty: Type,
    input: Stages,
    output: Stages,
    /// The numbers of the VUIDs about its stages, its storage class and its type.
    vuids: [u16; 3],
}

const RULES: &[Rules] = {
    use BuiltIn::*;
    use Type::{Array, Bool, Numbers};
    const fn row(built_in: BuiltIn, ty: Type, input: Stages, output: Stages, vuids: [u16; 3]) -> Rules {
        Rules { built_in, ty, input, output, vuids }
    }
    const NONE: Stages = Stages::empty();
    const ALL: Stages = Stages::all();
    const VERT: Stages = Stages::VERTEX;
    const TESC: Stages = Stages::TESSELLATION_CONTROL;
    const TESE: Stages = Stages::TESSELLATION_EVALUATION;
    const GEOM: Stages = Stages::GEOMETRY;
    const FRAG: Stages = Stages::FRAGMENT;
    const COMP: Stages = Stages::COMPUTE;
    // The stages between the vertex shader and the rasteriser, and those with the one at either end.
    const MIDDLE: Stages = Stages::TESSELLATION.union(GEOM);
    const EARLY: Stages = MIDDLE.union(VERT);
    const LATE: Stages = MIDDLE.union(FRAG);
    const INTEGER: Type = Numbers(INT, 1);
    &[
        row(Position, Numbers(FLOAT, 4), MIDDLE, EARLY, [4318, 4320, 4321]),
        row(GlobalInvocationId, Numbers(INT, 3), COMP, NONE, [4236, 4237, 4238]),
        row(LocalInvocationId, Numbers(INT, 3), COMP, NONE, [4281, 4282, 4283]),
        row(LocalInvocationIndex, INTEGER, COMP, NONE, [4284, 4285, 4286]),
        row(WorkgroupId, Numbers(INT, 3), COMP, NONE, [4422, 4423, 4424]),
        row(NumWorkgroups, Numbers(INT, 3), COMP, NONE, [4296, 4297, 4298]),
        row(VertexIndex, INTEGER, VERT, NONE, [4398, 4399, 4400]),
        row(InstanceIndex, INTEGER, VERT, NONE, [4263, 4264, 4265]),
        row(FragCoord, Numbers(FLOAT, 4), FRAG, NONE, [4210, 4211, 4212]),
        row(FragDepth, Numbers(FLOAT, 1), NONE, Stages::DEPTH_REPLACING_FRAGMENT, [4213, 4214, 4215]),
        row(FrontFacing, Bool, FRAG, NONE, [4229, 4230, 4231]),
        row(HelperInvocation, Bool, FRAG, NONE, [4239, 4240, 4241]),
        row(PointCoord, Numbers(FLOAT, 2), FRAG, NONE, [4311, 4312, 4313]),
        row(PointSize, Numbers(FLOAT, 1), MIDDLE, EARLY, [4314, 4316, 4317]),
        row(ClipDistance, Array(FLOAT, None), LATE, EARLY, [4187, 4190, 4191]),
        row(CullDistance, Array(FLOAT, None), LATE, EARLY, [4196, 4199, 4200]),
        row(SampleId, INTEGER, FRAG, NONE, [4354, 4355, 4356]),
        row(SampleMask, Array(INT, None), FRAG, FRAG, [4357, 4358, 4359]),
        row(SamplePosition, Numbers(FLOAT, 2), FRAG, NONE, [4360, 4361, 4362]),
        row(PrimitiveId, INTEGER, LATE, GEOM, [4330, 4334, 4337]),
        row(InvocationId, INTEGER, TESC.union(GEOM), NONE, [4257, 4258, 4259]),
        row(Layer, INTEGER, FRAG, EARLY.difference(TESC), [4272, 4274, 4276]),
        row(ViewportIndex, INTEGER, FRAG, EARLY.difference(TESC), [4404, 4406, 4408]),
        row(TessLevelOuter, Array(FLOAT, Some(4)), TESE, TESC, [4390, 4391, 4393]),
        row(TessLevelInner, Array(FLOAT, Some(2)), TESE, TESC, [4394, 4395, 4397]),
        row(TessCoord, Numbers(FLOAT, 3), TESE, NONE, [4387, 4388, 4389]),
        row(PatchVertices, INTEGER, Stages::TESSELLATION, NONE, [4308, 4309, 4310]),
        row(NumSubgroups, INTEGER, COMP, NONE, [4293, 4294, 4295]),
        row(SubgroupId, INTEGER, COMP, NONE, [4367, 4368, 4369]),
        row(SubgroupSize, INTEGER, ALL, NONE, [4382, 4382, 4383]),
        row(SubgroupLocalInvocationId, INTEGER, ALL, NONE, [4380, 4380, 4381]),
        row(SubgroupEqMask, Numbers(INT, 4), ALL, NONE, [4370, 4370, 4371]),
        row(SubgroupGeMask, Numbers(INT, 4), ALL, NONE, [4372, 4372, 4373]),
        row(SubgroupGtMask, Numbers(INT, 4), ALL, NONE, [4374, 4374, 4375]),
        row(SubgroupLeMask, Numbers(INT, 4), ALL, NONE, [4376, 4376, 4377]),
        row(SubgroupLtMask, Numbers(INT, 4), ALL, NONE, [4378, 4378, 4379]),
        row(BaseVertex, INTEGER, VERT, NONE, [4184, 4185, 4186]),
        row(BaseInstance, INTEGER, VERT, NONE, [4181, 4182, 4183]),
        row(DrawIndex, INTEGER, VERT, NONE, [4207, 4208, 4209]),
        row(DeviceIndex, INTEGER, ALL, NONE, [4205, 4205, 4206]),
        row(ViewIndex, INTEGER, ALL.difference(COMP), NONE, [4401, 4402, 4403]),
        row(PrimitiveShadingRateKHR, INTEGER, NONE, VERT.union(GEOM), [4484, 4485, 4486]),
        row(ShadingRateKHR, INTEGER, FRAG, NONE, [4490, 4491, 4492]),
        row(BaryCoordKHR, Numbers(FLOAT, 3), FRAG, NONE, [4154, 4155, 4156]),
        row(BaryCoordNoPerspKHR, Numbers(FLOAT, 3), FRAG, NONE, [4160, 4161, 4162]),
        row(FragStencilRefEXT, INTEGER, NONE, FRAG, [4223, 4224, 4225]),
        row(FullyCoveredEXT, Bool, FRAG, NONE, [4232, 4233, 4234]),
        row(FragSizeEXT, Numbers(INT, 2), FRAG, NONE, [4220, 4221, 4222]),
        row(FragInvocationCountEXT, INTEGER, FRAG, NONE, [4217, 4218, 4219]),
    ]
};

impl Rules {
    fn of(word: u32) -> Check<&'static Self> {
        if let Some(rules) = RULES.iter().find(|rules| rules.built_in as u32 == word) {
            return Ok(rules);
        }
        match BuiltIn::from_u32(word) {
            Some(BuiltIn::WorkgroupSize) => {
                fail!("WorkgroupSize must be a constant", in "WorkgroupSize", "WorkgroupSize-04426")
            }
            Some(BuiltIn::VertexId | BuiltIn::InstanceId) | None => {
                fail!("Vulkan's shader stages do not have this built-in")
            }
            Some(built_in) => fail_with!(Unsupported, "the {built_in:?} built-in"),
        }
    }

    #[cold]
    fn broken(&self, vuid: u16, what: &str) -> Error {
        let name = self.built_in;
        Error::new(ErrorKind::Invalid, format!("the {name:?} built-in {what}"))
            .with_vuid(format!("VUID-{name:?}-{name:?}-{vuid:05}"))
    }

    fn fits(&self, m: &Module, ty: u32) -> bool {
        match self.ty {
            Type::Bool => m.num(ty).is_scalar(BOOL),
            Type::Numbers(kinds, count) => m.num(ty).is_32(kinds, count),
            Type::Array(kinds, length) => {
                m.def(ty).op == Op::TypeArray
                    && m.num(m.element(ty)).is_32(kinds, 1)
                    && length.is_none_or(|length| m.array_length(ty) == Some(length))
            }
        }
    }

    #[cold]
    fn wrong_type(&self) -> Error {
        let noun = |kinds| if kinds == FLOAT { "float" } else { "integer" };
        let ty = match self.ty {
            Type::Bool => "a bool".into(),
            Type::Numbers(kinds, 1) => format!("a 32-bit {}", noun(kinds)),
            Type::Numbers(kinds, count) => format!("a vector of {count} 32-bit {}s", noun(kinds)),
            Type::Array(kinds, None) => format!("an array of 32-bit {}s", noun(kinds)),
            Type::Array(kinds, Some(length)) => format!("an array of {length} 32-bit {}s", noun(kinds)),
        };
        self.broken(self.vuids[2], &format!("must be {ty}"))
    }

    fn stages(&self, m: &Module, class: StorageClass) -> Stages {
        let lifting = match self.built_in {
            BuiltIn::Layer => Some(Capability::ShaderLayer),
            BuiltIn::ViewportIndex => Some(Capability::ShaderViewportIndex),
            _ => None,
        };
        let geometry_only =
            lifting.is_some_and(|lifting| !m.has_any(&[lifting, Capability::ShaderViewportIndexLayerEXT]));
        match class {
            StorageClass::Input => self.input,
            StorageClass::Output if geometry_only => Stages::GEOMETRY,
            StorageClass::Output => self.output,
            _ => Stages::empty(),
        }
    }
}

/// Checks the type of a structure's member that is the built-in `word`.
pub fn check_type(m: &Module, word: u32, ty: u32) -> Check {
    if !m.vulkan() {
        return Ok(());
    }
    let rules = Rules::of(word)?;
    if rules.fits(m, ty) { Ok(()) } else { Err(rules.wrong_type()) }
}

#[inline]
pub fn is_built_in(m: &Module, variable: u32, pointee: u32) -> bool {
    m.decorations_of(variable).has(Decoration::BuiltIn) || m.on_any_member(m.element(pointee)).has(Decoration::BuiltIn)
}

/// The built-ins that a variable is, or has as members.
pub fn held_by<'m>(m: &'m Module, variable: u32, pointee: u32) -> impl Iterator<Item = u32> + 'm {
    let sets = std::iter::once(m.decorations_of(variable)).chain(m.member_decorations(m.element(pointee)));
    sets.filter(|set| set.has(Decoration::BuiltIn)).map(|set| set.built_in)
}

/// Checks a module-scope variable's built-ins, and returns the stages that may use them all.
pub fn stages(m: &Module, variable: u32, Pointer { class, pointee }: Pointer) -> Check<Stages> {
    let mut stages = Stages::all();
    if !is_built_in(m, variable, pointee) {
        return Ok(stages);
    }
    let decorations = m.decorations_of(variable);
    require!(
        !decorations.has_any([Decoration::Location, Decoration::Component]),
        "a built-in cannot have a Location or Component",
        "Location-04915"
    );
    if decorations.has(Decoration::BuiltIn) {
        let rules = Rules::of(decorations.built_in)?;
        if !rules.fits(m, pointee) {
            // Tessellation and geometry shaders see these once for each vertex.
            let per_vertex = rules.built_in <= BuiltIn::CullDistance;
            if !per_vertex || !rules.fits(m, m.element(pointee)) {
                return Err(rules.wrong_type());
            }
        }
    }
    for word in held_by(m, variable, pointee) {
        let rules = Rules::of(word)?;
        let allowed = rules.stages(m, class);
        if allowed.is_empty() {
            return Err(rules.broken(rules.vuids[1], &format!("cannot be in the {class:?} storage class")));
        }
        stages &= allowed;
    }
    Ok(stages)
}

/// Fails if one of the variable's built-ins is why an entry point of `stage` may not use it.
pub fn explain_stage(m: &Module, variable: &Variable, stage: Stages) -> Check {
    for word in held_by(m, variable.id, variable.pointee) {
        let rules = Rules::of(word)?;
        if rules.stages(m, variable.class).contains(stage) {
            continue;
        }
        return Err(if rules.built_in == BuiltIn::FragDepth && stage == Stages::PLAIN_FRAGMENT {
            rules.broken(4216, "needs the DepthReplacing execution mode")
        } else if (rules.input | rules.output).contains(stage) {
            rules.broken(rules.vuids[1], &format!("cannot be an {:?} of this stage", variable.class))
        } else {
            rules.broken(rules.vuids[0], "is not available in this stage")
        });
    }
    Ok(())
}

pub fn workgroup_size(m: &Module, id: u32) -> Check {
    let def = m.def(id);
    require!(def.is_constant(), "WorkgroupSize must be a constant", in "WorkgroupSize", "WorkgroupSize-04426");
    require!(
        def.num.is_32(INT, 3),
        "WorkgroupSize must be a vector of three 32-bit integers",
        in "WorkgroupSize",
        "WorkgroupSize-04427"
    );
    require!(
        def.op != Op::ConstantComposite || m.operands(id).iter().all(|&size| m.constant(size) != Some(0)),
        "a workgroup's size cannot be 0"
    );
    Ok(())
}
