//! Cooperative matrices, in both spellings. lavapipe has them only 8 by 8, with `f16` or 8-bit factors.

use half::f16;
use shc_tests::Result;
use shc_tests::gpu::Resource;

use crate::{FROM_1_1, each_build, each_build_watched, ensure_equal};

/// Small integers, so that every product and sum is exact in `f16`.
fn numbers(count: i32) -> Vec<i32> {
    (0..count).map(|index| index * index % 11 - 5).collect()
}

/// Where a matrix lies in an array: its offset, and the steps to the next row and to the next column.
type Layout = [usize; 3];

fn at([offset, down, across]: Layout, row: usize, column: usize) -> usize {
    offset + row * down + column * across
}

fn product(values: &[i32], left: Layout, right: Layout, row: usize, column: usize) -> i32 {
    (0..8).map(|k| values[at(left, row, k)] * values[at(right, k, column)]).sum()
}

/// `before`, with a matrix stored into it.
fn stored(mut before: Vec<i32>, layout: Layout, entry: impl Fn(usize, usize) -> i32) -> Vec<i32> {
    (0..64).for_each(|index| before[at(layout, index / 8, index % 8)] = entry(index / 8, index % 8));
    before
}

fn halves(values: &[i32]) -> Resource {
    Resource::storage(&Vec::from_iter(values.iter().map(|&value| f16::from_f32(value as f32))))
}

fn floats(values: &[i32]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

const BUFFERS: &str = "
    @group(0) @binding(0) var<storage> factors: array<f16>;
    @group(0) @binding(1) var<storage, read_write> sums: array<f32>;";

/// Runs a shader that makes `sums` into `expected`.
fn verify(source: &str, expected: &[i32]) -> Result {
    each_build(source, |build| {
        let job = build.main().bind(0, 0, halves(&numbers(256))).bind(0, 1, Resource::storage(&floats(&numbers(256))));
        ensure_equal("sums", &build.run(&job)?.read(0, 1), &floats(expected))
    })
}

/// A row-major left factor, a column-major right one with gaps, and a column-major sum.
fn multiply_add(values: &[i32], row: usize, column: usize) -> i32 {
    product(values, [8, 8, 1], [96, 1, 16], row, column) + values[at([0, 1, 8], row, column)]
}

#[test]
fn wgpu_spelling() -> Result {
    let source = format!(
        "enable f16; {BUFFERS}
        fn twice(m: coop_mat8x8<f32, C>) -> coop_mat8x8<f32, C> {{ return m + m; }}
        @compute @workgroup_size(8) fn main() {{
            let a = coopLoadT<coop_mat8x8<f16, A>>(&factors[8]);
            let b = coopLoad<coop_mat8x8<f16, B>>(&factors[96], 16u);
            let c = coopLoad<coop_mat8x8<f32, C>>(&sums[0]);
            var total = coopMultiplyAdd(a, b, c);
            for (var i = 0u; i < arrayLength(&sums) / 128; i++) {{ total = twice(total); }}
            coopStoreT(total - c * 3.0, &sums[64], 16u);
        }}"
    );
    let values = numbers(256);
    let entry = |row, column| 4 * multiply_add(&values, row, column) - 3 * values[at([0, 1, 8], row, column)];
    verify(&source, &stored(values.clone(), [64, 16, 1], entry))
}

#[test]
fn dawn_spelling() -> Result {
    let source = format!(
        "enable f16, chromium_experimental_subgroup_matrix; {BUFFERS}
        var<workgroup> tile: array<f32, 64>;
        alias Sum = subgroup_matrix_result<f32, 8, 8>;
        @compute @workgroup_size(8) fn main() {{
            let a = subgroupMatrixLoad<subgroup_matrix_left<f16, 8, 8>, row_major>(&factors, 8, 8);
            let b = subgroupMatrixLoad<subgroup_matrix_right<f16, 8, 8>, col_major>(&factors, 96, 16);
            let c = subgroupMatrixLoad<Sum, col_major>(&sums, 0, 8);
            subgroupMatrixStore<col_major>(&tile, 0, subgroupMatrixMultiplyAccumulate(a, b, c), 8);
            workgroupBarrier();
            let total = subgroupMatrixScalarMultiply(subgroupMatrixLoad<Sum, col_major>(&tile, 0, 8), 3);
            subgroupMatrixStore<row_major>(&sums, 64, subgroupMatrixScalarSubtract(subgroupMatrixScalarAdd(total, 5), 1), 16);
            subgroupMatrixStore<row_major>(&sums, 192, subgroupMatrixMultiply<f32>(a, subgroup_matrix_right<f16, 8, 8>(2)), 8);
        }}"
    );
    let values = numbers(256);
    let expected = stored(values.clone(), [64, 16, 1], |row, column| 3 * multiply_add(&values, row, column) + 4);
    verify(&source, &stored(expected, [192, 8, 1], |row, _| 2 * values[8 + 8 * row..][..8].iter().sum::<i32>()))
}

#[test]
fn signed_bytes() -> Result {
    let source = "
        enable chromium_experimental_subgroup_matrix;
        @group(0) @binding(0) var<storage> factors: array<i32>;
        @group(0) @binding(1) var<storage, read_write> sums: array<i32>;
        @compute @workgroup_size(8) fn main() {
            let a = subgroupMatrixLoad<subgroup_matrix_left<i8, 8, 8>, row_major>(&factors, 2, 2);
            let b = subgroupMatrixLoad<subgroup_matrix_right<i8, 8, 8>, col_major>(&factors, 24, 4);
            let c = subgroupMatrixLoad<subgroup_matrix_result<i32, 8, 8>, col_major>(&sums, 0, 8);
            subgroupMatrixStore<row_major>(&sums, 64, subgroupMatrixMultiplyAccumulate(a, b, c), 8);
        }";
    let values = numbers(256);
    let expected = stored(values.clone(), [64, 8, 1], |row, column| multiply_add(&values, row, column));
    each_build(source, |build| {
        let bytes = Resource::storage(&Vec::from_iter(values.iter().map(|&value| value as i8)));
        let found = build.run(&build.main().bind(0, 0, bytes).bind(0, 1, Resource::storage(&values)))?.read(0, 1);
        ensure_equal("sums", &found, &expected)
    })
}

/// The whole matrix is checked, and not only its first element. A write outside the buffer fails the job.
#[test]
fn a_matrix_that_overhangs_its_buffer_stays_inside() -> Result {
    let source = format!(
        "enable f16, chromium_experimental_subgroup_matrix; {BUFFERS}
        var<immediate> place: vec2u;
        @compute @workgroup_size(8) fn main() {{
            coopStore(coopLoad<coop_mat8x8<f32, C>>(&sums[place.x], place.y) * 0.0, &sums[place.x], place.y);
            subgroupMatrixStore<row_major>(&sums, place.x, subgroup_matrix_result<f32, 8, 8>(), place.y);
        }}"
    );
    each_build_watched(FROM_1_1, &source, |build| {
        let job = build.main().bind(0, 1, Resource::storage(&[1f32; 96]));
        let overhanging: [[u32; 2]; 4] = [[40, 8], [0, 16], [8, 0x2492_4928], [u32::MAX - 7, 8]];
        overhanging.iter().try_for_each(|place| build.run(&job.clone().push_constants(place)).map(drop))?;
        let found = build.run(&job.push_constants(&[32u32, 8]))?.read::<f32>(0, 1);
        ensure_equal("sums", &found, &[&[1.0; 32][..], &[0.0; 64]].concat())
    })
}
