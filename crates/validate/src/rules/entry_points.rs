//! Entry points, their execution modes, and the instructions that belong to one stage.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::ExecutionMode::{self, *};
use spirv::{BuiltIn, Capability, Decoration, ExecutionModel, Op};

use super::{ids, meshes};
use crate::Target;
use crate::binary::{self, Inst};
use crate::error::Check;
use crate::module::{BOOL, EntryPoint, INT, Module, Stages};

/// The execution modes of all entry points.
#[derive(Default)]
pub struct Modes<'a> {
    /// The operands, by function, mode, and for a mode that may be given once for each float type, that type.
    declared: FxHashMap<(u32, ExecutionMode, u32), &'a [u32]>,
    has_workgroup_size: bool,
}

impl Modes<'_> {
    /// Looks out for the decoration that stands in for `LocalSize`.
    pub fn note(&mut self, decorate: &Inst) {
        self.has_workgroup_size |= decorate.args_from(1) == [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
    }

    pub fn get(&self, function: u32, mode: ExecutionMode) -> Option<&[u32]> {
        self.declared.get(&(function, mode, 0)).copied()
    }

    pub fn count(&self, function: u32, modes: &[ExecutionMode]) -> usize {
        modes.iter().filter(|&&mode| self.get(function, mode).is_some()).count()
    }
}

pub fn declare<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let stage = match ExecutionModel::from_u32(i.arg(0)) {
        Some(ExecutionModel::Vertex) => Stages::VERTEX,
        Some(ExecutionModel::TessellationControl) => Stages::TESSELLATION_CONTROL,
        Some(ExecutionModel::TessellationEvaluation) => Stages::TESSELLATION_EVALUATION,
        Some(ExecutionModel::Geometry) => Stages::GEOMETRY,
        Some(ExecutionModel::Fragment) => Stages::PLAIN_FRAGMENT,
        Some(ExecutionModel::GLCompute) => Stages::PLAIN_COMPUTE,
        Some(ExecutionModel::Kernel) => Stages::KERNEL,
        Some(ExecutionModel::TaskEXT) => Stages::PLAIN_TASK,
        Some(ExecutionModel::MeshEXT) => Stages::PLAIN_MESH,
        Some(ExecutionModel::RayGenerationKHR) => Stages::RAY_GENERATION,
        Some(ExecutionModel::IntersectionKHR) => Stages::INTERSECTION,
        Some(ExecutionModel::AnyHitKHR) => Stages::ANY_HIT,
        Some(ExecutionModel::ClosestHitKHR) => Stages::CLOSEST_HIT,
        Some(ExecutionModel::MissKHR) => Stages::MISS,
        Some(ExecutionModel::CallableKHR) => Stages::CALLABLE,
        _ => fail!(Unsupported: "the task and mesh shaders of SPV_NV_mesh_shader"),
    };
    let id = i.arg(1);
    let function = *m.def(id);
    require!(function.op == Op::Function, "an entry point must be a function");
    require!(
        m.def(function.ty).op == Op::TypeVoid && (stage == Stages::KERNEL || m.operands(m.operand(id, 1)).len() == 1),
        "an entry point returns void, and in a shader takes no parameters",
        "None-04633"
    );
    require!(!m.decorations_of(id).has(Decoration::LinkageAttributes), "an entry point cannot have LinkageAttributes");
    let (name, interface) = binary::split_string(i.args_from(2))?;
    m.functions[function.link as usize].entered_as |= stage;
    m.entry_points.push(EntryPoint { at: i.at, stage, function: id, name, interface });
    Ok(())
}

