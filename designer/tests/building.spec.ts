// Mappings that are built by pointing, saved, and then run by the command line.
import { expect } from "@playwright/test";
import { example, test } from "./fixtures";

test("purchase orders from three tables", async ({ designer, folder, page }) => {
  folder.take("purchase-orders", "orders.csv", "lines.csv", "addresses.csv");
  await designer.open();
  for (const file of ["orders.csv", "lines.csv", "addresses.csv"]) await designer.addSource(file);
  await designer.pick("Add step", "Hierarchy Processor");
  await designer.rename("PurchaseOrder");
  await designer.add("Orders", "Add its whole group");

  await designer.add("Addresses", "Add as a struct");
  await expect(designer.option("Link")).toHaveText("order_id");
  await designer.rename("ship_to");
  await designer.type("Filter", "role = 'ship'");
  await designer.output("role").click();
  await page.keyboard.press("Delete");

  await designer.incoming("Lines").dragTo(designer.output("PurchaseOrder"));
  await designer.choose("Add as a nested array");
  await expect(designer.output("Lines")).toBeVisible();
  await designer.rename("items");
  await designer.type("Group by", "part");
  await designer.button("Add to Group by").click();
  await designer.type("Group by 2", "price");
  await expect(designer.output("items").getByLabel("Group by")).toBeVisible();
  await designer.output("quantity").click();
  await designer.type("Expression", "SUM(quantty)");
  await expect(designer.output("quantity").getByLabel(/no field 'quantty'/)).toBeVisible();
  await designer.option("Expression").fill("");
  await designer.option("Expression").pressSequentially("SUM(qua");
  await expect(page.getByRole("option", { name: /^quantity/ })).toBeVisible();
  await designer.picture("completion");
  await page.getByRole("option", { name: /^quantity/ }).click();
  await page.keyboard.type(")");

  await designer.output("PurchaseOrder").click();
  await designer.pick("New", "Field");
  await designer.rename("total");
  await designer.option("Aggregate this sibling array").selectOption("items.price");
  await expect(designer.option("Expression")).toHaveText("SUM(items.price)");
  await designer.type("Expression", "SUM(items.quantity * items.price)");
  await expect(designer.preview).toContainText("total 226");
  await designer.output("items").click();
  await designer.picture("editor");

  await designer.button("Canvas").click();
  await designer.pick("Add target", "PurchaseOrder");
  await designer.picture("canvas");
  await designer.save();
  const expected = example("purchase-orders/expected/orders.ndjson");
  expect(folder.treefold("run", "mapping.yaml", "--target", "PurchaseOrder=-")).toBe(expected);
  await designer.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("WrotePurchaseOrder3 records");
  await designer.picture("run");
  expect(folder.read("out/PurchaseOrder.ndjson")).toBe(expected);
});

test("documents to linked tables", async ({ designer, folder, page }) => {
  folder.take("library-loans", "members.ndjson");
  await page.emulateMedia({ colorScheme: "dark" });
  await designer.open();
  await designer.addSource("members.ndjson");
  await designer.pick("Add step", "Hierarchy Processor");
  await designer.button("Relational").click();
  await designer.add("Members", "Add all descendants as tables");
  await page.getByLabel("Previewed output").selectOption("Output.Members__loans");
  await expect(designer.preview.getByRole("cell", { name: "Tides" })).toBeVisible();
  await designer.picture("relational");
  await designer.button("Canvas").click();
  await designer.pick("Add target", "Output");
  await designer.save();
  folder.treefold("run", "mapping.yaml");
  folder.treefold("unnest", "members.ndjson", "--name", "Members", "-o", "direct");
  for (const table of ["Members.csv", "Members__loans.csv", "Members__loans__tags.csv"]) {
    expect(folder.read(`out/${table}`)).toBe(folder.read(`direct/${table}`));
  }
});

