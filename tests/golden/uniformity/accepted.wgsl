// flags: check
// Each of these is close to a failure, and is valid.
var<private> mine: u32;
var<workgroup> flag: u32;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var image: texture_storage_2d<r32uint, read_write>;
var<immediate> steps: u32;

fn clear(p: ptr<function, u32>) { *p = 0; }
fn first(a: u32, b: u32) -> u32 { return a; }

@compute @workgroup_size(8)
fn main(@builtin(workgroup_id) group: vec3u) {
    // Invocations are together again after a statement that none can leave early.
    for (var i = 0u; i < mine; i++) {
        if data[i] == 0 { break; }
    }
    workgroupBarrier();

    // A whole assignment replaces what was there, through a `let` or a call too.
    var a = mine;
    var b = mine;
    let p = &a;
    *p = group.x;
    clear(&b);
    if a + b > first(steps, mine) { workgroupBarrier(); }

    if arrayLength(&data) + textureDimensions(image).x > workgroupUniformLoad(&flag) { workgroupBarrier(); }

    // Nothing reaches the assignment or the inner barrier.
    loop {
        break;
        continuing {
            a = mine;
            if mine > 0 { workgroupBarrier(); }
        }
    }
    if a > 0 { workgroupBarrier(); }
}
