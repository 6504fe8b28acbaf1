// flags: check
// Two variables may share a binding as long as no entry point uses both.
@group(0) @binding(0) var<storage, read_write> floats: array<f32>;
@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(1) fn apart() { floats[0] = 1.0; }
@compute @workgroup_size(1) fn together() { floats[0] = f32(words[1]); }
