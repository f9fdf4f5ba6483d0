import type { ComponentChildren } from "preact";
import { Button } from "./Button";

interface Props {
  caption: string;
  columns: string[];
  /** The first cell of each row is its heading. */
  rows: ComponentChildren[][];
  /** The positions of the columns that hold numbers. */
  numeric?: number[];
}

/** A table that scrolls on its own when the screen is too narrow for it. */
export function Table({ caption, columns, rows, numeric = [] }: Props) {
  const align = (column: number) => (numeric.includes(column) ? "number" : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="table" aria-label={caption} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={column} scope="col" class={align(at)}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([head, ...cells], row) => (
            <tr key={row}>
              <th scope="row" class={align(0)}>
                {head}
              </th>
              {cells.map((cell, at) => (
                <td key={columns[at + 1]} class={align(at + 1)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** Steps through a list that is sorted newest first. */
export function Pager(props: { page: number; pages: number; onPage: (page: number) => void }) {
  const { pages, onPage } = props;
  const page = Math.min(props.page, pages - 1);
  if (pages <= 1) return null;
  return (
    <div class="row">
      <Button blocked={page ? null : "These are the newest."} onClick={() => onPage(page - 1)}>
        Newer
      </Button>
      <Button
        blocked={page < pages - 1 ? null : "These are the oldest."}
        onClick={() => onPage(page + 1)}
      >
        Older
      </Button>
      <span class="note">
        Page {page + 1} of {pages}
      </span>
    </div>
  );
}
