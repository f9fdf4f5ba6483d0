import { useState } from "preact/hooks";
import { withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import { PROPOSED } from "../data/importing";
import { ReadingChoices } from "../data/ReadingChoices";
import type { GridChoices, SettledTable } from "../protocol";
import { fromBase64 } from "../runtime/base64";
import { FileButton } from "../ui/FileButton";

interface Props {
  label: string;
  kind: "class list" | "gradebook";
  onFile: (file: File) => unknown;
}

type Question = SettledTable & { chosen: File; choices: GridChoices };

/** A file picker that asks for the sheet or the encoding, if the table needs one. */
export function CourseTableButton({ label, kind, onFile }: Props) {
  const [asked, setAsked] = useState<Question | null>(null);
  const read = async (chosen: File, choices: GridChoices) => {
    const answer = await withFile(chosen, (file) =>
      send("SettleCourseTable", { file, kind, choices }),
    );
    // The choice stays on the page, so that a wrong one can be corrected.
    if (answer?.unsettled) setAsked({ ...answer, chosen, choices });
    else setAsked((open) => (open?.chosen === chosen ? { ...open, choices, cause: "" } : null));
    if (answer?.file) onFile(new File([fromBase64(answer.file.data)], answer.file.name));
  };
  return (
    <>
      <FileButton label={label} onFiles={([one]) => read(one, PROPOSED)} />
      {asked && (
        <div class="stack">
          <p class={asked.cause ? "field-error" : "note"} role="status">
            {asked.chosen.name}
            {asked.cause && `: ${asked.cause}`}
          </p>
          <ReadingChoices
            name={asked.chosen.name}
            chosen={asked.choices}
            shown={{ ...asked, read_as: asked.choices, top: [] }}
            onChange={(choices) => read(asked.chosen, choices)}
          />
        </div>
      )}
    </>
  );
}
