import { profile } from "../storage/autosave";
import { Button } from "../ui/Button";
import { CHAPTERS, goToStep } from "./lesson";

export function Chapters() {
  const { predictions } = profile.value;
  return (
    <ul class="chapters">
      {CHAPTERS.map(({ id, title, steps }) => {
        const answered = steps.filter((step) => predictions[step.id]).length;
        return (
          <li key={id}>
            <Button kind="link" onClick={() => goToStep(steps[0])}>
              {title}
            </Button>{" "}
            <span class="note">
              {answered ? `${answered} of ${steps.length} answered` : `${steps.length} steps`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
