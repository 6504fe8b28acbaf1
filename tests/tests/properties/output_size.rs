//! Output stays in proportion to its source, and what SPIR-V cannot hold is refused with the limit's name.

use shc::{ErrorKind, OptLevel, Options, Target};

const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: u32;";

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn shader(declarations: &str, body: &str) -> String {
    format!("{OUT} {declarations} @compute @workgroup_size(1) fn main() {{ {body} }}")
}

fn unoptimised() -> Options {
    Options::default().opt_level(OptLevel::None)
}

fn words(source: &str, options: &Options) -> usize {
    shc::compile(source, options).unwrap().words().len()
}

#[track_caller]
fn assert_refused(source: &str, limit: &str) {
    let error = shc::compile(source, &unoptimised()).expect_err("the shader is beyond a limit");
    assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
    assert!(error.to_string().contains(limit), "{error}");
}

/// Structures `S0` to `S{depth}`, each holding two of the one before.
fn doubling(leaf: &str, depth: usize) -> String {
    format!("struct S0 {{ {leaf} }}") + &repeat(depth, |i| format!("struct S{} {{ a: S{i}, b: S{i} }}", i + 1))
}

#[test]
fn copying_an_array_costs_the_same_at_any_length() {
    let copies = |length: u32| {
        let declarations = format!(
            "alias List = array<vec3f, {length}>;
            @group(0) @binding(1) var<storage, read_write> stored: List;
            @group(0) @binding(2) var<uniform> narrow: array<f32, {length}>;
            var<workgroup> group: List;
            var<private> own: array<f32, {length}>;"
        );
        shader(&declarations, "group = stored; stored = group; own = narrow; stored = List();")
    };
    for target in [Target::Vulkan1_1, Target::Vulkan1_3] {
        let options = unoptimised().target(target);
        assert_eq!(words(&copies(400), &options), words(&copies(4_000_000), &options));
    }
}

#[test]
fn copying_arrays_of_short_arrays_costs_the_same_at_each_level() {
    let copy = |depth| {
        let ty = format!("{}vec3f{}", "array<".repeat(depth), ", 4>".repeat(depth));
        let declarations = format!("alias Cube = {ty}; @group(0) @binding(1) var<storage, read_write> stored: Cube;");
        words(&shader(&declarations, "stored = Cube();"), &unoptimised())
    };
    assert!(copy(8) < 2 * copy(4));
}

#[test]
fn a_large_padded_store_is_written_once() {
    let declarations = doubling("a: u32, b: vec2u", 6) + "@group(0) @binding(1) var<storage, read_write> stored: S6;";
    let stores = |count| words(&shader(&declarations, &"stored = S6();".repeat(count)), &unoptimised());
    assert!(stores(101) - stores(1) <= 100 * 5);
}

#[test]
fn code_that_doubles_without_end_is_refused() {
    let declarations = doubling("a: u32, b: vec2u", 26) + "@group(0) @binding(1) var<storage, read_write> stored: S26;";
    assert_refused(&shader(&declarations, "stored = S26();"), "4194304 instructions");

    let pointer = |i| format!("p: ptr<storage, S{i}, read_write>");
    let calls = repeat(26, |i| format!("fn f{}({}) {{ f{i}(&p.a); f{i}(&p.b); }}", i + 1, pointer(i + 1)));
    let declarations = format!("{declarations} fn f0({}) {{ p.a = 1; }} {calls}", pointer(0));
    assert_refused(&shader(&declarations, "f26(&stored);"), "4194304 instructions");
}

#[test]
fn every_cost_of_copying_a_function_counts_towards_the_limit() {
    let copies = |body: &str| {
        let declarations = format!(
            "struct Wide {{ {} }} @group(0) @binding(1) var<storage> wide: Wide; fn f(p: ptr<storage, u32>) {{ {body} }}",
            repeat(1000, |i| format!("m{i}: u32,"))
        );
        shader(&declarations, &repeat(1000, |i| format!("f(&wide.m{i});")))
    };
    assert_refused(&copies(&format!("let a = *p; _ = array({});", "a,".repeat(20_000))), "4194304 instructions");
    assert_refused(&copies(&"{ let a = p; }".repeat(5000)), "4194304 instructions");
}

