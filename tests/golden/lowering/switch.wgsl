// flags: -O0 --no-loop-bounding
// A clause has one label for all its values. `break` leaves the switch, and `continue` the turn of the loop.
// contains: OpSwitch
@fragment fn main(@location(0) @interpolate(flat) x: i32) {
    loop {
        switch x {
            case 1, -2: { continue; }
            case 3, default: { if x > 4 { break; } return; }
            case 5: {}
        }
        break;
    }
}
