import { Button } from "../ui/Button";
import { answerTo } from "./answers";
import { CHAPTERS, goToStep } from "./lesson";

export function Chapters() {
  return (
    <ul class="chapters">
      {CHAPTERS.map(({ id, title, steps }) => {
        const answered = steps.filter((step) => answerTo(step, "prediction")).length;
        const asked = steps.filter((step) => step.question).length;
        return (
          <li key={id}>
            <Button kind="link" onClick={() => goToStep(steps[0])}>
              {title}
            </Button>{" "}
            <span class="note">
              {answered ? `${answered} of ${asked} answered` : `${steps.length} steps`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
