//! What an editor is told, in a module that has errors.

use shc_frontend::ast::ExprId;
use shc_sema::record::Target;
use shc_sema::{CheckOptions, inspect};

#[test]
fn names_types_and_values_survive_an_error() {
    let source = "struct Light { power: f32 }
        const TWO = 1 + 1;
        fn f(light: Light) { let broken = 1 + true; var sum = light.power * TWO; _ = broken + sin(sum); }";
    let ast = crate::parse(source);
    let found = inspect(&ast, &CheckOptions::default());
    assert_eq!(found.diagnostics.len(), 1);

    // The declaration's offset, the type and the value of the last expression that is spelled `text`.
    let describe = |text: &str| {
        let is_it = |id: &ExprId| source[ast.exprs[*id].span.start as usize..ast.exprs[*id].span.end as usize] == *text;
        let known = found.record.expressions[ast.exprs.ids().rfind(is_it).expect("the text is an expression")];
        let declared = known.target.and_then(|target| match target {
            Target::Declaration(id) => ast.declared_name(&ast.declarations[id]),
            Target::Local(name) => Some(name),
            Target::Member(field) => Some(ast.fields[field].name),
            Target::Predeclared => None,
        });
        let ty = known.ty.map(|ty| found.store.display(ty).to_string()).unwrap_or_default();
        (declared.map(|name| name.span.start as usize), ty, known.value.and_then(|value| found.store.integer(value)))
    };
    assert_eq!(describe("Light"), (source.find("Light"), "Light".into(), None));
    assert_eq!(describe("TWO"), (source.find("TWO"), "abstract-int".into(), Some(2)));
    assert_eq!(describe("light.power"), (source.find("power"), "f32".into(), None));
    assert_eq!(describe("broken"), (source.find("broken"), String::new(), None));
    assert_eq!(describe("sum"), (source.find("sum"), "f32".into(), None));
    assert_eq!(describe("sin(sum)"), (None, "f32".into(), None));

    let declared = found.record.declarations.iter().map(|declared| ast.names.text(declared.name.symbol));
    assert_eq!(Vec::from_iter(declared), ["Light", "TWO", "f", "light", "sum"]);
}
