// An edit changes only what it must.
import { expect, test } from "@playwright/test";
import { type Options, put } from "../src/model/data";
import { parse, withData } from "../src/model/yaml";

function edited(text: string, change: (data: Options) => void): string {
  const parsed = parse(text);
  const data = structuredClone(parsed.data);
  change(data);
  return withData(parsed, data);
}

const TEXT = `# The head.
treefold: 1
params: { rate: 1.50, code: '007' }    # spaced out


steps:
    Out:        # aligned
        from: In
        where: &big n > 1e3
        fields: [a,
                 b]
    Also: {from: In, where: *big}
    Last:
        from: In   # why
        limit: 3
`;

for (const [name, ending] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`other lines stay as written, with ${name}`, () => {
    const text = TEXT.replaceAll("\n", ending);
    const limited = edited(text, (data) => put(data, ["steps", "Last", "limit"], "4"));
    expect(limited).toBe(text.replace("limit: 3", "limit: 4"));
    const longer = edited(text, (data) => put(data, ["steps", "Last", "distinct"], "true"));
    expect(longer).toBe(`${text}        distinct: true${ending}`);
  });
}

test("a changed line keeps its comment", () => {
  expect(edited(TEXT, (data) => put(data, ["steps", "Last", "from"], "Out"))).toMatch(/from: Out +# why/);
});

test("an expression is quoted where YAML needs it", () => {
  for (const value of ["'open'", "F(a, b)", "a: b", "*", "x # y", "", " a", '"my name"', "null", "1.50"]) {
    for (const step of ["Also", "Last"]) {
      const text = edited(TEXT, (data) => put(data, ["steps", step, "from"], value));
      expect(parse(text).data.steps).toMatchObject({ [step]: { from: value } });
    }
  }
});
