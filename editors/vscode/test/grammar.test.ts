// The grammars, run by the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import * as path from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  async loadGrammar(scope) {
    const file = path.join(__dirname, "../../syntaxes", `${scope.replace("source.", "")}.tmLanguage.json`);
    return parseRawGrammar(await readFile(file, "utf8"), file);
  },
});

/** The text of each token whose innermost scope starts with `scope`. */
async function tokens(language: string, source: string, scope: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert.ok(grammar);
  let state = INITIAL;
  return source.split("\n").flatMap((line) => {
    const found = grammar.tokenizeLine(line, state);
    state = found.ruleStack;
    const wanted = found.tokens.filter((token) => token.scopes.at(-1)?.startsWith(scope));
    return wanted.map((token) => line.slice(token.startIndex, token.endIndex));
  });
}

type Case = [source: string, scope: string, expected: string];

const NUMBERS = "0 12u 7i 1. .5 1.5e-3f 2e4 1h 0xFFu 0x1.8p-2h 0X.8p1 3lf 4li 5lu";
const TYPES = "f16 u64 vec3f vec2 mat4x3h sampler_comparison texture_depth_cube_array texture_storage_2d_array";
const BOTH: Case[] = [
  [`${NUMBERS} x1 é2 v.x3`, "constant.numeric", NUMBERS],
  [`${TYPES} vec5 my_f32 f32é texture_size a.array`, "support.type", TYPES],
  ["a /* b /* c */\nd */ e // f\ng/h+/*i*/j", "variable", "a e g h j"],
  ["fn 影(a: Light) { return größe (a) + bitcast<u32>(Light()); }", "entity.name.function", "影 größe bitcast"],
  ["struct light {} alias T = PBRInput; const MAX_N = myValue;", "entity.name.type", "light T PBRInput"],
  ["@group(0) @ binding(1) @diagnostic(off, a)", "entity.name.function.decorator", "@group @ binding @diagnostic"],
  ["var<storage, read_write> storage: T; let read = 1;", "storage.modifier", "storage read_write"],
  ["fn f(p: ptr<storage, array<vec2<f32>, 4>, read>, write: u32)", "storage.modifier", "storage read"],
  ["var<uniform\nlet uniform = 1;", "storage.modifier", "uniform"],
  ["if iffy { break; } else { for_each(); }", "keyword.control", "if break else"],
  ["enable f16, subgroups; a\nenable clip_distances\nconst b = 1;", "support.constant", "f16 subgroups clip_distances"],
  ['debugPrintf("a // \\" b", c);', "variable", "c"],
];
const WESL: Case[] = [
  ["public import package::{a::b as c, super::d};", "keyword", "import package as super"],
  ["let x = noise::größe::sample(y);", "entity.name.namespace", "noise größe"],
  ["@if(A) a; @elif(B) b; @else c; @iffy", "keyword.control.conditional", "@if @elif @else"],
  ["@!wildcardable;", "entity.name.function.decorator", "@!wildcardable"],
  ["private var<private> a: T; public fn publicity() {}", "storage.modifier", "private private public"],
  ["fn f(p: ptr<function, lights::Light>) // import a::b", "entity.name.namespace", "lights"],
];

for (const [language, cases] of Object.entries({ wgsl: BOTH, wesl: [...BOTH, ...WESL] })) {
  for (const [source, scope, expected] of cases) {
    void test(`${language}: ${scope} in ${JSON.stringify(source)}`, async () => {
      assert.equal((await tokens(language, source, scope)).join(" "), expected);
    });
  }
}
