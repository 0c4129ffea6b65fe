// The page and the file stay one.
import { expect } from "@playwright/test";
import { example, test } from "./fixtures";

const ORDERS = example("purchase-orders/mapping.yaml");

test("renaming reaches every reference, and leaves the layout alone", async ({ designer, folder, page }) => {
  folder.take("purchase-orders", "orders.csv", "lines.csv", "addresses.csv", "mapping.yaml");
  await designer.open();
  await page.getByLabel("Source Orders").click();
  await designer.rename("Heads");
  await page.getByLabel("Hierarchy Processor PurchaseOrder").dblclick();
  await designer.output("quantity").click();
  await designer.rename("pieces");
  await designer.save();
  const renamed = ORDERS.replaceAll("Orders", "Heads").replace("quantity:", "pieces:").replace(".quantity", ".pieces");
  expect(folder.read("mapping.yaml")).toBe(renamed);

  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await designer.save();
  expect(folder.read("mapping.yaml")).toBe(ORDERS);
  await designer.button("Redo").click();
  await designer.button("YAML").click();
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("Heads.*");
  await designer.picture("yaml");
});

test("renaming follows what a name means, and refuses to change it", async ({ designer, folder, page }) => {
  folder.take("purchase-orders", "lines.csv");
  const mapping = (name: string) => `treefold: 1
sources: {Lines: lines.csv}
steps:
  Sums:
    from: Lines
    where: quantity > 2 AND part != 'quantity'
    group_by: order_id
    order_by: [${name} DESC, MAX(quantity)]
    fields:
      - order_id
      - ${name}: SUM(quantity)
      - twice: Sums.${name} * 2
  Later: {from: Sums, fields: [${name}]}
  Last: {from: Later, where: ${name} > 1}
`;
  folder.write("mapping.yaml", mapping("quantity"));
  await designer.open();
  await page.getByLabel("Aggregator Sums").dblclick();
  await designer.output("quantity").click();
  await designer.rename("pieces");
  await designer.save();
  expect(folder.read("mapping.yaml")).toBe(mapping("pieces"));
  await designer.option("Name").fill("twice");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("cannot be renamed");
});

test("fields move from the keyboard and by dragging", async ({ designer, folder, page }) => {
  folder.take("purchase-orders", "orders.csv", "lines.csv", "addresses.csv", "mapping.yaml");
  await designer.open();
  await page.getByLabel("Hierarchy Processor PurchaseOrder").press("Enter");
  await designer.output("site").click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Alt+ArrowUp");
  await designer.incoming("Addresses.role").dragTo(designer.output("ship_to"));
  await expect(designer.output("role")).toBeVisible();
  await designer.output("role").dragTo(designer.output("site"));
  await designer.save();
  expect(folder.read("mapping.yaml")).toBe(ORDERS.replace("[site, postcode]", "[postcode, role, site]"));
});

test("a change on disk is noticed, and never overwritten unasked", async ({ designer, folder, page }) => {
  folder.write("a.csv", "id,note\n9007199254740993,<b>bold</b>\n");
  await designer.open();
  folder.write("mapping.yaml", "treefold: 1\nsources: {First: a.csv}\n");
  await expect(designer.preview.getByRole("row").nth(1)).toHaveText("9007199254740993<b>bold</b>");
  await designer.pick("Add step", "Rank");
  folder.write("mapping.yaml", "treefold: 1 # from elsewhere\n");
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await designer.button("Save").click();
  await expect(page.getByRole("status")).toContainText("has changed on disk");
  expect(folder.read("mapping.yaml")).toContain("from elsewhere");
  await designer.button("Keep my edits").click();
  await designer.save();
  expect(folder.read("mapping.yaml")).toContain("rank: First");
});

test("a large input is shown as a sample, with true children", async ({ designer, folder, page }) => {
  const count = 60_000;
  const table = (head: string, row: (i: number) => string) => [
    head,
    ...Array.from({ length: count }, (_, i) => row(i)),
    "",
  ];
  folder.write("parents.csv", table("id", (i) => `${i}`).join("\n"));
  folder.write("children.csv", table("id,name", (i) => `${count - 1 - i},child of ${count - 1 - i}`).join("\n"));
  folder.write(
    "mapping.yaml",
    `treefold: 1
sources: {P: parents.csv, C: children.csv}
steps:
  Counted: {from: P, fields: [n: COUNT(*)]}
  Nested: {from: P, fields: [id, kids: {array: C, link: id}]}
`,
  );
  await designer.open();
  await expect(designer.preview).toContainText("child of 0");
  await expect(designer.preview).toContainText("Sample: the first 50 records.");
  await page.getByLabel("Hierarchy Processor Counted").click();
  await expect(designer.preview).toContainText("A run may give other values.");
});

test("a group is given fewer rows when they are large", async ({ designer, folder, page }) => {
  folder.write("ids.csv", ["id", ...Array.from({ length: 20_000 }, (_, i) => i), ""].join("\n"));
  folder.write(
    "mapping.yaml",
    `treefold: 1
sources: {P: ids.csv}
steps:
  Small: {from: P, fields: [text: "RPAD('', 4, 'x')"]}
  Large: {from: P, fields: [text: "RPAD('', 4000, 'x')"]}
  AllSmall: {from: Small, fields: [n: COUNT(text)]}
  SomeLarge: {from: Large, fields: [n: COUNT(text)]}
`,
  );
  await designer.open();
  await page.getByLabel("Hierarchy Processor AllSmall").click();
  await expect(designer.preview).toContainText("20000");
  await page.getByLabel("Hierarchy Processor SomeLarge").click();
  await expect(designer.preview).toContainText("A run may give other values.");
});
