// What drawing and deleting a line does to the mapping.
import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { drawn, expectSaved, openSales, recordsOf } from "./forms";

const draw = (page: Page, from: string, to: string) => drawn(page, from).locator(".source").dragTo(drawn(page, to));

/** Near its arrow, where it shares its way with no other. */
async function clickLine(page: Page, label: string) {
  const { x, y, height } = (await drawn(page, label).locator(".arrow").boundingBox())!;
  await page.mouse.click(x - 2, y + height / 2);
}

test("a line that is drawn again changes nothing", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "  More: sales.csv\nsteps:\n  All: {union: [Sales]}");
  await draw(page, "Source Sales", "Union All");
  await designer.settled();
  await expect(designer.button("Undo")).toBeDisabled();
  await draw(page, "Source More", "Union All");
  await expectSaved(designer, folder, "steps", "All", "union").toEqual(["Sales", "More"]);
});

test("a line from a Router offers its groups", async ({ designer, folder, page }) => {
  const steps =
    "steps:\n  Sized: {route: Sales, groups: {big: amount > 15, small: amount < 9}}\n  All: {union: [Sized.big]}";
  await openSales(designer, folder, steps);
  await draw(page, "Router Sized", "Union All");
  await expect(page.getByRole("menuitem")).toHaveText(["Sized.big", "Sized.small", "Sized.default"]);
  await designer.choose("Sized.small");
  await expect(drawn(page, "Sized.small is read by All")).toBeAttached();
  expect((await recordsOf(designer, folder, "All")).match(/"amount":\d+/g)).toEqual(['"amount":20', '"amount":5']);

  await clickLine(page, "Sized.big is read by All");
  await designer.picture("lines");
  await designer.button("Delete the line").click();
  await expectSaved(designer, folder, "steps", "All", "union").toEqual(["Sized.small"]);
});

test("a line to a step whose source was deleted repairs it", async ({ designer, folder, page }) => {
  await openSales(
    designer,
    folder,
    "  Other: sales.csv\nsteps:\n  Big: {from: Sales, where: amount > 15}",
    "Source Sales",
  );
  await designer.button("Delete").click();
  await designer.button("Do it anyway").click();
  await expect(drawn(page, "Source Sales")).toHaveCount(0);
  await draw(page, "Source Other", "Filter Big");
  await expectSaved(designer, folder, "steps", "Big").toEqual({ from: "Other", where: "amount > 15" });
});

test("a line is deleted from the keyboard", async ({ designer, folder, page }) => {
  await openSales(
    designer,
    folder,
    "  More: sales.csv\nsteps:\n  All: {union: [Sales, More]}\ntargets:\n  All: all.csv",
  );
  await drawn(page, "More is read by All").press("Delete");
  await expect(drawn(page, "Union All")).toBeFocused();
  await expectSaved(designer, folder, "steps", "All", "union").toEqual(["Sales"]);
  await clickLine(page, "All is written");
  await page.keyboard.press("Delete");
  await expect(drawn(page, "Target All")).toHaveCount(0);
});

test("a line to a target gives it another dataset", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "steps:\n  Big: {from: Sales, where: amount > 15}\ntargets:\n  Sales: out.csv");
  await draw(page, "Filter Big", "Target Sales");
  await expectSaved(designer, folder, "targets").toEqual({ Big: "out.csv" });
});

test("a loop is refused, and the form does not offer one", async ({ designer, folder, page }) => {
  await openSales(designer, folder, "steps:\n  All: {union: [Sales]}\n  Big: {from: All, where: amount > 15}");
  await draw(page, "Filter Big", "Union All");
  await expect(page.getByRole("status")).toContainText("loop");
  await expect(designer.button("Undo")).toBeDisabled();
  await expect(designer.option("Source").locator("option")).toHaveText(["Sales"]);
});
