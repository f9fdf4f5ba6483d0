import type { ComponentChildren } from "preact";
import type { Work } from "../protocol";
import { count } from "../ui/format";

export type Column<Row> = [heading: string, cell: (row: Row) => ComponentChildren, kind?: "number"];

/** A table's props, from its columns. */
export function tabulate<Row>(rows: Row[], columns: Column<Row>[]) {
  return {
    columns: columns.map(([heading]) => heading),
    numeric: columns.flatMap(([, , kind], at) => (kind ? [at] : [])),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
  };
}

/** The examples that each run fitted. Made-up ones get a column only where some run has any. */
export function costColumns<Row>(rows: Row[], work: (row: Row) => Work | null): Column<Row>[] {
  const kinds: [string, keyof Work][] = [
    ["New examples used", "new_examples"],
    ["Old examples used", "retained_examples"],
  ];
  if (rows.some((row) => work(row)?.generated_examples))
    kinds.push(["Made-up examples used", "generated_examples"]);
  return kinds.map(([heading, kind]) => [heading, (row) => count(work(row)?.[kind]), "number"]);
}
