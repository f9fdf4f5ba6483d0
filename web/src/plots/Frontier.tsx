/** What each setting gives up on the old task for what it gains on the new one. */

import { dot, line, type PlotOptions } from "@observablehq/plot";
import type { FrontierPoint, Plane } from "../protocol";
import { Chart } from "./Chart";
import { labels } from "./labels";
import { COLOUR, plane } from "./marks";
import type { Frame } from "./useFrame";

const PLACE = { x: "regression", y: "improvement" };

interface Props {
  title: string;
  points: FrontierPoint[];
  axes: Plane;
}

export function Frontier({ title, points, axes }: Props) {
  const best = points.filter((point) => point.on_frontier).map((point) => point.name);
  return (
    <div class="frontier">
      <Chart<[FrontierPoint[], Plane]>
        title={title}
        description={`No other is better on both retention and improvement than: ${best.join("; ")}. The table gives the numbers.`}
        size="tall"
        keys={[
          ["dot candidate", "on the frontier: nothing beats it on both"],
          ["ring", "beaten on both"],
        ]}
        data={[points, axes]}
        draw={draw}
      />
    </div>
  );
}

function draw([points, axes]: [FrontierPoint[], Plane], { em }: Frame): PlotOptions {
  const byRegression = [...points].sort((a, b) => a.regression - b.regression);
  const best = byRegression.filter((point) => point.on_frontier);
  const beaten = byRegression.filter((point) => !point.on_frontier);
  const named = [...best, ...beaten].map((p) => ({
    x: p.regression,
    y: p.improvement,
    text: p.name,
  }));
  return plane(
    axes,
    points.map((point) => point.regression),
    points.map((point) => point.improvement),
    [
      line(best, {
        ...PLACE,
        stroke: COLOUR.candidate,
        strokeWidth: 6,
        strokeOpacity: 0.2,
        curve: "step-after",
      }),
      line(
        byRegression.filter((point) => point.strategy),
        {
          ...PLACE,
          z: "strategy",
          stroke: COLOUR.baseline,
          strokeWidth: 1,
          strokeDasharray: "1 3",
        },
      ),
      dot(beaten, { ...PLACE, r: 4, stroke: COLOUR.baseline, fill: COLOUR.surface }),
      dot(best, { ...PLACE, r: 4.5, fill: COLOUR.candidate }),
      labels(named, em, [6 * em, 2 * em]),
    ],
  );
}
