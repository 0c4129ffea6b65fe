// A form shows what the engine will do, and keeps all that is typed into it.
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { drawn, enter, expectSaved, openSales, recordsOf } from "./forms";

test("a tick shows the default that the other options give", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "targets:\n  Sales: out.json", "Source Sales");
  await expect(designer.option("Header")).toBeChecked();
  await designer.button("More options").click();
  await enter(designer, "Columns", "a");
  await expect(designer.option("Header")).not.toBeChecked();
  await designer.option("Header").check();
  await expectSaved(designer, folder, "sources", "Sales").toEqual({ path: "sales.csv", columns: "a", header: "true" });
  await designer.option("Header").uncheck();
  await expectSaved(designer, folder, "sources", "Sales").toEqual({ path: "sales.csv", columns: "a" });

  await drawn(page, "Target Sales").click();
  await designer.button("More options").click();
  await expect(designer.option("Omit nulls")).not.toBeChecked();
  await enter(designer, "Schema", "sale.schema.json");
  await expect(designer.option("Omit nulls")).toBeChecked();
});

test("a SQLite target and a SQLite source are made in the forms, and run", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "");
  await designer.pick("Add target", "Sales");
  await enter(designer, "Path", "");
  await enter(designer, "Database", "sqlite:shop.db");
  await enter(designer, "Table", "sold");
  await designer.option("Mode").selectOption("replace");
  await expectSaved(designer, folder, "targets", "Sales").toEqual({
    database: "sqlite:shop.db",
    table: "sold",
    mode: "replace",
  });
  await designer.picture("sqlite-target");
  await designer.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("3 records");
  await page.keyboard.press("Escape");

  // Each place takes the other's options with it.
  await enter(designer, "Path", "back.csv");
  await expectSaved(designer, folder, "targets", "Sales").toEqual({ path: "back.csv" });
  await drawn(page, "Source Sales").click();
  await enter(designer, "Delimiter", ",");
  await enter(designer, "Database", "sqlite:shop.db");
  await enter(designer, "Table", "sold");
  await expectSaved(designer, folder, "sources", "Sales").toEqual({ database: "sqlite:shop.db", table: "sold" });
  await expect(designer.preview).toContainText("south");
  await designer.option("Query").fill("SELECT shop\nFROM sold\nWHERE amount < 10");
  await expect(designer.option("Table")).toHaveValue("");
  await designer.picture("sqlite-source");
  await designer.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("1 record");
  expect(folder.read("back.csv")).toBe("shop\nsouth\n");
});

test("an option that is written empty shows, and can be removed", async ({ designer, folder }) => {
  await openSales(designer, folder, 'targets:\n  Sales: {path: "", database: "sqlite:a.db"}', "Target Sales");
  await designer.button("Remove Path").click();
  await expectSaved(designer, folder, "targets", "Sales").toEqual({ database: "sqlite:a.db" });
});

test("the fields of a Pack take options", async ({ designer, folder, page }) => {
  folder.write("devices.csv", 'id,settings,note\n1,"{""a"":2}",\n');
  await openSales(
    designer,
    folder,
    "  Devices: devices.csv\nsteps:\n  It: {pack: Devices, fields: [settings, note]}",
    "Pack It",
  );
  await designer.button("Options of Fields").click();
  await designer.option("Fields fragment").check();
  await designer.option("Fields inline").check();
  await designer.button("Options of Fields 2").click();
  await designer.option("Fields 2 omit null").check();
  await designer.picture("pack");
  await expectSaved(designer, folder, "steps", "It", "fields").toEqual([
    { settings: { value: "settings", fragment: "true", inline: "true" } },
    { note: { value: "note", omit_null: "true" } },
  ]);
  expect(await recordsOf(designer, folder, "It")).toBe('{"rows":{"a":2}}\n');

  await expect(designer.option("Fields 2")).toHaveText("note");
  await enter(designer, "Fields 2 name", "remark");
  await expectSaved(designer, folder, "steps", "It", "fields", 1).toEqual({
    remark: { value: "note", omit_null: "true" },
  });
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
});

test("a structured value is shown, and outlives the edits beside it", async ({ designer, folder }) => {
  const fields = "[{kind: {text: sale}}, {at: {fields: [shop, year]}}, amount]";
  await openSales(designer, folder, `steps:\n  It: {pack: Sales, column: {a: b}, fields: ${fields}}`, "Pack It");
  await expect(designer.option("Column")).toHaveText('{"a":"b"}');
  await expect(designer.option("Fields")).toHaveText("'sale'");
  await expect(designer.option("Fields 2 fields 2")).toHaveText("year");
  await designer.picture("structured");
  await designer.button("Remove Column").click();
  await designer.type("Fields 3", "year");
  await expectSaved(designer, folder, "steps", "It").toEqual({
    pack: "Sales",
    fields: [{ kind: { text: "sale" } }, { at: { fields: ["shop", "year"] } }, "year"],
  });
});

test("all rows can be made one group", async ({ designer, folder }) => {
  await openSales(designer, folder, "steps:\n  It: {pivot: Sales, key: shop, value: SUM(amount)}", "Pivot It");
  await designer.option("One group of all rows").click();
  await expectSaved(designer, folder, "steps", "It", "group_by").toEqual([]);
  expect(await recordsOf(designer, folder, "It")).toBe('{"north":30,"south":5}\n');
  await designer.option("One group of all rows").click();
  await expectSaved(designer, folder, "steps", "It", "group_by").toBeUndefined();
});

