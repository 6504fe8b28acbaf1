//! Vulkan's rules for built-in variables: each one's type, and the stages that read and write it.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::expected::Expected;
use crate::error::Check;
use crate::module::{Decorations, FLOAT, INT, Module, Pointer, Stages, Variable};
use crate::{Error, ErrorKind};

struct Rules {
    built_in: BuiltIn,
    ty: Expected,
    input: Stages,
    output: Stages,
    /// The numbers of the VUIDs about its stages, its storage class and its type.
    vuids: [u16; 3],
}

const RULES: &[Rules] = {
    use BuiltIn::*;
    use Expected::{Array, Bool, Numbers, Transform};
    const fn row(built_in: BuiltIn, ty: Expected, input: Stages, output: Stages, vuids: [u16; 3]) -> Rules {
        Rules { built_in, ty, input, output, vuids }
    }
    const NONE: Stages = Stages::empty();
    const ALL: Stages = Stages::all();
    const VERT: Stages = Stages::VERTEX;
    const TESC: Stages = Stages::TESSELLATION_CONTROL;
    const TESE: Stages = Stages::TESSELLATION_EVALUATION;
    const GEOM: Stages = Stages::GEOMETRY;
    const FRAG: Stages = Stages::FRAGMENT;
    const MESH: Stages = Stages::MESH;
    const COMP: Stages = Stages::DISPATCHED;
    const HITS: Stages = Stages::HITS;
    const RAYS: Stages = HITS.union(Stages::MISS);
    const FOUND: Stages = HITS.difference(Stages::INTERSECTION);
    // The stages between the vertex shader and the rasteriser, and those with the one at either end.
    const MIDDLE: Stages = Stages::TESSELLATION.union(GEOM);
    const EARLY: Stages = MIDDLE.union(VERT).union(MESH);
    const LATE: Stages = MIDDLE.union(FRAG);
    const INTEGER: Expected = Expected::INTEGER;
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
        row(ClipDistance, Array(FLOAT, 1, None), LATE, EARLY, [4187, 4190, 4191]),
        row(CullDistance, Array(FLOAT, 1, None), LATE, EARLY, [4196, 4199, 4200]),
        row(SampleId, INTEGER, FRAG, NONE, [4354, 4355, 4356]),
        row(SampleMask, Array(INT, 1, None), FRAG, FRAG, [4357, 4358, 4359]),
        row(SamplePosition, Numbers(FLOAT, 2), FRAG, NONE, [4360, 4361, 4362]),
        row(PrimitiveId, INTEGER, LATE.union(HITS), GEOM.union(MESH), [4330, 4334, 4337]),
        row(InvocationId, INTEGER, TESC.union(GEOM), NONE, [4257, 4258, 4259]),
        row(Layer, INTEGER, FRAG, EARLY.difference(TESC), [4272, 4274, 4276]),
        row(ViewportIndex, INTEGER, FRAG, EARLY.difference(TESC), [4404, 4406, 4408]),
        row(TessLevelOuter, Array(FLOAT, 1, Some(4)), TESE, TESC, [4390, 4391, 4393]),
        row(TessLevelInner, Array(FLOAT, 1, Some(2)), TESE, TESC, [4394, 4395, 4397]),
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
        row(DrawIndex, INTEGER, VERT.union(Stages::TASK).union(MESH), NONE, [4207, 4208, 4209]),
        row(DeviceIndex, INTEGER, ALL, NONE, [4205, 4205, 4206]),
        row(ViewIndex, INTEGER, EARLY.union(FRAG), NONE, [4401, 4402, 4403]),
        row(PrimitiveShadingRateKHR, INTEGER, NONE, VERT.union(GEOM).union(MESH), [4484, 4485, 4486]),
        row(ShadingRateKHR, INTEGER, FRAG, NONE, [4490, 4491, 4492]),
        row(BaryCoordKHR, Numbers(FLOAT, 3), FRAG, NONE, [4154, 4155, 4156]),
        row(BaryCoordNoPerspKHR, Numbers(FLOAT, 3), FRAG, NONE, [4160, 4161, 4162]),
        row(FragStencilRefEXT, INTEGER, NONE, FRAG, [4223, 4224, 4225]),
        row(FullyCoveredEXT, Bool, FRAG, NONE, [4232, 4233, 4234]),
        row(FragSizeEXT, Numbers(INT, 2), FRAG, NONE, [4220, 4221, 4222]),
        row(FragInvocationCountEXT, INTEGER, FRAG, NONE, [4217, 4218, 4219]),
        row(PrimitivePointIndicesEXT, Array(INT, 1, None), NONE, MESH, [7041, 7043, 7044]),
        row(PrimitiveLineIndicesEXT, Array(INT, 2, None), NONE, MESH, [7047, 7049, 7050]),
        row(PrimitiveTriangleIndicesEXT, Array(INT, 3, None), NONE, MESH, [7053, 7055, 7056]),
        row(CullPrimitiveEXT, Bool, NONE, MESH, [7034, 7035, 7036]),
        row(LaunchIdKHR, Numbers(INT, 3), Stages::RAY_TRACING, NONE, [4266, 4267, 4268]),
        row(LaunchSizeKHR, Numbers(INT, 3), Stages::RAY_TRACING, NONE, [4269, 4270, 4271]),
        row(WorldRayOriginKHR, Expected::POINT, RAYS, NONE, [4431, 4432, 4433]),
        row(WorldRayDirectionKHR, Expected::POINT, RAYS, NONE, [4428, 4429, 4430]),
        row(RayTminKHR, Expected::REAL, RAYS, NONE, [4351, 4352, 4353]),
        row(RayTmaxKHR, Expected::REAL, RAYS, NONE, [4348, 4349, 4350]),
        row(IncomingRayFlagsKHR, INTEGER, RAYS, NONE, [4248, 4249, 4250]),
        row(CullMaskKHR, INTEGER, RAYS, NONE, [6735, 6736, 6737]),
        row(ObjectRayOriginKHR, Expected::POINT, HITS, NONE, [4302, 4303, 4304]),
        row(ObjectRayDirectionKHR, Expected::POINT, HITS, NONE, [4299, 4300, 4301]),
        row(ObjectToWorldKHR, Transform, HITS, NONE, [4305, 4306, 4307]),
        row(WorldToObjectKHR, Transform, HITS, NONE, [4434, 4435, 4436]),
        row(InstanceId, INTEGER, HITS, NONE, [4254, 4255, 4256]),
        row(InstanceCustomIndexKHR, INTEGER, HITS, NONE, [4251, 4252, 4253]),
        row(RayGeometryIndexKHR, INTEGER, HITS, NONE, [4345, 4346, 4347]),
        row(HitKindKHR, INTEGER, FOUND, NONE, [4242, 4243, 4244]),
        row(HitTriangleVertexPositionsKHR, Expected::TRIANGLE, FOUND, NONE, [8747, 8748, 8749]),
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
            Some(BuiltIn::VertexId) | None => {
                fail!("Vulkan does not have this built-in", "BuiltIn-04668")
            }
            Some(built_in) => fail_with!(Unsupported, "the {built_in:?} built-in"),
        }
    }

    #[cold]
    fn wrong_type(&self) -> Error {
        broken(self.built_in, self.vuids[2], &format!("must be {}", self.ty))
    }

    /// Whether some stage sees it once for each vertex or primitive.
    fn may_be_arrayed(&self) -> bool {
        self.output.contains(Stages::MESH) && self.built_in < BuiltIn::PrimitivePointIndicesEXT
            || self.built_in == BuiltIn::CullPrimitiveEXT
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
            StorageClass::Output if geometry_only => Stages::GEOMETRY | Stages::MESH,
            StorageClass::Output => self.output,
            _ => Stages::empty(),
        }
    }
}

