// flags: -O0 --no-bounds-checks
// Textures and samplers are combined at each use. An external texture is a plain one. Formats have capabilities.
// contains: OpSampledImage
// contains: OpImageQuerySize
// contains: OpCapability StorageImageExtendedFormats
// contains: NonReadable
@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var video: texture_external;
@group(0) @binding(2) var filtering: sampler;
@group(0) @binding(3) var result: texture_storage_2d<rg32float, write>;
fn twice(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f {
    if uv.x > 0 { return textureSampleLevel(t, s, uv, 1); }
    return textureSampleLevel(t, s, uv, 0);
}
@fragment fn main() { let t = color; _ = twice(t, filtering, vec2f(textureDimensions(video) + textureDimensions(result))); }
