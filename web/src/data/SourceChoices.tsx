import type { Columns, PreviewedSource } from "../protocol";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Notice } from "../ui/Notice";
import {
  changeSource,
  choices,
  choose,
  PROPOSED,
  type Source,
  setSources,
  sources,
} from "./importing";
import { ReadingChoices } from "./ReadingChoices";

const CHOICES = {
  sheet: "sheet",
  heading_row: "heading row",
  separator: "separator",
  decimal: "decimal mark",
  encoding: "encoding",
};

interface Props {
  at: number;
  source: Source;
  shown?: PreviewedSource;
}

/** One table: how it is read, and which column is which. */
export function SourceChoices({ at, source, shown }: Props) {
  const all = sources.value ?? [];
  const { name } = source.file;
  return (
    <fieldset class="source stack">
      <legend>
        <bdi>{name}</bdi>
      </legend>
      {shown?.problem && (
        <Notice tone="fail" alert>
          <p>
            {shown.problem} {shown.unsettled && `Choose the ${CHOICES[shown.unsettled]} below.`}
          </p>
        </Notice>
      )}
      {shown?.columns && <ColumnChoices at={at} shown={shown} columns={shown.columns} />}
      {shown && (
        <ReadingChoices
          name={source.file.name}
          chosen={source.grid}
          shown={shown}
          onChange={(grid) => changeSource(at, { grid })}
          note="Digits are hidden, because any row may end up sealed."
        />
      )}
      <div class="row">
        {shown?.columns && <MoreDevices source={source} shown={shown} columns={shown.columns} />}
        <Button
          kind="link"
          label={`Remove ${name}`}
          onClick={() => setSources(all.filter((_, n) => n !== at))}
        >
          Remove
        </Button>
      </div>
    </fieldset>
  );
}

/** Choosing x's column for y swaps the two. */
function ColumnChoices(props: { at: number; shown: PreviewedSource; columns: Columns }) {
  const { at, shown, columns } = props;
  const options = shown.headings.map((heading): [string, string] => [heading, heading]);
  const pick = (role: keyof Columns) => (heading: string) => {
    const next = { ...columns, [role]: heading || null };
    const other = role === "x" ? "y" : role === "y" ? "x" : null;
    if (other && columns[other] === heading) next[other] = columns[role] as string;
    const stale = (label: string) =>
      (["x", "y"] as const).some(
        (axis) => at === 0 && label.startsWith(`${axis}_`) && next[axis] !== columns[axis],
      );
    const labels = Object.entries(choices.value.labels).filter(([label]) => !stale(label));
    choose({ labels: Object.fromEntries(labels) });
    changeSource(at, { columns: next });
  };
  return (
    <div class="fields">
      <Select label="Input column" value={columns.x} options={options} onChange={pick("x")} />
      <Select label="Answer column" value={columns.y} options={options} onChange={pick("y")} />
      <Select
        label="Device column"
        value={columns.device ?? ""}
        options={[["", "None: it is one device"], ...options]}
        onChange={pick("device")}
      />
      <Select
        label="Split column"
        value={columns.split ?? ""}
        options={[["", "None: split by input"], ...options]}
        onChange={pick("split")}
      />
    </div>
  );
}

/** The last source of a file offers the file's next unused column and sheet as further devices. */
function MoreDevices(props: { source: Source; shown: PreviewedSource; columns: Columns }) {
  const { source, shown, columns } = props;
  const all = sources.value ?? [];
  if (columns.device || all.findLast(({ file }) => file === source.file) !== source) return null;
  const after = (names: string[], name?: string | null) =>
    names.slice(names.indexOf(name ?? "") + 1).find((each) => each !== columns.x);
  const [y, sheet] = [after(shown.headings, columns.y), after(shown.sheets, shown.read_as.sheet)];
  const add = (change: Partial<Source>) =>
    setSources([
      ...all.map((each) => (each === source ? { ...each, columns } : each)),
      { ...source, columns, ...change },
    ]);
  return (
    <>
      {y && (
        <Button kind="link" onClick={() => add({ columns: { ...columns, y } })}>
          Add the next column as a device
        </Button>
      )}
      {sheet && (
        <Button kind="link" onClick={() => add({ grid: { ...PROPOSED, sheet } })}>
          Add the next sheet as a device
        </Button>
      )}
    </>
  );
}
