/** Each condition on a scale of its own. Its dot must be in the shaded part, left of its limit. */

import type { ChangeBar } from "../protocol";
import { Mark } from "../ui/Notice";

const MARGIN = 0.12;

export function ChangeBars({ bars }: { bars: ChangeBar[] }) {
  return (
    <div class="change-bars" data-testid="change-bars">
      {bars.map((bar) => (
        <Bar key={bar.kind + bar.group} {...bar} />
      ))}
      <p class="note">
        Each dot must be in the shaded part.
        {bars.some(({ interval }) => interval) && " The thin line is a paired 95% interval."}
      </p>
    </div>
  );
}

function Bar({
  group,
  kind,
  title,
  value,
  limit,
  interval,
  passed,
  value_text,
  limit_text,
}: ChangeBar) {
  const points = [0, limit, value ?? 0, ...(interval ?? [])];
  const [least, most] = [Math.min(...points), Math.max(...points)];
  const at = (x: number) => 100 * (MARGIN + ((1 - 2 * MARGIN) * (x - least)) / (most - least || 1));
  const [from, to] = [at(0), at(value ?? 0)].sort((a, b) => a - b);
  const upright = (x: number) => ({ x1: `${at(x)}%`, x2: `${at(x)}%` });
  const crowded = Math.abs(at(limit) - at(0)) < 16;
  return (
    <div class={`change-bar ${kind === "min_fall" ? "new" : "old"}`}>
      <div class="heading">
        <span>
          <b>
            <bdi>{group}</bdi>
          </b>{" "}
          <span class="note">{title}</span>
        </span>
        <Mark passed={passed}>{value_text}</Mark>
      </div>
      <svg
        role="img"
        aria-label={`${value_text}, against a limit of ${limit_text}: ${passed ? "met" : "fails"}`}
      >
        <rect class="track" width="100%" height="22" rx="3" />
        <rect class="allowed" width={`${at(limit)}%`} height="22" rx="3" />
        <rect class="value" x={`${from}%`} width={`${to - from}%`} y="7" height="8" />
        {interval && (
          <line
            class="interval"
            x1={`${at(interval[0])}%`}
            x2={`${at(interval[1])}%`}
            y1="11"
            y2="11"
          />
        )}
        <line class="zero" {...upright(0)} y2="24" />
        <line class="limit" {...upright(limit)} y2="24" />
        {value !== null && <circle cx={`${at(value)}%`} cy="11" r="7" />}
        {!crowded && (
          <text x={`${at(0)}%`} y="36">
            0
          </text>
        )}
        <text x={`${at(limit)}%`} y="36">
          limit {limit_text}
        </text>
      </svg>
    </div>
  );
}
