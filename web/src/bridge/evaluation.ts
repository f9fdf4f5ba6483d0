import type { Explanation } from "../protocol";
import { storageError } from "../storage/autosave";
import { send } from "./requests";

/** Looks at a declared suite. The look is stored before Python is asked for the result. */
export async function evaluate(declaration: string): Promise<Explanation> {
  const look = await send("RecordLook", { declaration });
  return send("Reveal", { declaration, look, saved: storageError.value === null });
}
