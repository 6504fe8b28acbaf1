//! Render pipelines, read back as pixels. Each draws into 4 by 4 pixels, with `x` and `y` counted from the top left.

use shc::Options;
use shc_tests::builds::{Bench, Build};
use shc_tests::gpu::{Attribute, Draw, Job, Resource, Results, Setup, Texture, vk};
use shc_tests::{Result, assert_each, ensure, to_bytes};

use crate::{COVER, bench, ensure_close};

/// A module with entry points `fs` and, unless `plain` will do, `vs`; and the pixels that it must draw.
struct Scene {
    name: &'static str,
    source: &'static str,
    state: fn(&mut Draw),
    pixel: fn(x: f32, y: f32) -> [f32; 4],
}

const CLEAR: [f32; 4] = [0.25, 0.5, 0.75, 1.0];

/// The `uv` of the covering triangle at a pixel's centre.
fn uv(x: f32, y: f32) -> [f32; 2] {
    [(x + 0.5) / 4.0, 1.0 - (y + 0.5) / 4.0]
}

const SCENES: &[Scene] = &[
    Scene {
        name: "position, with y up in clip space and down in the framebuffer",
        source: "
            struct Varyings { @builtin(position) @invariant position: vec4f, @location(0) uv: vec2f }
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings { return Varyings(cover(i) * 2, cover_uv(i)); }
            @fragment fn fs(v: Varyings) -> @location(0) vec4f {
                return vec4f(v.position.xy, v.uv.y, v.position.z * 10 + v.position.w);
            }",
        state: |_| {},
        pixel: |x, y| [x + 0.5, y + 0.5, uv(x, y)[1], 5.5],
    },
    Scene {
        name: "perspective, linear and flat interpolation",
        source: "
            struct Varyings {
                @builtin(position) position: vec4f,
                @location(0) corrected: f32,
                @location(3) @interpolate(linear) uncorrected: f32,
                @location(1) @interpolate(flat) first: f32,
                @location(2) @interpolate(flat, either) whole: vec2i,
            }
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings {
                let u = cover_uv(i).x;
                return Varyings(cover(i) * select(1.0, 4.0, i == 1), u, u, f32(i + 7), vec2i(-3, 5));
            }
            @fragment fn fs(v: Varyings) -> @location(0) vec4f {
                return vec4f(v.corrected, v.uncorrected, v.first, f32(v.whole.x * v.whole.y));
            }",
        state: |_| {},
        pixel: |x, y| {
            // The second vertex has u = 2 and w = 4.
            let weight = uv(x, y)[0] / 2.0;
            [2.0 * (weight / 4.0) / (weight / 4.0 + 1.0 - weight), 2.0 * weight, 7.0, -15.0]
        },
    },
    Scene {
        name: "centre and per-sample interpolation",
        source: "
            struct Varyings {
                @builtin(position) position: vec4f,
                @location(0) @interpolate(perspective, sample) at_sample: f32,
                @location(1) @interpolate(linear, sample) also_at_sample: f32,
            }
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings {
                return Varyings(cover(i), cover_uv(i).x * 4, 4 - cover_uv(i).y * 4);
            }
            @fragment fn fs(v: Varyings, @builtin(sample_index) index: u32) -> @location(0) vec4f {
                return vec4f(fract(vec2(v.at_sample, v.also_at_sample)) * f32(index == 1) * 4, f32(index), 0);
            }",
        state: |draw| draw.samples = 4,
        // Sample 1 of the standard pattern is at (7/8, 3/8), and the pixel is the mean of its samples.
        pixel: |_, _| [0.875, 0.375, 1.5, 0.0],
    },
    Scene {
        name: "position is the pixel's centre in a shader that runs for each sample",
        source: "
            @fragment fn fs(@builtin(position) at: vec4f, @builtin(sample_index) index: u32) -> @location(0) vec4f {
                return at * f32(index == 1) * 4;
            }",
        state: |draw| draw.samples = 4,
        pixel: |x, y| [x + 0.5, y + 0.5, 0.5, 1.0],
    },
    Scene {
        name: "centroid interpolation and the sample mask follow coverage",
        source: "
            struct Varyings {
                @builtin(position) position: vec4f,
                @location(0) @interpolate(perspective, centroid) inside: f32,
                @location(1) @interpolate(perspective, center) centre: f32,
            }
            // The triangle's edge runs down column 1, with only sample 2 of each pixel to its left.
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings {
                let at = array(vec2(1.25, -20), vec2(1.25, 20), vec2(-40, 0))[i];
                return Varyings(vec4f(at.x / 2 - 1, at.y, 0, 1), at.x, at.x);
            }
            @fragment fn fs(v: Varyings, @builtin(sample_mask) covered: u32) -> @location(0) vec4f {
                return vec4f(f32(v.inside <= 1.25), f32(v.centre <= 1.25), 1, f32(covered) * floor(v.position.x));
            }",
        state: |draw| (draw.samples, draw.clear) = (4, [0.0; 4]),
        pixel: |x, _| [[1.0, 1.0, 1.0, 0.0], [0.25, 0.0, 0.25, 1.0], [0.0; 4], [0.0; 4]][x as usize],
    },
    Scene {
        name: "a sample mask as a result",
        source: "
            struct Result { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
            @fragment fn fs(@builtin(position) at: vec4f) -> Result {
                return Result(vec4f(8), (1u << u32(at.x)) - 1);
            }",
        state: |draw| (draw.samples, draw.clear) = (4, [0.0; 4]),
        pixel: |x, _| [2.0 * x; 4],
    },
    Scene {
        name: "vertex attributes, and indices that do not start at zero",
        source: "
            struct Vertex { @location(2) scale: f32, @builtin(instance_index) instance: u32 }
            struct Varyings { @builtin(position) position: vec4f, @location(0) @interpolate(flat) color: vec4f }
            @vertex fn vs(@location(0) cell: vec2i, v: Vertex, @builtin(vertex_index) i: u32) -> Varyings {
                return Varyings(cover(i - 1), vec4f(vec2f(cell) * v.scale, f32(i), f32(v.instance)));
            }
            @fragment fn fs(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f { return color; }",
        state: |draw| {
            (draw.vertices, draw.instances) = (1..4, 5..7);
            draw.attributes = vec![
                Attribute { location: 0, format: vk::Format::R32G32_SINT, data: to_bytes(&[0, 0, -3, 4, 0, 0, 0, 0]) },
                Attribute { location: 2, format: vk::Format::R32_SFLOAT, data: to_bytes(&[0.0f32, 0.5, 0.0, 0.0]) },
            ];
        },
        pixel: |_, _| [-1.5, 2.0, 1.0, 6.0],
    },
    Scene {
        name: "f16 attributes, varyings and results",
        source: "
            enable f16;
            struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2h, @location(1) shade: f16 }
            @vertex fn vs(@builtin(vertex_index) i: u32, @location(0) shade: f16) -> Varyings {
                return Varyings(cover(i), vec2h(cover_uv(i)), shade);
            }
            @fragment fn fs(v: Varyings) -> @location(0) vec4h { return vec4h(round(v.uv * 8), round(v.shade), -2); }",
        state: |draw| {
            let data = to_bytes(&[half::f16::from_f32(3.0); 3]);
            draw.attributes = vec![Attribute { location: 0, format: vk::Format::R16_SFLOAT, data }];
        },
        pixel: |x, y| [uv(x, y)[0] * 8.0, uv(x, y)[1] * 8.0, 3.0, -2.0],
    },
    Scene {
        name: "front facing and primitive index",
        source: "
            enable primitive_index;
            // The second triangle is wound the other way, and covers the right half.
            @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
                if i < 3 { return cover(i); }
                return cover(5 - i) + vec4f(1, 0, 0, 0);
            }
            @fragment fn fs(@builtin(front_facing) front: bool, @builtin(primitive_index) index: u32) -> @location(0) vec4f {
                return vec4f(f32(front), f32(index), 0, 0);
            }",
        state: |draw| draw.vertices = 0..6,
        pixel: |x, _| if x < 2.0 { [1.0, 0.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0, 0.0] },
    },
    Scene {
        name: "a point is one pixel",
        source: "
            @vertex fn vs() -> @builtin(position) vec4f { return vec4f(0.25, 0.25, 0, 1); }
            @fragment fn fs() -> @location(0) vec4f { return vec4f(9); }",
        state: |draw| (draw.topology, draw.vertices) = (vk::PrimitiveTopology::POINT_LIST, 0..1),
        pixel: |x, y| if (x, y) == (2.0, 1.0) { [9.0; 4] } else { CLEAR },
    },
    Scene {
        name: "fine derivatives",
        source: "
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
                let product = vec2(at.x * at.y, -at.x * at.y);
                return vec4f(dpdxFine(product).x, dpdyFine(product.y), fwidthFine(product));
            }",
        state: |_| {},
        pixel: |x, y| [y + 0.5, -x - 0.5, x + y + 1.0, x + y + 1.0],
    },
    Scene {
        name: "coarse and plain derivatives",
        source: "
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
                let plane = 3 * at.x - 5 * at.y;
                return vec4f(dpdx(plane) + 10 * dpdy(plane), dpdxCoarse(plane) + 10 * dpdyCoarse(plane), fwidth(plane), fwidthCoarse(plane));
            }",
        state: |_| {},
        pixel: |_, _| [-47.0, -47.0, 8.0, 8.0],
    },
    Scene {
        name: "a discarded invocation goes on to feed derivatives",
        source: "
            fn drop_some(at: vec2u) { if (at.x + at.y) % 2 == 0 { discard; } }
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
                drop_some(vec2u(at.xy));
                let height = 3 * floor(at.x) + 6 * floor(at.y);
                return vec4f(dpdxFine(height), dpdyFine(height), height, 1);
            }",
        state: |_| {},
        pixel: |x, y| if (x + y) % 2.0 == 0.0 { CLEAR } else { [3.0, 6.0, 3.0 * x + 6.0 * y, 1.0] },
    },
    Scene {
        name: "discard in a loop, before an early return",
        source: "
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
                for (var i = 0u; i < 4; i++) {
                    switch i { case 1: { if u32(at.x) == i { discard; } } default: {} }
                    if i == u32(at.y) { return vec4f(f32(i)); }
                }
                return vec4f(-1);
            }",
        state: |_| {},
        pixel: |x, y| if x == 1.0 && y >= 1.0 { CLEAR } else { [y; 4] },
    },
    Scene {
        name: "dual-source blending",
        source: "
            enable dual_source_blending;
            struct Result { @location(0) @blend_src(1) weight: vec4f, @location(0) @blend_src(0) color: vec4f }
            @fragment fn fs(@builtin(position) at: vec4f) -> Result { return Result(vec4f(floor(at.x) / 4), vec4f(1, 0, 0.5, 0)); }",
        state: |draw| draw.blend = Some([vk::BlendFactor::SRC1_COLOR, vk::BlendFactor::ONE_MINUS_SRC1_COLOR]),
        pixel: |x, _| std::array::from_fn(|i| [1.0, 0.0, 0.5, 0.0][i] * x / 4.0 + CLEAR[i] * (1.0 - x / 4.0)),
    },
    Scene {
        name: "clip distances",
        source: "
            enable clip_distances;
            struct Varyings { @builtin(clip_distances) distances: array<f32, 3>, @builtin(position) position: vec4f }
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings {
                return Varyings(array(cover_uv(i).x - 0.25, 1, 0.5 - cover_uv(i).y), cover(i));
            }
            @fragment fn fs() -> @location(0) vec4f { return vec4f(9); }",
        state: |_| {},
        pixel: |x, y| if x >= 1.0 && y >= 2.0 { [9.0; 4] } else { CLEAR },
    },
    Scene {
        name: "the depth test sees frag_depth",
        source: "
            struct Result { @builtin(frag_depth) depth: f32, @location(0) color: vec4f }
            @fragment fn fs(@builtin(position) at: vec4f) -> Result { return Result(at.x / 4, vec4f(9)); }",
        state: |draw| draw.depth = Some((0.4, vk::CompareOp::LESS)),
        pixel: |x, _| if x < 2.0 { [9.0; 4] } else { CLEAR },
    },
    Scene {
        name: "immediates in both stages",
        source: "
            struct PerDraw { scale: f32, tint: vec2f }
            var<immediate> per_draw: PerDraw;
            struct Varyings { @builtin(position) position: vec4f, @location(0) u: f32 }
            @vertex fn vs(@builtin(vertex_index) i: u32) -> Varyings { return Varyings(cover(i), cover_uv(i).x * per_draw.scale); }
            @fragment fn fs(v: Varyings) -> @location(0) vec4f { return vec4f(v.u, per_draw.tint, 0); }",
        state: |_| {},
        pixel: |x, y| [uv(x, y)[0] * IMMEDIATES[0], IMMEDIATES[2], IMMEDIATES[3], 0.0],
    },
];

