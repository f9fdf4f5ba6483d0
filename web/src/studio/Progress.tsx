import { Button } from "../ui/Button";
import { type Running, stop } from "./running";

export function Progress({ job, steps }: Running) {
  return (
    <div class="row" data-testid="studio-progress">
      <progress aria-label="Progress of the run" value={steps ?? 0} max={job?.steps ?? 1} />
      <Button onClick={stop}>Stop</Button>
      <span class="note">
        {job && steps !== null
          ? `Running, for at most ${job.seconds} s.`
          : "Starting a fresh Python for your code…"}
        {job?.plan && ` Declared: ${job.plan}.`}
      </span>
    </div>
  );
}
