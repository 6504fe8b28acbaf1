// flags: --emit ir
// This buffer has 24 bytes, so a load of all of its second word would pass the end of the binding.
// contains: ptr<uniform, vec2<u32>> = access @weights.0, 0u, 1u
// lacks: access @weights.0, 0u, 0u, 1u
@group(0) @binding(0) var<uniform> weights: array<f32, 6>;
@fragment
fn main() -> @location(0) vec2f {
    return vec2(weights[0] + weights[1], weights[4] + weights[5]);
}
