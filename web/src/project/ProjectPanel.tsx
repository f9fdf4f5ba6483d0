import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { training } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { ProjectView, Requirement } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Empty, Panel } from "../ui/Panel";
import { AssignmentPanel } from "./AssignmentPanel";
import { Checklist, Tick } from "./Checklist";
import { Checkpoints } from "./Checkpoints";
import { DecisionPanel } from "./DecisionPanel";
import { HandIn } from "./HandIn";
import { Transfer } from "./Transfer";

type Stage = Requirement["part"] | "hand-in";

const TITLES: Record<Stage, string> = {
  checkpoints: "Run",
  decision: "Decide",
  transfer: "Answer",
  further: "Further work",
  "hand-in": "Hand in",
};

/** The stage on show in each project. Finishing it does not move the learner on. */
const opened = signal<Record<string, Stage>>({});
onWorkspaceChange(() => {
  opened.value = {};
});

export function ProjectPanel() {
  const project = useAnswer("ShowProject", {});
  if (!project)
    return training.value ? <Empty>The project is shown when training ends.</Empty> : null;
  return (
    <div class="page project">
      <AssignmentPanel project={project} />
      <Stages key={project.key} project={project} />
    </div>
  );
}

function Stages({ project }: { project: ProjectView }) {
  const { key, requirements } = project;
  const stages: Stage[] = [...new Set(requirements.map(({ part }) => part)), "hand-in"];
  const isDone = (stage: Stage) =>
    stage !== "hand-in" && requirements.every(({ part, met }) => met || part !== stage);
  const kept = opened.value[key];
  const stage = stages.includes(kept) ? kept : (stages.find((each) => !isDone(each)) ?? "hand-in");
  const next = stages.at(stages.indexOf(stage) + 1);
  const list = useRef<HTMLOListElement>(null);
  const open = (chosen: Stage) => {
    opened.value = { ...opened.value, [key]: chosen };
  };
  useEffect(() => open(stage), []);
  const goOn = (to: Stage) => {
    open(to);
    list.current?.querySelectorAll("button")[stages.indexOf(to)].focus();
    scrollTo(0, 0);
  };
  // A stage that is not on show is hidden and not removed, so that it keeps what was typed.
  const content = {
    checkpoints: <Checkpoints project={project} />,
    decision: <DecisionPanel project={project} />,
    transfer: <Transfer items={project.transfer} />,
    further: (
      <Panel title="Further work">
        <p>
          Your assignment asks for this work too. The checklist leads to the page for each part.
        </p>
      </Panel>
    ),
    "hand-in": <HandIn project={project} />,
  };
  return (
    <>
      <nav class="stages" aria-label="Stages of the project">
        <ol ref={list}>
          {stages.map((each, at) => (
            <li key={each} data-met={String(isDone(each))}>
              <button
                type="button"
                class="stage-button"
                aria-current={each === stage && "step"}
                onClick={() => open(each)}
              >
                {at + 1}. {TITLES[each]} {isDone(each) && <Tick met />}
              </button>
            </li>
          ))}
        </ol>
      </nav>
      <Checklist project={project} part={stage === "hand-in" ? null : stage} />
      <div class="stack">
        {stages.map((each) => (
          <div key={each} hidden={each !== stage}>
            {content[each]}
          </div>
        ))}
        {next && (
          <Button kind={isDone(stage) ? "primary" : "plain"} onClick={() => goOn(next)}>
            Next: {TITLES[next]}
          </Button>
        )}
      </div>
    </>
  );
}
