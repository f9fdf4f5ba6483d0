import { useState } from "preact/hooks";

interface Props {
  label: string;
  onFiles: (files: [File, ...File[]]) => unknown;
  multiple?: boolean;
}

/** A file picker that also takes files dropped on it. */
export function FileButton({ label, onFiles, multiple }: Props) {
  const [over, setOver] = useState(false);
  const take = (list: FileList | null | undefined) => {
    const [first, ...rest] = list ?? [];
    if (first) onFiles([first, ...rest]);
  };
  return (
    <label
      class={`button file${over ? " over" : ""}`}
      onDragEnter={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        event.stopPropagation();
        setOver(false);
        take(event.dataTransfer?.files);
      }}
    >
      {label}
      <input
        type="file"
        class="visually-hidden"
        multiple={multiple}
        onChange={({ currentTarget: input }) => {
          take(input.files);
          input.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}
