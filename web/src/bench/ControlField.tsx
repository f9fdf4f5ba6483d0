import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, send } from "../bridge/requests";
import { controls } from "../bridge/state";
import type { SetControl } from "../protocol";
import { Field } from "../ui/Field";

const TYPING_PAUSE_MS = 600;

interface Props {
  name: SetControl["name"];
  label: string;
  value: number;
  mode?: "numeric" | "decimal";
  hint?: string;
}

/** A number that Python reads and checks, when the learner leaves the field or stops typing. */
export function ControlField({ name, label, value, mode = "numeric", hint }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const { experiment } = controls.value;
  useEffect(() => {
    if (error === null) return;
    setTyped(null); // a refused number does not stay over another experiment's
    setError(null);
  }, [experiment]);
  const commit = async (text: string, finished: boolean) => {
    clearTimeout(timer.current);
    try {
      await send("SetControl", { name, text });
      setError(null);
      if (finished) setTyped((now) => (now === text ? null : now));
    } catch (refusal) {
      if (finished) setError(`${messageOf(refusal)} It is still ${value}.`);
    }
  };
  const type = (text: string) => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => commit(text, false), TYPING_PAUSE_MS);
  };
  return (
    <Field
      label={label}
      mode={mode}
      hint={hint}
      error={error}
      value={typed ?? String(value)}
      onInput={type}
      onDone={(text) => (typed !== null || text !== String(value)) && commit(text, true)}
    />
  );
}
