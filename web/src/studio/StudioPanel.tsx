import { useEffect } from "preact/hooks";
import { revision } from "../bridge/state";
import { Term } from "../ui/Term";
import { Checks } from "./Checks";
import { CodePanel } from "./CodePanel";
import { followWorkspace, stored } from "./code";
import { Manifests } from "./Manifests";
import { Plan } from "./Plan";
import { keepWarm } from "./running";
import "./studio.css";

export function StudioPanel() {
  const [at, empty] = [revision.value, !stored.value];
  useEffect(() => {
    followWorkspace().catch(() => {}); // only a stopped Python fails it, and a banner says so
  }, [at, empty]);
  useEffect(() => {
    keepWarm(true);
    return () => keepWarm(false);
  }, []);
  return (
    <div class="page stack studio">
      <p>
        Write four functions in Python: the prediction, the <Term name="error" />, the{" "}
        <Term name="replay" /> batch and the <Term name="gate" />. A fifth, your own{" "}
        <Term name="training step" />, is optional. Your code cannot reach the internet or your
        stored work.
      </p>
      <div class="workshop">
        {stored.value ? <CodePanel shown={stored.value} /> : <div />}
        <Checks />
      </div>
      <Plan />
      <Manifests />
    </div>
  );
}
