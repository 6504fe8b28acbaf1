//! Directives, names, types and variables.

use crate::verdicts;

#[test]
fn directives() {
    verdicts(
        "$",
        "
        enable f16, subgroups; requires buffer_view; const h = 1h; => ok
        enable subgroup_size_control; fn f() { _ = subgroupElect(); } => ok
        const a = 1h; const b = vec2h(); => missing-enable: `f16`
        enable buffer_view; => unknown-extension
        requires f16; => unknown-extension
        diagnostic(off, vendor.anything); => ok
        diagnostic(off, anything); => warning unknown-rule
        diagnostic(off, derivative_uniformity); diagnostic(info, derivative_uniformity); => invalid-attribute
        ",
    );
}

#[test]
fn names() {
    verdicts(
        "$",
        "
        const a = b; const b = 1; => ok
        const sin = 1; alias i32 = f32; const x: i32 = 0.5; => ok
        fn f(a: i32) { { let a = a; } } => ok
        const a = b; const b = a; => recursion
        struct S { s: array<S, 2> } => recursion
        fn f() { g(); } fn g() { f(); } => recursion: calls itself
        const a = 1; fn a() {} => redeclaration
        fn f(a: i32) { let a = 1; } => redeclaration
        struct S { a: i32, a: i32 } => redeclaration
        fn f() { let a = b; let b = 1; } => unknown-name
        fn f() { let a = 1 + true; let b = a.x; } => no-overload
        const a = i32; => wrong-kind
        const a = 1; var<private> b: a; => wrong-kind
        ",
    );
}

#[test]
fn types_and_their_layout() {
    verdicts(
        "override n = 4; $",
        "
        struct S { @align(16) @size(20) a: vec3f, b: array<atomic<u32>> } => ok
        var<workgroup> a: array<u32, n>; fn f(p: ptr<workgroup, array<u32, n>>) {} fn g() { f(&a); } => ok
        var<workgroup> a: array<u32, n + 0>; fn f(p: ptr<workgroup, array<u32, n + 0>>) {} fn g() { f(&a); } => type-mismatch
        alias A = array<u32, 0>; => out-of-range
        alias A = array<array<u32>, 2>; => invalid-type
        alias A = array<vec4f, 0x10000000>; => size-limit
        alias M = mat2x2<i32>; => invalid-type
        alias V = vec2; => invalid-type
        alias A = atomic<bool>; => invalid-type
        alias P = ptr<private, u32, read>; => invalid-type
        struct S { a: array<u32>, b: u32 } => invalid-type: last member
        struct S { @align(3) a: u32 } => invalid-attribute: power of two
        struct S { @align(8) a: vec3f } => invalid-attribute: at least 16
        struct S { @size(8) a: vec3f } => invalid-attribute: at least 12
        ",
    );
}

#[test]
fn variables() {
    verdicts(
        "$",
        "
        override a = 1; @id(3) override b = a * 2; var<private> c = b; => ok
        @group(0) @binding(0) var<storage, read_write> a: array<atomic<i32>>; => ok
        var a: u32; => invalid-declaration: address space
        var<function> a: u32; => invalid-declaration
        fn f() { var<private> a: u32; } => invalid-declaration
        var<workgroup> a = 1; => invalid-declaration: initializer
        @group(0) var<uniform> a: u32; => invalid-attribute: both
        @group(0) @binding(0) var<private> a: u32; => invalid-attribute: not bound
        @group(0) @binding(0) var<uniform> a: bool; => invalid-type
        @group(0) @binding(0) var<uniform> a: array<u32>; => invalid-type: runtime-sized
        @group(0) @binding(0) var<storage> a: atomic<u32>; => invalid-type: atomics
        var<immediate> a: array<u32, 2>; => invalid-type: arrays
        var<private> s: sampler; => invalid-type
        override a = vec2(1); => invalid-type: scalar
        @id(1) override a = 1; @id(1) override b = 1; => invalid-attribute
        override a = 1; const b = a; => not-constant
        var<private> a = 1; var<private> b = a; => not-constant
        const_assert 1 > 2; => assertion
        ",
    );
}
