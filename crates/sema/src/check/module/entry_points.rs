//! Stage attributes, and the rules that a stage sets for its inputs and outputs.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span, quote};
use shc_consteval::{Store, ValueId};
use shc_frontend::ast::{self, Attribute};
use shc_types::{BuiltinValue, Extension, Interpolation, Scalar, Stage, Type, TypeId};
use smallvec::SmallVec;

use super::ModuleChecker;
use super::io::{Declared, builtin_rule, check_locations};
use crate::check::report::{Checked, Reported};
use crate::check::type_rules::{common_type, concrete_type};
use crate::check::typer::attributes::{Applied, Attributes, Kind};
use crate::interface::{EntryPoint, Io, IoKind};
use crate::known_arguments::{check_subgroup_size, check_workgroup_size};
use crate::program::{Early, FunctionId};
use crate::{codes, limits};

const STAGES: [(Kind, Stage); 3] =
    [(Kind::Vertex, Stage::Vertex), (Kind::Fragment, Stage::Fragment), (Kind::Compute, Stage::Compute)];
const IO_ATTRIBUTES: &[Kind] = &[Kind::Location, Kind::Builtin, Kind::Interpolate, Kind::Invariant];

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

/// A parameter or the result of an entry point.
struct Port {
    index: u32,
    attributes: List<Attribute>,
    ty: TypeId,
    span: Span,
}

type SizeCheck = fn(&Store, ValueId, Span) -> Result<(), Box<Diagnostic>>;

impl ModuleChecker<'_, '_> {
    /// Checks what a function's attributes say of stages, and says whether it is an entry point.
    pub fn interface(
        &mut self,
        function: FunctionId,
        attributes: &Attributes,
        syntax: ast::Function,
        params: List<TypeId>,
    ) -> Checked<bool> {
        let stage = self.stage(attributes)?;
        let (workgroup_size, subgroup_size) =
            (self.typer.applied(attributes, Kind::WorkgroupSize), self.typer.applied(attributes, Kind::SubgroupSize));
        if let Some(stray) = workgroup_size.or(subgroup_size).filter(|_| stage != Some(Stage::Compute)) {
            bail!(
                self.typer,
                INVALID_ATTRIBUTE,
                stray.span,
                "`@{}` can only be applied to a `@compute` function",
                stray.kind
            );
        }
        let fields = &self.typer.ast.fields[syntax.params];
        let Some(stage) = stage else {
            for list in fields.iter().map(|field| field.attributes).chain([syntax.result_attributes]) {
                self.typer.attributes(list, &[], "a function that is not `@vertex`, `@fragment` or `@compute`")?;
            }
            return Ok(false);
        };
        if stage == Stage::Compute && workgroup_size.is_none() {
            bail!(self.typer, INVALID_ATTRIBUTE, syntax.name.span, "a `@compute` function needs `@workgroup_size`");
        }
        let mut entry = EntryPoint {
            function,
            stage,
            workgroup_size: [None; 3],
            subgroup_size: None,
            inputs: List::EMPTY,
            outputs: List::EMPTY,
            globals: List::EMPTY,
        };
        if let Some(attribute) = workgroup_size {
            self.sizes(attribute, check_workgroup_size, &mut entry.workgroup_size)?;
        }
        if let Some(attribute) = subgroup_size {
            self.typer.require(Extension::SubgroupSizeControl, "@subgroup_size", attribute.span);
            self.sizes(attribute, check_subgroup_size, std::slice::from_mut(&mut entry.subgroup_size))?;
        }
        let inputs: SmallVec<[Port; 4]> = (0..)
            .zip(fields.iter().zip(&self.typer.params[params]))
            .map(|(index, (field, &ty))| Port { index, attributes: field.attributes, ty, span: field.name.span })
            .collect();
        let ty = self.typer.program.functions[function].result;
        let output = syntax.result.map(|id| Port {
            index: 0,
            attributes: syntax.result_attributes,
            ty,
            span: self.typer.span(id),
        });
        let (inputs, outputs) =
            (self.ports(stage, Direction::Input, &inputs), self.ports(stage, Direction::Output, output.as_slice()));
        (entry.inputs, entry.outputs) = (inputs?, outputs?);

        let is_position = |io: &Io| matches!(io.kind, IoKind::Builtin { value: BuiltinValue::Position, .. });
        if stage == Stage::Vertex && !self.typer.program.io[entry.outputs].iter().any(is_position) {
            bail!(
                self.typer,
                INVALID_INTERFACE,
                syntax.name.span,
                "a `@vertex` function must return a `@builtin(position)`"
            );
        }
        self.typer.program.entry_points.add(entry);
        Ok(true)
    }

