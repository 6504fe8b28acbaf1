// flags: -O0 --no-loop-bounding
// `break if` is the condition of the back edge, and even a dead path through a continuing block leads there.
// contains: OpLoopMerge
// lacks: OpUnreachable
@fragment fn main(@location(0) x: f32) {
    loop {
        if x > 1 { continue; }
        continuing {
            loop { if x > 2 { _ = -x; break; } else { _ = -x; continue; } }
            break if x > 3;
        }
    }
}
