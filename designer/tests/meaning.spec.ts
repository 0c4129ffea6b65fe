// A gesture changes what it touches, and nothing else. Every level has `id`, `name` and `status`.
import { expect } from "@playwright/test";
import { type Designer, type Folder, test } from "./fixtures";

const SHOP = [
  '{"id":1,"name":"Ines","status":"gold","orders":[{"id":10,"status":"paid","placed":"2026-01-05"},{"id":11,"status":"open","placed":"2026-02-01"}]}',
  '{"id":2,"name":"Tom","status":"new","orders":[{"id":20,"status":"open","placed":"2026-03-09"}]}',
];

/** Opens the step Out. */
async function open(designer: Designer, folder: Folder, steps: string) {
  folder.write("shop.ndjson", SHOP.join("\n"));
  folder.write("customers.csv", "id,name,status\n1,Ines,gold\n2,Tom,new\n3,Ada,new\n");
  folder.write("orders.csv", "id,customer_id,status,placed\n10,1,paid,2026-01-05\n20,2,open,2026-03-09\n");
  folder.write("items.csv", "id,order_id,name,price,qty\n100,10,plank,3,2\n200,20,beam,7,1\n");
  const sources = "sources: {Shop: shop.ndjson, Customers: customers.csv, Orders: orders.csv, Items: items.csv}";
  folder.write("mapping.yaml", `treefold: 1\n${sources}\nsteps:\n${steps}\n`);
  await designer.open();
  await designer.page.getByTestId("rf__node-dataset Out").dblclick();
  await designer.settled();
}

async function result(designer: Designer, folder: Folder, dataset = "Out") {
  await designer.settled();
  await designer.save();
  const lines = folder.treefold("run", "mapping.yaml", "--target", `${dataset}=-`).trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Record<string, unknown>);
}

async function unfold(designer: Designer, dataset: string) {
  await designer.incoming(dataset).press("ArrowRight");
}

const question = (designer: Designer) => designer.page.getByRole("dialog", { name: "This would change more" });

test("a customer's id stays the customer's when the rows become orders", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {from: Shop, fields: []}");
  await designer.add("Shop.id", "Add the field");
  await designer.add("Shop.orders.placed", "Add the field");
  expect((await result(designer, folder)).map(({ id }) => id)).toEqual([1, 1, 2]);
  await designer.button("Undo").click();
  await designer.add("Shop.orders", "Flatten the array");
  expect((await result(designer, folder))[1]).toEqual({ id: 1, id_2: 11, status: "open", placed: "2026-02-01" });
});

test("a field that moves keeps its values, or stays", async ({ designer, folder, page }) => {
  await open(
    designer,
    folder,
    `  Out:
    from: Customers
    fields:
      - name # the customer's
      - Bought:
          array: Orders
          link: {customer_id: id}
          fields:
            - Lines: {array: Items, link: {order_id: id}, fields: [price]}
            - total: SUM(Lines.price)`,
  );
  await designer.output("name").dragTo(designer.output("Lines"));
  const moved = { Bought: [{ Lines: [{ price: 3, name: "Ines" }], total: 3 }] };
  expect((await result(designer, folder))[0]).toEqual(moved);
  expect(folder.read("mapping.yaml")).toContain("# the customer's");
  await designer.output("Lines").dragTo(designer.output("Out"));
  await expect(page.getByRole("status")).toContainText("Lines cannot be moved there");
  expect((await result(designer, folder))[0]).toEqual(moved);
});

test("a field of another table comes by a left join", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {from: Customers, fields: []}");
  await designer.add("Customers", "Add its whole group");
  await unfold(designer, "Orders");
  await designer.add("Orders.placed", "Add the field");
  expect(await result(designer, folder)).toEqual([
    { id: 1, name: "Ines", status: "gold", placed: "2026-01-05" },
    { id: 2, name: "Tom", status: "new", placed: "2026-03-09" },
    { id: 3, name: "Ada", status: "new", placed: null },
  ]);
});

test("the link to a parent table is found", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {from: Orders, fields: [id]}");
  await designer.add("Customers", "Add as a struct");
  expect((await result(designer, folder))[1]).toEqual({ id: 20, Customers: { name: "Tom", status: "new" } });
});

test("deleting a field that a condition uses asks first", async ({ designer, folder, page }) => {
  await open(designer, folder, "  Out: {from: Items, having: price > 5, fields: [name, price: price * qty]}");
  await designer.output("price").click();
  await page.keyboard.press("Delete");
  await expect(question(designer)).toContainText("'price' in `having` of Out would mean Items.price");
  await designer.picture("question");
  await designer.button("Leave it").click();
  expect(await result(designer, folder)).toHaveLength(2);
  await designer.output("price").press("Delete");
  await designer.button("Do it anyway").click();
  expect(await result(designer, folder)).toEqual([{ name: "beam" }]);
});

