// flags: --emit ir --no-loop-bounding
// In the usual loop, with a ray that is known to be valid, nothing of the tracking is left.
// lacks: : bool = phi
// lacks: = var false
// lacks: object_to_world
enable wgpu_ray_query;
@group(0) @binding(0) var scene: acceleration_structure;
@fragment fn main() -> @location(0) f32 {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 0xff, 0.1, 100, vec3(0), vec3(0, 0, 1)));
    while rayQueryProceed(&query) {
        rayQueryConfirmIntersection(&query);
    }
    return rayQueryGetCommittedIntersection(&query).t;
}
