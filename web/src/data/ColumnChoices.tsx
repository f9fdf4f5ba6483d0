import type { Columns, TablePreview } from "../protocol";
import { Field, Select } from "../ui/Field";
import { Expander } from "../ui/Panel";
import { Devices } from "./Devices";
import { choices, choose } from "./importing";

/** Which column is which, and what to call it. Choosing x's column for y swaps the two. */
export function ColumnChoices(shown: TablePreview & { columns: Columns }) {
  const columns = choices.value.columns ?? shown.columns;
  const options = shown.headings.map((heading): [string, string] => [heading, heading]);
  const pick = (role: keyof Columns) => (heading: string) => {
    const next = { ...columns, [role]: heading || null };
    const other = role === "x" ? "y" : role === "y" ? "x" : null;
    if (other && columns[other] === heading) next[other] = columns[role] as string; // a swap
    const stale = (label: string) =>
      (["x", "y"] as const).some(
        (axis) => label.startsWith(`${axis}_`) && next[axis] !== columns[axis],
      );
    const labels = Object.entries(choices.value.labels).filter(([label]) => !stale(label));
    choose({
      columns: next,
      labels: Object.fromEntries(labels),
      drop_bad_rows: false,
      ...(role === "device" && { order: null, names: {} }),
    });
  };
  const label = (key: string, text: string) => (
    <Field
      label={text}
      value={choices.value.labels[key] ?? shown.labels[key] ?? ""}
      onInput={(typed) => choose({ labels: { ...choices.value.labels, [key]: typed } })}
    />
  );
  return (
    <>
      <div class="axes">
        <Select label="Input column" value={columns.x} options={options} onChange={pick("x")} />
        {label("x_name", "Input name")}
        {label("x_unit", "Input unit")}
        <Select label="Answer column" value={columns.y} options={options} onChange={pick("y")} />
        {label("y_name", "Answer name")}
        {label("y_unit", "Answer unit")}
      </div>
      <Select
        label="Device column"
        value={columns.device ?? ""}
        options={[["", "None: each table is a device"], ...options]}
        onChange={pick("device")}
      />
      <Devices all={shown.found} />
      <Expander summary="Title, credit and your own split">
        {label("title", "Title")}
        {label("credit", "Credit")}
        <Select
          label="Split column"
          value={columns.split ?? ""}
          options={[["", "None: share the rows out by their input"], ...options]}
          onChange={pick("split")}
        />
      </Expander>
    </>
  );
}
