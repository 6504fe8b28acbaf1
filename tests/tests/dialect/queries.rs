//! Ray queries against a built acceleration structure.

use shc_tests::Result;
use shc_tests::builds::Build;
use shc_tests::gpu::{Job, Resource};

use crate::scene::{self, BOXES, Crossing, RAYS};
use crate::{FROM_1_1, each_build, each_build_watched, ensure_equal, ensure_near};

const FORCE_OPAQUE: u32 = 0x1;
const CULL_BACK_FACING: u32 = 0x10;
const CULL_OPAQUE: u32 = 0x40;

/// The shaders fill a row of `out` for each ray. `Settings` are the start of a `RayDesc`.
const PRELUDE: &str = "
    struct Settings { flags: u32, mask: u32, tmin: f32, tmax: f32 }
    var<immediate> settings: Settings;
    @group(0) @binding(1) var<storage, read_write> out: array<array<vec4f, 4>>;
    fn ray(i: u32) -> RayDesc {
        return RayDesc(settings.flags, settings.mask, settings.tmin, settings.tmax, origin(i), DIRECTION);
    }";
const MAIN: &str = "@compute @workgroup_size(16) fn main(@builtin(local_invocation_index) i: u32)";

type Settings = (u32, u32, [f32; 2]);

fn job(build: &Build, (flags, mask, [tmin, tmax]): Settings) -> Job {
    let job = build.main().push_constants(&[flags, mask, tmin.to_bits(), tmax.to_bits()]);
    job.bind(0, 0, Resource::Scene(scene::instances())).bind(0, 1, Resource::storage(&[0f32; RAYS * 16]))
}

fn verify(build: &Build, job: &Job, row: impl Fn(usize) -> Vec<f32>) -> Result {
    let found = build.run(job)?.read::<f32>(0, 1);
    found.chunks(16).enumerate().try_for_each(|(ray, found)| {
        let mut expected = row(ray);
        expected.resize(16, 0.0);
        ensure_near(&format!("ray {ray}"), found, &expected)
    })
}

/// The nearest crossing, for a shader that confirms only those candidates that are the second of their geometry.
fn nearest(ray: usize, (flags, mask, [tmin, tmax]): Settings) -> Option<Crossing> {
    scene::crossings(ray, mask).into_iter().find(|hit| {
        let is_culled = flags == CULL_BACK_FACING && !hit.is_front || flags == CULL_OPAQUE && hit.is_opaque;
        let is_accepted = hit.is_opaque || flags == FORCE_OPAQUE || hit.indices[2] == 1;
        tmin < hit.t && hit.t < tmax && is_accepted && !is_culled
    })
}

#[test]
fn a_query_finds_the_nearest_hit() -> Result {
    let source = format!(
        "{scene} {PRELUDE} {MAIN} {{
            var query: ray_query;
            rayQueryInitialize(&query, scene, ray(i));
            while rayQueryProceed(&query) {{
                let candidate = rayQueryGetCandidateIntersection(&query);
                if candidate.kind == RAY_QUERY_INTERSECTION_AABB && i == 3 {{
                    rayQueryGenerateIntersection(&query, 1.5);
                }} else if candidate.kind == RAY_QUERY_INTERSECTION_TRIANGLE && candidate.primitive_index == 1 {{
                    rayQueryConfirmIntersection(&query);
                }}
            }}
            let hit = rayQueryGetCommittedIntersection(&query);
            out[i][0] = vec4f(f32(hit.kind), hit.t, f32(hit.instance_custom_data), f32(hit.instance_index));
            out[i][1] = vec4f(f32(hit.geometry_index), f32(hit.primitive_index), hit.barycentrics);
            out[i][2] = vec4f(hit.world_to_object * vec4(origin(i), 1), f32(hit.front_face));
            out[i][3] = vec4f(hit.object_to_world[3], hit.object_to_world[1].y);
        }}",
        scene = scene::WGSL
    );
    let far = [0.0, 100.0];
    let all_settings = [
        (0, 0xff, far),
        (FORCE_OPAQUE, 3, far),
        (CULL_BACK_FACING, 3, far),
        (CULL_OPAQUE, 3, far),
        (0, 1, [4.5, 100.0]),
        (0, 3, [0.0, 6.0]),
    ];
    each_build(&source, |build| {
        all_settings.iter().try_for_each(|&settings| {
            verify(build, &job(build, settings), |ray| match nearest(ray, settings) {
                _ if ray == 3 && settings.1 & BOXES != 0 => {
                    [&[2.0, 1.5, 5.0, 2.0], &[0.0; 4][..], &scene::origin(ray), &[0.0, 0.0, 0.0, 0.0, 1.0]].concat()
                }
                Some(hit) => {
                    let head =
                        [&[1.0, hit.t, hit.custom_data as f32][..], &hit.indices.map(|index| index as f32)].concat();
                    let seen = hit.to_object(scene::origin(ray));
                    [&head[..], &hit.barycentrics, &seen, &[hit.is_front.into()], &hit.translation, &[hit.scale]]
                        .concat()
                }
                None => Vec::new(),
            })
            .map_err(|failure| format!("with {settings:?}: {failure}").into())
        })
    })
}

