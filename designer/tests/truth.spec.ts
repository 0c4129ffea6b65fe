// What the page says of the mapping, its data and its run is true.
import { expect, type Page } from "@playwright/test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "./fixtures";

const numbers = (count: number) => `n\n${Array.from({ length: count }, (_, i) => i).join("\n")}\n`;

async function problems(page: Page) {
  await page
    .locator("footer")
    .getByRole("button", { name: /problem/ })
    .click();
  return page.locator("footer").getByRole("listitem");
}

test("a source that appears, is mended or grows is noticed", async ({ designer, folder }) => {
  folder.write("mapping.yaml", "treefold: 1\nsources: {S: s.ndjson}\n");
  await designer.open();
  await expect(designer.preview).toContainText("s.ndjson");
  folder.write("s.ndjson", '{"a":1}\n{"a":\n');
  await expect(designer.preview).toContainText("s.ndjson:2");
  folder.write("s.ndjson", '{"a":1}\n{"a":2}\n');
  await expect(designer.preview).toContainText("All of it: 2 records.");
  await expect(designer.button("No problems")).toBeVisible();
  folder.write("s.ndjson", '{"a":1}\n{"a":2}\n{"a":3}\n');
  await expect(designer.preview).toContainText("All of it: 3 records.");
});

test("a run is followed through a reload, and can be cancelled", async ({ designer, folder, page }) => {
  folder.write("numbers.csv", numbers(400_000));
  folder.write(
    "mapping.yaml",
    `treefold: 1
sources: {Nums: numbers.csv}
steps:
  Late: {from: Nums, where: n > 60000}
  Out: {from: Late, fields: [below: {lookup: Nums AS b, where: b.n < Late.n, value: COUNT(*)}]}
targets: {Out: out.csv}
`,
  );
  await page.goto(await folder.start("design", "--no-open", "--batch-size", "256"));
  await designer.button("Run").click();
  await expect(designer.button("Cancel")).toBeVisible();
  await page.reload();
  await designer.button("Cancel").click();
  await expect(page.getByRole("dialog")).toContainText("The run stopped, and wrote no file.");
  expect(existsSync(join(folder.path, "out.csv"))).toBe(false);

  await page.reload();
  await designer.button("Run").click();
  await expect(designer.button("Cancel")).toBeVisible();
  folder.servers[0]!.kill("SIGKILL");
  await expect(page.getByRole("dialog")).toContainText("does not know how the run ended");
});

