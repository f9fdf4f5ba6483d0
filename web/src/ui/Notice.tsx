import type { ComponentChildren } from "preact";
import { problem } from "../bridge/state";
import { Button } from "./Button";

interface Props {
  tone?: "info" | "warning" | "fail" | "pass";
  /** Read out at once by a screen reader. */
  alert?: boolean;
  children: ComponentChildren;
}

export function Notice({ tone = "info", alert, children }: Props) {
  return (
    <div class={`notice ${tone}`} role={alert ? "alert" : undefined}>
      {children}
    </div>
  );
}

/** A pass or a failure, told by its sign and its words as well as its colour. */
export function Mark({ passed, children }: { passed: boolean; children: ComponentChildren }) {
  return (
    <span class={passed ? "mark pass" : "mark fail"}>
      <span aria-hidden="true">{passed ? "✓" : "✗"}</span> {children}
    </span>
  );
}

/** The latest refusal, floating where it is seen whatever the scroll position. */
export function Problem() {
  const dismiss = () => {
    problem.value = null;
  };
  if (!problem.value) return null;
  return (
    <div class="toast" data-testid="problem">
      <Notice tone="fail" alert>
        <span>{problem.value}</span>
        <Button onClick={dismiss}>Dismiss</Button>
      </Notice>
    </div>
  );
}
