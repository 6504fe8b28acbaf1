//! wgpu's dialect: what turns it on, its leniencies, and its smaller features.

use shc_base::{Diagnostic, Help, Remedy, Severity};
use shc_sema::program::Rule;
use shc_sema::{CheckOptions, Request, check, specialize};

use crate::{diagnose, parse_as, verdicts, wgpu, wgpu_verdicts};

fn names_the_dialect(error: &Diagnostic) -> bool {
    matches!(error.help.as_deref(), Some(Help::Remedy(Remedy::UseWgpuDialect | Remedy::RewriteOrUseWgpuDialect { .. })))
}

#[test]
fn each_feature_is_an_error_in_wgsl_that_names_the_dialect() {
    for source in [
        "const a = 1li;",
        "alias A = vec2<u64>;",
        "const a = 1lf;",
        "alias A = i16;",
        "alias A = atomic<f32>;",
        "alias A = texture_storage_2d<r32uint, atomic>;",
        "alias A = texture_storage_2d<r64uint, read>;",
        "alias A = binding_array<sampler>;",
        "alias A = coop_mat8x8<f32, A>;",
        "alias A = RayDesc;",
        "const a = RAY_FLAG_NONE;",
        "var<task_payload> a: u32;",
        "@ray_generation fn f() {}",
        "@group(0) @binding(0) @coherent var<storage> a: u32;",
        "@fragment @early_depth_test(force) fn f() {}",
        "@fragment fn f(@builtin(view_index) a: u32) {}",
        "@fragment fn f(@builtin(barycentric) a: vec3f) {}",
        "@fragment fn f(@location(0) @interpolate(per_vertex) a: array<u32, 3>) {}",
        "fn f() { _ = subgroupAdd(1); }",
        "fn f() { subgroupBarrier(); }",
        "enable subgroups; fn f() { _ = subgroupBallot(); }",
        "fn f() { debugPrintf(\"\"); }",
        "fn f(t: texture_1d<f32>, s: sampler) { _ = textureSampleGrad(t, s, 0, 0, 0); }",
        "fn f(t: texture_1d<f32>, s: sampler) { _ = textureSampleLevel(t, s, 0, 0, 1); }",
        "fn f(t: texture_depth_2d, s: sampler) { _ = textureSampleGrad(t, s, vec2f(), vec2f(), vec2f()); }",
        "fn f(t: texture_depth_2d, s: sampler) { _ = textureGather(0, t, s, vec2f()); }",
        "enable subgroups; @vertex fn f() -> @builtin(position) vec4f { return subgroupAdd(vec4f()); }",
        "@group(0) @binding(0) var<storage, read_write> a: vec4f; @vertex fn f() -> @builtin(position) vec4f { return a; }",
    ] {
        assert_eq!(diagnose(source, &wgpu()), Ok(Vec::new()), "{source}");
        let errors = diagnose(source, &CheckOptions::default()).expect_err(source);
        assert!(matches!(&errors[..], [only] if names_the_dialect(only)), "{source}: {errors:?}");
    }
}

#[test]
fn a_directive_works_without_the_dialect_and_wgsl_keeps_its_names() {
    verdicts(
        "$",
        "
        enable wgpu_f64, wgpu_int16; const a = f64(u16(1)) + 1lf; => ok
        enable wgpu_ray_tracing_pipeline; const a = RayDesc().flags | RAY_FLAG_NONE; => ok
        enable draw_index; @vertex fn f(@builtin(draw_index) a: u32) -> @builtin(position) vec4f { return vec4f(); } => ok
        enable wgpu_binding_array; override n = 2; @group(0) @binding(0) var a: binding_array<sampler, n>; => ok
        struct RayDesc { a: u32 } alias u64 = vec2u; fn traceRay(a: RayDesc, b: u64) {} const A = 1; => ok
        enable wgpu_f64; const a = u64(1); => missing-enable
        enable wgpu; => unknown-extension
        const a = \"text\"; => wrong-kind
        ",
    );
}

