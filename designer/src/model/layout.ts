// The YAML printer has its own idea of spaces. This carries an edit over to the text as it was written.

/** The indexes of lines that `a` and `b` share, in order. */
function sharedLines(a: string[], b: string[]): [number, number][] {
  const width = b.length + 1;
  const lengths = new Uint32Array((a.length + 1) * width);
  const at = (i: number, j: number) => lengths[i * width + j]!;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i * width + j] = a[i] === b[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) pairs.push([i++, j++]);
    else if (at(i + 1, j) >= at(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

/** `before` is `written` as the printer gives it, and `after` the same with the edit. */
export function keepLayout(written: string, before: string, after: string): string {
  const [own, old, next] = [written, before, after].map((text) => text.split("\n")) as [string[], string[], string[]];
  const squeezed = (lines: string[]) => lines.map((line) => line.replace(/\s/g, ""));
  const movedTo = new Map(sharedLines(old, next));
  const result = next.map((line) => [line]);
  // Where all of some printed lines have come through together, the written ones take their place.
  const restore = (oldStart: number, oldEnd: number, lines: string[]) => {
    const start = movedTo.get(oldStart);
    if (oldStart === oldEnd) return result[movedTo.get(oldStart - 1) ?? -1]?.push(...lines);
    if (start === undefined) return;
    for (let i = oldStart; i < oldEnd; i++) if (movedTo.get(i) !== start + i - oldStart) return;
    result.fill([], start, start + oldEnd - oldStart)[start] = lines;
  };
  let [oldDone, ownDone] = [0, 0];
  for (const [i, j] of [...sharedLines(squeezed(old), squeezed(own)), [old.length, own.length] as const]) {
    restore(oldDone, i, own.slice(ownDone, j));
    if (i < old.length) restore(i, i + 1, own.slice(j, j + 1));
    [oldDone, ownDone] = [i + 1, j + 1];
  }
  return result.flat().join("\n");
}
