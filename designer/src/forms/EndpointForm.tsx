// The forms of sources and targets, each of which is a file or a database's table.
import { asText, get, isOptions, type Options, type Path, put, type Value } from "../model/data";
import { placeOf } from "../model/graph";
import { definition } from "../model/schema";
import { useDesign } from "../store";
import { focusFirstIn } from "./focus";
import { Form } from "./Form";
import { OtherProblems } from "./OtherProblems";

type Kind = "source" | "target";

const FIRST = "path database table query mode primary_key format types delimiter header split sheet pretty".split(" ");
const OF_DATABASES = "database table query mode primary_key new_columns foreign_keys".split(" ");
const OF_ALL_SOURCES = "types date_format schema unknown_fields on_error rejects max_rejects only_new".split(" ");
/** The option that each stands in place of. */
const RIVALS: Record<string, string> = { path: "database", database: "path", table: "query", query: "table" };

const ADDRESS = /^(sqlite:|postgres(ql)?:\/\/)/;
const isDatabase = (options: Options) => options.database !== undefined || ADDRESS.test(asText(options.path));

function applies(key: string, kind: Kind, toDatabase: boolean): boolean {
  if (key === "path" || key === "database" || (kind === "source" && OF_ALL_SOURCES.includes(key))) return true;
  return OF_DATABASES.includes(key) === toDatabase;
}

/** A file that becomes a database, or the other way, loses the options that only the old place takes. */
function withOption(options: Options, kind: Kind, key: string, value: Value | undefined): Options {
  const next: Options = { ...options, [key]: value };
  const isNewPlace = value !== undefined && (key === "path" || key === "database");
  if (value !== undefined && key in RIVALS) delete next[RIVALS[key]!];
  const stays = ([name, option]: [string, Value | undefined]) =>
    option !== undefined && (!isNewPlace || applies(name, kind, isDatabase(next)));
  return Object.fromEntries(Object.entries(next).filter(stays));
}

export function EndpointForm({ path, kind }: { path: Path; kind: Kind }) {
  const { store, data } = useDesign();
  const value = get(data, path);
  const options: Options = isOptions(value) ? value : value ? { path: value } : {};
  const all = definition(kind).properties;
  const isOffered = (key: string) => options[key] !== undefined || applies(key, kind, isDatabase(options));
  const keys = ["path", "database", ...(isDatabase(options) ? OF_DATABASES : []), ...Object.keys(all)];
  const properties = Object.fromEntries(
    keys.filter((key) => key in all && isOffered(key)).map((key) => [key, all[key]!]),
  );
  const extension =
    /\.(\w+)(\.(gz|zst|bz2))?$/.exec(placeOf(value).toLowerCase())?.[1]?.replace("jsonl", "ndjson") ?? "";
  const set = (key: string, option: Value | undefined, isTyping?: boolean) => {
    const next = withOption(options, kind, key, option);
    const keys = Object.keys(next).join();
    const written = keys === "" ? "" : keys === "path" && !isOptions(value) ? next.path : next;
    store.edit((data) => put(data, path, written), isTyping ? [...path, key].join() : undefined);
  };
  return (
    <>
      <OtherProblems path={path} shown={isOptions(value) ? Object.keys(options).filter((key) => key in all) : []} />
      <Form
        properties={properties}
        options={options}
        path={path}
        onChange={set}
        first={FIRST}
        implied={{ format: all.format!.enum!.includes(extension) ? extension : "" }}
      />
    </>
  );
}

/** A dataset may be written to several places. */
export function TargetForms({ path }: { path: Path }) {
  const { store, data } = useDesign();
  const places = get(data, path);
  if (!Array.isArray(places)) return <EndpointForm path={path} kind="target" />;
  const remove = (index: number, button: HTMLElement) => {
    // The forms stay in their order, so it is the last one that goes.
    const own = button.closest("fieldset");
    focusFirstIn(index < places.length - 1 ? own : own?.previousElementSibling);
    store.edit((data) => put(data, places.length > 1 ? [...path, index] : path, undefined));
  };
  return places.map((_, i) => (
    <fieldset key={i}>
      <EndpointForm path={[...path, i]} kind="target" />
      <button className="plain more" onClick={(event) => remove(i, event.currentTarget)}>
        Remove this file
      </button>
    </fieldset>
  ));
}
