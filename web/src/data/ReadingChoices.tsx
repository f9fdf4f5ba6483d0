import { useEffect, useState } from "preact/hooks";
import type { GridChoices, PreviewedSource } from "../protocol";
import { Select } from "../ui/Field";
import { Table } from "../ui/Table";
import { PROPOSED } from "./importing";

type Options = [value: string, text: string][];

const SEPARATORS: Options = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  [" ", "Spaces"],
  ["|", "Bar"],
  [":", "Colon"],
];
const DECIMALS: Options = [
  [".", "Point: 1,000.5"],
  [",", "Comma: 1.000,5"],
];
const ENCODINGS: Options = [
  ["cp1252", "Western European"],
  ["cp1250", "Central European"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["gb18030", "Simplified Chinese"],
  ["cp950", "Traditional Chinese"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
  ["mac_roman", "Mac Roman"],
  ["cp850", "DOS Latin"],
];

interface Props {
  /** The file's name. */
  name: string;
  chosen: GridChoices;
  shown: Pick<PreviewedSource, "sheets" | "read_as" | "top" | "unsettled">;
  onChange: (chosen: GridChoices) => unknown;
  /** Stands under the first rows. */
  note?: string;
}

/** The sheet, heading row, separator, decimal mark and encoding. It opens when one is in doubt. */
export function ReadingChoices({ name, chosen: grid, shown, onChange, note }: Props) {
  const [open, setOpen] = useState(false);
  useEffect(() => void (shown.unsettled && setOpen(true)), [shown.unsettled]);
  const workbook = shown.sheets.length > 0;
  const select = (choice: keyof GridChoices, label: string, options: Options, none = "Choose…") => {
    const value = String(grid[choice] ?? shown.read_as[choice] ?? "");
    const known = options.some(([key]) => key === value);
    const pick = (text: string) => {
      const chosen = text && choice === "heading_row" ? Number(text) : text || null;
      const kept = choice === "sheet" ? PROPOSED : grid;
      onChange({ ...kept, [choice]: chosen });
    };
    const others: Options =
      choice === "encoding" ? [["", none]] : known ? [] : [[value, value || none]];
    return <Select label={label} value={value} options={[...others, ...options]} onChange={pick} />;
  };
  const lines = shown.top.map(([line]): [string, string] => [line, `Line ${line}`]);
  const width = Math.max(0, ...shown.top.map((row) => row.length - 1));
  const heading = shown.read_as.heading_row;
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        How it is read
        {shown.sheets.length > 1 && shown.read_as.sheet && `: sheet ${shown.read_as.sheet}`}
      </summary>
      {open && (
        <div class="stack">
          <div class="fields">
            {workbook &&
              select(
                "sheet",
                "Sheet",
                shown.sheets.map((sheet) => [sheet, sheet]),
              )}
            {!workbook && select("encoding", "Encoding", ENCODINGS, "Unicode")}
            {lines.length > 0 && (
              <>
                {!workbook && select("separator", "Separator", SEPARATORS)}
                {select("heading_row", "Heading row", [["0", "None"], ...lines])}
                {select("decimal", "Decimal mark", DECIMALS)}
              </>
            )}
          </div>
          {lines.length > 0 && (
            <>
              <Table
                caption={`The first rows of ${name}`}
                columns={["Line", ...Array.from({ length: width }, (_, n) => String(n + 1))]}
                rows={shown.top.map((row) =>
                  Number(row[0]) === heading ? row.map((cell, n) => <b key={n}>{cell}</b>) : row,
                )}
              />
              {note && <p class="note">{note}</p>}
            </>
          )}
        </div>
      )}
    </details>
  );
}
