import { Button } from "../ui/Button";
import { choices, choose } from "./importing";

/** The devices in the order in which the model meets them. Beyond two, any may be left out. */
export function Devices({ all }: { all: string[] }) {
  const { names } = choices.value;
  const order = choices.value.order ?? all;
  const raise = (at: number) =>
    choose({
      order: [...order.slice(0, at - 1), order[at], order[at - 1], ...order.slice(at + 1)],
    });
  if (all.length < 2) return null;
  return (
    <fieldset class="devices">
      <legend>Devices, oldest first. The baseline learns the first.</legend>
      <ol>
        {order.map((name, at) => (
          <li key={name}>
            <input
              type="text"
              dir="auto"
              aria-label={`Name of device ${at + 1}`}
              value={Object.hasOwn(names, name) ? names[name] : name}
              placeholder={name}
              onInput={(event) =>
                choose({ names: { ...names, [name]: event.currentTarget.value } })
              }
            />
            <Button label={`Move ${name} ${at ? "up" : "down"}`} onClick={() => raise(at || 1)}>
              {at ? "↑" : "↓"}
            </Button>
            {order.length > 2 && (
              <Button
                label={`Leave out ${name}`}
                onClick={() => choose({ order: order.filter((each) => each !== name) })}
              >
                ×
              </Button>
            )}
          </li>
        ))}
      </ol>
      {all
        .filter((name) => !order.includes(name))
        .map((name) => (
          <Button key={name} kind="link" onClick={() => choose({ order: [...order, name] })}>
            Put back <bdi>{name}</bdi>
          </Button>
        ))}
    </fieldset>
  );
}
