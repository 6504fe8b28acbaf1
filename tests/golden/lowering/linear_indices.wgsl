// flags: -O0 --emit ir
// The linear indices come from the ids and the number of workgroups.
// contains: input.num_workgroups
// contains: input.workgroup_id
// contains: input.global_invocation_id
@compute @workgroup_size(2, 3, 5)
fn main(@builtin(global_invocation_index) invocation: u32, @builtin(workgroup_index) group: u32) {}
