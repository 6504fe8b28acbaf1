// flags: check
struct Loose { @align(3) a: u32, @align(4) b: vec4f, @size(2) c: u32 }
struct Open { items: array<u32>, after: u32 }
struct Twice { a: u32, a: u32 }
alias Huge = array<vec4f, 0x10000000>;
alias Empty = array<u32, 0>;
