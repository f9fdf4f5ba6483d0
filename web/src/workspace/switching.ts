/** Moving between the workspaces of one computer. */

import { reporting, restore, send } from "../bridge/requests";
import {
  adoptProfile,
  eraseEverything,
  profile,
  remember,
  storageError,
} from "../storage/autosave";
import { newProfile, type Profile } from "../storage/profile";

export function switchTo(next: Profile): Promise<unknown> {
  return reporting(async () => {
    await send("Pause", {});
    if (storageError.value && profile.value.unexported) {
      throw new Error(
        "This workspace is not saved on this computer. Export it before you leave it.",
      );
    }
    await restore(async () => {
      await remember({});
      adoptProfile(next);
      await remember({ owner: next.owner });
    });
  });
}

export function startAnother(owner: string): Promise<unknown> {
  return switchTo({ ...newProfile(crypto.getRandomValues(new Uint32Array(2)).join("-")), owner });
}

export function clearComputer(): Promise<unknown> {
  return reporting(() => restore(eraseEverything));
}