test("the foot has the warnings of reading", async ({ designer, folder, page }) => {
  folder.write("a.csv", "a\n1\n");
  folder.write("doc.json", '{"items": [{"a": 1}]}');
  folder.write("doc.xml", "<r><item><a>1</a></item></r>");
  folder.write(
    "book.yaml",
    "treefold: 1\nsources: {A: a.csv, B: a.csv}\ntargets: {A: {path: book.xlsx, sheet: A}, B: {path: book.xlsx, sheet: B}}\n",
  );
  folder.treefold("run", "book.yaml");
  const mapping = `treefold: 1
sources:
  Json:
    path: doc.json
    split: $.itmes[*]
  Xml: {path: doc.xml, split: $.itme}
  Book: book.xlsx
`;
  folder.write("mapping.yaml", mapping);
  await designer.open();
  const listed = await problems(page);
  await expect(listed).toHaveText([/itmes.*matches nothing.*Line 5/, /itme'.*Line 6/, /only the first of the sheets/]);
  folder.write("mapping.yaml", `# one line down\n${mapping}allow: other-sheets\n`);
  await expect(listed).toHaveText([/Line 6/, /Line 7/]);
});

test("the foot has what any step or target meets, selected or not", async ({ designer, folder, page }) => {
  folder.write("numbers.csv", numbers(300));
  folder.write("tree.csv", "id,boss\na,\nb,a\nc,b\nd,c\n");
  folder.write("texts.csv", "t\n=1+1\n");
  const mapping = `treefold: 1
sources: {Nums: numbers.csv, Tree: tree.csv, Texts: texts.csv}
steps:
  Fails: {from: Nums, fields: [x: "CAST(IIF(n = 200, 'x', '1') AS integer)"]}
  After: {from: Fails}
  Cut: {hierarchy: Tree, parent: boss, child: id, mode: horizontal, max_depth: 2}
  Divides: {from: Nums, fields: [x: 1 / n]}
  Fine: {from: Divides}
targets: {Texts: texts.csv}
`;
  folder.write("mapping.yaml", mapping);
  await designer.open();
  const listed = await problems(page);
  const expected = [/numbers.csv:202.*Show Fails/, /is also the source/, /spreadsheet/, /Show Cut/, /by zero.*Line 7/];
  await expect(listed).toHaveText(expected);
  await designer.picture("problems");
  folder.write("mapping.yaml", `strict: true\n${mapping}`);
  await expect(listed.filter({ hasText: "by zero" })).toHaveText(/`strict` makes this warning an error.*Line 8/);
});

test("the foot does not vouch for what it has not seen", async ({ designer, folder, page }) => {
  folder.write("numbers.csv", numbers(5000));
  folder.write("mapping.yaml", "treefold: 1\nsources: {Nums: numbers.csv}\nsteps: {Out: {from: Nums}}\n");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/trial", (route) => released.then(() => route.continue()));
  await page.goto(await folder.start("design", "--no-open"));
  await expect(designer.preview).toContainText("Sample: the first 50 records.");
  await expect(designer.button("Checking…")).toBeVisible();
  release();
  await expect(designer.button("No problems in the sample")).toBeVisible();
});

test("a refusal goes with the next edit", async ({ designer, folder, page }) => {
  folder.write("a.csv", "a\n1\n");
  folder.write("mapping.yaml", "treefold: 1\nsources: {A: a.csv, B: a.csv}\ntargets: {A: out.csv}\n");
  await designer.open();
  await page.getByLabel("Source A").click();
  await designer.option("Name").fill("B");
  await designer.button("Run").click();
  await expect(page.getByRole("status")).toContainText("B");
  await designer.settled();
  expect(existsSync(join(folder.path, "out.csv"))).toBe(false);
  await designer.rename("C");
  await expect(page.getByRole("status")).not.toHaveClass("error", { timeout: 1000 });
});

test("captions count nodes as nodes, and say how far a filter was tried", async ({ designer, folder, page }) => {
  folder.write("numbers.csv", numbers(60_000));
  folder.write("tree.csv", "id,boss\na,\nb,a\nc,a\n");
  folder.write(
    "mapping.yaml",
    `treefold: 1
sources: {Nums: numbers.csv, Tree: tree.csv}
steps:
  Leaves: {hierarchy: Tree, parent: boss, child: id, mode: paths, leaves_only: true}
  Few: {from: Nums, where: n = 7 OR n > 55000}
  None: {from: Nums, where: n > 55000}
`,
  );
  await designer.open();
  await expect(designer.preview).toContainText("Sample: no records from the first 50,000 rows of the input.");
  await page.getByLabel("Filter Few").click();
  await expect(designer.preview).toContainText("Sample: 1 record from the first 50,000 rows of the input.");
  await page.getByLabel("Hierarchy Leaves").click();
  await expect(designer.preview).toContainText("All of it: 3 nodes.");
  await designer.button("Table").click();
  await expect(designer.preview).toContainText("All of it: 2 records.");
});

test("a syntax error has its line, which leads there", async ({ designer, folder, page }) => {
  folder.write("mapping.yaml", "treefold: 1\nsources:\n  A: a.csv\n  B: x: y\n");
  await designer.open();
  await expect(page.locator("footer")).toContainText("line 4: this is not valid YAML");
  await problems(page);
  await designer.button("Line 4").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" # here");
  await designer.save();
  expect(folder.read("mapping.yaml")).toContain("x: y # here\n");
});

test("a record that breaks its target's schema is in the foot, until the schema changes", async ({
  designer,
  folder,
  page,
}) => {
  const schema = (maximum: number) =>
    JSON.stringify({ type: "object", properties: { n: { type: "integer", maximum } } });
  folder.write("numbers.csv", numbers(3));
  folder.write("n.schema.json", schema(1));
  folder.write(
    "mapping.yaml",
    "treefold: 1\nsources: {Nums: numbers.csv}\ntargets: {Nums: {path: out.ndjson, schema: n.schema.json}}\n",
  );
  await designer.open();
  await expect(designer.button("As written")).toHaveAttribute("aria-pressed", "true");
  await expect(await problems(page)).toHaveCount(1);
  await designer.picture("as-written");
  folder.write("n.schema.json", schema(10));
  await expect(designer.button("No problems")).toBeVisible();
  await expect(designer.preview).toContainText("Valid");
});

test("a target that takes one record a file is tried that way", async ({ designer, folder, page }) => {
  const mapping = (more: string) =>
    `treefold: 1\nsources: {Nums: numbers.csv}\ntargets: {Nums: {path: out.xml, root: ""${more}}}\n`;
  folder.write("numbers.csv", numbers(3));
  folder.write("mapping.yaml", mapping(""));
  await designer.open();
  await expect(await problems(page)).toHaveText([/the file is one record/]);
  folder.write("mapping.yaml", mapping(", split_rows: 1"));
  await expect(designer.button("No problems")).toBeVisible();
});
