//! Lowerings whose meaning shows only when they run: evaluation order, pointers, layouts, specialization constants
//! and binding arrays.

use ash::vk;
use shc::Options;
use shc_tests::builds::Bench;
use shc_tests::gpu::{Job, Resource, Sampler, Texture};
use shc_tests::{Result, assert_each, ensure};

use crate::bench;

const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;";

/// One workgroup of `main`, with `out` holding as many 7s as are expected back.
fn expect(bench: &Bench, options: &Options, source: &str, prepare: impl Fn(Job) -> Job, expected: &[u32]) -> Result {
    bench.each_build_with(options, &format!("{source}\n{OUT}"), |build| {
        let job = build.main().bind(0, 0, Resource::storage(&vec![7u32; expected.len()]));
        let found = build.run(&prepare(job))?.read::<u32>(0, 0);
        ensure!(found == expected, "found {found:?}, not {expected:?}");
        Ok(())
    })
}

/// A name, a shader that may read the words 0, 1, 2, ... from a uniform buffer at binding 1 and use a storage
/// buffer at binding 2, and its results.
const MEANINGS: &[(&str, &str, &[u32])] = &[
    (
        "a pointer fixes its index",
        "@compute @workgroup_size(1) fn main() { var i = out[0] - 7; let p = &out[i]; i++; *p = 1; }",
        &[1, 7],
    ),
    (
        "operands are loaded before a later call",
        "var<private> x = 1u;
        fn bump() -> u32 { x += 10; return 100; }
        fn first() -> u32 { x += 1000; return 2; }
        @compute @workgroup_size(1) fn main() {
            out[0] = x + bump();
            x += bump();
            out[1] = x;
            out[first()] += x;
        }",
        &[101, 111, 1118],
    ),
    (
        "the right of a short-circuit operator is skipped",
        "fn mark(i: u32) -> bool { out[i] = 1; return true; }
        @compute @workgroup_size(1) fn main() {
            let no = out[0] == 0;
            _ = no && mark(0); _ = !no || mark(1); _ = !no && mark(2); _ = no || mark(3);
        }",
        &[7, 7, 1, 1],
    ),
    (
        "a variable restarts in a loop",
        "@compute @workgroup_size(1) fn main() {
            for (var i = 0; i < 3; i++) { var zero: u32; var one = 1u; zero += 5; one += zero; out[i] = one; }
        }",
        &[6, 6, 6],
    ),
    (
        "an indexed value does not follow its source",
        "struct Lists { a: array<u32, 3>, b: array<array<u32, 2>, 2> }
        @compute @workgroup_size(1) fn main() {
            var lists = Lists(array(1, 2, 3), array(array(4, 5), array(6, 8)));
            let i = out[0] - 6;
            for (var turn = 0; turn < 2; turn++) {
                let copy = lists;
                lists.a[i] += 10;
                lists.b[i][i] += 10;
                out[turn] = copy.a[i] * 100 + copy.b[i][i];
            }
        }",
        &[208, 1218],
    ),
    (
        "pointers to parts are passed on",
        "struct Cell { tag: u32, values: array<vec2u, 2> }
        var<workgroup> cells: array<Cell, 2>;
        fn add(p: ptr<workgroup, vec2u>, n: u32) { p.y += n; }
        fn fill(p: ptr<workgroup, Cell>, i: i32) { add(&p.values[i], 3); add(&p.values[1 - i], 4); }
        fn double(p: ptr<function, u32>) { *p *= 2; }
        @compute @workgroup_size(1) fn main() {
            fill(&cells[out[0]], i32(out[0]) - 6);
            var local = cells[1];
            local.tag = 21;
            double(&local.tag);
            out[0] = local.values[0].y; out[1] = local.values[1].y; out[2] = local.tag; out[3] = cells[0].values[0].y;
        }",
        &[4, 3, 42, 0],
    ),
    (
        "a uniform buffer that is read as words",
        "enable f16;
        struct Data { one: u32, list: array<u32, 5>, narrow: array<mat3x2f, 5>, halves: array<f16, 6> }
        @group(0) @binding(1) var<uniform> data: Data;
        fn sum(all: Data, i: u32) -> u32 { return all.list[i] + bitcast<u32>(all.narrow[i][2].y); }
        @compute @workgroup_size(1) fn main() {
            let i = out[0] - 5;
            out[0] = data.list[i];
            out[1] = bitcast<u32>(data.narrow[i][i - 1].x);
            out[2] = sum(data, i + 2);
            out[3] = bitcast<u32>(vec2(data.halves[i], data.halves[i + 1]));
            out[4] = data.list[i + 100];
        }",
        &[3, 20, 5 + 35, 37, 5],
    ),
    (
        "a long array moves between layouts",
        "struct Item { value: vec4u }
        @group(0) @binding(1) var<uniform> items: array<Item, 9>;
        var<workgroup> copy: array<Item, 9>;
        @compute @workgroup_size(1) fn main() { copy = items; let back = copy; out[0] = back[out[0] + 1].value.y; }",
        &[33],
    ),
    (
        "a short array of large elements moves between layouts",
        "alias Grid = array<array<array<vec3u, 3>, 24>, 2>;
        @group(0) @binding(2) var<storage, read_write> stored: Grid;
        var<workgroup> copy: Grid;
        @compute @workgroup_size(1) fn main() {
            var grid: Grid;
            grid[0][1][2].x = 5;
            grid[1][23][1].z = 6;
            stored = grid;
            copy = stored;
            let back = copy;
            out[0] = back[0][out[0] - 6][2].x * 10 + back[1][23][1].z;
        }",
        &[56],
    ),
];

