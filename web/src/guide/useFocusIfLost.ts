import { useLayoutEffect, useRef } from "preact/hooks";

/** Takes the focus when `phase` changes, if the control that was just used has gone with it. */
export function useFocusIfLost(phase: unknown) {
  const region = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const lost = document.activeElement === document.body;
    if (phase && lost) region.current?.focus({ preventScroll: true });
  }, [phase]);
  return region;
}
