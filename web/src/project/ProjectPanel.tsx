import { training } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Empty } from "../ui/Panel";
import { AssignmentPanel } from "./AssignmentPanel";
import { Checklist } from "./Checklist";
import { Checkpoints } from "./Checkpoints";
import { DecisionPanel } from "./DecisionPanel";
import { HandIn } from "./HandIn";
import { Transfer } from "./Transfer";

export function ProjectPanel() {
  const project = useAnswer("ShowProject", {});
  if (!project)
    return training.value ? <Empty>The project is shown when training ends.</Empty> : null;
  return (
    <div class="page project">
      <AssignmentPanel project={project} />
      <Checklist project={project} />
      <div class="stack" key={project.key}>
        <Checkpoints project={project} />
        <DecisionPanel project={project} />
        <Transfer items={project.transfer} />
        <HandIn project={project} />
      </div>
    </div>
  );
}
