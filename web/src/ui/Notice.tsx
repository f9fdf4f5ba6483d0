import type { ComponentChildren } from "preact";
import { hint, problem } from "../bridge/state";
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

/** The latest refusal, or else hint, floating where it is seen whatever the scroll position. */
export function Problem() {
  const refused = Boolean(problem.value);
  const message = refused ? problem : hint;
  const dismiss = () => {
    message.value = null;
  };
  if (!message.value) return null;
  return (
    <div class="toast" data-testid={refused ? "problem" : "hint"}>
      <Notice tone={refused ? "fail" : "warning"} alert>
        <span>{message.value}</span>
        <Button onClick={dismiss}>Dismiss</Button>
      </Notice>
    </div>
  );
}
