//! Inlining, and turning private variables into locals. `analysis` chooses the calls and the variables.
//!
//! A stack of frames stands in for recursion, so each instruction of a moved function is copied once, however long
//! the chain of calls that leads to it.

use std::mem;

use shc_consteval::Store;
use shc_ir::{Body, FunctionId, Inst, Kind, Module, Source, Value};
use shc_types::{Access, AddressSpace, Type, TypeId};

use super::limit_constant_indices;
use crate::analysis::ModuleFacts;
use crate::analysis::call_graph::Inlining;
use shc_base::arena::SideTable;
use shc_ir::GlobalId;

/// A function whose instructions are being copied.
struct Frame {
    function: FunctionId,
    /// Where its instructions' new values start in `Inliner::values`. They also count the instructions done.
    base: usize,
}

#[derive(Default)]
pub struct Inliner {
    frames: Vec<Frame>,
    values: Vec<Value>,
    /// The local that stands for each private variable that has one.
    locals: SideTable<GlobalId, Option<Value>>,
}

impl Inliner {
    /// Takes the function's body out of the module, with the chosen calls expanded.
    pub fn run(&mut self, module: &mut Module, facts: &ModuleFacts, function: FunctionId) -> Body {
        let own = &mut module.functions[function].body;
        let is_inlined =
            |inst: &Inst| matches!(inst.kind, Kind::Call(id) if facts.calls[id].inlining != Inlining::Kept);
        let has_locals = facts.privates.locals_of(function).next().is_some();
        if has_locals || facts.calls[function].makes_calls && own.insts.iter().any(is_inlined) {
            return self.copy(module, facts, function);
        }
        mem::take(own)
    }

    /// The function's body without its `Nop`s, and with the chosen calls expanded.
    pub fn copy(&mut self, module: &mut Module, facts: &ModuleFacts, function: FunctionId) -> Body {
        let (mut out, own) = (Body::default(), &module.functions[function].body);
        out.insts.reserve(2 * own.insts.len());
        out.operands.reserve(2 * own.operands.len());
        self.declare_locals(module, facts, function, &mut out);
        self.values.clear();
        self.frames.push(Frame { function, base: 0 });
        while !self.frames.is_empty() {
            self.copy_until_call(module, facts, &mut out);
        }
        out
    }

    fn declare_locals(&mut self, module: &mut Module, facts: &ModuleFacts, function: FunctionId, out: &mut Body) {
        for id in facts.privates.locals_of(function) {
            let global = module.globals[id];
            let args = out.operands.add_all(global.initial.map(Value::constant));
            let ty = as_local(&mut module.store, global.pointer);
            self.locals.grow(module.globals.len(), None);
            self.locals[id] = Some(Value::inst(out.insts.add(Inst { kind: Kind::Var, ty, args, at: global.at })));
        }
    }

    /// Copies from the innermost frame until it ends or another begins.
    fn copy_until_call(&mut self, module: &mut Module, facts: &ModuleFacts, out: &mut Body) {
        let Some(&Frame { function, base }) = self.frames.last() else { return };
        let (body, is_inlined) = (&module.functions[function].body, self.frames.len() > 1);
        // What an instruction without a result maps to.
        let nothing = Value::inst(out.insts.next_id());
        for inst in &body.insts.as_slice()[self.values.len() - base..] {
            let first = out.operands.next_id();
            for &arg in body.args(inst) {
                out.operands.push(match arg.source() {
                    Source::Inst(id) => self.values[base + id.index()],
                    Source::Global(id) => self.locals.get(id).copied().flatten().unwrap_or(arg),
                    Source::Const(_) | Source::Spec(_) => arg,
                });
            }
            let (args, mut ty) = (out.operands.since(first), inst.ty);
            match inst.kind {
                Kind::Nop => {
                    self.values.push(nothing);
                    continue;
                }
                Kind::Call(function) if facts.calls[function].inlining != Inlining::Kept => {
                    // The arguments stand for the callee's first instructions, its parameters.
                    self.frames.push(Frame { function, base: self.values.len() });
                    self.values.extend_from_slice(&out.operands[args]);
                    return;
                }
                Kind::Return if is_inlined => {
                    self.values.truncate(base);
                    self.values.push(out.operands[args].first().copied().unwrap_or(nothing));
                    break;
                }
                Kind::Access => {
                    if body.args(inst)[0].as_global().is_some() && out.operands[args][0].as_inst().is_some() {
                        ty = as_local(&mut module.store, ty);
                    }
                    if is_inlined && !module.options.bounds_checks {
                        let variable = module.type_of(out, out.operands[args][0]);
                        let indices = &mut out.operands.as_mut_slice()[args.range()][1..];
                        limit_constant_indices(&mut module.store, variable, indices);
                    }
                }
                _ => {}
            }
            self.values.push(Value::inst(out.insts.add(Inst { ty, args, ..*inst })));
        }
        self.frames.pop();
    }
}

fn as_local(store: &mut Store, pointer: TypeId) -> TypeId {
    let local = |pointee| Type::Pointer { space: AddressSpace::Function, access: Access::ReadWrite, pointee };
    store.pointee(pointer).map_or(pointer, |pointee| store.intern(local(pointee)))
}
