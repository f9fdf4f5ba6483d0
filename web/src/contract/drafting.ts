/** The contract that is being confirmed or edited. Nothing is declared until the user says so. */

import { signal } from "@preact/signals";
import { withFile } from "../bridge/files";
import { attempt, send } from "../bridge/requests";
import type { ContractDraft } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

/** The dialog is open while this is set. */
export const draft = signal<ContractDraft | null>(null);
onWorkspaceChange(closeDraft);

export function closeDraft(): void {
  draft.value = null;
}

export async function beginDraft(): Promise<void> {
  const standing = await attempt("DraftContract", {});
  draft.value ??= standing ?? null;
}

export function openContractFile(chosen: File): Promise<unknown> {
  return withFile(chosen, async (file) => {
    const reason = draft.value?.reason ?? "";
    draft.value = { ...(await send("OpenContract", { file })), reason };
  });
}
