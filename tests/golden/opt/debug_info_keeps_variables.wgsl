// flags: --emit ir -g
// A debugger needs the functions and variables of the source.
// contains: call tiny
// contains: = var
// lacks: iadd
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
fn tiny(x: u32) -> u32 { return x + 0; }
@compute @workgroup_size(1)
fn main() {
    var x = data[0];
    data[1] = tiny(x);
}
