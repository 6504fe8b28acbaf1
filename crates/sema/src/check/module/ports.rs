//! An entry point's inputs and outputs, and the rules that its stage sets for them.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span, quote};
use shc_frontend::ast::Attribute;
use shc_types::{BuiltinValue, Interpolation, Scalar, Stage, Type, TypeId};
use smallvec::SmallVec;

use super::ModuleChecker;
use super::builtin_values::builtin_rule;
use super::io::{Declared, check_locations, must_be_flat};
use crate::check::report::{Checked, Reported};
use crate::check::typer::attributes::Kind;
use crate::interface::{Io, IoKind};
use crate::program::Rule;
use crate::{codes, limits};

const IO_ATTRIBUTES: &[Kind] = &[Kind::Location, Kind::Builtin, Kind::Interpolate, Kind::Invariant, Kind::PerPrimitive];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Input,
    /// For a mesh shader, of each vertex.
    Output,
    /// A mesh shader's output for each primitive.
    Primitive,
}

/// A parameter or the result of an entry point.
pub struct Port {
    pub index: u32,
    pub attributes: List<Attribute>,
    pub ty: TypeId,
    pub span: Span,
}

impl ModuleChecker<'_, '_> {
    /// Flattens parameters, or the result, into single inputs or outputs.
    pub fn ports(&mut self, stage: Stage, direction: Direction, ports: &[Port]) -> Checked<List<Io>> {
        let first = self.typer.program.io.next_id();
        // Each port gets its own error, so a failure does not end the loop.
        let mut outcome = Ok(());
        for port in ports {
            outcome = self.port(stage, direction, port).and(outcome);
        }
        outcome?;
        let list = self.typer.program.io.since(first);
        let mut builtins = [None; BuiltinValue::ALL.len()];
        for id in list.ids() {
            let io = self.typer.program.io[id];
            if let Some(fault) = stage_fault(&io, stage, direction) {
                // A structure that several entry points share has the fault only once.
                if self.typer.report.diagnostics.iter().any(|earlier| earlier.span == Some(io.span)) {
                    return Err(Reported);
                }
                self.report_fault(fault, &io, io.member.map(|_| ports[io.param as usize].span))?;
            }
            if let IoKind::Builtin { value, .. } = io.kind
                && let Some(first) = builtins[value as usize].replace(io.span)
            {
                let error = Diagnostic::error(codes::INVALID_INTERFACE, io.span, format!("`{value}` appears twice"));
                return Err(self.typer.report.add(error.label(first, "first here")));
            }
        }
        // One structure's locations were checked where it was declared.
        if ports.len() > 1 {
            self.distinct_locations(list)?;
        }
        Ok(list)
    }

    /// `structure` is where the entry point names the structure that `io` is a member of.
    #[cold]
    fn report_fault(&mut self, fault: Fault, io: &Io, structure: Option<Span>) -> Checked<()> {
        let error = |message| Diagnostic::error(codes::INVALID_INTERFACE, io.span, message);
        let error = match fault {
            Fault::Other(message) => error(message),
            Fault::InterpolatedF64(stage, Direction::Input) => {
                error(format!("an `f64` {stage} input needs `@interpolate(flat)`"))
                    .note("Vulkan does not interpolate 64-bit values")
            }
            Fault::InterpolatedF64(stage, Direction::Output | Direction::Primitive) => {
                let error = error(format!("an `f64` {stage} output needs `@interpolate(flat)`"));
                let help = "add it; Vulkan lets a fragment shader read an `f64` only as `flat`";
                return self.typer.excuse(Rule::F64Interpolation, codes::F64_INTERPOLATION, error, help);
            }
        };
        let error = structure.into_iter().fold(error, |error, span| error.label(span, "the structure is used here"));
        Err(self.typer.report.add(error))
    }

    pub fn distinct_locations(&mut self, list: List<Io>) -> Checked<()> {
        let declared: SmallVec<[_; 8]> =
            self.typer.program.io[list].iter().map(|&Io { kind, ty, span, .. }| Declared { kind, ty, span }).collect();
        self.typer.report.check(check_locations(&self.typer.store, declared.iter()))
    }

    fn port(&mut self, stage: Stage, direction: Direction, port: &Port) -> Checked<()> {
        if self.typer.program.io.len() > limits::INPUTS_AND_OUTPUTS {
            // An earlier port has the error.
            return Err(Reported);
        }
        let attributes =
            self.typer.attributes(port.attributes, IO_ATTRIBUTES, "an entry point's parameter or result")?;
        match (self.declared_io(&attributes, port.ty, port.span)?, self.typer.store.ty(port.ty)) {
            (Some(Declared { kind, ty, span }), _) => {
                self.typer.program.io.add(Io { param: port.index, member: None, ty, kind, span });
            }
            (None, Type::Struct(id)) => {
                for index in 0..self.typer.store.members(id).len() as u32 {
                    let Some(&Declared { kind, ty, span }) = self.member_io.get(&(id, index)) else {
                        let name = quote(self.typer.store.text(self.typer.store.members(id)[index as usize].name));
                        let message = format!(
                            "member {name} of {} needs a `@location` or a `@builtin`",
                            self.typer.spell(port.ty)
                        );
                        return Err(self.typer.report.add(Diagnostic::error(
                            codes::INVALID_INTERFACE,
                            port.span,
                            message,
                        )));
                    };
                    self.typer.program.io.add(Io { param: port.index, member: Some(index), ty, kind, span });
                }
            }
            _ => return Err(self.typer.report.add(unmarked_port(stage, direction, port.span))),
        }
        let limit = limits::INPUTS_AND_OUTPUTS;
        if self.typer.program.io.len() > limit {
            bail!(
                self.typer,
                SIZE_LIMIT,
                port.span,
                "the inputs and outputs of all entry points exceed the limit of {limit}"
            );
        }
        Ok(())
    }
}

