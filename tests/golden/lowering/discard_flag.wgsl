// flags: -O0 --emit ir
// With a derivative after it, a discard sets a flag that guards every write, and the invocation ends last.
// contains: store @shc_discarded.3, true
// contains: kill
// lacks: demote
@group(0) @binding(0) var<storage, read_write> plain: f32;
@group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;
@group(0) @binding(2) var image: texture_storage_1d<r32uint, write>;
fn record(x: f32) { plain = x; textureStore(image, 0, vec4(atomicAdd(&counter, 1))); }
@fragment fn main(@location(0) x: f32) { if x > 0 { discard; } record(dpdx(x)); }
