// What the tests of the forms and the canvas share.
import { expect, type Page } from "@playwright/test";
import { parse } from "yaml";
import type { Designer, Folder } from "./fixtures";

export const SALES = "shop,year,amount\nnorth,2024,10\nnorth,2025,20\nsouth,2025,5\n";

/** A box or a line, by its label. */
export const drawn = (page: Page, label: string) =>
  page.getByRole("region", { name: "Canvas" }).getByRole("group", { name: label, exact: true });

/** Opens a mapping that reads `Sales`, and selects a box. */
export async function openSales(designer: Designer, folder: Folder, rest: string, box?: string) {
  folder.write("sales.csv", SALES);
  folder.write("mapping.yaml", `treefold: 1\nsources:\n  Sales: sales.csv\n${rest}\n`);
  await designer.open();
  if (box) await drawn(designer.page, box).click();
}

export async function enter(designer: Designer, option: string, text: string) {
  await designer.option(option).fill(text);
  await designer.option(option).press("Enter");
  await designer.settled();
}

/** Saves, until the file has what is expected at the path. Its scalars are all texts. */
export function expectSaved(designer: Designer, folder: Folder, ...path: (string | number)[]) {
  const read = async () => {
    await designer.page.keyboard.press("Control+s");
    const mapping = parse(folder.read("mapping.yaml"), { schema: "failsafe" });
    return path.reduce((value, key) => (typeof value === "object" ? value?.[key] : undefined), mapping);
  };
  return expect.poll(read, { message: path.join("."), intervals: [30, 50, 100, 250] });
}

/** What the saved mapping gives for a dataset, as NDJSON. */
export async function recordsOf(designer: Designer, folder: Folder, dataset: string) {
  await designer.save();
  return folder.treefold("run", "mapping.yaml", "--target", `${dataset}=-`);
}

/** For a test that is not about whether the engine asks first. */
export async function agree(designer: Designer) {
  await designer.settled();
  if (await designer.button("Do it anyway").isVisible()) await designer.button("Do it anyway").click();
}
