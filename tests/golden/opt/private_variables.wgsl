// flags: --emit ir
// A private variable of one entry point becomes a value, one that is never written becomes its
// initializer, and one that is never read loses its stores.
// contains: iadd.u32 %1, 3u
// lacks: load @
// lacks: store @
// lacks: access @unread
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
var<private> own: u32;
var<private> fixed = 3u;
var<private> unread: array<u32, 4>;
@compute @workgroup_size(1)
fn main() {
    own = data[0];
    unread[own] = 1;
    data[1] = own + fixed;
}
