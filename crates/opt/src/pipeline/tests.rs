//! Each pass by itself, IR in and IR out.
//!
//! A file under `cases/` starts with `// passes:` and their names. Then come a module, a line `// becomes`, and its
//! functions as those passes leave them. `SHC_BLESS=1` rewrites that last part.

use std::{env, fs};

use super::*;

const DIVIDER: &str = "// becomes\n";

fn run(input: &str) -> String {
    let passes = input.lines().next().and_then(|line| line.strip_prefix("// passes:")).expect("a list of passes");
    let mut module: Module = input.parse().unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(shc_ir::check(&module), Ok(()));
    let mut pipeline = Pipeline::new(&mut module);
    for function in pipeline.module.callees_first.clone() {
        let mut body = pipeline.module.functions[function].body.clone();
        for pass in passes.split_whitespace() {
            pipeline.tree.compute(&body);
            match pass {
                "dead_zeroing" => pipeline.remove_dead_zeroing(function, &mut body),
                "inline" => body = pipeline.inliner.run(pipeline.module, &pipeline.facts, function),
                "simplify" => pipeline.simplify(function, &mut body),
                "dead_code" => pipeline.remove_dead_code(function, &mut body),
                "narrow_loads" => pipeline.narrow_loads(function, &mut body),
                "bound_loops" => pipeline.bound_loops(function, &mut body),
                _ => panic!("no pass is named {pass}"),
            }
        }
        pipeline.module.functions[function].body = body;
    }
    assert_eq!(shc_ir::check(&module), Ok(()));
    let text = module.to_string();
    text[text.find("\nfn ").expect("a function")..].to_owned()
}

#[test]
fn each_case_becomes_what_it_says() {
    let mut count = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).unwrap() {
        let path = entry.unwrap().path();
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (input, expected) = text.split_once(DIVIDER).expect("a divider");
        let found = run(input);
        if env::var_os("SHC_BLESS").is_some_and(|value| value == "1") {
            fs::write(&path, [input, DIVIDER, &found].concat()).unwrap();
        } else {
            assert!(found == expected, "{} becomes:\n{found}", path.display());
        }
        count += 1;
    }
    assert!(count > 0, "there are no cases");
}