const LENIENCIES: &[(&str, &str)] = &[
    ("derivative-uniformity", "@fragment fn f(@location(0) a: f32) { if a > 0 { _ = dpdx(a); } }"),
    (
        "subgroup-uniformity",
        "enable subgroups; @fragment fn f(@location(0) a: f32) { if a > 0 { _ = subgroupAdd(a); } }",
    ),
    ("barrier-uniformity", "var<private> a: bool; fn f() { if a { workgroupBarrier(); } }"),
    ("discard-ends-function", "fn f(a: bool) -> f32 { if a { return 1; } else { discard; } }"),
    ("float-rounding", "const a: f32 = 3.40282347e38;"),
    ("float-rounding", "const a = f32(-3.4028235e38);"),
    ("float-rounding", "const a: array<vec2f, 1> = array(vec2(1, 3.4028235e38));"),
    ("const-infinity", "fn f() -> f32 { return -bitcast<f32>(0x7f800000u); }"),
    ("const-infinity", "fn f() -> vec2f { return unpack2x16float(0x7c00); }"),
    ("atomic-assignment", "var<workgroup> a: atomic<u32>; fn f() { a = 1; }"),
    ("read-only-atomic", "@group(0) @binding(0) var<storage> a: atomic<u32>; fn f() { _ = atomicLoad(&a); }"),
    ("ignored-attribute", "struct S { @location(0) a: mat4x4f }"),
    ("ignored-attribute", "struct S { @location(0) a: f32, @location(0) b: f32 }"),
    ("ignored-attribute", "@workgroup_size(8) fn f() {}"),
    ("ignored-attribute", "@workgroup_size(8) fn f() {} @fragment fn g() { f(); }"),
    ("const-infinity", "fn f() -> f32 { return quantizeToF16(70000.0); }"),
    ("const-infinity", "fn f() -> u32 { return pack2x16float(vec2(70000.0)); }"),
    ("large-integer", "fn f() -> u32 { let a = 0xffffffff; return a; }"),
    ("large-integer", "fn f() -> f32 { let a = -3000000000; return a; }"),
    ("large-integer", "fn f(n: vec2u) -> vec2u { return vec2(1, 0x80000000) >> n; }"),
    ("large-integer", "const A = array(array(1, 1 << 31)); fn f(n: u32) -> u32 { return A[n][1]; }"),
    ("large-integer", "override a = 0x9e3779b9;"),
    ("constant-let", "enable subgroups; fn f(a: f32) { let i = 1u; _ = subgroupBroadcast(a, i); }"),
    ("constant-let", "enable subgroups; fn f(a: f32) { let i = array(0, 1); _ = quadBroadcast(a, i[1] + 2); }"),
    ("constant-let", "fn f(a: u32) { let i = 1u; switch a { case i, default {} } }"),
    ("argument-range", "fn f(a: u32) { _ = clamp(a, 3u, 1u); }"),
    ("argument-range", "fn f(a: f32) { _ = smoothstep(1, 1, a); }"),
    ("argument-range", "fn f(a: f32) { _ = ldexp(a, 200); }"),
    ("argument-range", "enable subgroups; fn f(a: f32) { _ = subgroupShuffleUp(a, 128); }"),
    ("offset-range", "fn f(t: texture_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2f(), vec2(8, 0)); }"),
    ("coordinate-width", "enable wgpu_int16; fn f(t: texture_2d<f32>, at: vec2<u16>) { _ = textureLoad(t, at, 0); }"),
    (
        "f64-interpolation",
        "enable wgpu_f64; struct V { @builtin(position) a: vec4f, @location(0) b: f64 }
        @vertex fn f() -> V { return V(); } @vertex fn g() -> V { return V(); }",
    ),
    ("mixed-sizes", "override n = 2; @compute @workgroup_size(2u, n, 1) fn f() {}"),
    ("aliasing", "fn g(p: ptr<function, u32>, q: ptr<function, u32>) { *p = *q; } fn f() { var a = 1u; g(&a, &a); }"),
    ("aliasing", "var<private> a: u32; fn g(p: ptr<private, u32>) { *p = a; } fn f() { g(&a); }"),
];

#[test]
fn each_leniency_is_a_warning_that_a_filter_can_silence_or_raise() {
    for &(code, source) in LENIENCIES {
        let rule = Rule::from_option(code).expect(code);
        let with = |severity| CheckOptions { filters: vec![(rule, severity)], ..wgpu() };
        let warnings = diagnose(source, &wgpu()).expect(source);
        assert!(
            matches!(&warnings[..], [only] if only.code.0 == code && only.help.is_some()),
            "{source}: {warnings:?}"
        );
        assert_eq!(diagnose(source, &with(None)), Ok(Vec::new()), "{source}");
        assert!(diagnose(source, &with(Some(Severity::Error))).is_err(), "{source}");

        // Only WGSL's own two rules can be turned off in WGSL.
        let strict = CheckOptions { filters: vec![(rule, None)], ..CheckOptions::default() };
        assert!(diagnose(source, &CheckOptions::default()).is_err(), "{source}");
        assert_eq!(diagnose(source, &strict).is_ok(), rule.vendor().is_none(), "{source}");
    }
}

