// flags: check
// The right side is typed but not evaluated, except for what its types need.
const skipped = false && 1 / 0 == array(1)[5];
const_assert !skipped;
const typed = true || 1 + true;
const sized = false && array<u32, 1 / 0>()[0] == 0;
