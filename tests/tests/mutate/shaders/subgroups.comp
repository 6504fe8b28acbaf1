#version 450
// Results that depend on exactly which invocations are active together.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };

uint tally(uint value, bool vote) {
    return subgroupAdd(value) ^ subgroupBallot(vote).x;
}

void main() {
    uint id = gl_GlobalInvocationID.x, value = data[id];
    for (uint round = 0; round < 2 + id % 3; round++) {
        if ((id + round) % 2 == 0) value += tally(value, true);
        else value = subgroupExclusiveAdd(value);
        value += tally(id, mix(false, value > 40, round > 0));
    }
    data[id] = value + subgroupBroadcastFirst(value);
}
