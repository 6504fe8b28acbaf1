//! The attributes that make a function an entry point.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_consteval::{Store, ValueId};
use shc_frontend::ast::{self, Ident};
use shc_types::{AddressSpace, BuiltinValue, EarlyDepthTest, Stage, Stages, TypeId};
use smallvec::SmallVec;

use super::ModuleChecker;
use super::ports::{Direction, Port};
use crate::check::hints::mismatch;
use crate::check::report::Checked;
use crate::check::scope::Entity;
use crate::check::type_rules::{common_type, concrete_type};
use crate::check::typer::attributes::{Applied, Attributes, Kind};
use crate::codes;
use crate::interface::{EntryPoint, Io, IoKind};
use crate::known_arguments::{check_subgroup_size, check_workgroup_size};
use crate::program::{Early, FunctionId, GlobalId, Program, Rule, Use};

/// The attribute that marks an entry point of this stage.
const fn attribute_of(stage: Stage) -> Kind {
    match stage {
        Stage::Vertex => Kind::Vertex,
        Stage::Fragment => Kind::Fragment,
        Stage::Compute => Kind::Compute,
        Stage::Task => Kind::Task,
        Stage::Mesh => Kind::Mesh,
        Stage::RayGeneration => Kind::RayGeneration,
        Stage::AnyHit => Kind::AnyHit,
        Stage::ClosestHit => Kind::ClosestHit,
        Stage::Miss => Kind::Miss,
    }
}

/// The attributes that only some entry points take: the stages that may have each, and those that must.
const STAGE_ATTRIBUTES: &[(Kind, Stages, Stages)] = &[
    (Kind::WorkgroupSize, Stages::WITH_WORKGROUPS, Stages::WITH_WORKGROUPS),
    (Kind::SubgroupSize, Stages::of(&[Stage::Compute]), Stages::NONE),
    (Kind::EarlyDepthTest, Stages::of(&[Stage::Fragment]), Stages::NONE),
    (Kind::Payload, Stages::of(&[Stage::Task, Stage::Mesh]), Stages::of(&[Stage::Task])),
    (Kind::IncomingPayload, TRACED, TRACED),
];
const TRACED: Stages = Stages::of(&[Stage::AnyHit, Stage::ClosestHit, Stage::Miss]);

type SizeCheck = fn(&Store, ValueId, Span) -> Result<(), Box<Diagnostic>>;

impl ModuleChecker<'_, '_> {
    /// Checks what a function's attributes say of stages, and says whether it is an entry point.
    pub fn interface(
        &mut self,
        function: FunctionId,
        attributes: &Attributes<'_>,
        syntax: ast::Function,
        params: List<TypeId>,
    ) -> Checked<bool> {
        let stage = self.stage(attributes)?;
        self.check_stage_attributes(attributes, stage, syntax.name)?;
        let fields = &self.typer.ast.fields[syntax.params];
        let Some(stage) = stage else {
            for list in fields.iter().map(|field| field.attributes).chain([syntax.result_attributes]) {
                self.typer.attributes(list, &[], "a function that is not `@vertex`, `@fragment` or `@compute`")?;
            }
            return Ok(false);
        };

        let mut entry = EntryPoint {
            function,
            stage,
            workgroup_size: [None; 3],
            subgroup_size: None,
            early_depth_test: None,
            payload: None,
            mesh: None,
            inputs: List::EMPTY,
            outputs: List::EMPTY,
            globals: List::EMPTY,
        };
        if let Some(attribute) = attributes.get(Kind::WorkgroupSize) {
            self.sizes(attribute, check_workgroup_size, &mut entry.workgroup_size)?;
        }
        if let Some(attribute) = attributes.get(Kind::SubgroupSize) {
            self.sizes(attribute, check_subgroup_size, std::slice::from_mut(&mut entry.subgroup_size))?;
        }
        if let Some(attribute) = attributes.get(Kind::EarlyDepthTest) {
            entry.early_depth_test = Some(self.typer.word(
                attribute.args[0],
                "early depth test",
                EarlyDepthTest::ALL,
                EarlyDepthTest::name,
            )?);
        }
        for (kind, space) in
            [(Kind::Payload, AddressSpace::TaskPayload), (Kind::IncomingPayload, AddressSpace::IncomingRayPayload)]
        {
            if let Some(attribute) = attributes.get(kind) {
                entry.payload = Some(self.named_variable(attribute, space)?);
            }
        }
        if let Some(attribute) = attributes.get(Kind::Mesh) {
            if let Some(result) = syntax.result {
                bail!(
                    self.typer,
                    INVALID_INTERFACE,
                    self.typer.span(result),
                    "a `@mesh` function returns nothing; it writes to its variable"
                );
            }
            entry.mesh = Some(self.mesh(attribute)?);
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

        self.typer.report.check(check_builtins(&self.typer.program, &entry))?;
        self.typer.program.entry_points.add(entry);
        Ok(true)
    }

    fn check_stage_attributes(
        &mut self,
        attributes: &Attributes<'_>,
        stage: Option<Stage>,
        name: Ident,
    ) -> Checked<()> {
        for &(kind, allowed, needed) in STAGE_ATTRIBUTES {
            match (attributes.get(kind), stage) {
                (Some(stray), _) if !stage.is_some_and(|stage| allowed.contains(stage)) => {
                    let offered =
                        allowed.iter().filter(|&stage| self.typer.offered().allow(attribute_of(stage).extension()));
                    let stages =
                        Vec::from_iter(offered.map(|stage| format!("{} `@{stage}`", stage.article()))).join(" or ");
                    let message = format!("`@{kind}` can only be applied to {stages} function");
                    let error = Diagnostic::error(codes::INVALID_ATTRIBUTE, stray.span, message);
                    // wgpu reads these only on an entry point.
                    if stage.is_some() || !matches!(kind, Kind::WorkgroupSize | Kind::EarlyDepthTest) {
                        return Err(self.typer.report.add(error));
                    }
                    let help = "give the function its stage, or remove the attribute";
                    self.typer.excuse(Rule::IgnoredAttribute, codes::IGNORED_ATTRIBUTE, error, help)?;
                }
                (None, Some(stage)) if needed.contains(stage) => bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    name.span,
                    "{} `@{stage}` function needs `@{kind}`",
                    stage.article()
                ),
                _ => {}
            }
        }
        Ok(())
    }

