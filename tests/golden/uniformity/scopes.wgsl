// flags: check
// What a subgroup agrees on is enough for a subgroup operation, but not for a barrier.
enable subgroups;

struct Ids {
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_invocation_id) lane: u32,
}

@compute @workgroup_size(64)
fn main(@builtin(subgroup_id) subgroup: u32, ids: Ids) {
    if subgroup == subgroupMax(1u) {
        _ = subgroupElect();
        workgroupBarrier();
    }
    _ = subgroupShuffleXor(ids.lane, subgroup);
    _ = subgroupShuffleUp(1, ids.group.x);
}