#[cold]
fn unmarked_port(stage: Stage, direction: Direction, span: Span) -> Diagnostic {
    let message = "an entry point's input or output needs a `@location` or a `@builtin`";
    Diagnostic::error(codes::INVALID_INTERFACE, span, message).help(match (stage, direction) {
        (Stage::Vertex, Direction::Output) => "for the clip position, write `-> @builtin(position) vec4f`",
        (Stage::Fragment, Direction::Output) => "for the first color target, write `-> @location(0) vec4f`",
        (Stage::Compute, Direction::Output) => "a compute shader returns nothing; write to a `storage` variable",
        (Stage::Compute, Direction::Input) => "write an attribute such as `@builtin(global_invocation_id)` before it",
        (Stage::Task, Direction::Output) => {
            "for the mesh workgroups to launch, write `-> @builtin(mesh_task_size) vec3u`"
        }
        (Stage::Task | Stage::Mesh, Direction::Input) => {
            "write an attribute such as `@builtin(workgroup_id)` before it"
        }
        (Stage::Mesh, _) | (_, Direction::Primitive) => "a mesh shader returns nothing; write to its `@mesh` variable",
        (Stage::RayGeneration | Stage::AnyHit | Stage::ClosestHit | Stage::Miss, _) => {
            "a ray tracing shader takes only built-in values, and passes the rest in a payload"
        }
        (Stage::Vertex | Stage::Fragment, Direction::Input) => "write an attribute such as `@location(0)` before it",
    })
}

enum Fault {
    /// Vulkan objects to this only in an input.
    InterpolatedF64(Stage, Direction),
    Other(String),
}

/// Why `io` cannot flow in this direction at this stage, if it cannot.
fn stage_fault(io: &Io, stage: Stage, direction: Direction) -> Option<Fault> {
    let flow = if direction == Direction::Input { "input" } else { "output" };
    let (blend_src, interpolation, per_primitive) = match io.kind {
        IoKind::Builtin { value, .. } => {
            let rule = builtin_rule(value);
            let flows = match direction {
                Direction::Input => rule.input_of.contains(stage),
                Direction::Output => rule.output_of.contains(stage),
                Direction::Primitive => rule.of_primitive,
            };
            return (!flows).then(|| {
                Fault::Other(match (stage, direction) {
                    (_, Direction::Primitive) => format!("`{value}` is not an output of a mesh's primitives"),
                    (Stage::Mesh, Direction::Output) => format!("`{value}` is not an output of a mesh's vertices"),
                    _ => format!("`{value}` is not an {flow} of the {stage} stage"),
                })
            });
        }
        IoKind::Location { blend_src, interpolation, per_primitive, .. } => (blend_src, interpolation, per_primitive),
    };
    let is_interpolated = match (stage, direction) {
        (Stage::Vertex, Direction::Input) | (Stage::Fragment, Direction::Output) => false,
        (Stage::Vertex | Stage::Fragment, _) | (Stage::Mesh, Direction::Output | Direction::Primitive) => true,
        (
            Stage::Compute
            | Stage::Task
            | Stage::Mesh
            | Stage::RayGeneration
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss,
            _,
        ) => {
            return Some(Fault::Other(format!("{} {stage} shader has no `@location` {flow}s", stage.article())));
        }
    };
    let is_fragment_input = (stage, direction) == (Stage::Fragment, Direction::Input);
    Some(Fault::Other(if blend_src.is_some() && (stage, direction) != (Stage::Fragment, Direction::Output) {
        "`@blend_src` is only for a fragment shader's outputs".into()
    } else if interpolation == Interpolation::PerVertex && !is_fragment_input {
        "`per_vertex` is only for a fragment shader's inputs".into()
    } else if direction == Direction::Primitive && !per_primitive {
        "a `@location` of a mesh's primitives needs `@per_primitive`".into()
    } else if per_primitive && direction != Direction::Primitive && !is_fragment_input {
        "`@per_primitive` is only for a mesh's primitives and a fragment shader's inputs".into()
    } else if is_interpolated && interpolation != Interpolation::Flat && must_be_flat(io.ty) {
        if !io.ty.component().is_some_and(Scalar::is_int) {
            return Some(Fault::InterpolatedF64(stage, direction));
        }
        format!("an integer {stage} {flow} needs `@interpolate(flat)`")
    } else {
        return None;
    }))
}
