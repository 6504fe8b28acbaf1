// flags: check
// The specification makes the result abstract only if both arguments are.
const wide = ldexp(1.0, 200);
const narrow = ldexp(1.0, 200i);
