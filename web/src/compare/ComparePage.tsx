import { Matched } from "./Matched";
import { Sweeps } from "./Sweeps";

export function ComparePage() {
  return (
    <div class="page stack">
      <Matched />
      <Sweeps />
    </div>
  );
}
