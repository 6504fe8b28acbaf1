//! Task and mesh shaders: their instructions, and how a mesh shader's outputs follow from its execution modes.

use spirv::ExecutionMode::{self, *};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::entry_points::Modes;
use super::expected::{self, Expected};
use super::{built_ins, variables};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Decorations, Module, Stages, Variable};

pub fn instruction(m: &mut Module, i: &Inst) -> Check {
    expected::operands(m, i.args, &[Expected::UNSIGNED; 3])?;
    if i.op == Op::SetMeshOutputsEXT {
        m.restrict(i.at, Stages::MESH, rule!("only mesh shaders set the size of a mesh"));
        return Ok(());
    }
    require!(
        i.args.get(3).is_none_or(|&id| variables::class_of(m, id) == Some(StorageClass::TaskPayloadWorkgroupEXT)),
        "the payload must be a TaskPayloadWorkgroupEXT variable"
    );
    m.restrict(i.at, Stages::TASK, rule!("only task shaders launch mesh shaders"));
    Ok(())
}

/// Checks the execution modes of the mesh shader `function`.
pub fn modes(m: &Module, modes: &Modes, function: u32) -> Check {
    require!(
        modes.count(function, &[OutputPoints, OutputLinesEXT, OutputTrianglesEXT]) == 1,
        "a mesh shader needs exactly one output primitive"
    );
    let [Some(vertices), Some(primitives)] =
        [OutputVertices, OutputPrimitivesEXT].map(|mode| modes.get(function, mode))
    else {
        fail!("a mesh shader needs OutputVertices and OutputPrimitivesEXT")
    };
    require!(!m.vulkan() || vertices != [0], "OutputVertices cannot be 0", "MeshEXT-07330");
    require!(!m.vulkan() || primitives != [0], "OutputPrimitivesEXT cannot be 0", "MeshEXT-07331");
    Ok(())
}

/// The built-in outputs that have an element for each primitive: the mode that goes with one that holds indices, and the
/// numbers of the VUIDs about that mode or else PerPrimitiveEXT, and about the array's length.
const PER_PRIMITIVE: &[(BuiltIn, Option<ExecutionMode>, [u16; 2])] = &[
    (BuiltIn::PrimitivePointIndicesEXT, Some(OutputPoints), [7042, 7046]),
    (BuiltIn::PrimitiveLineIndicesEXT, Some(OutputLinesEXT), [7048, 7052]),
    (BuiltIn::PrimitiveTriangleIndicesEXT, Some(OutputTrianglesEXT), [7054, 7058]),
    (BuiltIn::CullPrimitiveEXT, None, [7038, 10589]),
    (BuiltIn::PrimitiveId, None, [7040, 10596]),
    (BuiltIn::Layer, None, [7039, 10593]),
    (BuiltIn::ViewportIndex, None, [7060, 10602]),
    (BuiltIn::PrimitiveShadingRateKHR, None, [7059, 10599]),
];

/// Checks an output of the mesh shader `function`.
pub fn output(m: &Module, modes: &Modes, function: u32, variable: &Variable) -> Check {
    require!(m.def(variable.pointee).op == Op::TypeArray, "a mesh shader's outputs must be arrays");
    let whole = m.decorations_of(variable.id);
    let primitives = modes.get(function, OutputPrimitivesEXT).and_then(<[u32]>::first).map(|&count| i64::from(count));
    for set in built_ins::held_by(m, variable.id, variable.pointee) {
        let Some(&(built_in, mode, vuids)) = PER_PRIMITIVE.iter().find(|row| row.0 as u32 == set.built_in) else {
            continue;
        };
        let is_marked = |set: &Decorations| set.has(Decoration::PerPrimitiveEXT);
        let (vuid, fault) = match mode {
            Some(mode) if modes.get(function, mode).is_none() => (vuids[0], format!("needs the {mode:?} mode")),
            None if !is_marked(whole) && !is_marked(set) => (vuids[0], "must be PerPrimitiveEXT".into()),
            _ if m.array_length(variable.pointee).is_none_or(|length| Some(length) == primitives) => continue,
            // The rule for a block's member is numbered next after the one for a variable.
            _ => {
                (vuids[1] + u16::from(!whole.has(Decoration::BuiltIn)), "must be as long as OutputPrimitivesEXT".into())
            }
        };
        return Err(built_ins::broken(built_in, vuid, &fault));
    }
    Ok(())
}