#[test]
fn lowered_code_keeps_its_meaning() {
    let Some(bench) = bench() else { return };
    let words: Vec<u32> = (0..64).collect();
    let bind = |job: Job| job.bind(0, 1, Resource::uniform(&words)).bind(0, 2, Resource::storage(&[0u32; 576]));
    assert_each(
        MEANINGS,
        |case| case.0.into(),
        |case| {
            expect(&bench, &Options::default(), case.1, bind, case.2)?;
            expect(&bench, &Options::default().loop_bounding(false).debug_info(true), case.1, bind, case.2)
        },
    );
}

#[test]
fn specialization_constants_reach_sizes_and_derived_values() -> Result {
    let Some(bench) = bench() else { return Ok(()) };
    let source = "
        @id(0) override width = 2;
        @id(1) override scale = 1.0;
        @id(2) override doubled = false;
        override count = max(u32(width) * select(1u, 2u, doubled), 3u);
        override offset = sqrt(scale) + f32(count);
        var<private> start = u32(offset * 10);
        var<workgroup> cells: array<atomic<u32>, count>;
        @compute @workgroup_size(width) fn main(@builtin(global_invocation_index) index: u32) {
            atomicAdd(&cells[index + 1000], index + 1);
            workgroupBarrier();
            if index == 0 {
                out[0] = atomicLoad(&cells[count - 1]);
                out[1] = atomicLoad(&cells[count - 2]);
                out[2] = count;
                out[3] = start;
            }
        }";
    let options = Options::default().spec_constants(true);
    expect(&bench, &options, source, |job| job, &[1 + 2, 0, 3, 40])?;
    let specialize = |job: Job| job.specialize(0, 5i32).specialize(1, 16f32).specialize(2, 1u32);
    expect(&bench, &options, source, specialize, &[1 + 2 + 3 + 4 + 5, 0, 10, 140])
}

#[test]
fn a_specialization_constant_divides_only_where_wgsl_would() -> Result {
    let Some(bench) = bench() else { return Ok(()) };
    let source = "
        @id(0) override divisor = 0;
        override is_exact = divisor == 0 || (divisor > 0 && 12 % divisor == 0 && 12 / divisor > 2);
        @compute @workgroup_size(1) fn main() { out[0] = u32(is_exact); }";
    let options = Options::default().spec_constants(true);
    [(0, 1), (-3, 0), (4, 1), (5, 0), (6, 0)].into_iter().try_for_each(|(divisor, expected): (i32, _)| {
        expect(&bench, &options, source, |job| job.specialize(0, divisor), &[expected])
    })
}

#[test]
fn each_invocation_picks_its_own_buffer() -> Result {
    let Some(bench) = bench() else { return Ok(()) };
    let source = "
        enable wgpu_binding_array;
        struct List { head: u32, rest: array<u32> }
        struct Narrow { matrix: mat2x2f }
        @group(0) @binding(1) var<storage> lists: binding_array<List, 3>;
        @group(0) @binding(2) var<uniform> narrow: binding_array<Narrow, 2>;
        fn last(list: ptr<storage, array<u32>>) -> u32 { return list[arrayLength(list) - 1]; }
        @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
            out[i] = lists[i].head + last(&lists[2 - i].rest) + u32(narrow[i].matrix[1].x);
        }";
    let lists = [&[100u32, 1][..], &[200, 0, 2], &[300, 0, 0, 3]].map(Resource::storage);
    let narrow = [10f32, 20.0].map(|x| Resource::uniform(&[0.0, 0.0, x, 0.0]));
    let bind = |job: Job| job.bind_array(0, 1, lists.to_vec()).bind_array(0, 2, narrow.to_vec());
    expect(&bench, &Options::default(), source, bind, &[113, 222, 321])
}

#[test]
fn each_invocation_picks_its_own_texture_and_sampler() -> Result {
    let Some(bench) = bench() else { return Ok(()) };
    let source = "
        enable wgpu_binding_array;
        @group(0) @binding(1) var textures: binding_array<texture_2d<f32>, 2>;
        @group(0) @binding(2) var samplers: binding_array<sampler, 2>;
        fn beyond(t: texture_2d<f32>, s: sampler) -> f32 { return textureSampleLevel(t, s, vec2(1.25, 0.5), 0).x; }
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            out[i] = u32(beyond(textures[i / 2], samplers[i % 2]) + textureLoad(textures[i % 2], vec2(0), 0).x * 10);
        }";
    let textures =
        [[1f32, 2.0], [3.0, 4.0]].map(|row| Resource::Texture(Texture::new(vk::Format::R32_SFLOAT, [2, 1], &row)));
    let samplers = [vk::SamplerAddressMode::CLAMP_TO_EDGE, vk::SamplerAddressMode::REPEAT]
        .map(|address| Resource::Sampler(Sampler { address, ..Sampler::default() }));
    let bind = |job: Job| job.bind_array(0, 1, textures.to_vec()).bind_array(0, 2, samplers.to_vec());
    expect(&bench, &Options::default(), source, bind, &[12, 31, 14, 33])
}
