import type { Overview } from "../protocol";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";

export function ClassView({ spread, caption, missed }: Overview) {
  const most = Math.max(...spread.map((band) => band.learners));
  return (
    <Panel title="The class">
      <figure class="stack">
        <figcaption>Learners by points. {caption}</figcaption>
        <ol class="spread-of-points">
          {spread.map(({ points, learners }) => (
            <li key={points}>
              <span class="note">
                {points}
                <span class="visually-hidden"> points:</span>
              </span>
              <span class="bar" style={{ height: `${(learners / most) * 80}px` }} />
              <span class={learners ? undefined : "visually-hidden"}>{learners}</span>
            </li>
          ))}
        </ol>
      </figure>
      {missed.length > 0 && (
        <Table
          caption="Most-missed transfer cases"
          columns={["Most-missed transfer cases", "Wrong at the first attempt"]}
          numeric={[1]}
          rows={missed.map((each) => [each.title, `${each.missed} of ${each.answered}`])}
        />
      )}
    </Panel>
  );
}