test("a hierarchy, drawn as a tree", async ({ designer, folder }) => {
  folder.take("org-chart", "staff.csv");
  await designer.open();
  await designer.addSource("staff.csv");
  await designer.pick("Add step", "Hierarchy");
  await designer.option("Mode").selectOption("horizontal");
  await designer.type("Parent", "manager");
  await designer.type("Child", "id");
  await designer.option("Max depth").fill("3");
  await designer.type("Child attributes", "title");
  await expect(designer.preview.locator("li li").first()).toContainText("Head of workshop");
  await designer.picture("hierarchy");
  await designer.pick("Add target", "Hierarchy");
  await designer.option("Path").fill("out/levels.csv");
  await designer.save();
  folder.treefold("run", "mapping.yaml");
  expect(folder.read("out/levels.csv")).toBe(example("org-chart/expected/levels.csv"));
});

test("each way to add an array", async ({ designer, folder, page }) => {
  folder.write("cars.ndjson", '{"id":1,"cars":[{"make":"A","cover":{"by":"X"},"jobs":["oil","tyre"]},{"make":"B"}]}\n');
  folder.write(
    "mapping.yaml",
    "treefold: 1\nsources: {Docs: cars.ndjson}\nsteps:\n  Out: {from: Docs, fields: [id]}\n",
  );
  await designer.open();
  await page.getByLabel("Hierarchy Processor Out").dblclick();
  const cars = ['{"make":"A","cover":{"by":"X"},"jobs":["oil","tyre"]}', '{"make":"B","cover":null,"jobs":null}'];
  const ways = [
    ["Docs.cars", "Add its single-occurring children", '{"id":1,"make":"A","by":"X"}\n{"id":1,"make":"B","by":null}\n'],
    ["Docs.cars", "Add as a struct", cars.map((car) => `{"id":1,"cars":${car}}\n`).join("")],
    ["Docs.cars", "Add as a nested array", `{"id":1,"cars":[${cars.join()}]}\n`],
    ["Docs.cars", "Preserve it as it is", folder.read("cars.ndjson")],
    ["Docs.cars.jobs", "Flatten the array", '{"id":1,"jobs":"oil"}\n{"id":1,"jobs":"tyre"}\n'],
  ] as const;
  const withoutNulls = (text: string) => text.replace(/,"\w+":null/g, "");
  for (const [field, way, expected] of ways) {
    await designer.add(field, way);
    await designer.save();
    expect(withoutNulls(folder.treefold("run", "mapping.yaml", "--target", "Out=-")), way).toBe(withoutNulls(expected));
    await designer.button("Undo").click();
  }
});

test("a joiner, and a form for every kind of step", async ({ designer, folder }) => {
  folder.take("purchase-orders", "orders.csv", "lines.csv");
  await designer.open();
  await designer.addSource("lines.csv");
  await designer.addSource("orders.csv");
  await designer.pick("Add step", "Joiner");
  await designer.option("Joins").selectOption("Lines");
  await expect(designer.option("Joins using")).toHaveValue("order_id");
  await expect(designer.preview.getByRole("row").nth(1)).toContainText("Harbour Timberplank");
  await designer.picture("joiner");
  for (const kind of "Filter Aggregator Sorter Flatten Extract Modify Pack Rank Router Sequence Union".split(" ")) {
    await designer.pick("Add step", kind);
    await expect(designer.option("Name")).toHaveValue(kind);
    await expect(designer.option("Source")).toHaveValue("Joiner");
    await designer.button("Undo").click();
  }
});

test("a line on the canvas joins, and conflicting sources show on the node", async ({ designer, folder, page }) => {
  folder.take("library-loans", "members.ndjson");
  folder.write("cards.csv", "card,branch\n0017,East\n");
  await designer.open();
  await designer.addSource("cards.csv");
  await designer.addSource("members.ndjson");
  await designer.pick("Add step", "Filter");
  const step = page.getByRole("group", { name: / Filter$/ });
  await page.getByLabel("Source Cards").locator(".source").dragTo(step.locator(".target"));
  await expect(designer.option("Joins")).toHaveValue("Cards");
  await designer.type("Joins condition", "TRUE");
  await designer.option("Source").selectOption("Members.loans");
  await designer.option("Joins").selectOption("Members.loans.tags");
  await expect(step.getByLabel(/conflicting sources/)).toBeVisible();
  await designer.picture("conflict");
  await designer.save();
});
