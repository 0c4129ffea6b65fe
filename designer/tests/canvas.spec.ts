// The canvas is legible, and keeps the focus where the work is.
import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { drawn, openSales } from "./forms";

test.use({ viewport: { width: 1280, height: 800 } });

/** The labels of the lines that pass through a box. */
const linesThroughBoxes = (page: Page) =>
  page.locator(".react-flow__edge").evaluateAll((lines) => {
    const boxes = [...document.querySelectorAll(".box")].map((box) => box.getBoundingClientRect());
    const isInBox = ({ x, y }: DOMPoint) =>
      boxes.some(({ left, right, top, bottom }) => x > left + 1 && x < right - 1 && y > top - 2 && y < bottom + 2);
    const crosses = (path: SVGPathElement) =>
      Array.from({ length: path.getTotalLength() }, (_, at) => path.getPointAtLength(at))
        .map((point) => point.matrixTransform(path.getScreenCTM()!))
        .some(isInBox);
    return lines.filter((line) => crosses(line.querySelector("path")!)).map((line) => line.ariaLabel);
  });

const CHAIN = `  Shops: shops.csv
steps:
  Recent: {from: Sales, where: year > 2020}
  Doubled: {from: Recent, fields: ["*", twice: amount * 2]}
  Numbered: {sequence: Doubled}
  Sorted: {from: Numbered, order_by: amount}
  WithTowns: {from: Sorted, join: {left: Shops, using: shop}}
  Both: {union: [WithTowns, Recent]}
  Totals: {from: Both, group_by: shop, fields: [shop, total: SUM(amount)]}
  Best: {rank: Totals, order_by: total DESC}
targets:
  Best: out/best.csv`;

test("a chain of eight steps is legible, and its lines go around the boxes", async ({ designer, folder, page }) => {
  folder.write("shops.csv", "shop,town\nnorth,Leeds\n");
  await openSales(designer, folder, CHAIN, "Aggregator Totals");
  await expect(page.locator(".react-flow__edge")).toHaveCount(11);
  await designer.picture("chain");
  for (const box of await page.locator(".box").all()) await expect(box).toBeInViewport({ ratio: 1 });
  const sizes = await page
    .locator(".box strong, .box .muted")
    .evaluateAll((texts: HTMLElement[]) =>
      texts.map(
        (text) => (parseFloat(getComputedStyle(text).fontSize) * text.getBoundingClientRect().width) / text.offsetWidth,
      ),
    );
  expect(Math.min(...sizes)).toBeGreaterThan(11.9);
  expect(await linesThroughBoxes(page)).toEqual([]);
});

test("no line crosses a box in a tangle, and the selected box comes into sight", async ({ designer, folder, page }) => {
  const name = (i: number) => (i <= 0 ? "Sales" : `S${i}`);
  const inputsOf = (i: number) => [...new Set([i - 1 - (i % 3), ((i * 7) % 11) % i].map(name))];
  const steps = Array.from({ length: 20 }, (_, i) => `  S${i + 1}: {union: [${inputsOf(i + 1)}]}`);
  await openSales(designer, folder, `steps:\n${steps.join("\n")}`);
  await expect(drawn(page, "S17 is read by S20")).toBeAttached();
  await designer.picture("tangle");
  expect(await linesThroughBoxes(page)).toEqual([]);
  await designer.pick("Add target", "S20");
  await expect(drawn(page, "Target S20")).toBeInViewport({ ratio: 1 });
});

test("the focus stays at the work when a step is added, renamed and deleted", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "");
  await designer.pick("Add step", "Sequence");
  await expect(designer.option("Name")).toBeFocused();
  await designer.rename("Keyed");
  await expect(designer.option("Name")).toBeFocused();
  await designer.option("Name").fill("Numbered");
  await page.keyboard.press("Tab");
  await expect(drawn(page, "Sequence Numbered")).toBeVisible();
  await expect(designer.option("Source")).toBeFocused();

  await designer.pick("Add step", "Filter");
  await expect(drawn(page, "Numbered is read by Filter")).toBeAttached();
  await designer.button("Delete").click();
  await expect(drawn(page, "Sequence Numbered")).toBeFocused();
  await page.keyboard.press("Delete");
  await expect(drawn(page, "Source Sales")).toBeFocused();
  await designer.pick("Add target", "Sales");
  await expect(designer.option("Path")).toBeFocused();
});
