// flags: -O0 --emit ir
// A phony assignment keeps its calls, and a resource that it names stays in the module's interface.
// contains: call effect
// contains: global @named
@group(0) @binding(0) var<storage, read_write> written: u32;
@group(0) @binding(1) var named: sampler;
fn effect() -> u32 { written = 1; return 2; }
@compute @workgroup_size(1) fn main() { _ = effect(); _ = named; }
