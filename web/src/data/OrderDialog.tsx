import { signal } from "@preact/signals";
import { withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import type { OrderErrors, OrderQuestion } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Table } from "../ui/Table";

const asked = signal<(OrderQuestion & { chosen: File }) | null>(null);
const close = () => {
  asked.value = null;
};
onWorkspaceChange(close);

export function importCandidate(chosen: File, order: OrderErrors["order"] | null = null) {
  return withFile(chosen, async (file) => {
    const question = await send("ImportCandidate", { file, order });
    asked.value = question && { ...question, chosen };
  });
}

/** Asks for the order of 13 unnamed values, where the verdict depends on it. */
export function OrderDialog() {
  if (!asked.value) return null;
  const { text, orders, chosen } = asked.value;
  return (
    <Dialog title="Order of the values" onClose={close}>
      <p>{text}</p>
      <Table
        caption="The errors in each order"
        columns={["Order", "As in", "Old MSE", "New MSE"]}
        numeric={[2, 3]}
        rows={orders.map(({ order, tools, old_mse, new_mse }) => [
          <Button key={order} once onClick={() => importCandidate(chosen, order)}>
            {[...order].join(", ")}
          </Button>,
          tools,
          old_mse.toFixed(4),
          new_mse.toFixed(4),
        ])}
      />
    </Dialog>
  );
}
