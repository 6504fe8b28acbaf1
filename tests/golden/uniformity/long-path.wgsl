// flags: check
// A long path is shown by its two ends.
// contains: 3 of the 13 steps are left out
fn wait(n: u32) {
    var i = 0u;
    loop {
        workgroupBarrier();
        continuing {
            i++;
            break if i >= n;
        }
    }
}

fn third(n: u32) { let m = n + 1; wait(m); }
fn second(n: u32) { let m = n + 1; third(m); }
fn first(n: u32) { let m = n + 1; second(m); }

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_id) id: vec3u) {
    let a = id.x;
    let b = a / 2;
    let c = b / 2;
    let d = c / 2;
    first(d);
}
