#version 450
// Loops, switches, calls and selects whose paths differ between invocations.
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint data[]; };

struct State { uint sum; uvec2 pair; };

uint collatz(uint n, uint limit, bool doubled) {
    uint steps = 0;
    while (true) {
        if (n <= 1 || steps >= limit) break;
        n = (n & 1) == 0 ? n / 2 : 3 * n + 1;
        steps += doubled ? 2 : 1;
    }
    return steps;
}

void advance(inout State state, uint kind, int amount) {
    switch (kind % 5) {
        case 0: state.sum += amount;
        case 1: state.pair = state.pair.yx * 3 + 1; break;
        case 2: if (amount > 3) return; state.sum ^= 0x55; break;
        default: state.sum = state.sum * 7 - state.pair.x;
    }
    state.pair.y += kind;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    State state = State(data[id], uvec2(id, gl_NumWorkGroups.x));
    uint history[4] = uint[](1, 2, 3, 4);
    for (int i = 0; i < 9; i++, history[i & 3] += state.sum) {
        if ((id + i) % 4 == 0) continue;
        int j = 0;
        do {
            switch ((id ^ j) & 3) {
                case 1: continue;
                case 2: state.sum += collatz(id + i, 20, j > 0); break;
            }
            advance(state, id + j, i);
        } while (++j < i % 3);
        if (state.sum % 13 == 0 && i > 4) break;
    }
    float scaled = mix(float(id), 0.5 * float(state.pair.x & 255), id > 7);
    data[id] = state.sum + state.pair.x * state.pair.y + history[id & 3] + uint(max(scaled, 2.0));
}
