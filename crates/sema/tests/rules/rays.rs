//! Ray queries and the ray tracing pipeline.

use crate::wgpu_verdicts;

#[test]
fn queries() {
    wgpu_verdicts(
        "@group(0) @binding(0) var scene: acceleration_structure;
        @group(0) @binding(1) var scenes: binding_array<acceleration_structure<vertex_return>, 2>;
        const RAY = RayDesc(RAY_FLAG_CULL_OPAQUE, 0xff, 0, 1, vec3(0), vec3(0, 0, 1));
        @compute @workgroup_size(1) fn f() { var q: ray_query; var v: ray_query<vertex_return>; $ }",
        "
        let p = &q; rayQueryInitialize(p, scene, RAY); while rayQueryProceed(p) { rayQueryConfirmIntersection(p); } => ok
        let m: mat4x3f = rayQueryGetCommittedIntersection(&q).world_to_object; const_assert RAY.flags == 0x40; => ok
        rayQueryInitialize(&v, scenes[1], RAY); let a: array<vec3f, 3> = getCandidateHitVertexPositions(&v); => ok
        rayQueryInitialize(&v, scene, RAY); => type-mismatch: vertex_return
        _ = getCommittedHitVertexPositions(&q); => no-overload: `ray_query<vertex_return>`
        rayQueryInitialize(&q, scene, RayIntersection()); => no-overload: `RayDesc`
        _ = RAY.t_min; => unknown-member
        rayQueryProceed(q); => invalid-access
        q = 1; => invalid-access
        var copy = ray_query(); => invalid-type
        var list: array<ray_query, 2>; => invalid-type
        var other: ray_query<opaque>; => invalid-attribute
        if rayQueryProceed(&q) { workgroupBarrier(); } => warning barrier-uniformity
        ",
    );
    wgpu_verdicts(
        "$",
        "
        fn f(scene: acceleration_structure) { let same = scene; } => ok
        fn f(q: ptr<function, ray_query>) {} => invalid-type
        fn f(q: ray_query) {} => invalid-type
        var<private> q: ray_query; => invalid-type: inside a function
        var<private> scene: acceleration_structure; => invalid-type
        ",
    );
}

#[test]
fn pipelines() {
    wgpu_verdicts(
        "@group(0) @binding(0) var scene: acceleration_structure;
        var<ray_payload> outgoing: vec4f;
        var<incoming_ray_payload> incoming: array<f32, 2>;
        var<incoming_ray_payload> other: u32;
        fn trace() { traceRay(scene, RayDesc(), &outgoing); }
        $",
        "
        @ray_generation fn f(@builtin(ray_invocation_id) id: vec3u) { trace(); } => ok
        @closest_hit @incoming_payload(incoming) fn f(@builtin(object_to_world) m: mat4x3f) { traceRay(scene, RayDesc(), &incoming); } => ok
        @ray_generation fn f() { var h: hit_object; hitObjectRecordEmpty(&h); reorderThread(&h, 1, 1); reorderThread(1, 1); } => ok
        @miss fn f() {} => invalid-attribute: needs `@incoming_payload`
        @ray_generation @incoming_payload(incoming) fn f() {} => invalid-attribute
        @miss @incoming_payload(outgoing) fn f() {} => invalid-attribute: must name
        @miss @incoming_payload(incoming) fn f() { other = 1; } => invalid-interface: not its `@incoming_payload`
        @miss @incoming_payload(incoming) fn f(@builtin(hit_kind) k: u32) {} => invalid-interface
        @ray_generation fn f(@location(0) a: f32) {} => invalid-interface
        @ray_generation fn f() { other = 1; } => wrong-stage
        @any_hit @incoming_payload(incoming) fn f() { trace(); } => wrong-stage: an any_hit shader
        @miss @incoming_payload(incoming) fn f() { reorderThread(1, 1); } => wrong-stage
        fn f() { traceRay(scene, RayDesc(), &incoming[0]); } => invalid-access: whole variable
        fn f() { var a = 1; traceRay(scene, RayDesc(), &a); } => no-overload
        @fragment fn f() { var h: hit_object; } => wrong-stage: `hit_object`
        var<ray_payload> a: atomic<u32>; => invalid-type
        ",
    );
}
