// flags: -O0 --emit ir
// A value with padding is stored in pieces, by a loop if it is a long array.
// contains: ptr<storage, vec3<f32>, read_write> = access @matrix
// contains: ptr<storage, u32, read_write> = access @padded
// contains: fn shc_store
// contains: loop 0u
struct Padded { a: u32, b: vec2u }
@group(0) @binding(0) var<storage, read_write> padded: Padded;
@group(0) @binding(1) var<storage, read_write> matrix: mat2x3f;
@group(0) @binding(2) var<storage, read_write> long: array<vec3f, 1000>;
@compute @workgroup_size(1) fn main() { padded = Padded(); matrix = mat2x3f(); long = array<vec3f, 1000>(); }
