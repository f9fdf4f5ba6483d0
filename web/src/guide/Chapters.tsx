import { Button } from "../ui/Button";
import { answerTo } from "./answers";
import { CHAPTERS, goToStep } from "./lesson";

export function Chapters() {
  return (
    <ul class="chapters">
      {CHAPTERS.map(({ id, title, steps }) => {
        const answered = steps.filter((step) => answerTo(step, "prediction")).length;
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
