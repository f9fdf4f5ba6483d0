import { MakeAssignment } from "./MakeAssignment";
import { MarkClass } from "./MarkClass";

export function MarkingPanel() {
  return (
    <div class="page stack marking">
      <MakeAssignment />
      <MarkClass />
    </div>
  );
}