#[cold]
pub fn broken(built_in: BuiltIn, vuid: u16, what: &str) -> Error {
    Error::new(ErrorKind::Invalid, format!("the {built_in:?} built-in {what}"))
        .with_vuid(format!("VUID-{built_in:?}-{built_in:?}-{vuid:05}"))
}

/// Checks the type of a structure's member that is the built-in `word`.
pub fn check_type(m: &Module, word: u32, ty: u32) -> Check {
    if !m.vulkan() {
        return Ok(());
    }
    let rules = Rules::of(word)?;
    if rules.ty.fits(m, ty) { Ok(()) } else { Err(rules.wrong_type()) }
}

#[inline]
pub fn is_built_in(m: &Module, variable: u32, pointee: u32) -> bool {
    m.decorations_of(variable).has(Decoration::BuiltIn) || m.on_any_member(m.element(pointee)).has(Decoration::BuiltIn)
}

/// The decorations of each built-in that a variable is, or has as a member.
pub fn held_by<'m>(m: &'m Module, variable: u32, pointee: u32) -> impl Iterator<Item = &'m Decorations> {
    let sets = std::iter::once(m.decorations_of(variable)).chain(m.member_decorations(m.element(pointee)));
    sets.filter(|set| set.has(Decoration::BuiltIn))
}

/// Checks a built-in variable of a stage that has only one of each, and so no outer array.
pub fn check_single(m: &Module, variable: &Variable) -> Check {
    let decorations = m.decorations_of(variable.id);
    if decorations.has(Decoration::BuiltIn) && m.def(variable.pointee).is_array() {
        return check_type(m, decorations.built_in, variable.pointee);
    }
    Ok(())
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
        if !(rules.ty.fits(m, pointee) || rules.may_be_arrayed() && rules.ty.fits(m, m.element(pointee))) {
            return Err(rules.wrong_type());
        }
    }
    for set in held_by(m, variable, pointee) {
        let rules = Rules::of(set.built_in)?;
        let allowed = rules.stages(m, class);
        if allowed.is_empty() {
            return Err(broken(rules.built_in, rules.vuids[1], &format!("cannot be in the {class:?} storage class")));
        }
        stages &= allowed;
    }
    Ok(stages)
}

/// Fails if one of the variable's built-ins is why an entry point of `stage` may not use it.
pub fn explain_stage(m: &Module, variable: &Variable, stage: Stages) -> Check {
    for set in held_by(m, variable.id, variable.pointee) {
        let rules = Rules::of(set.built_in)?;
        if rules.stages(m, variable.class).contains(stage) {
            continue;
        }
        return Err(if rules.built_in == BuiltIn::FragDepth && stage == Stages::PLAIN_FRAGMENT {
            broken(rules.built_in, 4216, "needs the DepthReplacing execution mode")
        } else if (rules.input | rules.output).contains(stage) {
            broken(rules.built_in, rules.vuids[1], &format!("cannot be an {:?} of this stage", variable.class))
        } else {
            broken(rules.built_in, rules.vuids[0], "is not available in this stage")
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
