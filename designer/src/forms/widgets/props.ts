import type { ReactNode } from "react";
import type { Path, Value } from "../../model/data";
import type { Property } from "../../model/schema";

/** `undefined` removes the option. `isTyping` marks a text that comes key by key, and may be half written. */
export type Change<Next = Value | undefined> = (value: Next, isTyping?: boolean) => void;

export interface WidgetProps {
  label: string;
  value: Value | undefined;
  onChange: Change;
  path: Path;
  property?: Property;
  /** Shown while it is empty. */
  hint?: string;
}

export type Widget = (props: WidgetProps) => ReactNode;

export const orNothing = (text: string) => (text === "" ? undefined : text);
