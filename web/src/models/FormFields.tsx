import type { CasesPreview, GroupLimits, ModelFile, ModelForm } from "../protocol";
import { Field, Select } from "../ui/Field";
import { Expander } from "../ui/Panel";
import { TextArea } from "../ui/TextArea";
import { choices, choose } from "./stored";

type Options = [value: string, text: string][];

const METRICS: Options = [
  ["error-rate", "Error rate"],
  ["rmse", "Typical error (RMSE)"],
  ["mae", "Mean absolute error (MAE)"],
  ["mse", "Mean squared error (MSE)"],
];
const ROLES: Options = [
  ["keep", "Keep"],
  ["improve", "Improve"],
  ["both", "Keep and improve"],
  ["none", "Leave out"],
];

/** What is left empty is proposed again. An edited contract is no longer its file's version. */
function edit(change: Partial<ModelForm>): void {
  const { form } = choices.value;
  if (form) choose({ form: { ...form, ...change, version: null } });
}

export function Columns(props: { form: ModelForm; table: CasesPreview; model?: ModelFile }) {
  const { form, table, model } = props;
  const column = (current: string): Options => [
    ...(table.headings.includes(current) && current
      ? []
      : ([[current, current || "Choose…"]] as Options)),
    ...table.headings.filter(Boolean).map((name): [string, string] => [name, name]),
  ];
  const outputs = model?.signature?.outputs.filter(({ type }) => type) ?? [];
  const inputs = form.inputs.filter(Boolean);
  const listed = inputs.length > 4 ? [...inputs.slice(0, 2), "…", inputs.at(-1)] : inputs;
  const afresh = { inputs: [], groups: [] };
  return (
    <>
      <Select
        label="Column of groups"
        value={form.group}
        options={column(form.group)}
        onChange={(group) =>
          edit({ ...afresh, group, ...(group === form.target && { target: "", metric: null }) })
        }
      />
      <Select
        label="Column of right answers"
        value={form.target}
        options={column(form.target)}
        onChange={(target) =>
          edit({ ...afresh, target, metric: null, ...(target === form.group && { group: "" }) })
        }
      />
      <Select
        label="Error"
        value={form.metric ?? ""}
        options={form.metric ? METRICS : [["", "Choose…"], ...METRICS]}
        onChange={(metric) => edit({ metric: (metric || null) as ModelForm["metric"], groups: [] })}
      />
      <Expander
        summary={inputs.length ? `Inputs (${inputs.length}): ${listed.join(", ")}` : "Inputs"}
      >
        <TextArea
          label="Columns of inputs"
          hint="One on each line, in the order in which the model was trained. Named inputs match by name."
          rows={6}
          value={form.inputs.join("\n")}
          onInput={(text) => edit({ inputs: text.split("\n") })}
        />
      </Expander>
      <Expander summary="Output, classes and name">
        <Select
          label="Output"
          value={form.output}
          options={[
            ["", "The model’s first"],
            ...outputs.map(({ name }): [string, string] => [name, name]),
          ]}
          onChange={(output) => edit({ output })}
        />
        {form.metric === "error-rate" && (
          <TextArea
            label="Classes"
            hint="If the output is scores: what each stands for, one on each line. By default 0, 1, 2…"
            rows={3}
            value={form.classes.join("\n")}
            onInput={(text) => edit({ classes: text.split("\n") })}
          />
        )}
        <Field label="Contract name" value={form.name} onInput={(name) => edit({ name })} />
      </Expander>
    </>
  );
}

export function Groups({ form }: { form: ModelForm }) {
  if (!form.groups.length) return null;
  return (
    <>
      {form.groups.map((group) => (
        <Group
          key={group.name}
          group={group}
          hasFlips={form.metric === "error-rate"}
          onChange={(change) =>
            edit({
              groups: form.groups.map((each) => (each === group ? { ...each, ...change } : each)),
            })
          }
        />
      ))}
      <p class="note">
        Type a number, or a share such as 10%. A rise or a fall in % is of the baseline's error.
      </p>
    </>
  );
}

interface GroupProps {
  group: GroupLimits;
  hasFlips: boolean;
  onChange: (change: Partial<GroupLimits>) => void;
}

function Group({ group, hasFlips, onChange }: GroupProps) {
  const [kept, improved] = ["keep", "improve"].map((role) => [role, "both"].includes(group.role));
  const field = (key: keyof GroupLimits, label: string, placeholder?: string) => (
    <Field
      label={label}
      value={group[key]}
      placeholder={placeholder}
      onInput={(text) => onChange({ [key]: text })}
    />
  );
  return (
    <fieldset class={`group-limits ${group.role}`}>
      <legend>
        <bdi>{group.name}</bdi>
      </legend>
      <Select
        label="Aim"
        value={group.role}
        options={ROLES}
        onChange={(role) => onChange({ role: role as GroupLimits["role"] })}
      />
      {kept && field("max_rise", "May rise by")}
      {kept && hasFlips && field("max_flips", "Right to wrong", "no limit")}
      {kept && field("ceiling", "Ceiling", "none")}
      {improved && field("min_fall", "Must fall by")}
    </fieldset>
  );
}
