/** The decision while it is typed. Every change is saved at once, under a draft of this tab's own. */

import { reporting, send } from "../bridge/requests";
import { revision } from "../bridge/state";
import type { Decision, DecisionDraft, ProjectView } from "../protocol";
import { Draft } from "../storage/draft";

const RECHECK_MS = 350; // so that half a number is not marked as wrong

/** The stored draft that typing carries on, and whether this tab made it. */
interface Source {
  edited: string | null;
  own: boolean;
}

let timer: number | undefined;

export const draft = new Draft<{ project: string; decision: Decision; source: Source }>(
  async ({ project, decision, source }) => {
    source.edited = await send("SaveDecision", { project, decision, ...source });
    source.own = true;
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      revision.value += 1; // a draft that is revised in place adds no record to the count
    }, RECHECK_MS);
  },
);

function typedFor(project: ProjectView) {
  const typed = draft.value.value;
  return typed?.project === project.key ? typed : null;
}

export function decisionOf(project: ProjectView): Decision {
  return (typedFor(project) ?? project).decision;
}

export function edit(project: ProjectView, change: (now: Decision) => Partial<Decision>): void {
  const now = decisionOf(project);
  const source = typedFor(project)?.source ?? { edited: project.draft, own: false };
  draft.edit({ project: project.key, decision: { ...now, ...change(now) }, source });
}

/** Carries on from another draft. The one that was shown stays in the workspace. */
export function takeUp(project: ProjectView, { id, decision }: DecisionDraft): Promise<unknown> {
  return reporting(async () => {
    await draft.saved();
    draft.edit({ project: project.key, decision, source: { edited: id, own: false } });
  });
}

/** Shows the draft that counts, when another tab or a file has brought a later one. */
export function followLatest(project: ProjectView): void {
  if (!draft.unsaved.value && typedFor(project)?.source.edited !== project.draft) draft.forget();
}
