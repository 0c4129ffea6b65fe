const SHAPES = {
  sources: "M4 2h5l3 3v9H4zM9 2v3h3",
  steps: "M2 2h5v3H2zM9 7h5v2.5H9zM9 11.5h5V14H9zM4.5 5v7.8H9M4.5 8.2H9",
  targets: "M8 2v8M5 7l3 3 3-3M3 11v3h10v-3",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  add: "M8 3v10M3 8h10",
  remove: "M4 4l8 8M12 4l-8 8",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  open: "M6 4l4 4-4 4",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  theme: "M13.5 9.5A6 6 0 016.5 2.5a6 6 0 107 7z",
  run: "M5 3l8 5-8 5z",
  check: "M3 8.5l3 3 7-7",
  waiting: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  problem: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3 3 0 014.5 4.5l-1 1M9 11.5l-1 1A3 3 0 013.5 8l1-1",
  join: "M6 4a4 4 0 100 8 4 4 0 000-8M10 4a4 4 0 100 8 4 4 0 000-8",
  where: "M2 3h12L9.5 8.5V13l-3-1.5v-3z",
  group_by: "M12 5V3H4l4.5 5L4 13h8v-2",
  order_by: "M4 3v10M2 11l2 2 2-2M8 4h6M8 8h4M8 12h2",
};

export type IconName = keyof typeof SHAPES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={SHAPES[name]} />
    </svg>
  );
}
