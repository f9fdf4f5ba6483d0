import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Unclear } from "../protocol";
import { profile } from "../storage/autosave";
import { ownerOf, type Profile } from "../storage/profile";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { when } from "../ui/format";
import { otherProfiles } from "./switching";

interface Props {
  title: string;
  unclear: Unclear;
  children: ComponentChildren;
  /** The answer that leads to a new workspace. */
  none: string;
  onChoose: (workspace: string | null) => unknown;
  onClose: () => void;
}

/** Asks whose work a workspace holds, where its records do not say. */
export function WhichWorkspace({ title, unclear, children, none, onChoose, onClose }: Props) {
  const [offered, setOffered] = useState<Profile[]>();
  useEffect(() => {
    otherProfiles().then((others) => {
      const stored = others.filter(({ id }) => unclear.stored.includes(id));
      setOffered(unclear.here ? [profile.value, ...stored] : stored);
    });
  }, [unclear]);
  if (!offered) return null;
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      {offered.map((each) => (
        <Button
          key={each.id}
          once
          note={each.id === profile.value.id ? "Open now" : `Last changed ${when(each.updated)}`}
          onClick={() => onChoose(each.id)}
        >
          Yes, use the workspace of <bdi>{ownerOf(each)}</bdi>
        </Button>
      ))}
      <Button once note="The work here stays as it is." onClick={() => onChoose(null)}>
        {none}
      </Button>
    </Dialog>
  );
}
