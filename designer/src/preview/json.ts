// JSON.parse would round long numbers and reorder keys such as "2024". A preview must show what is written.

export type Json =
  { text: string; kind: "string" | "number" | "null" } | { members: [string, Json][]; isArray: boolean };

export function readJson(text: string): Json {
  const tokens = text.matchAll(/"(?:[^"\\]+|\\.)*"|[[\]{}]|[^\s,:[\]{}"]+/g);
  const next = () => tokens.next().value![0];
  const read = (token: string): Json => {
    if (token.startsWith('"')) return { text: JSON.parse(token) as string, kind: "string" };
    if (token !== "[" && token !== "{") return { text: token, kind: token === "null" ? "null" : "number" };
    const isArray = token === "[";
    const members: [string, Json][] = [];
    for (let inner = next(); inner !== "]" && inner !== "}"; inner = next()) {
      members.push(isArray ? [String(members.length), read(inner)] : [JSON.parse(inner) as string, read(next())]);
    }
    return { members, isArray };
  };
  return read(next());
}

export const membersOf = (value: Json | undefined) => (value && "members" in value ? value.members : []);
export const member = (value: Json, name: string) => membersOf(value).find(([key]) => key === name)?.[1];

/** On one line, and cut short. */
export function brief(value: Json | undefined, room = 80): string {
  if (!value || "text" in value) return value?.text ?? "";
  let text = "";
  for (const [key, inner] of value.members) {
    if (text.length >= room) return `${value.isArray ? "[" : "{"}${text}, …`;
    text += `${text && ", "}${value.isArray ? "" : `${key}: `}${brief(inner, room - text.length - 8)}`;
  }
  return value.isArray ? `[${text}]` : `{${text}}`;
}
