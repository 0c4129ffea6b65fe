/** The least change that makes `next` of `old`. Where repeated characters leave its place open, it is at `cursor`. */
export function changeBetween(old: string, next: string, cursor: number) {
  if (old === next) return undefined;
  const shorter = Math.min(old.length, next.length);
  let [before, after] = [0, 0];
  while (before < shorter && old[before] === next[before]) before++;
  while (after < shorter && old.at(-1 - after) === next.at(-1 - after)) after++;
  if (before + after > shorter) {
    after = Math.min(after, Math.max(shorter - before, old.length - cursor));
    before = shorter - after;
  }
  // A character of two code units is replaced whole.
  const isSecondHalf = (at: number) => /[\uDC00-\uDFFF]/.test(old[at] ?? "");
  if (isSecondHalf(before)) before--;
  if (isSecondHalf(old.length - after)) after--;
  return { from: before, to: old.length - after, insert: next.slice(before, next.length - after) };
}

/** As an editor has it. */
export const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");