#[test]
fn the_edges_of_the_leniencies() {
    wgpu_verdicts(
        "$",
        "
        diagnostic(off, shc.float_rounding); const a: f32 = 3.40282347e38; const_assert a == 0x1.fffffep127; => ok
        fn f(a: u32) -> u32 { return a * a ^ a; } => warning c-precedence
        @diagnostic(off, shc.c_precedence) fn f(a: u32) -> u32 { return a * a ^ a; } => ok
        const a: f32 = 3.5e38; => evaluation
        fn f(a: bool) -> f32 { if a { discard; } } => control-flow
        fn f() { loop {} } => control-flow
        const a = clamp(2u, 3u, 1u); => evaluation
        fn f(a: u32) { _ = extractBits(a, 30, 8); } => out-of-range
        var<private> a = 0x7fffffff; fn f() -> i32 { return a; } => ok
        var<private> a: i32 = 0x80000000; => evaluation
        fn f(a: array<u32, 2>) { _ = a[-3000000000]; } => evaluation
        fn f(a: u32) { _ = 0x100000000 >> a; } => evaluation
        fn f(a: u32) { let i = a; _ = subgroupBroadcast(a, i); } => not-constant
        fn f(a: u32) { var i = 1u; _ = subgroupBroadcast(a, i); } => not-constant
        fn f(a: u32) { let i = array(1u); let j = 1; _ = subgroupBroadcast(a, i[j]); } => not-constant
        fn f(a: u32) { let i = 0u; _ = subgroupBroadcast(a, 1 / i); } => not-constant
        fn f() { let i = 1; var a: array<u32, i>; } => not-constant
        diagnostic(off, shc.constant_let); fn f(a: u32) { let i = 4u; _ = quadBroadcast(a, i); } => out-of-range
        diagnostic(off, shc.constant_let); fn f(a: u32) { let i = 1u; switch a { case 1, i, default {} } } => invalid-switch
        fn f(t: texture_storage_1d<r64uint, write>) { textureStore(t, 1lu, vec4(1lu)); } => warning coordinate-width
        fn f(t: texture_2d<f32>) { _ = textureLoad(t, 1lu, 0); } => no-overload
        fn f(t: texture_depth_2d, s: sampler) { _ = textureGather(1, t, s, vec2f()); } => out-of-range
        @fragment fn f(@location(0) a: f64) {} => invalid-interface: needs `@interpolate(flat)`
        @fragment @workgroup_size(8) fn f() {} => invalid-attribute
        @early_depth_test(force) fn f() {} => warning ignored-attribute
        @group(0) @binding(0) var a: binding_array<sampler>; fn f() { _ = a; } => ok
        var<workgroup> a: atomic<u32>; fn f() { a += 1; } => invalid-access
        @group(0) @binding(0) var<storage, atomic> a: u32; => invalid-type
        diagnostic(off, read_only_atomic); @group(0) @binding(0) var<storage> a: atomic<u32>; fn f() { atomicAdd(&a, 1); } => no-overload
        diagnostic(off, ignored_attribute); struct S { @location(0) a: mat4x4f } @fragment fn f(s: S) {} => invalid-interface
        struct S { @location(nowhere) a: f32 } => unknown-name
        ",
    );
}

#[test]
fn a_barrier_that_was_let_through_is_marked_even_when_silenced() {
    let is_marked =
        |source: &str| check(parse_as(source, wgpu().dialect), &wgpu()).expect(source).0.has_divergent_barrier;
    let divergent = "var<private> a: bool; fn f() { if a { workgroupBarrier(); } }";
    assert!(!is_marked("fn f() { workgroupBarrier(); }"));
    assert!(is_marked(divergent));
    assert!(is_marked(&format!("diagnostic(off, shc.barrier_uniformity); {divergent}")));
}

