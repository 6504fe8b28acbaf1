// flags: --emit ir
// A table of three corners needs no memory and no clamp, and a fragment's position needs no clamp to become a texel.
// lacks: = access
// lacks: umin.u32 %0
// lacks: fclamp
@vertex
fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[i], 0, 1);
}

@fragment
fn texel(@builtin(position) position: vec4f) -> @location(0) vec2i {
    return vec2i(position.xy * 0.5);
}
