/** Which of the stored files the next run of the gate takes. */

import type { GridChoices, ModelBench } from "../protocol";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { short } from "../ui/format";
import { Expander } from "../ui/Panel";
import { addModelFiles } from "./adding";
import { type RunFiles, tableFor } from "./running";
import { choices, choose, files, fileWith, NO_CHOICES, removeFiles } from "./stored";

export interface ChosenFiles extends Partial<RunFiles> {
  /** Set when none is missing. */
  all?: RunFiles;
  missing: string | null;
  grid: GridChoices;
}

/** In an experiment the baseline is the active model, and the others are as in the last result. */
export function chosenFiles(bench: ModelBench | null): ChosenFiles {
  const [chosen, last] = [choices.value, bench?.result];
  const baseline = fileWith(bench ? bench.active.sha256 : chosen.baseline);
  const candidate = fileWith(chosen.candidate || last?.candidate.sha256);
  const lastCases = last ? tableFor(last) : undefined;
  const cases = fileWith(chosen.cases) ?? lastCases;
  const readAsBefore = !chosen.form && cases === lastCases;
  const needed = [
    !baseline && (bench?.active.label ?? "a baseline"),
    !candidate && (last?.candidate.label ?? "a candidate"),
    !cases && (last?.cases.label ?? "a table of cases"),
  ].filter((name) => name !== false);
  return {
    baseline,
    candidate,
    cases,
    all: baseline && candidate && cases && { baseline, candidate, cases },
    missing: needed.length ? `Add ${new Intl.ListFormat("en-GB").format(new Set(needed))}.` : null,
    grid: { ...chosen.grid, ...(readAsBefore && last?.cases.reading) },
  };
}

export function FileChoices({ chosen, bench }: { chosen: ChosenFiles; bench: ModelBench | null }) {
  const options = (kind: string, current?: { sha256: string }): [string, string][] => {
    const own = files.value.filter((file) => file.kind === kind);
    const named = own.map(({ name, sha256 }): [string, string] => {
      const twice = own.filter((file) => file.name === name).length > 1;
      return [sha256, twice ? `${name} (${short(sha256)})` : name];
    });
    return current ? named : [["", "None yet"], ...named];
  };
  const model = (role: "baseline" | "candidate", label: string) => {
    const other = role === "baseline" ? "candidate" : "baseline";
    const pick = (sha256: string) => {
      const swaps = !bench && sha256 === choices.value[other];
      choose({ [role]: sha256, ...(swaps && { [other]: choices.value[role] }) });
    };
    const value = chosen[role]?.sha256 ?? "";
    return (
      <Select
        label={label}
        value={value}
        options={options("model", chosen[role])}
        onChange={pick}
      />
    );
  };
  return (
    <>
      {!bench && model("baseline", "Baseline: what users have")}
      {model("candidate", "Candidate")}
      <Select
        label="Cases"
        value={chosen.cases?.sha256 ?? ""}
        options={options("table", chosen.cases)}
        onChange={(cases) => choose({ cases, grid: NO_CHOICES.grid })}
      />
      {chosen.missing && <p data-testid="missing-files">{chosen.missing}</p>}
      <FileButton label="Add files" multiple onFiles={addModelFiles} />
    </>
  );
}

export function StoredFiles() {
  if (!files.value.length) return null;
  return (
    <Expander summary={`Stored files (${files.value.length})`}>
      <p class="note">
        This browser keeps a copy of each file. An exported workspace only names them.
      </p>
      <Button once onClick={removeFiles}>
        Remove the copies
      </Button>
    </Expander>
  );
}
