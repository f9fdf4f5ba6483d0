import { useAnswer } from "../bridge/useAnswer";
import { Disagreement } from "../contract/Disagreement";
import { Matched } from "./Matched";
import { Sweeps } from "./Sweeps";
import "./compare.css";

export function ComparePage() {
  const known = useAnswer("ListStrategies", {});
  if (!known) return null;
  return (
    <div class="page stack compare">
      <Disagreement />
      <Matched strategies={known.strategies} />
      <Sweeps options={known.options} />
    </div>
  );
}
