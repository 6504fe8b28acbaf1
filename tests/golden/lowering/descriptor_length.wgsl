// flags: -O0 --emit ir --binding-count 0:0=200
// The length of a buffer that a varying index chose is asked with a loop's counter. A uniform index needs no loop.
// contains: call shc_length
// contains: , 199u
enable wgpu_binding_array;
struct List { items: array<u32> }
@group(0) @binding(0) var<storage> lists: binding_array<List>;
var<immediate> chosen: u32;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) u32 {
    return arrayLength(&lists[i].items) + arrayLength(&lists[chosen].items);
}
