//! The WESL test suite, which is other people's work and is read from outside the repository.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{env, fs};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use shc_frontend::ast::Ast;
use shc_frontend::parse;
use shc_frontend::wesl::{Options, ParsedModule, Resolver, link};
use shc_tests::{Result, assert_each, ensure, tools, workspace};

use crate::print::Printer;
use crate::wesl::module;

/// One file of cases from `SHC_WESL_SUITE`, or else from beside the corpora.
fn cases<T: DeserializeOwned>(name: &str) -> Option<Vec<T>> {
    let named = env::var_os("SHC_WESL_SUITE");
    let suite = workspace().join(named.as_deref().unwrap_or("../shared/wesl-testsuite".as_ref()));
    if named.is_none() && !suite.is_dir() {
        tools::skip("the WESL test suite; set SHC_WESL_SUITE to a checkout of wgsl-tooling-wg/wesl-testsuite");
        return None;
    }
    let json = fs::read(suite.join(format!("src/test-cases-json/{name}.json"))).expect("the suite has the file");
    Some(serde_json::from_slice(&json).unwrap())
}

/// Texts by paths such as `./folder/file.wgsl`.
#[derive(Default, Deserialize)]
struct Files(BTreeMap<String, String>);

impl Resolver for Files {
    fn resolve(&self, path: &[&str]) -> std::result::Result<Arc<ParsedModule>, String> {
        let name = format!("./{}.wgsl", path.strip_prefix(&["package"]).ok_or("no such package")?.join("/"));
        Ok(module(&name, self.0.get(&name).ok_or("no such file")?))
    }
}

fn link_main(text: &str, files: &Files) -> Result<Ast> {
    let is_builtin = shc_sema::is_predeclared;
    let options = Options { root_path: &["package", "main"], strict_features: true, is_builtin, ..Options::default() };
    link(module("./main.wgsl", text), files, &options)
        .parsed
        .into_result()
        .map_err(|errors| format!("{errors:?}").into())
}

#[test]
fn import_syntax() {
    #[derive(Deserialize)]
    struct Case {
        src: String,
        #[serde(default)]
        fails: bool,
    }
    let Some(cases) = cases::<Case>("importSyntaxCases") else { return };
    let test = |case: &Case| {
        let linked = link_main(&case.src, &Files::default()).map(drop);
        ensure!(linked.is_err() == case.fails, "the verdict is {linked:?}");
        Ok(())
    };
    assert_each(&cases, |case| case.src.clone(), test);
    println!("{} cases", cases.len());
}

#[test]
fn imports() {
    link_as_expected("importCases");
}

#[test]
fn conditional_translation() {
    link_as_expected("conditionalTranslationCases");
}

/// Each case must have the declarations of its expected WGSL, and the same errors.
fn link_as_expected(name: &str) {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Case {
        name: String,
        wesl_src: Files,
        expected_wgsl: String,
    }
    let Some(cases) = cases::<Case>(name) else { return };
    let test = |case: &Case| {
        let linked = link_main(&case.wesl_src.0["./main.wgsl"], &case.wesl_src)?;
        let expected = parse(&case.expected_wgsl).map_err(|errors| format!("{errors:?}"))?;
        ensure!(same_up_to_renaming(&linked, &expected), "it links to {}", Printer(&linked).module());
        let (found, expected) = (error_codes(linked), error_codes(expected));
        ensure!(found == expected, "the errors are {found:?}, not {expected:?}");
        Ok(())
    };
    assert_each(&cases, |case| case.name.clone(), test);
    let invalid = cases.iter().filter(|case| !error_codes(parse(&case.expected_wgsl).unwrap()).is_empty());
    println!("{} cases, of which {} expect invalid WGSL", cases.len(), invalid.count());
}

fn error_codes(ast: Ast) -> BTreeSet<&'static str> {
    let errors = shc_sema::check(ast, &Default::default()).err().unwrap_or_default();
    errors.iter().map(|error| error.code.0).collect()
}

/// A declaration in pieces. A piece is marked if it names a module-scope declaration.
type Pieces = Vec<(String, bool)>;

fn pieces(ast: &Ast) -> Vec<Pieces> {
    let declared = ast.declarations.iter().filter_map(|declaration| ast.declared_name(declaration));
    let declared = BTreeSet::from_iter(declared.map(|name| ast.names.text(name.symbol).replace("::", "__")));
    let split = |text: String| {
        let (text, in_word) = (Vec::from_iter(text.chars()), |c: &char| c.is_alphanumeric() || "_'".contains(*c));
        let words = text.chunk_by(|a, b| in_word(a) && in_word(b)).map(String::from_iter);
        words.map(|word| (word.replace('\'', ""), declared.contains(&word))).collect()
    };
    ast.declarations
        .iter()
        .map(|declaration| split(Printer(ast).declaration(declaration).replace("::", "__")))
        .collect()
}

fn same_up_to_renaming(linked: &Ast, expected: &Ast) -> bool {
    let directives = |ast| Vec::from_iter(Printer(ast).directives());
    directives(linked) == directives(expected) && pair_off(&pieces(linked), &pieces(expected), &BTreeMap::new())
}

/// Whether each of `ours` is one of `theirs`, under a one-to-one renaming that extends `renaming`.
fn pair_off<'a>(ours: &'a [Pieces], theirs: &[Pieces], renaming: &BTreeMap<&'a str, String>) -> bool {
    let Some((first, rest)) = ours.split_first() else { return theirs.is_empty() };
    (0..theirs.len()).any(|index| {
        let (mut others, mut renaming) = (theirs.to_vec(), renaming.clone());
        let candidate = others.swap_remove(index);
        let agrees = |((our, is_declared), (their, is_theirs)): (&'a (String, bool), &(String, bool))| match is_declared
        {
            true if renaming.values().any(|taken| taken == their) => renaming.get(our.as_str()) == Some(their),
            true => *is_theirs && renaming.insert(our, their.clone()).is_none(),
            false => our == their,
        };
        first.len() == candidate.len() && first.iter().zip(&candidate).all(agrees) && pair_off(rest, &others, &renaming)
    })
}

#[test]
fn the_comparison_allows_renaming_and_nothing_else() {
    let same = |other| same_up_to_renaming(&parse("const a = b + b; const b = 1;").unwrap(), &parse(other).unwrap());
    assert!(same("const y = 1; const x = y + y;"));
    for other in [
        "const x = y + x; const y = 1;",
        "const x = y + y; const y = 2;",
        "const x = y + y;",
        "const x = y + y; const y = 1; const z = 1;",
        "enable f16; const x = y + y; const y = 1;",
    ] {
        assert!(!same(other), "{other}");
    }
}