#[test]
fn aliasing_is_marked_even_when_silenced() {
    let is_marked = |source: &str| check(parse_as(source, wgpu().dialect), &wgpu()).expect(source).0.has_aliasing;
    let module = "diagnostic(off, shc.aliasing); var<private> a: u32; var<private> b: u32;
        fn g(p: ptr<private, u32>) { *p = a; }";
    assert!(is_marked(&format!("{module} fn f() {{ g(&a); }}")));
    assert!(!is_marked(&format!("{module} fn f() {{ g(&b); }}")));
}

/// Each `let` uses the one before twice, so following them all would never end.
#[test]
fn a_long_chain_of_lets_is_not_followed() {
    let lets = String::from_iter((1..2000).map(|n| format!("let a{n} = a{0} & a{0};", n - 1)));
    wgpu_verdicts(&format!("fn f() {{ let a0 = 1u; {lets} $ }}"), "_ = subgroupBroadcast(1, a1999); => not-constant");
}

#[test]
fn overrides_may_put_the_same_arguments_out_of_range() {
    for (call, in_wgpu) in
        [("clamp(a, n, 1)", true), ("extractBits(a, n, 8)", true), ("a << (n + 2)", false), ("a / (n - 30)", false)]
    {
        let source = format!("override n = 30u; @compute @workgroup_size(1) fn f() {{ var a = 1u; _ = {call}; }}");
        let builds = |options: CheckOptions| {
            let (program, mut store) = check(parse_as(&source, options.dialect), &options).expect(call);
            specialize(&program, &mut store, &Request::default()).is_ok()
        };
        assert_eq!([CheckOptions::default(), wgpu()].map(builds), [false, in_wgpu], "{call}");
    }
}

#[test]
fn layouts_that_wgpu_has_otherwise() {
    wgpu_verdicts(
        "struct Inner { @align(16) a: u32 } $",
        "
        struct S { a: u32, b: Inner } => warning nested-alignment: offset is 16 in WGSL and in shc, but 4 in wgpu
        struct S { a: u32, b: array<Inner, 2> } => warning nested-alignment: offset
        struct S { b: Inner, a: u32 } => warning nested-alignment: is 32 in WGSL and in shc, but 20 in wgpu
        struct S { a: u32, @align(16) b: Inner } => ok
        struct S { a: vec4f, b: Inner } => ok
        ",
    );
}

#[test]
fn attributes_and_texture_atomics() {
    wgpu_verdicts(
        "$",
        "
        @volatile var<workgroup> a: u32; => invalid-attribute
        @compute @workgroup_size(1) @early_depth_test(force) fn f() {} => invalid-attribute: `@fragment`
        @fragment @early_depth_test(always) fn f() {} => invalid-attribute: unknown
        @fragment @early_depth_test(less_equal) fn f() -> @builtin(frag_depth, greater) f32 { return 0; } => invalid-interface
        @fragment fn f(@location(0) @interpolate(per_vertex) a: f32) {} => invalid-type
        @fragment fn f() -> @location(0) @interpolate(per_vertex) array<f32, 3> { return array(1, 2, 3); } => invalid-interface
        fn f(t: texture_storage_2d_array<r64uint, atomic>) { textureAtomicMax(t, vec2(0), 0, 1); } => ok
        fn f(t: texture_storage_2d<r32sint, atomic>) { textureAtomicAdd(t, vec2(0), 1u); } => no-overload
        fn f(t: texture_storage_2d<r32uint, read_write>) { textureAtomicAdd(t, vec2(0), 1); } => no-overload
        alias A = texture_storage_2d<rgba8uint, atomic>; => invalid-type
        ",
    );
}

#[test]
fn a_format_is_checked_against_its_arguments() {
    wgpu_verdicts(
        "enable f16; fn f(i: i32, u: u32, x: f32) { debugPrintf($); }",
        r#"
        "100%% %i %08x %5.2f %e %g %ld %lu", i, u, x, 1h, 1lf, 1, 1lu => ok
        i => invalid-format: must be a string
        "%d" => invalid-format: prints 1 value
        "", i => invalid-format: prints 0 values
        "%d", u => invalid-format: `%d` prints `i32`
        "%f", vec2(x) => invalid-format
        "%3é", i => invalid-format: `%3é` is not a conversion
        "50%" => invalid-format: `%` is not a conversion
        "%d", "a" => wrong-kind
        "#,
    );
}
