import { render } from "preact";
import { startPython } from "./runtime/python";

const show = (text: string) => render(<p>{text}</p>, document.getElementById("app") as Element);

startPython(show).then(
  () => document.documentElement.setAttribute("data-ready", "true"),
  (error) => show(error.message),
);
