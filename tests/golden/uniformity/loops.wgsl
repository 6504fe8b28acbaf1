// flags: check
// Each function fails because of what a later statement does to the next iteration, or to the code after the loop.
var<private> mine: u32;

fn later_break() {
    loop {
        workgroupBarrier();
        if mine > 0 { break; }
    }
}

fn carried_through_two_variables(n: u32) {
    var a = 0u;
    var b = 0u;
    for (var i = 0u; i < n; i++) {
        if a > 0 { storageBarrier(); }
        a = b;
        b = mine;
    }
}

fn kept_by_an_early_break(n: u32) {
    var a = 0u;
    loop {
        a = mine;
        if n == 1 { break; }
        a = 0;
        continuing { break if n == 2; }
    }
    if a > 0 { workgroupBarrier(); }
}

fn kept_by_a_continue(n: u32) {
    loop {
        var a = mine;
        switch n {
            case 0 { continue; }
            default { a = 0; }
        }
        continuing {
            if a > 0 { workgroupBarrier(); }
            break if n == 2;
        }
    }
}
