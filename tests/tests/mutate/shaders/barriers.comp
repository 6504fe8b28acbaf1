#version 450
// A prefix sum: each round reads what other invocations wrote before the last barrier.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint sums[32];

uint exchange(uint value, uint distance) {
    uint id = gl_LocalInvocationIndex;
    sums[id] = value;
    barrier();
    uint other = sums[(id - distance) & 31];
    barrier();
    return mix(0u, other, id >= distance);
}

void main() {
    uint total = data[gl_GlobalInvocationID.x];
    for (uint distance = 1; distance < 32; distance *= 2) {
        total += exchange(total, distance);
        if (total % 3 == 0) total += 1;
    }
    data[gl_GlobalInvocationID.x] = total;
}
