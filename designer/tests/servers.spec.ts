// The two servers, without a browser.
import { expect } from "@playwright/test";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "./fixtures";

test("design answers only its own page", async ({ folder, request }) => {
  const address = new URL(await folder.start("design", "--no-open"));
  const token = { "X-Treefold-Token": address.hash.replace("#token=", "") };
  const status = async (headers: Record<string, string>, data = "{}", call = "file") =>
    (await request.post(`${address.origin}/api/${call}`, { headers, data: Buffer.from(data) })).status();
  expect(await status({})).toBe(401);
  expect(await status({ "X-Treefold-Token": "0".repeat(32) })).toBe(401);
  expect(await status({ ...token, Host: "example.test" })).toBe(403);
  expect(await status({ ...token, Origin: "http://example.test" })).toBe(403);
  expect(await status(token, "{")).toBe(400);
  expect(await status(token, "{}", "outline")).toBe(400);
  expect(await status(token, "{}", "nothing")).toBe(404);
  expect(await status(token)).toBe(200);
});

test("design stays below its folder", async ({ folder, request }) => {
  folder.write("../outside.csv", "a\n1\n");
  folder.write("inside.csv", "a\n1\n");
  symlinkSync("../outside.csv", join(folder.path, "link.csv"));
  const address = new URL(await folder.start("design", "--no-open"));
  const headers = { "X-Treefold-Token": address.hash.replace("#token=", "") };
  const call = async (name: string, data: object) =>
    (await request.post(`${address.origin}/api/${name}`, { headers, data })).text();
  const preview = (source: string) =>
    call("preview", { text: `treefold: 1\nsources: {S: ${source}}`, dataset: "S", records: 1 });
  expect(await preview("inside.csv")).toContain('"is_all":true');
  const outside = ["../outside.csv", "link.csv", '"*.csv"', "{path: inside.csv, schema: ../outside.csv}"];
  for (const source of [...outside, '{database: "sqlite:../outside.db", table: t}']) {
    expect(await preview(source), source).toContain("outside-folder");
  }
  expect(await call("folder", { path: ".." })).toContain("outside-folder");
  expect(await call("folder", { path: "" })).not.toContain("link.csv");
  await call("run", { text: "treefold: 1\nsources: {S: inside.csv}\ntargets: {S: ../written.csv}" });
  await expect.poll(() => call("progress", {})).toContain("outside-folder");
  expect(existsSync(join(folder.path, "../written.csv"))).toBe(false);
  await expect(folder.start("design", "../other.yaml", "--no-open")).rejects.toThrow("outside the folder");
});

const PAIRS = `treefold: 1
sources: {Nums: numbers.csv}
steps:
  Out: {from: Nums, fields: [below: {lookup: Nums AS b, where: b.n < Nums.n, value: COUNT(*)}]}
targets: {Out: out.csv}
`;
const NUMBERS = `n\n${Array.from({ length: 200_000 }, (_, i) => i).join("\n")}\n`;

test("a run from the designer can be cancelled", async ({ folder, request }) => {
  folder.write("numbers.csv", NUMBERS);
  const address = new URL(await folder.start("design", "--no-open", "--batch-size", "256"));
  const headers = { "X-Treefold-Token": address.hash.replace("#token=", "") };
  const call = (name: string) => request.post(`${address.origin}/api/${name}`, { headers, data: { text: PAIRS } });
  await call("run");
  expect((await call("run")).status()).toBe(409);
  await call("cancel");
  await expect.poll(async () => (await (await call("progress")).json()).report?.exit).toBe(130);
  expect(existsSync(join(folder.path, "out.csv"))).toBe(false);
});

test("serve runs the body, and goes on after bad requests", async ({ folder, request }) => {
  folder.write("eu.csv", "rate\n2\n");
  folder.write(
    "mapping.yaml",
    `treefold: 1
params: {least: 0, zone: eu}
sources: {In: "-", Rates: "\${zone}.csv"}
steps:
  Out: {from: In, join: {cross: Rates}, where: n >= $$least, fields: [n, due: n * rate]}
targets: {Out: {path: "-", format: csv}}
`,
  );
  const address = await folder.start("serve", "mapping.yaml", "--max-body", "1KB");
  const post = async (body: string, query = "") => {
    const reply = await request.post(address + query, { data: Buffer.from(body) });
    return `${reply.status()} ${await reply.text()}`;
  };
  expect(await post('{"n":1}\n{"n":')).toMatch(/^422 .*the request's body/s);
  expect(await post('{"n":1}', "?lest=1")).toMatch(/^400 .*unknown-param.*least/s);
  expect(await post('{"n":1}', "?zone=../eu")).toMatch(/^400 .*bad-param/s);
  expect(await post(" ".repeat(2000))).toMatch(/^413 .*body-too-large/s);
  expect((await request.get(address)).status()).toBe(405);
  const replies = await Promise.all([post('[{"n":1},{"n":5}]', "?least=2"), post('{"n":1}')]);
  expect(replies).toEqual(["200 n,due\n5,10\n", "200 n,due\n1,2\n"]);
});

test("serve ends a run that takes too long", async ({ folder, request }) => {
  folder.write("mapping.yaml", PAIRS.replace("numbers.csv", '{path: "-", format: csv}').replace("out.csv", '"-"'));
  const address = await folder.start("serve", "mapping.yaml", "--timeout", "1", "--batch-size", "256");
  expect((await request.post(address, { data: NUMBERS })).status()).toBe(408);
  expect(await (await request.post(address, { data: "n\n1\n2\n" })).text()).toBe('{"below":0}\n{"below":1}\n');
});
