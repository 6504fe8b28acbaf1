// An unused sample index still makes the shader run for each sample.
// contains: BuiltIn SampleId
@fragment fn main(@builtin(sample_index) index: u32) -> @location(0) f32 { return 1; }