/// Copies that make no code take most of the budget, and stores fill the rest one at a time.
#[test]
fn code_is_whole_up_to_the_limit_and_refused_past_it() {
    let declarations = format!(
        "struct Wide {{ {} }} @group(0) @binding(1) var<storage> wide: Wide; fn f(p: ptr<storage, u32>) {{ {} }}
        fn last() {{ # }}",
        repeat(1000, |i| format!("m{i}: u32,")),
        "{ let a = p; }".repeat(4171)
    );
    let calls = repeat(1000, |i| format!("f(&wide.m{i});")) + "last();";
    let source = |stores: usize| shader(&declarations.replace('#', &"out = 1;".repeat(stores)), &calls);
    let counts = Vec::from_iter(0..1024);
    let refused = counts.partition_point(|&stores| shc::compile(&source(stores), &unoptimised()).is_ok());
    assert!((3..counts.len()).contains(&refused), "the shaders do not cross the limit: {refused}");
    let [two_below, below, at] = [3, 2, 1].map(|fewer| words(&source(refused - fewer), &unoptimised()));
    assert!(below > two_below && at - below == below - two_below, "a store is missing");
    assert_refused(&source(refused), "4194304 instructions");
}

/// Lowering all of it before looking at the limit would take some 30 GB.
#[test]
fn one_function_stops_growing_at_the_limit() {
    let outputs = repeat(16_000, |i| format!("@location({i}) m{i}: f32,"));
    let returns = "if a > 0 { return all; }".repeat(40_000);
    let source = format!(
        "struct All {{ {outputs} }}
        @fragment fn main(@location(0) a: f32) -> All {{ var some: All; let all = some; {returns} return all; }}"
    );
    assert_refused(&source, "4194304 instructions");
}

#[test]
fn the_indices_of_pointer_arguments_count_as_parameters() {
    let call = |count| {
        let params = repeat(count, |i| format!("p{i}: ptr<function, u32>,"));
        let args = "&list[out],".repeat(count);
        shader(&format!("fn f({params}) {{}}"), &format!("var list: array<u32, 2>; f({args});"))
    };
    assert!(words(&call(127), &unoptimised()) > 0);
    assert_refused(&call(128), "limit of 255 parameters");
}

#[test]
fn nesting_is_limited_across_chains_of_else_if() {
    let nested = |depth: usize| {
        let chain = |arms| repeat(arms, |i| format!("if out == {i} {{ out = 1; }} else "));
        shader("", &format!("{} {{ {} {{ out = 2; }} }}", chain(900), chain(depth - 900)))
    };
    assert!(words(&nested(1023), &unoptimised()) > 0);
    assert_refused(&nested(1024), "limit of 1023 levels of nested control flow");
}

#[test]
fn an_instruction_has_a_length_limit() {
    let table =
        |length| shader(&format!("const T = array({});", repeat(length, |i| format!("{}u,", i % 2))), "out = T[out];");
    assert!(words(&table(65_532), &unoptimised()) > 65_532);
    assert_refused(&table(65_533), "limit of 65535 words");
    assert_refused(&shader("", "").replace("main", &"m".repeat(1 << 18)), "limit of 65535 words");
}

#[test]
fn module_scope_variables_are_limited() {
    let declarations = repeat(65_536, |i| format!("var<private> v{i}: u32;"));
    assert_refused(&shader(&declarations, &repeat(65_536, |i| format!("v{i} = 1;"))), "limit of 65535 module-scope");
}

#[test]
fn long_source_text_is_embedded_in_pieces() {
    // No text repeats, since equal pieces share one string.
    let (line, lines) = (repeat(50_000, |i| format!("éé{i}")), repeat(20_000, |i| format!("// {i}\n")));
    let source = shader(&format!("/* {line} */\n{lines}"), "out = 1;");
    assert!(words(&source, &unoptimised().debug_info(true)) > source.len() / 4);
}
