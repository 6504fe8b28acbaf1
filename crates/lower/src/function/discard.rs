//! `discard`, and the guards that keep a discarded invocation from writing. The module has decided whether it sets a flag.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Value};
use shc_types::TypeId;

use super::FunctionLowering;

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn discard(&mut self) {
        match &self.module.discard_flag {
            Some(flag) => {
                let args = [Value::global(flag.variable), self.code.bool(true)];
                self.code.effect(Kind::Store, &args);
            }
            None if self.options.target.has_vulkan_1_3() => self.code.effect(Kind::Demote, &[]),
            None => self.code.effect(Kind::Kill, &[]),
        }
    }

    /// Whether the invocation has been discarded, if it may have been.
    fn is_discarded(&mut self) -> Option<Value> {
        Some(self.code.push(Kind::Load, TypeId::BOOL, &[Value::global(self.discard_flag?)]))
    }

    pub(super) fn kill_if_discarded(&mut self) {
        if let Some(discarded) = self.is_discarded() {
            self.when(discarded, |this| this.code.effect(Kind::Kill, &[]));
        }
    }

    pub(super) fn unless_discarded(&mut self, write: impl FnOnce(&mut Self)) {
        let Some(discarded) = self.is_discarded() else { return write(self) };
        let alive = self.code.alu(Alu::LogicalNot, TypeId::BOOL, &[discarded]);
        self.when(alive, write);
    }

    /// The result of `write`, or else `otherwise`, which is absent if it has none.
    pub(super) fn unless_discarded_or(
        &mut self,
        otherwise: Option<Value>,
        write: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let Some(discarded) = self.is_discarded() else { return write(self) };
        self.code.open(Kind::If, &[discarded]);
        self.code.exit(Kind::Yield, otherwise.as_slice());
        self.code.next_block(Kind::Else, &[]);
        let result = write(self);
        if otherwise.is_some() {
            return self.code.yield_and_close(result);
        }
        self.code.close();
        result
    }
}