#[test]
fn a_query_returns_vertices_from_an_array_of_scenes() -> Result {
    let source = format!(
        "{scene} {PRELUDE}
        @group(0) @binding(2) var scenes: binding_array<acceleration_structure<vertex_return>, 2>;
        {MAIN} {{
            var query: ray_query<vertex_return>;
            // The last index is out of range, and is clamped.
            rayQueryInitialize(&query, scenes[i % 3], ray(i));
            while rayQueryProceed(&query) {{
                out[i][3].x += getCandidateHitVertexPositions(&query)[1].z;
            }}
            let corners = getCommittedHitVertexPositions(&query);
            for (var k = 0; k < 3; k++) {{ out[i][k] = vec4f(corners[k], 0); }}
        }}",
        scene = scene::WGSL
    );
    let scenes = [0, 1].map(|index| Resource::Scene(vec![scene::instances().remove(index)]));
    each_build(&source, |build| {
        verify(build, &job(build, (0, 3, [0.0, 100.0])).bind_array(0, 2, scenes.to_vec()), |ray| {
            let crossings = scene::crossings(ray, if ray % 3 == 0 { 1 } else { 2 });
            let corners = crossings.iter().find(|hit| hit.is_opaque).map_or([[0.0; 3]; 3], |hit| hit.corners);
            let depths = crossings.iter().filter(|hit| !hit.is_opaque).map(|hit| hit.corners[1][2]);
            corners.iter().flat_map(|&[x, y, z]| [x, y, z, 0.0]).chain([depths.sum()]).collect()
        })
    })
}

/// Each misuse is dropped or gives zeros. The instrumented layer objects if an invalid ray reaches the driver.
#[test]
fn misuse_is_defined() -> Result {
    let source = format!(
        "{scene} {PRELUDE} {MAIN} {{
            var query: ray_query;
            let early = rayQueryProceed(&query);
            rayQueryConfirmIntersection(&query);
            rayQueryGenerateIntersection(&query, 1.0);
            rayQueryTerminate(&query);
            out[i][0] = vec4f(f32(early), rayQueryGetCommittedIntersection(&query).t, rayQueryGetCandidateIntersection(&query).t, 1);

            rayQueryInitialize(&query, scene, ray(i));
            while rayQueryProceed(&query) {{}}
            let late = rayQueryProceed(&query);
            rayQueryConfirmIntersection(&query);
            out[i][1] = vec4f(f32(late), rayQueryGetCommittedIntersection(&query).t, rayQueryGetCandidateIntersection(&query).t, 1);
        }}",
        scene = scene::WGSL
    );
    let (valid, far) = ((FORCE_OPAQUE, 3, [0.0, 100.0]), [0.0, 100.0]);
    let invalid = [
        (0, 3, [-1.0, 100.0]),
        (0, 3, [9.0, 1.0]),
        (0, 3, [0.0, f32::NAN]),
        (0x3, 3, far),
        (0x30, 3, far),
        (0x300, 3, far),
    ];
    let row = |t| vec![0.0, 0.0, 0.0, 1.0, 0.0, t, 0.0, 1.0];
    each_build_watched(FROM_1_1, &source, |build| {
        verify(build, &job(build, valid), |ray| row(nearest(ray, valid).map_or(0.0, |hit| hit.t)))?;
        invalid.iter().try_for_each(|&settings| {
            verify(build, &job(build, settings), |_| row(0.0))
                .map_err(|failure| format!("{settings:?}: {failure}").into())
        })
    })
}

/// The tests above would pass on a scene that no ray hits.
#[test]
fn the_rays_meet_every_triangle_and_some_meet_none() -> Result {
    let mut met = Vec::from_iter((0..RAYS).map(|ray| scene::crossings(ray, 3).first().map(|hit| hit.indices)));
    met.sort();
    met.dedup();
    ensure_equal("met", &met, &[None, Some([0, 0, 0]), Some([0, 1, 0]), Some([0, 1, 1]), Some([1, 0, 0])])
}
