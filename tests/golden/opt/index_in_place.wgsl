// flags: --emit ir
// Read-only data that is passed or copied, and then indexed, is read where it lies. Push constants are still copied.
// contains: access @lights.0, 0u, 0u, %
// lacks: ptr<function, Lights>
// contains: ptr<function, Given> = var
struct Lights { colours: array<vec4f, 64> }
struct Given { scales: mat4x4f }
@group(0) @binding(0) var<uniform> lights: Lights;
var<immediate> given: Given;

fn red(all: Lights, index: u32) -> f32 {
    if index == 9 { return 0; }
    return all.colours[index][index % 4];
}

@fragment
fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    var copy = lights;
    var pushed = given;
    return copy.colours[i] * pushed.scales[i] * red(lights, i) * red(lights, i + 1);
}
