import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Points } from "../protocol";

const GLIDE_MS = 700;

/** The heights of `curve`. When `identity` changes, they move there from the curve before it. */
export function useGlide(curve: Points | undefined, identity: string | undefined): number[] {
  const [gliding, setGliding] = useState<{ from: Points; left: number }>();
  const before = useRef(curve);
  useLayoutEffect(() => {
    const [from, began] = [before.current, performance.now()];
    const sameInputs = from && curve && from.x[0] === curve.x[0];
    if (!sameInputs || from === curve || matchMedia("(prefers-reduced-motion)").matches) {
      return setGliding(undefined);
    }
    let frame = 0;
    const move = () => {
      const done = (performance.now() - began) / GLIDE_MS;
      setGliding(done < 1 ? { from, left: (1 + Math.cos(Math.PI * done)) / 2 } : undefined);
      if (done < 1) frame = requestAnimationFrame(move);
    };
    move();
    return () => cancelAnimationFrame(frame);
  }, [identity]);
  useLayoutEffect(() => {
    before.current = curve;
  });
  return useMemo(() => {
    if (!curve || !gliding) return curve?.y ?? [];
    const { from, left } = gliding;
    return curve.y.map((y, at) => y + left * (heightAt(from, curve.x[at]) - y));
  }, [curve?.y, gliding]);
}

function heightAt({ x, y }: Points, input: number): number {
  return y.at(x.findIndex((each) => each >= input)) ?? 0;
}
