// flags: check
struct Tail { count: u32, items: array<vec2u> }
@group(0) @binding(0) var<storage, read_write> bytes: buffer<32>;

fn smaller(p: ptr<storage, buffer<16>, read_write>) {}
fn larger(p: ptr<storage, buffer<64>, read_write>) {}

fn views(offset: u32) {
    // These hold, each at its boundary.
    *bufferView<vec4u>(&bytes, 16) = vec4u();
    _ = bufferArrayView<Tail>(&bytes, 16, 16);
    _ = bufferView<array<u32, 8>>(&bytes, offset);
    smaller(&bytes);

    _ = bufferView<vec4u>(&bytes, 8);
    _ = bufferView<vec4u>(&bytes, 32);
    _ = bufferView<array<u32, 9>>(&bytes, offset);
    _ = bufferView<atomic<u32>>(&bytes, 0);
    _ = bufferArrayView<Tail>(&bytes, 0, 8);
    _ = bufferArrayView<Tail>(&bytes, 0, 20);
    _ = bufferArrayView<Tail>(&bytes, offset, 40);
    _ = bufferArrayView<u32>(&bytes, 0, 4);
    larger(&bytes);
}
