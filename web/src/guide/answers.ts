/** The learner's answers in the guide. Each is a field of the workspace. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { useAnswer } from "../bridge/useAnswer";
import type { FieldState } from "../protocol";
import { workspaceEditor } from "../storage/edits";
import type { Step } from "./lesson";

/** The first answer to each question is the prediction. A second one follows the hint. */
export type Which = "prediction" | "second";

export const editor = workspaceEditor();
const fields = signal<FieldState[]>([]);

/** Keeps the answers up to date while the guide is on show. */
export function useGuideAnswers(): void {
  const shown = useAnswer("ShowGuideAnswers", {});
  useLayoutEffect(() => {
    if (shown) fields.value = shown;
  }, [shown]);
}

export function fieldOf(step: Step, which: Which): FieldState {
  const field = ["guide", step.id, which];
  const found = fields.value.find((each) => each.field.join() === field.join());
  return found ?? { field, versions: [], known: {} };
}

export function answerTo(step: Step, which: Which): string {
  return editor.value(fieldOf(step, which)) ?? "";
}

export function answer(step: Step, which: Which, outcome: string): void {
  editor.type(fieldOf(step, which), outcome);
}
