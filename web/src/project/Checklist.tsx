import { reporting, send } from "../bridge/requests";
import type { ProjectView, Requirement } from "../protocol";
import type { PageName } from "../shell/navigation";
import { typingSaved } from "../storage/edits";
import { Button } from "../ui/Button";
import { Panel } from "../ui/Panel";
import { workOn } from "./Checkpoints";

export function Checklist({ project }: { project: ProjectView }) {
  const progress = (
    <span class="tag" role="status" data-testid="project-progress">
      {project.progress}
    </span>
  );
  return (
    <Panel title="Checklist" class="checklist" aside={progress}>
      <ol>
        {project.requirements.map((requirement) => (
          <Item key={requirement.key} project={project} requirement={requirement} />
        ))}
      </ol>
    </Panel>
  );
}

function Item({ project, requirement }: { project: ProjectView; requirement: Requirement }) {
  const { key, title, met, detail, action, page } = requirement;
  const id = `requirement-${key}`;
  const complete = async () => {
    document.getElementById(id)?.focus(); // the button is about to go
    await reporting(() => typingSaved().then(() => send("CompleteRequirement", { key })));
  };
  return (
    <li id={id} tabIndex={-1} data-met={String(met)}>
      <span class="tick" role="img" aria-label={met ? "Done" : "To do"}>
        {met && "✓"}
      </span>
      <div>
        <b>{title}</b>
        <p class="note">
          {detail}{" "}
          {action && (
            <Button kind="link" label={`${action}: ${title}`} onClick={complete} once>
              {action}
            </Button>
          )}
          {page && (
            <Button kind="link" onClick={() => workOn(project, page as PageName)}>
              Go to {page}
            </Button>
          )}
        </p>
      </div>
    </li>
  );
}
