/** What a chain has done so far: its timeline, each device's drift, and every model's errors. */

import { dot, line, ruleY, text } from "@observablehq/plot";
import { openReceipt } from "../bench/ReceiptDialog";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import { Chart } from "../plots/Chart";
import { COLOUR, DASHED, extent, HALO } from "../plots/marks";
import type { ChainView, Drift, Milestone } from "../protocol";
import { Button } from "../ui/Button";
import { Mark } from "../ui/Notice";
import { Expander } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Term } from "../ui/Term";
import { RuleChoice, showLink } from "./ChainStrip";
import { ChainSweep } from "./ChainSweep";

export function ChainRecord() {
  const chain = useAnswer("ShowChain", {});
  if (!chain) return null;
  return (
    <section class="chain stack" aria-label="Chain of releases">
      <h2>Chain of releases</h2>
      <p class="note">
        Each link adapts the last release to one more device: this is{" "}
        <Term name="continual learning" />. A device's promise is the error that it had when its
        link ended.
      </p>
      {chain.earlier_milestones > 0 && (
        <p class="note">{chain.earlier_milestones} earlier events are in each link's history.</p>
      )}
      <ol class="timeline" aria-label="Timeline">
        {chain.timeline.map((milestone, at) => (
          <Step key={at + chain.earlier_milestones} {...milestone} />
        ))}
      </ol>
      {chain.drifts.some(({ values }) => values.length > 1) && <Drifts {...chain} />}
      <div class="stack">
        <h3>Each model's {chain.metric} on each device</h3>
        <Table
          caption="Errors by model and device"
          columns={["Model", ...chain.reached]}
          numeric={chain.reached.map((_, at) => at + 1)}
          rows={chain.matrix.map(({ name, status, errors }) => [
            status === "replaced" ? name : `${name} (${status})`,
            ...errors,
          ])}
        />
        <Button kind="link" onClick={() => attempt("DownloadChainErrors", {}).then(download)}>
          Download these errors
        </Button>
      </div>
      <RuleChoice />
      <Expander summary="How far does it get on other seeds?">
        <ChainSweep />
      </Expander>
    </section>
  );
}

function Step({ kind, title, detail, device, status, receipt, experiment }: Milestone) {
  return (
    <li data-kind={kind} data-status={status}>
      <Button kind="link" onClick={() => (receipt ? openReceipt(receipt) : showLink(experiment))}>
        <bdi>{title}</bdi>
      </Button>
      <bdi class="note">{kind === "ended" ? detail : `For ${device}. ${detail}`}</bdi>
      {status === "in service" && <span class="tag">users have this</span>}
      {status === "withdrawn" && <span class="tag">withdrawn</span>}
    </li>
  );
}

const colour = ({ device }: Drift) => `var(--series-${device + 1})`;

/** Long names often differ only at their ends, as serial numbers do. */
export const shortened = (name: string) =>
  name.length > 12 ? `${name.slice(0, 5)}…${name.slice(-6)}` : name;

export function Drifts({ drifts, reached, metric }: ChainView) {
  const limits = [...new Set(drifts.map(({ limit }) => limit))];
  const owner = (limit: number) => drifts.find((each) => each.limit === limit);
  const limitColour = (limit: number) => {
    const own = limits.length > 1 && owner(limit);
    return own ? colour(own) : COLOUR.old;
  };
  const points = ({ device, values }: Drift) => values.map((y, at) => [device + at, y]);
  const domain = extent([0, 1.5 * Math.max(...limits)], ...drifts.map(({ values }) => values));
  return (
    <Chart
      title="Drift against each promise"
      description="How far each device's error has grown since its own link ended."
      size="medium"
      data={[drifts, reached, metric]}
      keys={drifts.map(({ device }) => [`drift-${device + 1}`, reached[device]])}
      draw={() => ({
        x: {
          label: "newest device served",
          labelArrow: false,
          domain: [0, reached.length - 1],
          ticks: reached.map((_, at) => at),
          tickFormat: (at: number) => shortened(reached[at]),
          inset: 20,
        },
        y: { label: `↑ growth in ${metric}`, labelArrow: false, domain },
        marks: [
          ruleY(limits, { stroke: limitColour, strokeDasharray: DASHED }),
          ...drifts.flatMap((each) => {
            const opacity = each.supported ? 1 : 0.35;
            return [
              line(points(each), { stroke: colour(each), strokeWidth: 2, opacity }),
              dot(points(each), { fill: colour(each), opacity }),
            ];
          }),
          text(limits, {
            y: (limit: number) => limit,
            text: (limit: number) => `limit ${owner(limit)?.now.limit}`,
            frameAnchor: "left",
            dx: 4,
            dy: -8,
            fill: limitColour,
            ...HALO,
          }),
        ],
      })}
    >
      <Table
        caption="Drift of each device"
        columns={["Device", "Now − promised", "Promise"]}
        rows={drifts.map(({ device, supported, now }) => [
          reached[device],
          `${now.minuend} − ${now.subtrahend} = ${now.value} ${now.relation} ${now.limit}`,
          supported ? (
            <Mark passed={now.passed}>{now.passed ? "kept" : "broken"}</Mark>
          ) : (
            "support ended"
          ),
        ])}
      />
    </Chart>
  );
}
