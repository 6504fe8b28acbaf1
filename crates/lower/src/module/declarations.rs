//! What a debugger shows of the declarations that leave no code: structures, constants and overrides.

use shc_base::Sort;
use shc_consteval::Store;
use shc_ir::{Module, NamedConstant, StructSource, Value};
use shc_sema::program::Program;
use shc_types::{Scalar, Traits, Type, TypeId};

/// `overrides` has the value of each of the program's overrides, or the variable that it is computed into.
pub(super) fn describe(program: &Program, overrides: &[Option<Value>], module: &mut Module) {
    let Module { store, debug, globals, .. } = module;
    debug.structs.extend(program.structs.iter().map(|declared| StructSource {
        ty: declared.ty,
        at: declared.name.span.start,
        members: program.member_names[declared.members].iter().map(|name| name.span.start).collect(),
    }));
    let mut named = Vec::new();
    for constant in &program.constants {
        // An abstract value that fits no concrete type has no form in SPIR-V.
        let value = concrete(store, store.type_of(constant.value)).map(|ty| store.materialize(constant.value, ty));
        named.extend(value.and_then(Result::ok).map(|value| (constant.name, value.into(), constant.is_local)));
    }
    for (declared, value) in program.overrides.iter().zip(overrides) {
        match value.map(|value| (value, value.as_global())) {
            Some((_, Some(variable))) => globals[variable].at = declared.name.span.start,
            Some((value, None)) => named.push((declared.name, value, false)),
            None => {}
        }
    }
    named.order_by(|(name, ..)| name.span.start);
    debug.constants.extend(named.into_iter().map(|(name, value, is_local)| NamedConstant {
        name: store.add_text(program.names.text(name.symbol)),
        at: name.span.start,
        value,
        is_local,
    }));
}

/// The type that a `let` would give a value, unless that is the result of an abstract `frexp` or `modf`.
fn concrete(store: &mut Store, ty: TypeId) -> Option<TypeId> {
    match store.ty(ty) {
        _ if !store.is(ty, Traits::ABSTRACT) => Some(ty),
        Type::Array { element, count } => {
            let element = concrete(store, element)?;
            Some(store.intern(Type::Array { element, count }))
        }
        _ => ty.component().map(Scalar::concrete).map(|scalar| ty.with_component(scalar)),
    }
}
