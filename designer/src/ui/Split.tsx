import { type PointerEvent, type ReactNode, useState } from "react";

interface Props {
  label: string;
  /** The first panel's share, in percent. */
  start: number;
  isVertical?: boolean;
  children: [ReactNode, ReactNode];
}

export function Split({ label, start, isVertical, children }: Props) {
  const [share, setShare] = useState(start);
  const resize = (next: number) => setShare(Math.min(85, Math.max(15, next)));
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const box = currentTarget.parentElement!.getBoundingClientRect();
    resize(100 * (isVertical ? (clientY - box.top) / box.height : (clientX - box.left) / box.width));
  };
  return (
    <div className={isVertical ? "split vertical" : "split"}>
      <div style={{ flex: `${share} 1 0` }}>{children[0]}</div>
      <div
        role="separator"
        tabIndex={0}
        aria-label={label}
        aria-valuenow={Math.round(share)}
        aria-orientation={isVertical ? "horizontal" : "vertical"}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={({ key }) => resize(share + ({ ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[key] ?? 0))}
      />
      <div style={{ flex: `${100 - share} 1 0` }}>{children[1]}</div>
    </div>
  );
}
