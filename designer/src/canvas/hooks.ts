// What keeps the canvas steady while the mapping changes: its size, its drawing, its view and its focus.
import type { Viewport } from "@xyflow/react";
import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { isFocusLost } from "../forms/focus";
import { useDesign } from "../store";
import { type Box, type Drawing, drawingOf } from "./drawing";
import { BOX, columnsIn, GAP } from "./grid";

type Host = RefObject<HTMLElement | null>;

interface Size {
  width: number;
  height: number;
}

const LONGEST_WAIT_MS = 400;

export function useSize(host: Host): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = host.current!;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [host]);
  return size;
}

/** An edit shows once the engine has given its lines, since the boxes would else jump twice. A slow answer is not awaited. */
export function useDrawing(width: number): Drawing {
  const { store, data, wiring, isStale } = useDesign();
  const [shown, setShown] = useState({ data, wiring, version: store.version });
  const current = { data, wiring, version: store.version };
  if (!isStale && (shown.wiring !== wiring || shown.version !== store.version)) setShown(current);
  const latest = useRef(current);
  useLayoutEffect(() => {
    latest.current = current;
  });
  useEffect(() => {
    const timer = isStale ? setInterval(() => setShown(latest.current), LONGEST_WAIT_MS) : undefined;
    return () => clearInterval(timer);
  }, [isStale]);
  const columns = columnsIn(width);
  return useMemo(() => drawingOf(shown.data, shown.wiring, columns), [shown, columns]);
}

/** Scrolls, and never zooms, to keep the selected box in sight and the view on the drawing. */
export function useViewport({ width, height }: Size, { end }: Drawing, selected?: Box) {
  const [viewport, setViewport] = useState<Viewport>({ x: 0, y: 0, zoom: 1 });
  const { x, y } = selected?.corner ?? {};
  useEffect(() => {
    setViewport((old) => {
      const { zoom } = old;
      const along = (
        offset: number,
        room: number,
        length: number,
        start: number | undefined,
        extent: number,
        gap: number,
      ) => {
        if (start !== undefined)
          offset = Math.max((gap - start) * zoom, Math.min(offset, room - (start + extent + gap) * zoom));
        return Math.min(0, Math.max(offset, room - length * zoom));
      };
      return {
        zoom,
        x: along(old.x, width, end.x, x, BOX.width, GAP.x),
        y: along(old.y, height, end.y, y, BOX.height, GAP.y),
      };
    });
  }, [width, height, end.x, end.y, x, y]);
  return [viewport, setViewport] as const;
}

/** When a box or a line goes and takes the focus with it, the box beside it gets the focus. */
export function useFocusAfterRemoval(host: Host, drawing: Drawing) {
  const last = useRef(drawing);
  useEffect(() => {
    const { boxes, lines } = last.current;
    last.current = drawing;
    const stays = ({ id }: { id: string }) => [...drawing.boxes, ...drawing.lines].some((one) => one.id === id);
    const cut = lines.filter((line) => !stays(line));
    // React Flow takes the element away a moment later.
    const isFocused = ({ id }: { id: string }) => document.activeElement?.getAttribute("data-id") === id;
    const isGoing = [...boxes, ...lines].some((one) => isFocused(one) && !stays(one));
    if (!(isGoing || isFocusLost()) || (cut.length === 0 && boxes.every(stays))) return;
    const neighbours = [...cut.filter(({ to }) => !stays(to)).map(({ from }) => from), ...cut.map(({ to }) => to)];
    const next = [...neighbours, ...drawing.boxes].find(stays);
    const element = host.current!;
    element.querySelector<HTMLElement>(next ? `[data-id="${CSS.escape(next.id)}"]` : ".empty")?.focus();
  }, [host, drawing]);
}
