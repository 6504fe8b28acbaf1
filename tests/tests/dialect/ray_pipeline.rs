//! The stages of a ray tracing pipeline.

use shc_tests::Result;
use shc_tests::builds::Build;
use shc_tests::gpu::{Job, RayShaders, Resource};

use crate::scene::{self, DIRECTION, RAYS};
use crate::{FROM_1_2, each_build_watched, ensure_near};

const STAGES: &str = "
    struct Report { rows: array<vec4f, 5>, candidates: f32 }
    var<ray_payload> sent: Report;
    var<incoming_ray_payload> received: Report;
    var<immediate> tmin: f32;
    @group(0) @binding(1) var<storage, read_write> out: array<Report>;

    @ray_generation
    fn generation(@builtin(ray_invocation_id) id: vec3u, @builtin(num_ray_invocations) size: vec3u) {
        let i = id.y * size.x + id.x;
        sent = Report();
        traceRay(scene, RayDesc(RAY_FLAG_NONE, 3, tmin, 100.0, origin(i), DIRECTION), &sent);
        out[i] = sent;
    }

    @miss @incoming_payload(received)
    fn miss(@builtin(world_ray_origin) origin: vec3f, @builtin(world_ray_direction) direction: vec3f, @builtin(ray_t_min) t: f32) {
        received.rows[0] = vec4(origin + direction, t);
    }

    @any_hit @incoming_payload(received)
    fn any_hit(@builtin(ray_t_current_max) t: f32) {
        received.candidates = select(min(received.candidates, t), t, received.candidates == 0);
    }

    @closest_hit @incoming_payload(received)
    fn closest_hit(
        @builtin(ray_t_current_max) t: f32, @builtin(instance_custom_data) data: u32, @builtin(hit_kind) kind: u32,
        @builtin(instance_index) instance: u32, @builtin(geometry_index) geometry: u32, @builtin(primitive_index) primitive: u32,
        @builtin(hit_barycentrics) weights: vec2f,
        @builtin(object_ray_origin) origin: vec3f, @builtin(object_ray_direction) direction: vec3f,
        @builtin(object_to_world) to_world: mat4x3f, @builtin(world_to_object) to_object: mat4x3f,
    ) {
        received.rows[1] = vec4(t, f32(instance), f32(geometry), f32(primitive));
        received.rows[2] = vec4(weights, f32(data), f32(kind));
        received.rows[3] = vec4(origin, direction.z);
        received.rows[4] = vec4(to_world[3], to_object[1].y);
    }";

/// The floats in a `Report`, with its padding.
const REPORT: usize = 24;

fn trace(build: &Build, tmin: f32) -> Result<Vec<f32>> {
    let [generation, miss, closest_hit, any_hit] =
        ["generation", "miss", "closest_hit", "any_hit"].map(|name| build.shader(name));
    let job = Job::trace(RayShaders { generation, miss, closest_hit, any_hit }, [4, 4, 1]).push_constants(&[tmin]);
    let job = job.bind(0, 0, Resource::Scene(scene::instances())).bind(0, 1, Resource::storage(&[0f32; RAYS * REPORT]));
    Ok(build.run(&job)?.read(0, 1))
}

fn report(ray: usize) -> Vec<f32> {
    let origin = scene::origin(ray);
    let mut report = match scene::crossings(ray, 3).first() {
        None => vec![origin[0], origin[1], origin[2] + DIRECTION[2], 0.5],
        Some(hit) => {
            let kind = if hit.is_front { 0xfe } else { 0xff };
            let rows: [&[f32]; 9] = [
                &[0.0; 4],
                &[hit.t],
                &hit.indices.map(|index| index as f32),
                &hit.barycentrics,
                &[hit.custom_data as f32, kind as f32],
                &hit.to_object(origin),
                &[DIRECTION[2] / hit.scale],
                &hit.translation,
                // In this scene no translucent triangle lies behind an opaque one.
                &[hit.scale.recip(), if hit.is_opaque { 0.0 } else { hit.t }],
            ];
            rows.concat()
        }
    };
    report.resize(REPORT, 0.0);
    report
}

#[test]
fn each_stage_sees_its_ray_and_its_hit() -> Result {
    each_build_watched(FROM_1_2, &format!("enable primitive_index; {}{STAGES}", scene::WGSL), |build| {
        for (ray, found) in trace(build, 0.5)?.chunks(REPORT).enumerate() {
            ensure_near(&format!("ray {ray}"), found, &report(ray))?;
        }
        ensure_near("what an invalid ray reports", &trace(build, -1.0)?, &[0.0; RAYS * REPORT])
    })
}
