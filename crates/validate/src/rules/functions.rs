//! Function definitions and calls.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::control_flow::{self, Scratch};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Call, Class, Cursor, Function, Module, Stages};

pub fn begin(m: &mut Module, i: &Inst) -> Check {
    let Some((&return_type, parameters)) = m.operands(i.arg(1)).split_first() else {
        fail!("the last operand must be a function type")
    };
    require!(return_type == i.ty, "the result type must be the return type of the function type");
    let index = m.functions.len() as u32;
    let def = m.def_mut(i.id);
    (def.class, def.link) = (Class::FUNCTION, index);
    m.cursor = Cursor::Parameters;

    let body = &mut m.body;
    (body.id, body.return_type, body.parameters) = (i.id, i.ty, parameters);
    (body.stages, body.local_variables) = (Stages::all(), 0);
    // Parameters count as defined in the entry block.
    body.entry_block = body.blocks_before + 1;
    body.block = body.entry_block;
    Ok(())
}

pub fn parameter(m: &mut Module, i: &Inst) -> Check {
    let Some(&ty) = m.body.parameters.split_off_first() else {
        fail!("the function has more parameters than its type")
    };
    require!(ty == i.ty, "a parameter must have the type that the function type gives it");
    Ok(())
}

pub fn end(m: &mut Module, scratch: &mut Scratch) -> Check {
    require!(m.body.parameters.is_empty(), "the function has fewer parameters than its type");
    if m.body.blocks.is_empty() {
        require!(
            m.decorations_of(m.body.id).has(Decoration::LinkageAttributes),
            "a function with no body must be imported"
        );
        require!(m.body.blocks_before == 0, "functions with no body must come before those with one");
    } else {
        control_flow::finish(m, scratch)?;
        m.body.blocks_before = m.body.block;
    }
    let starts =
        m.functions.last().map_or([0; 3], |last| [last.calls.end, last.variable_uses.end, last.restrictions.end]);
    m.functions.push(Function {
        calls: starts[0]..m.calls.len(),
        variable_uses: starts[1]..m.variable_uses.len(),
        restrictions: starts[2]..m.restrictions.len(),
        stages: m.body.stages,
        entered_as: Stages::empty(),
    });
    (m.body.entry_block, m.body.block, m.body.stages) = (0, 0, Stages::empty());
    Ok(())
}

pub fn call<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    for &argument in i.args_from(1) {
        let def = m.def(argument);
        require!(
            !def.class.intersects(Class::FUNCTION | Class::UNDEFINED) && argument != i.id,
            "an argument must be a value defined earlier"
        );
        if def.class.intersects(Class::POINTER | Class::GLOBAL_VARIABLE) {
            pointer_argument(m, argument)?;
        }
    }
    m.calls.push(Call { inst: *i, callee: 0 });
    Ok(())
}

fn pointer_argument(m: &Module, argument: u32) -> Check {
    use StorageClass::*;
    let Some(pointer) = m.pointer(m.type_of(argument)).filter(|pointer| m.is_logical(pointer.class)) else {
        return Ok(());
    };
    let may_be_partial = match pointer.class {
        UniformConstant => true,
        Function | Private | AtomicCounter => false,
        Workgroup => m.has(Capability::VariablePointers),
        StorageBuffer if m.has(Capability::VariablePointersStorageBuffer) => true,
        _ => fail!("a pointer into this storage class cannot be an argument"),
    };
    require!(
        may_be_partial || matches!(m.def(argument).op, Op::Variable | Op::FunctionParameter),
        "a pointer argument must be a whole variable or a parameter"
    );
    Ok(())
}

/// Checks each call against its callee, which may have been defined after it.
pub fn resolve_calls(m: &mut Module) -> Check {
    for index in 0..m.calls.len() {
        let inst = m.calls[index].inst;
        m.calls[index].callee = callee(m, &inst).map_err(|error| error.at(inst.at))?;
    }
    Ok(())
}

fn callee(m: &Module, i: &Inst) -> Check<u32> {
    let function = m.def(i.arg(0));
    require!(function.op == Op::Function, "the callee must be a function");
    require!(function.ty == i.ty, "the result type must be the callee's return type");
    let (parameters, arguments) = (m.operands(m.operand(i.arg(0), 1)).get(1..).unwrap_or_default(), i.args_from(1));
    require!(parameters.len() == arguments.len(), "there must be one argument for each of the callee's parameters");
    require!(
        parameters.iter().zip(arguments).all(|(&ty, &argument)| m.type_of(argument) == ty),
        "each argument must have its parameter's type"
    );
    require!(m.functions[function.link as usize].entered_as.is_empty(), "an entry point cannot be called");
    Ok(function.link)
}