test("readers follow a new name, and a union asks", async ({ designer, folder, page }) => {
  await open(
    designer,
    folder,
    `  Out: {from: Shop, fields: [name, status, orders]}
  Flat: {flatten: Out, fields: [orders.placed]}
  Tables: {unnest: Out}
  Split: {route: Out, groups: {gold: status = 'gold'}}
  All: {union: [Out, Customers]}
  Days: {from: Flat, fields: [day: orders__placed]}
  Ids: {from: Tables.Out__orders, fields: [id]}
  Best: {from: Split.gold, fields: [who: name]}`,
  );
  await designer.output("orders").click();
  await designer.rename("bought");
  expect((await result(designer, folder, "Days"))[0]).toEqual({ day: "2026-01-05" });
  expect((await result(designer, folder, "Ids"))[0]).toEqual({ id: 10 });

  await designer.output("name").click();
  await designer.option("Name").fill("called");
  await page.keyboard.press("Enter");
  await expect(question(designer)).toContainText("All.name would have other values");
  await designer.button("Leave it").click();

  await page.getByLabel("Step", { exact: true }).selectOption("Split");
  await designer.option("Groups name").fill("top");
  await page.keyboard.press("Enter");
  expect(await result(designer, folder, "Best")).toEqual([{ who: "Ines" }]);
  expect(folder.read("mapping.yaml")).toContain("from: Split.top");
});

test("one field under a wildcard is renamed or deleted alone", async ({ designer, folder, page }) => {
  await open(designer, folder, '  Out: {from: Customers, fields: ["*"]}\n  Later: {from: Out, fields: [who: name]}');
  await designer.output("name").click();
  await designer.rename("called");
  await designer.output("status").click();
  await page.keyboard.press("Delete");
  expect((await result(designer, folder))[0]).toEqual({ id: 1, called: "Ines" });
  expect((await result(designer, folder, "Later"))[0]).toEqual({ who: "Ines" });
});

test("one flattened column is renamed or deleted alone", async ({ designer, folder, page }) => {
  await open(designer, folder, "  Out: {flatten: Shop}\n  Later: {from: Out, fields: [day: orders__placed]}");
  await designer.output("orders__placed").click();
  await designer.rename("placed");
  await designer.output("orders__status").click();
  await page.keyboard.press("Delete");
  const first = { id: 1, name: "Ines", status: "gold", orders__id: 10, placed: "2026-01-05" };
  expect((await result(designer, folder))[0]).toEqual(first);
  expect((await result(designer, folder, "Later"))[0]).toEqual({ day: "2026-01-05" });

  await unfold(designer, "Orders");
  await designer.add("Orders.placed", "Add the field");
  await expect(page.getByRole("status")).toContainText("Out reads Shop alone");
  expect((await result(designer, folder))[0]).toEqual(first);
});

test("one relational column or table is renamed or deleted alone", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {unnest: Shop}\n  Later: {from: Out.Shop__orders, fields: [day: placed]}");
  await designer.output("placed").click();
  await designer.rename("on_day");
  await designer.output("Shop__orders").click();
  await designer.rename("Bought");
  await designer.output("status").last().click();
  await designer.button("Delete").click();
  const row = { _row_id: 1, _parent_id: 1, _position: 0, id: 10, on_day: "2026-01-05" };
  expect((await result(designer, folder, "Out.Bought"))[0]).toEqual(row);
  expect((await result(designer, folder, "Later"))[0]).toEqual({ day: "2026-01-05" });
});

test("switching the elements or the format, and back, changes nothing", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {from: Shop, fields: [id, bought: {array: orders, fields: [id, placed]}]}");
  const text = folder.read("mapping.yaml");
  await designer.output("bought").click();
  await designer.option("Elements").selectOption("plain values");
  expect((await result(designer, folder))[0]).toEqual({ id: 1, bought: [10, 11] });
  await designer.option("Elements").selectOption("structs");
  await designer.button("Flattened").click();
  await expect(designer.output("orders__placed")).toBeVisible();
  await designer.button("Hierarchical").click();
  await designer.settled();
  await designer.save();
  expect(folder.read("mapping.yaml")).toBe(text);
});

test("a field that is dropped on a new lookup becomes its value", async ({ designer, folder }) => {
  await open(designer, folder, "  Out: {from: Orders, fields: [id]}");
  await designer.pick("New", "Lookup");
  await unfold(designer, "Customers");
  await designer.incoming("Customers.name").dragTo(designer.output("new_lookup"));
  expect(await result(designer, folder)).toEqual([
    { id: 10, new_lookup: "Ines" },
    { id: 20, new_lookup: "Tom" },
  ]);
});

test("what is typed after New, Field is its expression", async ({ designer, folder, page }) => {
  await open(designer, folder, "  Out: {from: Items, fields: [id]}");
  await designer.pick("New", "Field");
  await expect(designer.option("Expression")).toBeFocused();
  await page.keyboard.type("qty * 2");
  expect((await result(designer, folder))[0]).toEqual({ id: 100, new_field: 4 });
});

test("a line leads to the field that the engine has bound", async ({ designer, folder, page }) => {
  await open(designer, folder, "  Out: {from: Shop.orders, fields: [a: id, b: name]}");
  for (const [output, incoming] of [
    ["a", "Shop.orders.id"],
    ["b", "Shop.name"],
  ] as const) {
    await designer.output(output).click();
    const row = (await designer.incoming(incoming).boundingBox())!;
    const start = () =>
      page.locator(".lines .selected").evaluate((line: SVGPathElement) => {
        return line.getPointAtLength(0).y + line.ownerSVGElement!.getBoundingClientRect().top;
      });
    await expect.poll(start).toBeCloseTo(row.y + row.height / 2, 0);
  }
});
