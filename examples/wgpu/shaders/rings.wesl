import package::grid::{Grid, offset_from_centre};
import package::palette::shade;

override RING_WIDTH: i32 = 1;

// The bindings are sparse, and the layout has an entry between these two that no shader uses.
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(7) var<storage> hole: i32;
var<immediate> shift: i32;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(f32(vertex & 1) * 4 - 1, f32(vertex & 2) * 2 - 1, 0, 1);
}

@fragment
fn rings(@builtin(position) position: vec4f) -> @location(0) i32 {
    let offset = offset_from_centre(grid, position.xy);
    let distance = abs(offset.x) + abs(offset.y);
    if distance < hole {
        discard;
    }
    // The dividend is often negative, and its quotient and remainder round towards zero.
    return shade((distance + shift) / RING_WIDTH % 3);
}
