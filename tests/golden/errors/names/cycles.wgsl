// flags: check
const first = second + 1;
const second = third * 2;
const third = first;

struct Tree { children: array<Tree, 2> }
