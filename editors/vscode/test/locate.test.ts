import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";

import { locate } from "../src/locate";

const home = mkdtempSync(path.join(tmpdir(), "shc светлый "));
const at = (name: string): string => path.join(home, name);
for (const folder of ["bin", ".cargo/bin", "other-cargo/bin", "project", "project/tools"]) {
  mkdirSync(at(folder), { recursive: true });
  writeFileSync(at(`${folder}/shc`), "", { mode: 0o755 });
}
mkdirSync(at("checkouts/shc"), { recursive: true });
process.chdir(at("project"));
after(() => {
  process.chdir(tmpdir());
  rmSync(home, { recursive: true });
});

const untrusted = { home, trustedFolder: undefined, environment: {} };
const trusted = { ...untrusted, trustedFolder: at("project") };

void test("PATH is searched, and then Cargo's folder", () => {
  const PATH = [at("absent"), at("checkouts"), at("bin")].join(path.delimiter);
  assert.equal(locate("", { ...trusted, environment: { PATH } }), at("bin/shc"));
  assert.equal(locate("", trusted), at(".cargo/bin/shc"));
  assert.equal(locate("", { ...trusted, environment: { CARGO_HOME: at("other-cargo") } }), at("other-cargo/bin/shc"));
});

void test("the setting is a path, and nothing stands in for a wrong one", () => {
  assert.equal(locate(at("bin/shc"), untrusted), at("bin/shc"));
  assert.equal(locate("~/bin/shc", untrusted), at("bin/shc"));
  assert.equal(locate("tools/shc", trusted), at("project/tools/shc"));
  assert.equal(locate("absent/shc", trusted), undefined);
  assert.equal(locate("shc-nightly", trusted), undefined);
});

void test("an untrusted folder cannot supply the program", () => {
  assert.equal(locate("./shc", untrusted), undefined);
  assert.equal(locate("tools/shc", untrusted), undefined);
  const PATH = ["", ".", "tools"].join(path.delimiter);
  assert.equal(locate("", { ...untrusted, environment: { PATH } }), at(".cargo/bin/shc"));
});
