//! What will fail when a pipeline is made, or on some devices.

use rustc_hash::FxHashMap;
use shc::internal::lints;
use shc_base::{Diagnostic, Severity, Sort, quote};
use shc_consteval::Store;
use shc_sema::interface::{EntryPoint, Io, IoKind};
use shc_sema::program::{Operand, Program};
use shc_sema::{Inspection, Pipeline, Request, specialize};
use shc_types::{AddressSpace, Count, Stage, Type};

use super::warning;
use crate::Document;

// What every Vulkan device offers, from the specification's table of required limits.
const GUARANTEED_SIZE: [u64; 3] = [128, 128, 64];
const GUARANTEED_INVOCATIONS: u64 = 128;
const GUARANTEED_BYTES: u64 = 16_384;
// What WebGPU and Vulkan 1.4 require.
const COMMON_SIZE: [u64; 3] = [256, 256, 64];
const COMMON_INVOCATIONS: u64 = 256;

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Diagnostic>) {
    let inspection = &document.analysis().program.inspection;
    let (program, own) = (&inspection.program, document.file().whole());
    unsupplied_inputs(inspection, found);
    let is_own = |entry: &&EntryPoint| own.contains(program.functions[entry.function].span);
    let mut computes =
        program.entry_points.iter().filter(|entry| entry.stage == Stage::Compute).filter(is_own).peekable();
    if computes.peek().is_some() {
        // Overrides have their defaults. If one has none, only the sizes that are constants are judged.
        let mut store = inspection.store.clone();
        let pipeline = specialize(program, &mut store, &Request::default()).unwrap_or_default();
        let workgroups = Workgroups { program, store, pipeline };
        found.extend(computes.flat_map(|entry| [workgroups.size(entry), workgroups.memory(entry)]).flatten());
    }
    found.retain(|lint| lint.span.is_some_and(|span| own.contains(span)));
}

fn location(io: &Io) -> Option<u32> {
    if let IoKind::Location { location, .. } = io.kind { Some(location) } else { None }
}

fn unsupplied_inputs(Inspection { program, store, .. }: &Inspection, found: &mut Vec<Diagnostic>) {
    let of_stage = |stage| program.entry_points.iter().filter(move |entry| entry.stage == stage);
    if of_stage(Stage::Vertex).next().is_none() || of_stage(Stage::Mesh).next().is_some() {
        return;
    }
    let mut outputs = FxHashMap::<u32, Vec<&Io>>::default();
    for output in of_stage(Stage::Vertex).flat_map(|entry| &program.io[entry.outputs]) {
        location(output).into_iter().for_each(|at| outputs.entry(at).or_default().push(output));
    }
    let mut inputs = Vec::from_iter(of_stage(Stage::Fragment).flat_map(|entry| &program.io[entry.inputs]));
    inputs.order_by(|input| input.span.start);
    inputs.dedup_by_key(|input| input.span.start);
    for (input, at) in inputs.into_iter().filter_map(|input| Some((input, location(input)?))) {
        let lint = |rest| {
            warning(lints::UNSUPPLIED_INPUT, input.span, format!("no vertex entry point of this file writes {rest}"))
        };
        match outputs.get(&at) {
            None => found.push(lint(format!("`@location({at})`"))),
            Some(written) if written.iter().any(|output| output.ty == input.ty) => {}
            Some(written) => {
                let label = format!("this is `{}`", store.display(written[0].ty));
                found.push(
                    lint(format!("`{}` to `@location({at})`", store.display(input.ty))).label(written[0].span, label),
                );
            }
        }
    }
}

struct Workgroups<'a> {
    program: &'a Program,
    store: Store,
    pipeline: Pipeline,
}

impl Workgroups<'_> {
    fn number(&self, operand: Operand) -> Option<u64> {
        self.store.integer(self.pipeline.constant(operand)?)?.try_into().ok()
    }

    fn size(&self, entry: &EntryPoint) -> Option<Diagnostic> {
        let size = entry.workgroup_size.map(|early| early.and_then(|early| self.number(early.value)).unwrap_or(1));
        let invocations = size.iter().fold(1, |product: u64, &factor| product.saturating_mul(factor));
        let fits = |most: [u64; 3], most_in_all| {
            invocations <= most_in_all && size.iter().zip(most).all(|(&it, most)| it <= most)
        };
        if fits(GUARANTEED_SIZE, GUARANTEED_INVOCATIONS) {
            return None;
        }
        let span =
            entry.workgroup_size.iter().flatten().map(|early| early.span).reduce(|first, last| first.to(last))?;
        let [x, y, z] = size;
        let lint = warning(
            lints::WORKGROUP_LIMIT,
            span,
            format!("a workgroup of {x} x {y} x {z} is too large for some Vulkan devices"),
        );
        let lint = lint
            .note("Vulkan guarantees 128 invocations, and WebGPU and Vulkan 1.4 guarantee 256, with at most 64 in z");
        Some(if fits(COMMON_SIZE, COMMON_INVOCATIONS) { lint.severity(Severity::Info) } else { lint })
    }

    fn memory(&self, entry: &EntryPoint) -> Option<Diagnostic> {
        let globals = self.program.global_lists[entry.globals].iter().map(|&id| &self.program.globals[id]);
        let (mut bytes, mut largest) = (0u64, None);
        for global in globals.filter(|global| global.space == AddressSpace::Workgroup) {
            let info = self.store.info(global.ty);
            let count = match info.ty {
                Type::Array { count: Count::Override(id), .. } | Type::Buffer(Count::Override(id)) => {
                    self.number(self.program.sizes[id].expression.value)
                }
                _ => None,
            };
            let size = info.size.saturating_mul(count.unwrap_or(1));
            bytes = bytes.checked_next_multiple_of(info.align.into()).unwrap_or(u64::MAX).saturating_add(size);
            largest = largest.filter(|&(most, _)| most >= size).or(Some((size, global.name.span)));
        }
        let (size, span) = largest.filter(|_| bytes > GUARANTEED_BYTES)?;
        let function = self.program.functions[entry.function].name;
        let message =
            format!("{} uses {bytes} bytes of workgroup memory", quote(self.program.names.text(function.symbol)));
        let lint = warning(lints::WORKGROUP_LIMIT, function.span, message)
            .note(format!("Vulkan and WebGPU guarantee {GUARANTEED_BYTES}"));
        Some(lint.label(span, format!("this takes {size}")))
    }
}
