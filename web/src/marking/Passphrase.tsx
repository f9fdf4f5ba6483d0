import { useId, useState } from "preact/hooks";
import { messageOf } from "../bridge/requests";
import { Button } from "../ui/Button";
import { Panel } from "../ui/Panel";
import { choosePassphrase, enterPassphrase, lock } from "./vault";

const SHORTEST = 10;

export function Passphrase() {
  const [forgotten, setForgotten] = useState(false);
  const [[typed, again], setTyped] = useState(["", ""]);
  const [error, setError] = useState("");
  const isNew = lock.value === "choose" || forgotten;
  const unlock = async () => {
    if (!isNew) {
      if (!(await enterPassphrase(typed))) throw new Error("That is not the passphrase.");
    } else if (typed.length < SHORTEST) throw new Error(`Use at least ${SHORTEST} characters.`);
    else if (typed !== again) throw new Error("The two passphrases differ.");
    else await choosePassphrase(typed);
  };
  const submit = () => unlock().catch((refusal) => setError(messageOf(refusal)));
  const toggle = () => {
    setForgotten(!forgotten);
    setError("");
  };
  return (
    <Panel title="Mark a class">
      <p>
        Other HTML files on this computer can read what this page stores, so classes and marks are
        encrypted. {isNew ? "Choose a passphrase for them." : "Enter your passphrase."}
      </p>
      <div class="row">
        <Secret
          label="Passphrase"
          isNew={isNew}
          onInput={(text) => setTyped([text, again])}
          onEnter={submit}
        />
        {isNew && (
          <Secret
            label="The same again"
            isNew
            onInput={(text) => setTyped([typed, text])}
            onEnter={submit}
          />
        )}
        <Button kind="primary" onClick={submit} once>
          {isNew ? "Set the passphrase" : "Unlock"}
        </Button>
        {lock.value === "enter" && (
          <Button kind="link" onClick={toggle}>
            {forgotten ? "I have a passphrase" : "Start with a new passphrase"}
          </Button>
        )}
      </div>
      {error && (
        <p class="field-error" role="alert">
          {error}
        </p>
      )}
      {isNew && (
        <p class="note">
          {forgotten && "The stored classes stay, and only their own passphrase opens them. "}A
          forgotten passphrase cannot be recovered, so also save your marks as a file.
        </p>
      )}
    </Panel>
  );
}

interface SecretProps {
  label: string;
  isNew: boolean;
  onInput: (text: string) => void;
  onEnter: () => unknown;
}

function Secret({ label, isNew, onInput, onEnter }: SecretProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="password"
        autocomplete={isNew ? "new-password" : "off"}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && onEnter()}
      />
    </div>
  );
}
