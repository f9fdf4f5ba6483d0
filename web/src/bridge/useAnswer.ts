import { useEffect, useRef, useState } from "preact/hooks";
import { hasStopped } from "../runtime/python";
import { type Answer, type Fields, type RequestName, send } from "./requests";
import { reuse, revision, training } from "./state";

/** The answer to a question that records nothing, asked again whenever the record changes. */
export function useAnswer<N extends RequestName>(
  name: N,
  fields: Fields<N>,
): Answer<N> | undefined {
  const question = JSON.stringify([name, fields]);
  const [known, setKnown] = useState<Answer<N>>();
  const answered = useRef("");
  const busy = training.value;
  const at = busy ? null : revision.value;
  useEffect(() => {
    if (busy && answered.current === question) return; // it is asked again when the run ends
    let wanted = true;
    const [asked, given]: [N, Fields<N>] = JSON.parse(question);
    send(asked, given).then(
      (answer) => {
        if (!wanted) return;
        answered.current = question;
        setKnown((before) => reuse(before, answer));
      },
      (error) => {
        // While Python is down, what it last said stays, and so does any field being typed in.
        if (wanted && !(hasStopped(error) && answered.current === question)) setKnown(undefined);
      },
    );
    return () => {
      wanted = false;
    };
  }, [question, at, busy]);
  return known;
}
