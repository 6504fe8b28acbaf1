//! Squares the options that name parts of a shader with the parts that it has under the present flags.

use std::borrow::Cow;

use shc_base::{Diagnostic, quote};
use shc_consteval::Store;
use shc_sema::program::Program;
use shc_types::{Binding, Count, Type};

use crate::check::Checked;
use crate::{Error, Options, codes, definitions};

/// The options, less each override and remap for something that only other flags bring in. So one set of them serves
/// every permutation, and one that matches nothing at all is still an error later.
pub(crate) fn settle<'a>(
    checked: &Checked<'_>,
    store: &Store,
    options: &'a Options,
) -> Result<Cow<'a, Options>, Error> {
    let (program, link) = (&checked.program, checked.origin.link.as_deref());
    checked.judge_warnings(options)?;
    link.map_or(Ok(()), |link| definitions::check_unchanged(link, options)).map_err(|error| checked.reject(error))?;
    let may_exist = |Binding { group, binding }| link.is_some_and(|link| link.survey().has_resource(group, binding));
    for array in options.code.binding_counts.iter().filter_map(|&(array, _)| array) {
        if !is_runtime_sized(program, store, array) && !may_exist(array) {
            return Err(checked.reject(no_such_array(array)));
        }
    }
    let is_removed = |from| program.globals.iter().all(|global| global.binding != Some(from)) && may_exist(from);
    let mut options = Cow::Borrowed(options);
    if options.code.remap.iter().any(|&(from, _)| is_removed(from)) {
        options.to_mut().code.remap.retain(|&(from, _)| !is_removed(from));
    }
    if link.is_some() && options.overrides.iter().any(|(key, _)| is_removed_override(checked, key)) {
        options.to_mut().overrides.retain(|(key, _)| !is_removed_override(checked, key));
    }
    Ok(options)
}

fn is_removed_override(Checked { origin, program, .. }: &Checked<'_>, key: &str) -> bool {
    let spelled = program.names.by_synonym(key).map_or(key, |symbol| program.names.text(symbol));
    let mut linked = program.overrides.iter();
    if linked
        .any(|one| program.names.text(one.name.symbol) == spelled || one.id.is_some_and(|id| key.parse() == Ok(id)))
    {
        return false;
    }
    let meant = Vec::from_iter(origin.link.iter().flat_map(|link| link.survey().overrides(key)));
    // An imported override that is linked may have lost its bare name and its id. Its value must not be dropped.
    let is_linked = |name: &&str| program.overrides.iter().any(|one| origin.sources.text(one.name.span) == *name);
    !meant.is_empty() && (key.contains("::") || !meant.iter().any(is_linked))
}

fn is_runtime_sized(program: &Program, store: &Store, place: Binding) -> bool {
    let mut there = program.globals.iter().filter(|global| global.binding == Some(place));
    there.any(|global| matches!(store.ty(global.ty), Type::BindingArray { count: Count::Runtime, .. }))
}

#[cold]
fn no_such_array(Binding { group, binding }: Binding) -> Diagnostic {
    let place = quote(&format!("@group({group}) @binding({binding})"));
    let message = format!("a binding count is for {place}, but no runtime-sized binding array is declared there");
    Diagnostic::error(codes::INVALID_OPTION, None, message)
        .note("a count names the binding in the source, before any remap")
}