const IMMEDIATES: [f32; 4] = [8.0, 0.0, 2.0, 3.0];

fn job(source: &str, build: &Build, draw: Draw) -> Job {
    let vertex = build.shader(if source.contains("fn vs") { "vs" } else { "plain" });
    Job::render(vertex, build.shader("fs"), draw).push_constants(&IMMEDIATES)
}

/// The pixels' coordinates, in the order that they are read back.
fn pixels() -> impl Iterator<Item = (f32, f32)> {
    (0..16u8).map(|index| (f32::from(index % 4), f32::from(index / 4)))
}

impl Scene {
    fn verify(&self, bench: &Bench, options: &Options, y_up: bool) -> Result {
        let mut draw = Draw { clear: CLEAR, y_up, ..Draw::default() };
        (self.state)(&mut draw);
        bench.each_build_with(options, &format!("{}{COVER}", self.source), |build| {
            let colors = build.run(&job(self.source, build, draw.clone()))?.color::<f32>(0);
            let mut all = pixels().zip(colors.chunks(4));
            all.try_for_each(|((x, y), color)| ensure_close(&format!("pixel ({x}, {y})"), color, &(self.pixel)(x, y)))
        })
    }
}

#[test]
fn scenes_draw_their_pixels() {
    let Some(bench) = bench() else { return };
    assert_each(SCENES, |scene| scene.name.into(), |scene| scene.verify(&bench, &Options::default(), true));
}

