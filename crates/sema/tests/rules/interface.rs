//! Entry points, their attributes, and their inputs and outputs.

use crate::verdicts;

#[test]
fn attributes() {
    verdicts(
        "$",
        "
        override n = 2u; @compute @workgroup_size(n, 2, 1u) fn f() {} => ok
        @compute fn f() {} => invalid-attribute: `@workgroup_size`
        @compute @workgroup_size(2u, 3i) fn f() {} => type-mismatch
        @compute @workgroup_size(0) fn f() {} => out-of-range
        @fragment @workgroup_size(1) fn f() {} => invalid-attribute
        @fragment @fragment fn f() {} => invalid-attribute: repeated
        @vertex @fragment fn f() {} => invalid-attribute: both
        @pixel fn f() {} => invalid-attribute: unknown
        @must_use fn f() {} => invalid-attribute
        fn f(@location(0) a: f32) {} => invalid-attribute
        @fragment fn f() {} fn g() { f(); } => invalid-call
        ",
    );
}

#[test]
fn inputs_and_outputs() {
    verdicts(
        "enable dual_source_blending; $",
        "
        @vertex fn f(@location(0) a: u32) -> @invariant @builtin(position) vec4f { return vec4f(); } => ok
        struct O { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 } @fragment fn f() -> O { return O(); } => ok
        struct O { @location(0) @blend_src(0) a: f32 } => invalid-interface: exactly two
        @vertex fn f() {} => invalid-interface: position
        @fragment fn f(a: f32) {} => invalid-interface
        @fragment fn f(@location(0) a: u32) {} => invalid-interface: flat
        @fragment fn f(@location(0) a: f32, @location(0) b: f32) {} => invalid-interface: twice
        @fragment fn f(@builtin(position) a: vec4f, @builtin(position) b: vec4f) {} => invalid-interface: twice
        @fragment fn f(@builtin(vertex_index) a: u32) {} => invalid-interface: not an input
        @compute @workgroup_size(1) fn f(@location(0) a: f32) {} => invalid-interface
        @fragment fn f(@builtin(position) a: vec3f) {} => type-mismatch
        @fragment fn f(@location(0) a: bool) {} => invalid-type
        @fragment fn f(@location(0) @invariant a: f32) {} => invalid-attribute
        @fragment fn f(@location(0) @interpolate(flat, center) a: f32) {} => invalid-attribute
        @fragment fn f(@builtin(primitive_index) a: u32) {} => missing-enable
        ",
    );
}
