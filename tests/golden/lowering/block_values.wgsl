// flags: -O0 --emit ir
// A structure that is also the type of a value is wrapped, so that no value is a Block.
// contains: @loaded.0: ptr<uniform, shc_block>
// contains: @stored.1: ptr<storage, shc_block.2, read_write>
// contains: @held.2: ptr<uniform, shc_block.3>
// contains: @plain.3: ptr<uniform, Plain>
struct Loaded { x: f32 }
struct Stored { x: f32 }
struct Held { x: f32 }
struct Plain { x: f32 }
@group(0) @binding(0) var<uniform> loaded: Loaded;
@group(0) @binding(1) var<storage, read_write> stored: Stored;
@group(0) @binding(2) var<uniform> held: Held;
@group(0) @binding(3) var<uniform> plain: Plain;
@fragment fn main() -> @location(0) f32 {
    let copy = loaded;
    stored = Stored(1);
    var list: array<Held, 2>;
    return copy.x + list[1].x + held.x + plain.x;
}
