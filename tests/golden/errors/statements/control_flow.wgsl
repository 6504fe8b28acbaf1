// flags: check
fn sign_of(x: i32) -> i32 {
    if x < 0 { return -1; } else if x > 0 { return 1; }
}

fn loops(x: u32) {
    loop { }
    loop {
        if x == 0 { continue; }
        let step = 1u;
        continuing { break if step == x; }
    }
    switch x { case 1, 1u: {} default: {} }
    switch x { case 1: {} }
    continue;
}
