// Greatest common divisors and digit sums, whose divisors are known only at run time.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

fn greatest_common_divisor(first: u32, second: u32) -> u32 {
    var pair = vec2(first, second);
    while pair.y != 0 {
        pair = vec2(pair.y, pair.x % pair.y);
    }
    return pair.x;
}

fn digit_sum(number: i32, base: i32) -> i32 {
    var sum = 0;
    for (var rest = number; rest != 0; rest /= base) {
        sum += rest % base;
    }
    return sum;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var total = 0u;
    for (var i = 0u; i < 8; i++) {
        let other = input[(id.x + i + 1) & 0xffff];
        total += greatest_common_divisor(input[id.x], other);
        total += u32(digit_sum(i32(other), i32(input[i] | 2) % 16 + 18));
    }
    output[id.x] = total;
}
