// A coloured triangle that needs no vertex buffer.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    const corners = array(vec2f(0.0, 0.6), vec2f(-0.6, -0.5), vec2f(0.6, -0.5));
    const colors = array(vec3f(1, 0, 0), vec3f(0, 1, 0), vec3f(0, 0, 1));
    return Varyings(vec4f(corners[index], 0, 1), colors[index]);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color, 1);
}
