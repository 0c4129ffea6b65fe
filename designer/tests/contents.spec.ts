// Adding a source shows what is in it, and a source's structure can be pinned or come from a schema.
import { expect } from "@playwright/test";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { type Designer, type Folder, test } from "./fixtures";

async function sourcesIn(designer: Designer, folder: Folder) {
  await designer.settled();
  await designer.save();
  return parse(folder.read("mapping.yaml")).sources;
}

test("a workbook that LibreOffice saved shows its sheets", async ({ designer, folder }) => {
  copyFileSync(join(import.meta.dirname, "data/shop.xlsx"), join(folder.path, "shop.xlsx"));
  await designer.open();
  await designer.addSource("shop.xlsx");
  await expect(designer.button("Customers")).toContainText("2 rows");
  await expect(designer.button("Order lines")).toContainText("3 rowsorder_id, part, count");
  await designer.picture("sheets");
  await designer.button("Order lines").click();
  await expect(designer.preview).toContainText("washer");
  expect(await sourcesIn(designer, folder)).toEqual({ Order_lines: { path: "shop.xlsx", sheet: "Order lines" } });
});

test("a SQLite file shows its tables, which the keyboard can choose from", async ({ designer, folder, page }) => {
  folder.write("a.csv", "id,name\n1,Ada\n2,Bo\n");
  folder.write("b.csv", "id,part\n1,bolt\n");
  folder.write(
    "load.yaml",
    `treefold: 1
sources: {customers: a.csv, parts: b.csv}
targets:
  customers: {database: "sqlite:shop.db", table: customers}
  parts: {database: "sqlite:shop.db", table: parts}
`,
  );
  folder.treefold("run", "load.yaml");
  await designer.open();
  await designer.addSource("shop.db");
  await expect(designer.button("customers")).toContainText("2 rows");
  await expect(designer.button("customers")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(designer.preview).toContainText("bolt");
  expect(await sourcesIn(designer, folder)).toEqual({ Parts: { database: "sqlite:shop.db", table: "parts" } });
});

test("documents show the elements and arrays that they can be split by", async ({ designer, folder }) => {
  folder.write(
    "shop.xml",
    `<shop><order id="7"><line>a</line></order><order id="8"><line>b</line><line>c</line></order></shop>`,
  );
  folder.write("firm.json", `{"sites": [{"town": "Ayr", "staff": [{"name": "Ada"}, {"name": "Bo"}]}]}`);
  await designer.open();
  await designer.addSource("shop.xml");
  await expect(designer.button("The file as it is")).toContainText("1 record");
  await expect(designer.button("$.order")).toContainText("2 records");
  await expect(designer.button("$.order.line")).toContainText("3 records");
  await designer.picture("elements");
  await designer.button("$.order").click();
  await expect(designer.preview).toContainText("All of it: 2 records");
  await designer.addSource("firm.json");
  await expect(designer.button("$.sites[*].staff[*]")).toContainText("2 records");
  await designer.button("$.sites[*].staff[*]").click();
  await expect(designer.preview).toContainText("Bo");
  expect(await sourcesIn(designer, folder)).toEqual({
    Order: { path: "shop.xml", split: "$.order" },
    Staff: { path: "firm.json", split: "$.sites[*].staff[*]" },
  });
});

test("a large file says that its start was counted, and a broken one what is wrong", async ({
  designer,
  folder,
  page,
}) => {
  folder.write("large.xml", `<rows>${`<row>${"x".repeat(2000)}</row>`.repeat(10_000)}</rows>`);
  folder.write("broken.xml", "<a>\n<b></a>");
  await designer.open();
  await designer.addSource("large.xml");
  await expect(designer.button("$.row")).toContainText(/at least 8,\d{3} records/);
  await designer.button("Back to the files").click();
  await designer.button("broken.xml").click();
  await expect(page.getByRole("dialog")).toContainText("broken.xml:2");
  await expect(designer.button("Add it anyway")).toBeVisible();
});

test("Pin structure saves the types, and replaces nothing unasked", async ({ designer, folder, page }) => {
  folder.write("parts.csv", "id,price\n1,2.50\n");
  const other = "treefold_schema: 1\nfields: {other: string}\n";
  folder.write("Parts.schema.yaml", other);
  await designer.open();
  await designer.addSource("parts.csv");
  await designer.button("Pin structure").click();
  await expect(designer.button("Replace it")).toBeVisible();
  await designer.picture("pin");
  const file = page.getByRole("dialog").getByLabel("File");
  for (const [name, refusal] of [
    ["../outside.yaml", "outside the folder"],
    ["parts.csv", "is no saved schema"],
  ] as const) {
    await file.fill(name);
    await designer.button("Save it").click();
    await expect(page.getByRole("dialog")).toContainText(refusal);
  }
  await file.fill("types.yaml");
  await designer.button("Save it").click();
  await expect(designer.button("Pin structure again")).toBeVisible();
  expect(await sourcesIn(designer, folder)).toEqual({ Parts: { path: "parts.csv", schema: "types.yaml" } });
  expect(folder.read("types.yaml")).toContain("price: decimal(");
  expect(folder.read("Parts.schema.yaml")).toBe(other);
  expect(existsSync(join(folder.path, "../outside.yaml"))).toBe(false);
});

test("a source's tree shows what its schema allows beyond the data", async ({ designer, folder, page }) => {
  const person = { properties: { name: { type: "string" }, born: { type: "integer" }, boss: { $ref: "#" } } };
  folder.write("person.schema.json", JSON.stringify(person));
  folder.write("people.ndjson", `{"name":"Ada"}\n`);
  folder.write(
    "mapping.yaml",
    `treefold: 1
sources:
  People: {path: people.ndjson, schema: person.schema.json}
steps:
  Output: {from: People, fields: [name]}
`,
  );
  await designer.open();
  await page.keyboard.press("Alt+2");
  await page.getByLabel("Step", { exact: true }).selectOption("Output");
  await page.getByText("2 more in the schema").click();
  await designer.incoming("People.boss").press("ArrowRight");
  await designer.incoming("People.boss.boss").press("ArrowRight");
  await designer.add("People.boss.boss.born", "Add the field");
  await expect(designer.output("born")).toContainText("boss.boss.born");
  await expect(page.getByText("No problems")).toBeVisible();
  await designer.picture("allowed");
});
