import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The room for a picture, and the size of its text, in pixels. Both come from the style sheet. */
export interface Frame {
  width: number;
  height: number;
  em: number;
}

export function useFrame() {
  const element = useRef<HTMLDivElement>(null);
  const [frame, setFrame] = useState<Frame>({ width: 0, height: 0, em: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target, contentRect }]) => {
      const em = Number.parseFloat(getComputedStyle(target).fontSize);
      setFrame({ width: contentRect.width, height: contentRect.height, em });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, frame] as const;
}
