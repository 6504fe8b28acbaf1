//! Swizzles as the target of an assignment.

use crate::verdicts;

#[test]
fn assignment() {
    verdicts(
        "requires swizzle_assignment;
        @group(0) @binding(0) var<uniform> u: vec4f;
        @group(0) @binding(1) var<storage> r: vec4f;
        fn f(p: ptr<function, vec3f>, value: vec4f, i: i32) { var v = vec4f(); const c = vec2f(); let l = v; $ }",
        "
        v.zx = vec2(1, 2); v.wzyx = v; v.rgb *= 2; v.yz += v.zy; => ok
        p.xz = vec2f(); (*p).zyx -= v.xyz; (v.xy).yx = c; => ok
        v.yz.y = 1; v.zy[1] = 1; v.zyx[i] += 1; v.xx.x = 1; v.xxy.zx = c; v.xy *= mat2x2f(); => ok
        v.xx = c; => invalid-access: `x` twice
        v.zy.xx += c; => invalid-access: `z` twice
        v.xy = v.xyz; => type-mismatch
        v.xy = vec2i(); => type-mismatch
        v.xy = 1.0; => type-mismatch
        v.xy++; => type-mismatch
        p.xw = c; => unknown-member
        v.xg = c; => unknown-member
        v.xy.z = 1; => unknown-member
        v.xy[2] = 1; => out-of-range
        _ = &v.xy; => invalid-access: a swizzle has no address
        _ = &v.xy.x; => invalid-access: component has no address
        u.xy = c; => invalid-access: read-only `uniform`
        r.xy.x = 1; => invalid-access: read-only storage
        c.yx = c; => invalid-access: a `const`
        l.xy = c; => invalid-access: a `let`
        value.xy = c; => invalid-access: a parameter
        ",
    );
}

#[test]
fn only_a_swizzle_of_a_whole_variable_makes_it_uniform_again() {
    verdicts(
        "fn all_of(p: ptr<function, vec3u>) { p.zyx = vec3u(); }
        fn some_of(p: ptr<function, vec3u>) { p.zy = vec2u(); }
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_id) id: vec3u) {
            var v = id; var same = vec3u(); var list = array(id);
            $
            if v.x == 0 { workgroupBarrier(); }
        }",
        "
        v.zxy = same; => ok
        v.zyx.yxz = same; => ok
        let p = &v; p.xyz = same; => ok
        all_of(&v); => ok
        same.xy = vec2u(1); v = same; => ok
        v.xy = same.xy; => barrier-uniformity
        v.xy = same.xy; v.yz = same.xy; => barrier-uniformity
        v.zxy += same; => barrier-uniformity
        some_of(&v); => barrier-uniformity
        list[0].xyz = same; v = list[0]; => barrier-uniformity
        same.yz = id.xy; v = same; => barrier-uniformity
        same.zy[id.x] = 1; v = same; => barrier-uniformity
        if id.x == 0 { same.xyz = vec3u(1); } v = same; => barrier-uniformity
        v = same; for (var i = 0; i < 2; i++) { v = same; same.xy = id.xy; } => barrier-uniformity
        ",
    );
}
