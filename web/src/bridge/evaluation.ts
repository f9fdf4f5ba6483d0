import { signal } from "@preact/signals";
import type { Explanation } from "../protocol";
import { everStored, onWorkspaceChange, save, storageError } from "../storage/autosave";
import { send } from "./requests";

/** Looks that are recorded but have shown nothing yet, by declaration. */
export const withheld = signal<Record<string, string>>({});
onWorkspaceChange(() => {
  withheld.value = {};
});

/**
 * Looks at a declared suite. The look is stored before Python is asked for the result, or a reload
 * could forget that it was seen.
 */
export async function evaluate(declaration: string): Promise<Explanation> {
  const stored = everStored.value;
  if (stored && storageError.value) await save([]); // there may be room again
  if (stored) requireSaved();
  const look = withheld.value[declaration] ?? (await send("BeginLook", { declaration, stored }));
  withheld.value = { ...withheld.value, [declaration]: look };
  if (stored) requireSaved();
  try {
    return await send("RevealLook", { declaration, look });
  } finally {
    const { [declaration]: _, ...others } = withheld.value;
    withheld.value = others;
  }
}

function requireSaved(): void {
  if (storageError.value)
    throw new Error(
      `${storageError.value} A result is shown only once its look is saved. Make room, or export the workspace and go on elsewhere.`,
    );
}
