// Repeatedly squares numbers of sixteen 13-bit limbs, held in arrays that are passed by pointer.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const LIMBS = 16u;
const BITS = 13u;

struct Number { limbs: array<u32, LIMBS> }

fn carry(number: ptr<function, Number>) {
    var rest = 0u;
    for (var i = 0u; i < LIMBS; i++) {
        rest += number.limbs[i];
        number.limbs[i] = rest % (1 << BITS);
        rest >>= BITS;
    }
}

fn multiply(a: ptr<function, Number>, b: ptr<function, Number>) -> Number {
    var product: Number;
    for (var i = 0u; i < LIMBS; i++) {
        for (var j = 0u; i + j < LIMBS; j++) {
            product.limbs[i + j] += a.limbs[i] * b.limbs[j];
        }
    }
    carry(&product);
    return product;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var number: Number;
    for (var i = 0u; i < LIMBS; i++) {
        number.limbs[i] = (input[(id.x + i) & 0xffff] >> 4) | 1;
    }
    carry(&number);
    for (var turn = 0; turn < 4; turn++) {
        number = multiply(&number, &number);
    }
    output[id.x] = number.limbs[input[id.x] % LIMBS];
}
