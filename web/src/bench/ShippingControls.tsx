import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

interface Action {
  blocked: string | null;
  onClick: () => unknown;
  /** Set when it is not the next sensible thing to do. */
  plain?: boolean;
  note?: string;
}

interface Props {
  freeze: Action;
  release: Action;
  selection?: { receipt: string; summary: string; warnings: string[]; sound: boolean } | null;
  onOpenReceipt: (receipt: string) => unknown;
}

/** Freeze selection, what is frozen, and Release: the same for the lesson and for saved models. */
export function ShippingControls({ freeze, release, selection, onOpenReceipt }: Props) {
  return (
    <>
      <Act note="Only saves a receipt." {...freeze} name="Freeze selection" />
      {selection && (
        <Notice tone={selection.sound ? "pass" : "info"}>
          <p data-testid="selection">
            <bdi>{selection.summary}</bdi> <b>{selection.warnings.join(" ")}</b>{" "}
            <Button kind="link" onClick={() => onOpenReceipt(selection.receipt)}>
              Open receipt
            </Button>
          </p>
        </Notice>
      )}
      <Act note="Gives users the frozen candidate." {...release} name="Release" />
    </>
  );
}

function Act({ name, plain, ...button }: Action & { name: string }) {
  return (
    <Button kind={plain ? "plain" : "primary"} once {...button}>
      {name}
    </Button>
  );
}
