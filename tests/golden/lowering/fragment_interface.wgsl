// flags: -O0
// Integer inputs are flat, the sample mask is an array, and depth is clamped and declared.
// The shader runs for each sample, so its position is moved to the centre of the pixel.
// contains: BuiltIn FragCoord
// contains: Floor
// contains: Flat
// contains: OpTypeArray
// contains: DepthReplacing
// contains: DepthGreater
// contains: NClamp
// contains: Index 1
// contains: OpCapability SampleRateShading
// contains: OpCapability DerivativeControl
enable dual_source_blending;
struct Out {
    @location(0) @blend_src(0) color: f32,
    @location(0) @blend_src(1) weight: f32,
    @builtin(frag_depth, greater) depth: f32,
    @builtin(sample_mask) mask: u32,
}
@fragment fn main(@builtin(position) at: vec4f, @builtin(sample_index) index: u32, @builtin(sample_mask) mask: u32) -> Out {
    return Out(dpdxFine(at.x), 1, at.z, mask);
}
