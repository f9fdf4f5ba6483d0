import { useEffect } from "preact/hooks";
import { controls, view } from "../bridge/state";
import { Button } from "../ui/Button";
import { ContractDialog } from "./ContractDialog";
import { beginDraft, closeDraft, draft } from "./drafting";

/** How the rule has changed, and on the user's own task the way to declare or change it. */
export function ContractControls({ opensItself = true, offersChange = true }) {
  const { notes, awaiting, is_contract } = view.value.terms;
  const table = controls.value.scenario.data?.identity;
  useEffect(() => {
    if (awaiting && opensItself) beginDraft();
  }, [awaiting, table]);
  useEffect(() => closeDraft, [table]);
  const change = is_contract ? "Change the contract" : "Declare your own contract";
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="note" data-testid="terms-note">
          <bdi>{note}</bdi>
        </p>
      ))}
      {table && (awaiting || offersChange) && (
        <Button kind={awaiting ? "primary" : "link"} onClick={beginDraft}>
          {awaiting ? "Confirm or edit the contract" : change}
        </Button>
      )}
      {table && draft.value && <ContractDialog {...draft.value} />}
    </>
  );
}
