import { useState } from "preact/hooks";
import { fromBase64 } from "../runtime/base64";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { unconfirmed } from "./exporting";

/** Inside another site's frame: asks whether the file came, and else gives its text to copy. */
export function ConfirmDownload({ file, confirm }: NonNullable<typeof unconfirmed.value>) {
  const [text, setText] = useState("");
  const close = () => {
    unconfirmed.value = null;
  };
  const saved = () => {
    confirm();
    close();
  };
  return (
    <Dialog title="Did the file arrive?" onClose={close}>
      <p>
        The bench is inside another site’s page, which may block downloads. Look for{" "}
        <bdi>{file.name}</bdi> among yours.
      </p>
      {text && (
        <label class="field">
          Copy all of this into a plain text file of that name
          <textarea
            readOnly
            rows={6}
            value={text}
            onFocus={(event) => event.currentTarget.select()}
          />
        </label>
      )}
      <div class="row">
        <Button kind="primary" onClick={saved}>
          I have the file
        </Button>
        {!text && (
          <Button onClick={() => setText(new TextDecoder().decode(fromBase64(file.data)))}>
            It did not arrive
          </Button>
        )}
      </div>
    </Dialog>
  );
}