test("proposed paths collide with no target and no source", async ({ designer, folder }) => {
  const router = "{route: Sales, groups: {big: amount > 9}}";
  await openSales(designer, folder, `steps:\n  A: ${router}\n  B: ${router}\ntargets:\n  A.big: ./out/sales.ndjson`);
  for (const dataset of ["A", "B", "B", "Sales", "Sales", "Sales"]) await designer.pick("Add target", dataset);
  await expectSaved(designer, folder, "targets").toEqual({
    "A.big": "./out/sales.ndjson",
    A: "out/${table}.csv",
    B: ["out/B/${table}.csv", "out/${table}.parquet"],
    Sales: ["out/Sales_2.ndjson", "out_2/Sales.parquet", "out_2/Sales_2.parquet"],
  });
  await designer.picture("targets");
  folder.treefold("run", "mapping.yaml");
});

test("a condition without a name is given one", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "");
  await designer.pick("Add step", "Router");
  await designer.option("Groups").pressSequentially("amount > 9");
  await designer.button("Add to Groups").click();
  await designer.type("Groups 2", "amount < 9");
  await drawn(page, "Source Sales").click();
  await drawn(page, "Router Router").click();
  await expect(designer.option("Groups name")).toHaveValue("group");
  await enter(designer, "Groups name", "big");
  await enter(designer, "Groups 2 name", "big");
  await expect(page.getByRole("status")).toContainText("Groups has the name 'big' already");
  await expectSaved(designer, folder, "steps", "Router", "groups").toEqual({
    big: "amount > 9",
    group_2: "amount < 9",
  });
});

test("a group's new name reaches its readers", async ({ designer, folder }) => {
  const steps =
    "steps:\n  It: {route: Sales, groups: {big: amount > 9}}\n  Next: {from: It.big}\ntargets:\n  It.big: big.csv";
  await openSales(designer, folder, steps, "Router It");
  await enter(designer, "Groups name", "large");
  await expectSaved(designer, folder, "steps", "Next", "from").toBe("It.large");
  await expectSaved(designer, folder, "targets").toEqual({ "It.large": "big.csv" });
});

test("names that are numbers keep their order, and a description its lines", async ({ designer, folder }) => {
  const step = (condition: string, note: string) => `steps:
  It:
    route: Sales
    description: |
      By year.
      ${note}
    groups:
      2025: ${condition}
      2024: year = 2024`;
  await openSales(designer, folder, step("year = 2025", "The latest first."), "Router It");
  await expect(designer.option("Groups name")).toHaveValue("2025");
  await designer.type("Groups", "year = 2026");
  await expect(designer.option("Description")).toHaveValue("By year.\nThe latest first.\n");
  await designer.option("Description").fill("By year.\nThe newest first.\n");
  await designer.picture("router");
  await designer.save();
  expect(folder.read("mapping.yaml")).toContain(step("year = 2026", "The newest first."));
});

test("an Aggregator is made in its form", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "");
  await designer.pick("Add step", "Aggregator");
  await expect(designer.option("One group of all rows")).toBeChecked();
  await designer.option("Group by").pressSequentially("shop");
  await page.keyboard.press("Escape");
  await designer.button("Add to Aggregate").click();
  await designer.option("Aggregate 2 argument").pressSequentially("ABS(amount)");
  await designer.option("Aggregate 2 function").selectOption("MAX");
  await expect(designer.option("Aggregate 2 name")).toHaveValue("max");
  await enter(designer, "Aggregate 2 name", "best");
  await designer.picture("aggregator");
  expect(await recordsOf(designer, folder, "Aggregator")).toBe(
    '{"shop":"north","count":2,"best":20}\n{"shop":"south","count":1,"best":5}\n',
  );

  await designer.button("Add to Group by").click();
  await page.keyboard.type("year - 2000");
  await designer.button("Remove Group by").click();
  await designer.button("Remove Aggregate").click();
  await expectSaved(designer, folder, "steps", "Aggregator", "fields").toEqual([
    { group: "year - 2000" },
    { best: "MAX(ABS(amount))" },
  ]);
});

test("an Aggregator's form leaves its other fields alone", async ({ designer, folder }) => {
  const fields = "{shop: shop, mean: SUM(amount) / COUNT(*), total: {value: sum(amount), type: double}}";
  await openSales(designer, folder, `steps:\n  It: {from: Sales, group_by: shop, fields: ${fields}}`, "Aggregator It");
  await expect(designer.option("Aggregate name")).toHaveValue("total");
  await designer.type("Aggregate argument", "amount + 2");
  await designer.save();
  expect(folder.read("mapping.yaml")).toContain(fields.replace("sum(amount)", "SUM(amount + 2)"));
});

test("the focus follows the rows of a form", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "steps:\n  It: {from: Sales, order_by: [shop, year]}", "Sorter It");
  await designer.button("Add to Order by").press("Enter");
  await expect(designer.option("Order by 3")).toBeFocused();
  await page.keyboard.type("amount");
  await page.keyboard.press("Escape");
  await designer.button("Remove Order by 2").press("Enter");
  await expect(designer.option("Order by 2")).toBeFocused();
  await expect(designer.option("Order by 2")).toHaveText("amount");
  await designer.button("Remove Order by 2").press("Enter");
  await expect(designer.option("Order by")).toBeFocused();
  await designer.button("More options").press("Enter");
  await expect(designer.option("Having")).toBeFocused();
});
