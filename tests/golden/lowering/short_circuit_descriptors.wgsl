// flags: -O0 --binding-count 8 --emit ir
// The left side may be all that keeps the right from a descriptor that is not bound.
// lacks: = and
enable wgpu_binding_array;
struct Light { power: f32 }
struct List { items: array<u32> }
@group(0) @binding(0) var<uniform> lights: binding_array<Light>;
@group(0) @binding(1) var<storage> lists: binding_array<List, 8>;
var<immediate> bound: u32;
@fragment fn main(@location(0) @interpolate(flat) i: u32) {
    _ = i < bound && lights[i].power > 0;
    _ = bound > 5 && arrayLength(&lists[5].items) > 1;
    let light = &lights[i];
    _ = i < bound && light.power > 0;
}
