//! Atomic operations and barriers.

use spirv::{Capability, Op, StorageClass};

use super::{capabilities, memory, scopes};
use crate::binary::Inst;
use crate::error::Check;
use crate::grammar::opcode_name;
use crate::module::{FLOAT, INT, Module, NUMBER, Num, Stages};

pub fn atomic(m: &mut Module, i: &Inst) -> Check {
    use StorageClass::*;
    let pointer = memory::dereference(m, i.arg(0))?;
    require!(i.op == Op::AtomicStore || pointer.pointee == i.ty, "the result type must be the type pointed to");
    operand_type(m, i.op, m.num(pointer.pointee))?;
    match pointer.class {
        Uniform | StorageBuffer | Workgroup | Image | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT => {}
        _ if m.vulkan() => fail!("Vulkan has no atomics in this storage class", "None-04686"),
        class => require!(
            matches!(class, CrossWorkgroup | Generic | AtomicCounter)
                || class == Function && !m.has(Capability::Shader),
            "there are no atomics in this storage class"
        ),
    }
    scopes::memory(m, i.site(), i.arg(1))?;
    let semantics = scopes::semantics(m, i, i.arg(1), i.arg(2))?;
    let mut values = i.args_from(3);
    if i.op == Op::AtomicCompareExchange {
        if let (Some(equal), Some(unequal)) = (semantics, scopes::semantics(m, i, i.arg(1), i.arg(3))?) {
            scopes::unequal(m, equal, unequal)?;
        }
        values = i.args_from(4);
    }
    require!(
        values.iter().all(|&value| m.type_of(value) == pointer.pointee),
        "each value must be of the type pointed to"
    );
    Ok(())
}

fn operand_type(m: &Module, op: Op, num: Num) -> Check {
    use Capability::*;
    let by_width = |capabilities: [Capability; 3]| {
        require!(num.is_scalar(FLOAT), "this atomic operation is only for float scalars");
        capabilities::enabled(m, &[capabilities[num.width() as usize / 32]], || {
            format!("Op{} at this width", opcode_name(op))
        })
    };
    match op {
        Op::AtomicFAddEXT => by_width([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT])?,
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
            by_width([AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT])?
        }
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => {
            require!(num.is_scalar(NUMBER), "this atomic operation is only for integer and float scalars")
        }
        _ => require!(num.is_scalar(INT), "this atomic operation is only for integer scalars"),
    }
    require!(
        !num.is(INT) || num.width() != 64 || m.has(Int64Atomics),
        "64-bit atomics need the Int64Atomics capability"
    );
    Ok(())
}

pub fn barrier(m: &mut Module, i: &Inst) -> Check {
    let mut memory = 0;
    if i.op == Op::ControlBarrier {
        scopes::execution(m, i, i.arg(0))?;
        if m.version < 3 {
            let rule = rule!("before SPIR-V 1.3, OpControlBarrier is only for stages that have workgroups");
            m.restrict(i.at, Stages::WITH_WORKGROUPS | Stages::KERNEL, rule);
        }
        memory = 1;
    }
    scopes::memory(m, i.site(), i.arg(memory))?;
    scopes::semantics(m, i, i.arg(memory), i.arg(memory + 1)).map(drop)
}
