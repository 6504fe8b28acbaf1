// flags: --emit ir
// Only the used part of a read-only value is loaded, but a vector in a uniform buffer is loaded whole.
// contains: access @view.0, 0u, 2u
// lacks: access @view.0, 0u, 1u, 2u
// lacks: : View = load
struct View { colour: vec4f, depth: vec4f, layer: i32 }
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> out: u32;
@fragment
fn main() -> @location(0) vec2f {
    let copy = view;
    out = u32(copy.layer + 1);
    return vec2(view.colour.x * view.colour.y, view.depth.z);
}
