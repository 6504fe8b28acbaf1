//! Makes a shader larger without changing its kind of code, to show how costs grow.

use std::collections::HashSet;

use shc_frontend::ast::{Ast, DeclarationKind, ExprKind};

/// The shader's declarations `copies` times over, each copy with module-scope names, and so entry points, of its own.
pub fn repeat(source: &str, copies: u32) -> crate::Result<String> {
    let ast = shc_frontend::parse(source).map_err(|_| "the shader does not parse")?;
    let (mut grown, mut ends) = (source.to_owned(), ends_of_module_names(&ast));
    // No two overrides may share an `@id`, so the copies have none.
    let mut source = source.to_owned();
    for id in ast.attributes.iter().filter(|attribute| ast.names.text(attribute.name) == "id") {
        let range = id.span.start as usize..id.span.end as usize;
        source.replace_range(range.clone(), &" ".repeat(range.len()));
        ends.retain(|end| !range.contains(end));
    }
    let Some(first) = ast.declarations.iter().next() else { return Ok(grown) };
    // Directives come before the first declaration, and must not be repeated.
    let start = ast.attributes[first.attributes].first().map_or(first.span, |attribute| attribute.span).start as usize;
    for copy in 1..copies {
        grown.push('\n');
        let mut from = start;
        for &end in &ends {
            grown += &format!("{}_{copy}c", &source[from..end]);
            from = end;
        }
        grown += &source[from..];
    }
    Ok(grown)
}

/// Where each mention of a module-scope name ends, in order. Locals that shadow one count, so that they still do.
fn ends_of_module_names(ast: &Ast) -> Vec<usize> {
    let declared = || ast.declarations.iter().filter_map(|declaration| ast.declared_name(declaration));
    let symbols: HashSet<_> = declared().map(|name| name.symbol).collect();
    let parameters = ast.declarations.iter().flat_map(|declaration| match declaration.kind {
        DeclarationKind::Function(function) => &ast.fields[function.params],
        _ => &[],
    });
    let definitions = declared()
        .chain(parameters.map(|parameter| parameter.name))
        .chain(ast.variables.iter().map(|variable| variable.name))
        .map(|name| (name.symbol, name.span.end));
    let uses = ast.exprs.iter().filter_map(|expr| match expr.kind {
        ExprKind::Name(symbol) => Some((symbol, expr.span.end)),
        _ => None,
    });
    let builtins = ast.attributes.iter().filter(|attribute| ast.names.text(attribute.name) == "builtin");
    let keywords: HashSet<_> = builtins
        .flat_map(|attribute| &ast.expr_lists[attribute.args.unwrap_or_default()])
        .map(|&id| ast.exprs[id].span.end)
        .collect();
    let mentions = definitions.chain(uses).filter(|(symbol, end)| symbols.contains(symbol) && !keywords.contains(end));
    let mut ends: Vec<_> = mentions.map(|(_, end)| end as usize).collect();
    ends.sort_unstable();
    ends.dedup();
    ends
}
