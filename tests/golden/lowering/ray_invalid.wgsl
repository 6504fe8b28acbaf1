// flags: --emit ir --target vulkan1.2
// Each of these rays breaks a rule of Vulkan, and is not traced.
// lacks: ray.trace
enable wgpu_ray_tracing_pipeline;
@group(0) @binding(0) var scene: acceleration_structure;
var<ray_payload> payload: u32;
@ray_generation fn main() {
    let up = vec3f(0, 1, 0);
    traceRay(scene, RayDesc(0, 0xff, -1, 1, up, up), &payload);
    traceRay(scene, RayDesc(0, 0xff, 2, 1, up, up), &payload);
    traceRay(scene, RayDesc(RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_CULL_NO_OPAQUE, 0xff, 0, 1, up, up), &payload);
    traceRay(scene, RayDesc(RAY_FLAG_CULL_BACK_FACING | RAY_FLAG_CULL_FRONT_FACING, 0xff, 0, 1, up, up), &payload);
    traceRay(scene, RayDesc(RAY_FLAG_SKIP_TRIANGLES | RAY_FLAG_SKIP_AABBS, 0xff, 0, 1, up, up), &payload);
}
