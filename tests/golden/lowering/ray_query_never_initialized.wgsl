// flags: --emit ir
// A query that was never initialized gives zeros, and no instruction touches it.
// lacks: ray.
enable wgpu_ray_query;
@fragment fn main() -> @location(0) f32 {
    var query: ray_query;
    let found = rayQueryProceed(&query);
    rayQueryGenerateIntersection(&query, 1);
    rayQueryTerminate(&query);
    return f32(found) + rayQueryGetCandidateIntersection(&query).t + rayQueryGetCommittedIntersection(&query).t;
}