#[test]
fn flipping_y_in_the_shader_stands_in_for_a_flipped_viewport() {
    let Some(bench) = bench() else { return };
    SCENES[0].verify(&bench, &Options::default().flip_y(true), false).unwrap();
}

/// Draws a module with `plain` for its vertex shader.
fn draw(source: &str, draw: Draw, bind: impl Fn(Job) -> Job, verify: impl Fn(Results) -> Result) {
    let Some(bench) = bench() else { return };
    let run = |build: &Build| verify(build.run(&bind(job(source, build, draw.clone())))?);
    bench.each_build(&format!("{source}{COVER}"), run).unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn depth_is_written_and_kept_between_zero_and_one() {
    let source = "
        @fragment fn fs(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
            if at.y > 3 { discard; }
            return array(-2, 0.125, at.z + 0.25, 3)[u32(at.x)];
        }";
    let state = Draw { colors: Vec::new(), depth: Some((0.5, vk::CompareOp::ALWAYS)), ..Draw::default() };
    let expected =
        Vec::from_iter(pixels().map(|(x, y)| if y == 3.0 { 0.5 } else { [0.0, 0.125, 0.75, 1.0][x as usize] }));
    draw(source, state, |job| job, |results| ensure_close("depth", &results.depth(), &expected));
}

#[test]
fn each_location_goes_to_its_attachment() {
    let source = "
        struct Result { @location(2) signed: vec2i, @location(0) float: f32, @location(1) unsigned: vec4u }
        @fragment fn fs() -> Result { return Result(vec2(-1, 2), 0.5, vec4(3, 4, 5, 0xffffffff)); }";
    let colors = vec![vk::Format::R32_SFLOAT, vk::Format::R32G32B32A32_UINT, vk::Format::R32G32_SINT];
    draw(
        source,
        Draw { size: [1, 1], colors, ..Draw::default() },
        |job| job,
        |results| {
            let found = (results.color::<f32>(0), results.color::<u32>(1), results.color::<i32>(2));
            ensure!(found == (vec![0.5], vec![3, 4, 5, u32::MAX], vec![-1, 2]), "the attachments hold {found:?}");
            Ok(())
        },
    );
}

/// Only for Vulkan 1.1, where shc keeps the invocation going itself: lavapipe leaves a demoted one out of loops.
#[test]
fn a_discarded_invocation_still_runs_loops() -> Result {
    let Some(bench) = Bench::find(Setup::Validated, &crate::BUILDS[..1]) else { return Ok(()) };
    let source = "
        @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
            if at.x + at.y > 1.5 { discard; }
            var height = 0.0;
            for (var i = 0; i < i32(at.x) + 2 * i32(at.y); i++) { height += 3; }
            return vec4f(dpdxFine(height), dpdyFine(height), 0, 0);
        }";
    bench.each_build(&format!("{source}{COVER}"), |build| {
        let colors = build.run(&job(source, build, Draw::default()))?.color::<f32>(0);
        crate::ensure_close("the first two pixels", &colors[..8], &[3.0, 6.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    })
}

#[test]
fn a_discarded_invocation_writes_nothing_more() {
    let source = "
        struct Counts { before: atomic<u32>, after: atomic<u32>, marks: array<u32, 16> }
        @group(0) @binding(0) var<storage, read_write> counts: Counts;
        @group(0) @binding(1) var picture: texture_storage_2d<r32uint, write>;
        fn mark(at: vec2u) {
            atomicAdd(&counts.after, 1);
            counts.marks[at.y * 4 + at.x] = 1;
            textureStore(picture, at, vec4(1));
        }
        @fragment fn fs(@builtin(position) at: vec4f) {
            atomicAdd(&counts.before, 1);
            if at.x > at.y { discard; }
            mark(vec2u(at.xy));
        }";
    let picture = Texture::new::<u32>(vk::Format::R32_UINT, [4, 4], &[]);
    let bind =
        |job: Job| job.bind(0, 0, Resource::storage(&[0u32; 18])).bind(0, 1, Resource::StorageTexture(picture.clone()));
    let kept = Vec::from_iter(pixels().map(|(x, y)| u32::from(x <= y)));
    draw(source, Draw { colors: Vec::new(), ..Draw::default() }, bind, |results| {
        let (counts, texels) = (results.read::<u32>(0, 0), results.read::<u32>(0, 1));
        ensure!(
            counts[..2] == [16, 10] && counts[2..] == kept && texels == kept,
            "they wrote {counts:?} and {texels:?}"
        );
        Ok(())
    });
}
