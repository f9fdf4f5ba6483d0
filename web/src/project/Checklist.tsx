import { reporting, send } from "../bridge/requests";
import type { ProjectView, Requirement } from "../protocol";
import type { PageName } from "../shell/navigation";
import { typingSaved } from "../storage/edits";
import { Button } from "../ui/Button";
import { Panel } from "../ui/Panel";
import { workOn } from "./Checkpoints";

interface Props {
  project: ProjectView;
  /** The part whose items are shown, or null for all of them. */
  part: Requirement["part"] | null;
}

export function Checklist({ project, part }: Props) {
  const isShown = (each: Requirement) => !part || each.part === part;
  const next = part && project.requirements.find((each) => isShown(each) && !each.met);
  const progress = (
    <span class="tag" role="status" data-testid="project-progress">
      {project.progress}
    </span>
  );
  return (
    <Panel title="Checklist" class="checklist" aside={progress}>
      <ol>
        {project.requirements.map((requirement) => (
          <Item
            key={requirement.key}
            project={project}
            requirement={requirement}
            shown={isShown(requirement)}
            isNext={requirement === next}
          />
        ))}
      </ol>
    </Panel>
  );
}

export function Tick({ met }: { met: boolean }) {
  return (
    <span class="tick" role="img" aria-label={met ? "Done" : "To do"}>
      {met && "✓"}
    </span>
  );
}

interface ItemProps {
  project: ProjectView;
  requirement: Requirement;
  shown: boolean;
  isNext: boolean;
}

function Item({ project, requirement, shown, isNext }: ItemProps) {
  const kind = isNext ? "primary" : "link";
  const { key, title, met, detail, action, page } = requirement;
  const id = `requirement-${key}`;
  const complete = async () => {
    document.getElementById(id)?.focus(); // the button is about to go
    await reporting(() => typingSaved().then(() => send("CompleteRequirement", { key })));
  };
  return (
    <li id={id} tabIndex={-1} data-met={String(met)} hidden={!shown}>
      <Tick met={met} />
      <div>
        <b>{title}</b>
        <p class="note">
          {detail}{" "}
          {action && (
            <Button kind={kind} label={`${action}: ${title}`} onClick={complete} once>
              {action}
            </Button>
          )}
          {page && (
            <Button kind={kind} onClick={() => workOn(project, page as PageName)}>
              Go to {page}
            </Button>
          )}
        </p>
      </div>
    </li>
  );
}