    /// The variable in `space` that an attribute names. The entry point uses it, whatever its body does.
    pub fn named_variable(&mut self, attribute: Applied<'_>, space: AddressSpace) -> Checked<GlobalId> {
        let named = self.typer.named(attribute.args[0], "a variable")?;
        self.typer.no_template(named)?;
        match named.entity {
            Entity::Global(id) if self.typer.program.globals[id].space == space => {
                self.typer.record_use(named.symbol, Use::Global(id));
                Ok(id)
            }
            _ => bail!(self.typer, INVALID_ATTRIBUTE, named.span, "`@{}` must name a `var<{space}>`", attribute.kind),
        }
    }

    fn stage(&mut self, attributes: &Attributes<'_>) -> Checked<Option<Stage>> {
        let mut found = None;
        for &stage in Stage::ALL {
            if let Some(attribute) = attributes.get(attribute_of(stage))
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
            let value = if matches!((value.ty, ty), (TypeId::I32, TypeId::U32) | (TypeId::U32, TypeId::I32)) {
                let error = mismatch(&self.typer.store, value, ty);
                self.typer.excuse(Rule::MixedSizes, codes::MIXED_SIZES, error, "give all the sizes one type")?;
                value
            } else {
                self.typer.convert(value, ty)?
            };
            size.value = value.operand;
            if let Some(known) = value.operand.as_constant() {
                check(&self.typer.store, known, value.span).map_err(|error| self.typer.report.add(*error))?;
            }
        }
        Ok(())
    }
}

/// The built-in values that an entry point must give, and those that its attributes rule out.
fn check_builtins(program: &Program, entry: &EntryPoint) -> Result<(), Box<Diagnostic>> {
    let (stage, name) = (entry.stage, program.functions[entry.function].name.span);
    let find = |list: List<Io>, wanted| {
        program.io[list].iter().find(|io| matches!(io.kind, IoKind::Builtin { value, .. } if value == wanted))
    };
    let needed = match stage {
        Stage::Vertex => Some(BuiltinValue::Position),
        Stage::Task => Some(BuiltinValue::MeshTaskSize),
        Stage::Fragment
        | Stage::Compute
        | Stage::Mesh
        | Stage::RayGeneration
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss => None,
    };
    let (span, message) = if let Some(needed) = needed.filter(|&needed| find(entry.outputs, needed).is_none()) {
        (name, format!("a `@{stage}` function must return a `@builtin({needed})`"))
    } else if stage == Stage::Mesh
        && entry.payload.is_some()
        && let Some(io) = find(entry.inputs, BuiltinValue::DrawIndex)
    {
        (io.span, "a mesh shader that follows a task shader has no `draw_index`; pass it in the payload".into())
    } else if let Some(test) = entry.early_depth_test.filter(|&test| test != EarlyDepthTest::Force)
        && let Some(&Io { kind: IoKind::Builtin { depth_mode: Some(_), .. }, span, .. }) =
            find(entry.outputs, BuiltinValue::FragDepth)
    {
        (span, format!("`frag_depth` cannot have a depth mode as well as `@early_depth_test({test})`"))
    } else {
        return Ok(());
    };
    Err(Box::new(Diagnostic::error(codes::INVALID_INTERFACE, span, message)))
}
