//! The rules that follow calls: stages, resources, aliasing and uniformity.

use crate::verdicts;

#[test]
fn stages_and_resources() {
    verdicts(
        "var<workgroup> group: u32;
        @group(0) @binding(0) var<storage, read_write> written: u32;
        @group(0) @binding(0) var<uniform> read_only: u32;
        fn slope() { _ = dpdx(1.0); }
        $",
        "
        @fragment fn f() { slope(); written = 1; discard; } @compute @workgroup_size(1) fn g() { group = read_only; } => ok
        @compute @workgroup_size(1) fn f() { slope(); } => wrong-stage: `dpdx`
        @compute @workgroup_size(1) fn f() { return; discard; } => wrong-stage: `discard`
        @fragment fn f() { workgroupBarrier(); } => wrong-stage
        @fragment fn f() { _ = &group; } => wrong-stage: workgroup variable
        @vertex fn f() -> @builtin(position) vec4f { _ = written; return vec4f(); } => wrong-stage: writable resource
        @fragment fn f() { written = read_only; } => invalid-interface: both at
        var<immediate> a: u32; var<immediate> b: u32; @fragment fn f() { _ = a + b; } => invalid-interface: immediate
        ",
    );
}

#[test]
fn aliasing() {
    verdicts(
        "var<private> g: array<u32, 2>;
        alias P = ptr<private, u32>;
        var<private> h: u32;
        fn reads(a: P, b: P) { _ = *a + *b + g[0]; }
        fn copies(a: P, b: P) { *a = *b; }
        fn indirect(a: P) { copies(a, &g[0]); }
        fn f() { $ }",
        "
        reads(&g[0], &g[1]); copies(&g[0], &h); indirect(&h); => ok
        copies(&g[0], &g[1]); => aliasing: arguments 1 and 2
        let p = &h; copies(p, &h); => aliasing: arguments 1 and 2
        indirect(&g[1]); => aliasing: by name
        ",
    );
}

#[test]
fn uniformity() {
    verdicts(
        "enable subgroups;
        var<workgroup> group: u32;
        fn wait_if(c: bool) { if c { workgroupBarrier(); } }
        fn copy(a: u32, p: ptr<function, u32>) { *p = a; }
        @compute @workgroup_size(8) fn f(
            @builtin(local_invocation_index) i: u32, @builtin(workgroup_id) w: vec3u, @builtin(subgroup_id) s: u32,
        ) { var v = 0u; $ }",
        "
        wait_if(w.x > 0); if i > 0 { v = 1; } workgroupBarrier(); => ok
        v = i; v = 1; wait_if(v > 0); wait_if(workgroupUniformLoad(&group) > 0); => ok
        if s > 0 && subgroupAdd(w.x) > 0 { _ = subgroupElect(); } => ok
        wait_if(i > 0); => barrier-uniformity
        wait_if(s > 0); => barrier-uniformity
        wait_if(group > 0); => barrier-uniformity
        wait_if(subgroupAdd(1) > 0); => barrier-uniformity
        copy(i, &v); wait_if(v > 0); => barrier-uniformity
        if i > 0 { return; } workgroupBarrier(); => barrier-uniformity
        loop { workgroupBarrier(); if v > 4 { break; } v += i; } => barrier-uniformity
        if subgroupInclusiveAdd(1) > 0 { _ = subgroupElect(); } => subgroup-uniformity
        _ = subgroupShuffleUp(1, i); => subgroup-uniformity: delta
        @diagnostic(off, subgroup_uniformity) { _ = subgroupShuffleUp(1, i); } => ok
        ",
    );
    verdicts(
        "$ fn f(a: f32) { if a > 0 { _ = dpdx(a); } } @fragment fn main(@location(0) a: f32) { f(a); }",
        "
        const a = 1; => derivative-uniformity
        diagnostic(warning, derivative_uniformity); => warning derivative-uniformity
        diagnostic(error, derivative_uniformity); @diagnostic(off, derivative_uniformity) => ok
        ",
    );
}
