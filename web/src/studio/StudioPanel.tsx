import { useEffect } from "preact/hooks";
import { revision } from "../bridge/state";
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
        Write the prediction, the error, the replay batch and the gate yourself, and an update step
        of your own if you like. Your code runs in a sandbox of its own, with no way to the network
        or to your stored work.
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
