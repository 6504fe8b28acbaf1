//! What an editor is told, in a module that has errors.

use shc_frontend::ast::ExprId;
use shc_sema::catalog::{self, NameKind};
use shc_sema::record::Target;
use shc_sema::{CheckOptions, inspect};
use shc_types::{Extensions, Op};

#[test]
fn names_types_and_values_survive_an_error() {
    let source = "struct Light { power: f32 }
        const TWO = 1 + 1;
        fn f(light: Light) { let broken = 1 + true; let typed: Light = broken; var sum = light.power * TWO; _ = broken + sin(sum) + typed.power; }";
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
    assert_eq!(describe("typed"), (source.find("typed"), "Light".into(), None));
    assert_eq!(describe("sum"), (source.find("sum"), "f32".into(), None));
    assert_eq!(describe("sin(sum)"), (None, "f32".into(), None));

    let declared = found.record.declarations.iter().map(|declared| ast.names.text(declared.name.symbol));
    assert_eq!(Vec::from_iter(declared), ["Light", "TWO", "f", "light", "typed", "sum"]);
}

#[test]
fn the_catalog_follows_the_extensions() {
    let enabled = |source: &str| inspect(&crate::parse(source), &CheckOptions::default()).enabled;
    let (plain, wide) = (enabled(""), enabled("enable f16, wgpu_f64, wgpu_per_vertex;"));
    let has_f64 = |extensions| catalog::names(extensions).any(|name| name.text == "f64");
    assert_eq!([plain, wide].map(has_f64), [false, true]);
    assert_eq!([plain, wide].map(|extensions| catalog::attribute_words("interpolate", 0, extensions).len()), [3, 4]);

    let [step] = &catalog::overloads(Op::Step, wide)[..] else { panic!("`step` has one overload") };
    assert_eq!(step.params, ["edge: V", "x: V"]);
    assert_eq!(step.result.as_deref(), Some("V"));
    assert_eq!(step.condition.as_deref(), Some("V is T or vecN<T> and T is f32, f16, f64"));
    for name in catalog::names(Extensions::ALL) {
        if let NameKind::Function(op) = name.kind {
            let has_none = matches!(op, Op::Bitcast | Op::DebugPrintf);
            assert_eq!(catalog::overloads(op, Extensions::ALL).is_empty(), has_none, "{op}");
        }
    }
}
