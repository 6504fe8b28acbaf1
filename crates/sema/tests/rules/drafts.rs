//! WebGPU's proposals, and wgpu's spelling of cooperative matrices.

use crate::verdicts;

#[test]
fn texel_buffers_and_64_bit_minima() {
    verdicts(
        "$",
        "
        requires texel_buffers; fn f(t: texel_buffer<r32uint, read_write>) { textureStore(t, textureDimensions(t), textureLoad(t, 0)); } => ok
        requires texel_buffer; alias T = texel_buffer<rgba8unorm, read>; => ok
        alias T = texel_buffer<r32uint, read>; => missing-enable
        enable texel_buffers; => unknown-extension
        requires texel_buffers; alias T = texel_buffer<r32uint, write>; => invalid-type
        requires texel_buffers; fn f(t: texel_buffer<r32uint, read>) { textureStore(t, 0, vec4u()); } => no-overload
        requires texel_buffers; fn f(t: texel_buffer<r32uint, read>) { _ = textureNumLevels(t); } => no-overload
        alias A = atomic<vec2u>; => missing-enable
        enable atomic_vec2u_min_max; fn f(p: ptr<storage, atomic<vec2u>, read_write>) { atomicStoreMin(p, vec2(1)); } => ok
        enable atomic_vec2u_min_max; fn f(p: ptr<storage, atomic<vec2u>, read_write>) { _ = atomicLoad(p); } => no-overload
        enable atomic_vec2u_min_max; fn f(p: ptr<storage, atomic<u32>, read_write>) { atomicStoreMax(p, 1); } => no-overload
        enable atomic_vec2u_min_max; var<workgroup> a: atomic<vec2u>; => invalid-type
        ",
    );
}

const MATRICES: &str = "
    enable f16, chromium_experimental_subgroup_matrix;
    alias L = subgroup_matrix_left<f16, 4, 16>;
    alias R = subgroup_matrix_right<f16, 8, 4>;
    alias Sum = subgroup_matrix_result<f32, 8, 16>;
    @group(0) @binding(0) var<storage> fixed: array<f32, 128>;
    @group(0) @binding(1) var<storage, read_write> halves: array<f16>;";

#[test]
fn subgroup_matrix_operations() {
    verdicts(
        &format!("{MATRICES} @compute @workgroup_size(64) fn f(@builtin(local_invocation_index) i: u32) {{ $ }}"),
        "
        let a: Sum = subgroupMatrixMultiplyAccumulate(L(1), R(), subgroupMatrixMultiply<f32>(L(), R())); => ok
        let a: Sum = subgroupMatrixScalarAdd(subgroupMatrixMultiply<Sum>(L(), R()), 1); => ok
        subgroupMatrixStore<col_major>(&halves, 0, array<subgroup_matrix_left<i8, 8, 8>, 2>()[1], 4); => ok
        _ = subgroupMatrixLoad<Sum, row_major>(&fixed, 0, 8); _ = subgroupMatrixLoad<Sum, col_major>(&fixed, 0, 16); => ok
        _ = subgroupMatrixLoad<Sum, row_major>(&fixed, 1, 8); => out-of-range: needs 129 elements
        _ = subgroupMatrixLoad<Sum, col_major>(&fixed, 0, 15); => out-of-range: a column of this matrix takes 16
        _ = subgroupMatrixLoad<Sum, row_major>(&halves, 0, 16); => type-mismatch
        _ = subgroupMatrixLoad<Sum>(&fixed, 0, 8); => invalid-call
        _ = subgroupMatrixLoad<f32, row_major>(&fixed, 0, 8); => invalid-type
        subgroupMatrixStore<row_major>(&fixed, 0, Sum(), 8); => no-overload: writable
        _ = subgroupMatrixMultiply<f32>(R(), L()); => no-overload
        _ = subgroupMatrixMultiply<i32>(L(), R()); => no-overload: same kind
        _ = subgroupMatrixMultiply<f32>(L(), subgroup_matrix_right<f16, 8, 8>()); => no-overload: as many columns
        _ = subgroupMatrixMultiplyAccumulate(L(), R(), subgroup_matrix_result<f32, 16, 8>()); => no-overload: the result needs
        _ = L(1, 2); => no-overload
        _ = L()[0]; => invalid-access
        _ = L() + L(); => missing-enable
        const a = L(); => not-constant
        _ = Sum(f32(i)); => subgroup-matrix-uniformity: every argument
        if i > 0 { subgroupMatrixStore<row_major>(&halves, 0, array<L, 1>()[0], 4); } => subgroup-matrix-uniformity: control flow
        @diagnostic(off, chromium.subgroup_matrix_uniformity) { _ = Sum(f32(i)); } => ok
        ",
    );
}

#[test]
fn subgroup_matrix_declarations() {
    verdicts(
        &format!("{MATRICES} $"),
        "
        struct S { a: L } fn f(s: S, p: ptr<function, S>) -> L { return s.a; } => ok
        alias M = subgroup_matrix_left<f32, 0, 8>; => out-of-range
        alias M = subgroup_matrix_left<bool, 8, 8>; => invalid-type
        alias B = i8; => unknown-name
        var<private> a: L; => invalid-type
        var<workgroup> a: array<L, 2>; => invalid-type: no layout
        @fragment fn f() { var a: L; } => wrong-stage: `subgroup_matrix_left<f16, 4, 16>`
        @fragment fn f() { _ = L(); } => wrong-stage: `subgroup_matrix_left<f16, 4, 16>`
        ",
    );
}

#[test]
fn wgpu_matrices() {
    verdicts(
        "enable wgpu_cooperative_matrix;
        alias M = coop_mat8x8<f32, C>;
        var<private> kept: coop_mat8x8<f32, A>;
        var<workgroup> lone: f32;
        @group(0) @binding(0) var<storage, read_write> B: array<f32>;
        @group(0) @binding(1) var<storage, read_write> words: array<u32>;
        @compute @workgroup_size(64) fn f() { var m = M(); $ }",
        "
        m = coopMultiplyAdd(kept, coopLoadT<coop_mat8x8<f32, B>>(&B[0], 16), m); let p = &B[64]; coopStore(2 * m - m * 0.5, p); => ok
        m += coop_mat16x16<f32, C>(); => no-overload: `coop_mat16x16<f32, C>`
        m *= m; => no-overload
        _ = coopMultiplyAdd(kept, kept, m); => no-overload: right (B)
        _ = coopLoad<M>(&lone); => invalid-access: `&array[index]`
        _ = coopLoad<M>(&B); => no-overload
        coopStore(m, &words[0]); => type-mismatch
        _ = coopLoad(&B[0]); => invalid-call
        _ = coop_mat8x8<i32, A>(); => invalid-type
        _ = coop_mat8x8<f32, D>(); => invalid-attribute: unknown role
        ",
    );
}