/// The stages that may have `mode`.
fn mode_stages(mode: ExecutionMode) -> Check<Stages> {
    Ok(match mode {
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => Stages::GEOMETRY,
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => Stages::TESSELLATION,
        Triangles => Stages::GEOMETRY | Stages::TESSELLATION,
        OutputVertices => Stages::GEOMETRY | Stages::TESSELLATION | Stages::MESH,
        OutputPoints => Stages::GEOMETRY | Stages::MESH,
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => Stages::MESH,
        PixelCenterInteger
        | OriginUpperLeft
        | OriginLowerLeft
        | EarlyFragmentTests
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | StencilRefReplacingEXT
        | PostDepthCoverage
        | RequireFullQuadsKHR => Stages::FRAGMENT,
        QuadDerivativesKHR => Stages::FRAGMENT | Stages::COMPUTE,
        DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => Stages::DISPATCHED,
        LocalSize | LocalSizeId => Stages::DISPATCHED | Stages::KERNEL,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff | SubgroupSize => Stages::KERNEL,
        Xfb
        | DenormPreserve
        | DenormFlushToZero
        | SignedZeroInfNanPreserve
        | RoundingModeRTE
        | RoundingModeRTZ
        | FPFastMathDefault
        | SubgroupUniformControlFlowKHR => Stages::all(),
        _ => fail_with!(Unsupported, "the {mode:?} execution mode"),
    })
}

pub fn mode<'a>(m: &Module, modes: &mut Modes<'a>, i: &Inst<'a>) -> Check {
    let Some(mode) = ExecutionMode::from_u32(i.arg(1)) else { fail!("the operand is not an execution mode") };
    let (function, operands) = (m.def(i.arg(0)), i.args_from(2));
    let stages =
        if function.op == Op::Function { m.functions[function.link as usize].entered_as } else { Stages::empty() };
    require!(!stages.is_empty(), "an execution mode's target must be an entry point");
    require!(mode_stages(mode)?.contains(stages), "this execution mode is not for the entry point's stage");
    require!(
        matches!(mode, LocalSizeId | LocalSizeHintId | FPFastMathDefault) == (i.op == Op::ExecutionModeId),
        "OpExecutionModeId is for all modes that take ids, and no others"
    );
    match mode {
        OriginLowerLeft => require!(!m.vulkan(), "Vulkan's origin is the upper left", "OriginLowerLeft-04653"),
        PixelCenterInteger => require!(!m.vulkan(), "Vulkan's pixel centres are at halves", "PixelCenterInteger-04654"),
        LocalSize => require!(!operands.contains(&0), "a workgroup's size cannot be 0"),
        LocalSizeId | LocalSizeHintId => {
            require!(
                mode != LocalSizeId || !matches!(m.target, Target::Vulkan1_1 | Target::Vulkan1_2),
                "LocalSizeId needs Vulkan 1.3"
            );
            for &size in operands {
                require!(
                    ids::defined(m, size)?.is_constant() && m.num(size).is_scalar(INT),
                    "a size must be an integer constant"
                );
                require!(m.constant(size) != Some(0), "a workgroup's size cannot be 0");
            }
        }
        FPFastMathDefault => require!(
            m.def(i.arg(2)).op == Op::TypeFloat && m.constant(i.arg(3)).is_some(),
            "FPFastMathDefault takes a float type and an integer constant"
        ),
        _ => {}
    }
    let per_type = (DenormPreserve..=RoundingModeRTZ).contains(&mode) || mode == FPFastMathDefault;
    require!(
        modes.declared.insert((i.arg(0), mode, if per_type { i.arg(2) } else { 0 }), operands).is_none(),
        "the entry point already has this execution mode"
    );
    Ok(())
}

pub fn finish(m: &mut Module, modes: &Modes) -> Check {
    require!(!m.entry_points.is_empty() || m.has(Capability::Linkage), "the module has no entry point");
    let mut names = FxHashSet::default();
    for index in 0..m.entry_points.len() {
        let entry = &m.entry_points[index];
        if m.entry_points.len() > 1 && !names.insert((entry.stage.bits(), entry.name)) {
            return Err(crate::Error::of(rule!("two entry points of one stage have the same name")).at(entry.at));
        }
        m.entry_points[index].stage = final_stage(m, modes, entry).map_err(|error| error.at(entry.at))?;
    }
    Ok(())
}

