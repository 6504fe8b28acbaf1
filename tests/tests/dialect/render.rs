//! The dialect's additions to vertex and fragment shaders.

use shc_tests::builds::Build;
use shc_tests::gpu::{Draw, Job, Resource, vk};
use shc_tests::{Result, assert_each};

use crate::{each_build, ensure_equal};

/// A triangle that covers the viewport, at depth 0.5.
const COVER: &str = "fn cover(i: u32) -> vec4f { return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0.5, 1); }";

fn job(build: &Build, draw: Draw) -> Job {
    Job::render(build.shader("vertex"), build.shader("fragment"), Draw { size: [1, 1], ..draw })
}

#[test]
fn each_view_has_its_index() -> Result {
    let source = format!(
        "{COVER}
        struct Between {{ @builtin(position) position: vec4f, @location(0) @interpolate(flat) seen: vec2u }}
        @vertex fn vertex(@builtin(vertex_index) i: u32, @builtin(view_index) view: u32, @builtin(draw_index) draw: u32) -> Between {{
            return Between(cover(i), vec2(view + 10, draw + 20));
        }}
        @fragment fn fragment(in: Between, @builtin(view_index) view: u32) -> @location(0) vec4f {{
            return vec4f(vec4(in.seen, view, 1));
        }}"
    );
    let expected = [0f32, 1.0, 2.0].map(|view| [view + 10.0, 20.0, view, 1.0]);
    each_build(&source, |build| {
        ensure_equal(
            "the views",
            &build.run(&job(build, Draw { views: 3, ..Draw::default() }))?.color(0),
            expected.as_flattened(),
        )
    })
}

#[test]
fn a_vertex_shader_writes_storage_and_passes_wide_integers() -> Result {
    let source = format!(
        "{COVER}
        @group(0) @binding(0) var<storage, read_write> data: array<u64, 4>;
        struct Between {{
            @builtin(position) position: vec4f,
            @location(0) @interpolate(flat) wide: vec2<u64>,
            @location(1) @interpolate(flat) after: u32,
        }}
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> Between {{
            data[i] = u64(i + 1) << 40;
            return Between(cover(i), vec2(1, data[3]), 6);
        }}
        @fragment fn fragment(in: Between) -> @location(0) vec4f {{
            return vec4f(f32(in.wide.x), f32(in.wide.y >> 32), f32(u32(in.wide.y)), f32(in.after));
        }}"
    );
    let last = 3u64 << 32 | 4;
    each_build(&source, |build| {
        let results = build.run(&job(build, Draw::default()).bind(0, 0, Resource::storage(&[0, 0, 0, last])))?;
        ensure_equal("data", &results.read(0, 0), &[1 << 40, 2 << 40, 3 << 40, last])?;
        ensure_equal("the pixel", &results.color(0), &[1f32, 3.0, 4.0, 6.0])
    })
}

/// A shader with a side effect runs for a hidden fragment, unless it forces the test to come first.
#[test]
fn early_depth_tests() {
    // The attribute, the depth written, the attachment's depth before and after, and how many times the shader runs.
    let cases = [
        ("", None, [0.25, 0.25], 1u32),
        ("@early_depth_test(force)", None, [0.25, 0.25], 0),
        ("@early_depth_test(force)", None, [0.75, 0.5], 1),
        ("@early_depth_test(greater_equal)", Some(0.625), [0.75, 0.625], 1),
        ("@early_depth_test(less_equal)", Some(0.125), [0.25, 0.125], 1),
        ("@early_depth_test(unchanged)", Some(0.5), [0.75, 0.5f32], 1),
    ];
    assert_each(
        &cases,
        |case| format!("{case:?}"),
        |&(attribute, written, [before, after], runs)| {
            let (result, value) = written.map_or(("@location(0)", 1.0), |depth| ("@builtin(frag_depth)", depth));
            let source = format!(
                "{COVER}
            @group(0) @binding(0) var<storage, read_write> runs: atomic<u32>;
            @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{ return cover(i); }}
            @fragment {attribute} fn fragment() -> {result} f32 {{ atomicAdd(&runs, 1u); return {value:?}; }}"
            );
            let colors = if written.is_some() { Vec::new() } else { vec![vk::Format::R32_SFLOAT] };
            let draw = Draw { depth: Some((before, vk::CompareOp::LESS)), colors, ..Draw::default() };
            each_build(&source, |build| {
                let results = build.run(&job(build, draw.clone()).bind(0, 0, Resource::storage(&[0u32])))?;
                ensure_equal("the depth", &results.depth(), &[after])?;
                ensure_equal("runs", &results.read(0, 0), &[runs])
            })
        },
    );
}
