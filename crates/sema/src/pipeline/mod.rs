//! Pipeline creation: choosing entry points, giving overrides their values and checking what depends on them.
//!
//! The checked program keeps override-expressions as nodes. Here those that the entry points reach are evaluated, and
//! the checks on known arguments run again: with `override n = 4;`, `a[n]` on an `array<u32, 4>` is an error only now.

mod evaluate;
mod overrides;

use shc_base::arena::{Id, List, SideTable};
use shc_base::{Diagnostic, Remedy, abridge, quote};
use shc_consteval::{Store, ValueId};
use shc_types::SizeId;

use crate::codes;
use crate::interface::EntryPoint;
use crate::program::{FunctionId, GlobalId, NodeId, NodeKind, Operand, OverrideId, Program, Source, Use};

/// What to make of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// Absent for every entry point.
    pub entry: Option<&'a str>,
    /// By name or decimal `@id`. A bool is 0 or 1.
    pub overrides: &'a [(String, OverrideValue)],
    /// Leaves the overrides that are given no value as specialization constants.
    pub keep_symbolic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverrideValue {
    Float(f64),
    /// Exact, which a double is not for every 64-bit integer.
    Integer(i128),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverrideState {
    /// The chosen entry points do not need it.
    Unused,
    Known(ValueId),
    /// A specialization constant. `default` is what its initializer gives when every other one has its default,
    /// or zero. If the initializer itself has no [`Pipeline::constant`], it depends on other symbolic overrides.
    Symbolic {
        spec_id: u32,
        default: ValueId,
    },
}

/// The part of a program that some entry points need, with its override-expressions evaluated.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub entry_points: Vec<Id<EntryPoint>>,
    /// The entry points' functions and all that they call, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// In the order of their ids.
    pub globals: Vec<GlobalId>,
    pub overrides: SideTable<OverrideId, OverrideState>,
    /// Empty if the program has no overrides.
    values: SideTable<NodeId, Option<ValueId>>,
}

impl Pipeline {
    /// The value of a constant, or of an override-expression that depends on no symbolic override.
    ///
    /// A node that has one needs no code; if it ends a short-circuit operator, nor does any node from the start.
    #[inline]
    pub fn constant(&self, operand: Operand) -> Option<ValueId> {
        match operand.source() {
            Source::Const(value) => Some(value),
            Source::Node(node) => self.values.get(node).copied().flatten(),
        }
    }
}

/// Gives the pipeline-creation verdict.
pub fn specialize(program: &Program, store: &mut Store, request: &Request<'_>) -> Result<Pipeline, Vec<Diagnostic>> {
    let entry_points = choose_entry_points(program, request.entry).map_err(|error| vec![*error])?;
    let needed = Needed::by(program, &entry_points);
    let mut pipeline = Pipeline {
        entry_points,
        functions: program.callees_first.iter().copied().filter(|&function| needed.functions[function]).collect(),
        globals: program.globals.ids().filter(|&global| needed.globals[global]).collect(),
        overrides: SideTable::filled(program.overrides.len(), OverrideState::Unused),
        values: SideTable::default(),
    };
    let given = overrides::given_values(program, store, request.overrides)?;
    let mut evaluator = evaluate::Evaluator::new(program, store, &mut pipeline);
    if !program.overrides.is_empty() {
        overrides::settle(&mut evaluator, &needed.overrides, &given, request.keep_symbolic);
        evaluator.shader(&needed.sizes);
    }
    evaluator.entry_points();
    let mut errors = evaluator.errors;
    shc_base::sort_by_position(&mut errors);
    if errors.is_empty() { Ok(pipeline) } else { Err(errors) }
}

fn choose_entry_points(program: &Program, wanted: Option<&str>) -> Result<Vec<Id<EntryPoint>>, Box<Diagnostic>> {
    const LISTED: usize = 20;
    let name =
        |id: Id<EntryPoint>| program.names.text(program.functions[program.entry_points[id].function].name.symbol);
    let all = || program.entry_points.ids();
    let chosen: Vec<_> = all().filter(|&id| wanted.is_none_or(|wanted| name(id) == wanted)).collect();
    Err(Box::new(match wanted {
        _ if !chosen.is_empty() => return Ok(chosen),
        Some(wanted) if !program.entry_points.is_empty() => {
            let names = all().map(|id| format!("{} ({})", quote(name(id)), program.entry_points[id].stage));
            Diagnostic::error(codes::NO_ENTRY_POINT, None, format!("there is no entry point named {}", quote(wanted)))
                .note(format!("the entry points are {}", abridge(names, LISTED)))
                .suggest(wanted, all().map(name))
        }
        _ => Diagnostic::error(codes::NO_ENTRY_POINT, None, "this module has no entry point")
            .note("in WESL, an entry point of another module counts only if the main file has a `public import` of it")
            .remedy(Remedy::AddEntryPoint),
    }))
}

/// What some entry points statically access.
struct Needed {
    functions: SideTable<FunctionId, bool>,
    globals: SideTable<GlobalId, bool>,
    overrides: SideTable<OverrideId, bool>,
    sizes: SideTable<SizeId, bool>,
}

impl Needed {
    fn by(program: &Program, entry_points: &[Id<EntryPoint>]) -> Self {
        let mut needed = Self {
            functions: SideTable::filled(program.functions.len(), false),
            globals: SideTable::filled(program.globals.len(), false),
            overrides: SideTable::filled(program.overrides.len(), false),
            sizes: SideTable::filled(program.sizes.len(), false),
        };
        let mut pending: Vec<_> =
            entry_points.iter().map(|&id| Use::Function(program.entry_points[id].function)).collect();
        while let Some(used) = pending.pop() {
            let (is_needed, uses) = match used {
                Use::Function(id) => (&mut needed.functions[id], program.functions[id].uses),
                Use::Global(id) => (&mut needed.globals[id], program.globals[id].uses),
                Use::Override(id) => (&mut needed.overrides[id], program.overrides[id].uses),
                Use::Size(id) => (&mut needed.sizes[id], List::EMPTY),
            };
            if std::mem::replace(is_needed, true) {
                continue;
            }
            pending.extend(&program.uses[uses]);
            if let Use::Size(id) = used {
                pending.extend(program.nodes[program.sizes[id].expression.nodes].iter().filter_map(|node| {
                    match node.kind {
                        NodeKind::Override(id) => Some(Use::Override(id)),
                        _ => None,
                    }
                }));
            }
        }
        needed
    }
}