/// Checks an entry point's modes as a whole, and returns its stage with what they unlock.
fn final_stage(m: &Module, modes: &Modes, entry: &EntryPoint) -> Check<Stages> {
    let count = |of: &[ExecutionMode]| modes.count(entry.function, of);
    match entry.stage {
        Stages::PLAIN_FRAGMENT => {
            require!(
                count(&[OriginUpperLeft, OriginLowerLeft]) == 1,
                "a fragment shader needs exactly one origin mode"
            );
            require!(count(&[DepthGreater, DepthLess, DepthUnchanged]) <= 1, "the depth modes exclude one another");
            if count(&[DepthReplacing]) == 1 {
                return Ok(Stages::DEPTH_REPLACING_FRAGMENT);
            }
        }
        Stages::PLAIN_COMPUTE => return workgroup_stage(m, modes, entry, Stages::DERIVATIVE_COMPUTE),
        Stages::PLAIN_TASK => return workgroup_stage(m, modes, entry, Stages::DERIVATIVE_TASK),
        Stages::PLAIN_MESH => {
            meshes::modes(m, modes, entry.function)?;
            return workgroup_stage(m, modes, entry, Stages::DERIVATIVE_MESH);
        }
        Stages::GEOMETRY => require!(
            count(&[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency]) == 1
                && count(&[OutputPoints, OutputLineStrip, OutputTriangleStrip]) == 1,
            "a geometry shader needs exactly one input primitive and one output primitive"
        ),
        Stages::TESSELLATION_CONTROL | Stages::TESSELLATION_EVALUATION => require!(
            count(&[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]) <= 1
                && count(&[Triangles, Quads, Isolines]) <= 1
                && count(&[VertexOrderCw, VertexOrderCcw]) <= 1,
            "a tessellation shader has at most one spacing, one primitive and one vertex order"
        ),
        _ => {}
    }
    Ok(entry.stage)
}

/// Checks the size of a workgroup, and returns `with_derivatives` if the modes group its invocations in fours.
fn workgroup_stage(m: &Module, modes: &Modes, entry: &EntryPoint, with_derivatives: Stages) -> Check<Stages> {
    let get = |mode| modes.get(entry.function, mode);
    require!(
        !m.vulkan() || modes.has_workgroup_size || get(LocalSize).or_else(|| get(LocalSizeId)).is_some(),
        "this stage needs LocalSize, LocalSizeId or the WorkgroupSize built-in",
        "None-10685"
    );
    let [quads, linear] = [DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR].map(|mode| get(mode).is_some());
    if !quads && !linear {
        return Ok(entry.stage);
    }
    if let Some(&[x, y, z]) = get(LocalSize).filter(|_| m.vulkan() && !modes.has_workgroup_size) {
        require!(!quads || (x | y) & 1 == 0, "quads need an even width and height", "DerivativeGroupQuadsKHR-10151");
        require!(
            !linear || x.wrapping_mul(y).wrapping_mul(z).is_multiple_of(4),
            "derivatives need a multiple of four invocations",
            "DerivativeGroupLinearKHR-10152"
        );
    }
    Ok(with_derivatives)
}

pub fn stage_instruction(m: &mut Module, i: &Inst) -> Check {
    if matches!(i.op, Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT) {
        require!(i.ty == 0 || m.num(i.ty).is_scalar(BOOL), "the result type must be bool");
        m.restrict(i.at, Stages::FRAGMENT, rule!("only fragment shaders have helper invocations"));
    } else {
        let is_stream = |&stream: &u32| m.def(stream).is_constant() && m.num(stream).is_scalar(INT);
        require!(i.args.iter().all(is_stream), "the stream must be an integer constant");
        m.restrict(i.at, Stages::GEOMETRY, rule!("only geometry shaders emit vertices and primitives"));
    }
    Ok(())
}