    fn stage(&mut self, attributes: &Attributes) -> Checked<Option<Stage>> {
        let mut found = None;
        for (kind, stage) in STAGES {
            if let Some(attribute) = self.typer.applied(attributes, kind)
                && let Some(other) = found.replace(stage)
            {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    attribute.span,
                    "a function cannot be both `@{other}` and `@{stage}`"
                );
            }
        }
        Ok(found)
    }

    /// Fills `sizes` from an attribute's arguments, which are override-expressions of one integer type.
    fn sizes(&mut self, attribute: Applied<'_>, check: SizeCheck, sizes: &mut [Option<Early>]) -> Checked<()> {
        let mut values = SmallVec::<[_; 3]>::new();
        for (&id, size) in attribute.args.iter().zip(&mut *sizes) {
            *size = Some(self.typer.early("a size", |typer| typer.value(id).inspect(|&value| values.push(value)))?);
        }
        let common = common_type(&self.typer.store, values[0].ty, &values);
        let ty = concrete_type(&mut self.typer.store, common);
        for (value, size) in values.into_iter().zip(sizes.iter_mut().flatten()) {
            self.typer.require_integer(value)?;
            let value = self.typer.convert(value, ty)?;
            size.value = value.operand;
            if let Some(known) = value.operand.as_constant() {
                check(&self.typer.store, known, value.span).map_err(|error| self.typer.report.add(*error))?;
            }
        }
        Ok(())
    }

    /// Flattens parameters, or the result, into single inputs or outputs.
    fn ports(&mut self, stage: Stage, direction: Direction, ports: &[Port]) -> Checked<List<Io>> {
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
                let error = Diagnostic::error(codes::INVALID_INTERFACE, io.span, fault);
                let port = io.member.map(|_| ports[io.param as usize].span);
                return Err(self
                    .typer
                    .report
                    .add(port.into_iter().fold(error, |error, span| error.label(span, "the structure is used here"))));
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
            let declared: SmallVec<[_; 8]> = self.typer.program.io[list]
                .iter()
                .map(|&Io { kind, ty, span, .. }| Declared { kind, ty, span })
                .collect();
            self.typer.report.check(check_locations(declared.iter()))?;
        }
        Ok(list)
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
        (_, Direction::Input) => "write an attribute such as `@location(0)` before it",
    })
}

/// Why `io` cannot flow in this direction at this stage, if it cannot.
fn stage_fault(io: &Io, stage: Stage, direction: Direction) -> Option<String> {
    let flow = if direction == Direction::Input { "input" } else { "output" };
    match (io.kind, stage, direction) {
        (IoKind::Builtin { value, .. }, ..) => {
            let rule = builtin_rule(value);
            let stages = if direction == Direction::Input { rule.input_of } else { rule.output_of };
            (!stages.contains(stage)).then(|| format!("`{value}` is not an {flow} of the {stage} stage"))
        }
        (IoKind::Location { .. }, Stage::Compute, _) => Some(format!("a compute shader has no `@location` {flow}s")),
        (IoKind::Location { .. }, Stage::Fragment, Direction::Output) => None,
        (IoKind::Location { blend_src: Some(_), .. }, ..) => {
            Some("`@blend_src` is only for a fragment shader's outputs".into())
        }
        (IoKind::Location { .. }, Stage::Vertex, Direction::Input) => None,
        (IoKind::Location { interpolation, .. }, ..) => (interpolation != Interpolation::Flat
            && io.ty.component().is_some_and(Scalar::is_int))
        .then(|| format!("an integer {stage} {flow} needs `@interpolate(flat)`")),
    }
}
