import { useState } from "preact/hooks";

interface Props {
  label: string;
  onFiles: (files: [File, ...File[]]) => unknown;
  multiple?: boolean;
  /** Picks a folder, and gives every file in it. */
  folder?: boolean;
}

/** A file picker that also takes files dropped on it. */
export function FileButton({ label, onFiles, multiple, folder }: Props) {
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
        setOver(false);
        if (folder) return; // a dropped folder must be walked, which is for the page around it
        event.preventDefault();
        event.stopPropagation();
        take(event.dataTransfer?.files);
      }}
    >
      {label}
      <input
        type="file"
        class="visually-hidden"
        multiple={multiple}
        {...{ webkitdirectory: folder }}
        onChange={({ currentTarget: input }) => {
          take(input.files);
          input.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}
