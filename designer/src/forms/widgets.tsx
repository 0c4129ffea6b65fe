// An editor for each kind of option that the schema has.
import type { Value } from "../model/data";
import { hasShape, kindOfOption, type Property } from "../model/schema";
import { Columns, Fields, Paths } from "./widgets/columns";
import { Link, listOf, namedOf } from "./widgets/lists";
import { Edits, ExpressionOrNode, Joins, Members, UserFunction } from "./widgets/nested";
import { AsWritten, Flag, OneExpression, OneOf, Text } from "./widgets/plain";
import type { Widget } from "./widgets/props";
import { RowsSource } from "./widgets/RowsSource";

export { RowsSource };

// tests/options.spec.ts sets and clears every option of the schema, and fails for a kind that is missing here.
const WIDGETS: Record<string, Widget> = {
  boolean: Flag,
  choice: OneOf,
  // A text, since it may be a param or a constant expression.
  integer: Text,
  string: Text,
  text: Text,
  texts: listOf(Text),
  namedTexts: namedOf(Text),
  expression: OneExpression,
  expressions: listOf(OneExpression),
  namedExpressions: namedOf(OneExpression),
  value: ExpressionOrNode,
  functions: namedOf(UserFunction),
  rows: RowsSource,
  datasets: listOf(RowsSource),
  columns: Columns,
  fields: Fields,
  paths: Paths,
  link: Link,
  joins: Joins,
  edits: Edits,
  xmlDocument: (props) => <Members {...props} of="xmlDocument" />,
  facts: (props) => <Members {...props} of="facts" />,
};

export function widgetFor(property: Property, value: Value | undefined): Widget {
  return (hasShape(property, value) && WIDGETS[kindOfOption(property)]) || AsWritten;
}
