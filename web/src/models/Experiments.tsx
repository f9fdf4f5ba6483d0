import type { ModelsView } from "../protocol";
import { Select } from "../ui/Field";
import { stop } from "./running";
import { choose, NO_CHOICES } from "./stored";

export function Experiments({ view }: { view: ModelsView }) {
  const show = (id: string) => {
    stop();
    choose({ ...NO_CHOICES, experiment: id || null });
  };
  return (
    <Select
      label="Experiment"
      value={view.bench?.id ?? ""}
      options={[
        ...view.experiments.map(({ id, name }): [string, string] => [id, name]),
        ["", "New experiment"],
      ]}
      onChange={show}
    />
  );
}
