/** A folder's files, each named by its path inside the folder. Platforms put the uploader there. */

const MOST_FILES = 10_001; // one past Python's limit, so that it is Python that refuses

export function pickedFolder(files: File[]): File[] {
  return files.map((file) => named(file, file.webkitRelativePath.replace(/^[^/]*\//, "")));
}

/** The files of a drop, with those inside any folders. One folder alone stands for the class. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
  const top = entries.length === 1 ? entries[0].fullPath : "";
  const files: File[] = [];
  for (const entry of entries) {
    if (files.length >= MOST_FILES) break;
    if (entry.isDirectory) entries.push(...(await inside(entry as FileSystemDirectoryEntry)));
    else {
      const file = await new Promise<File>((...ends) =>
        (entry as FileSystemFileEntry).file(...ends),
      );
      files.push(named(file, entry.fullPath.slice(top.length + 1)));
    }
  }
  return files;
}

async function inside(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, found] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!some.length) return found;
    found.push(...some);
  }
}

function named(file: File, path: string): File {
  return new File([file], path || file.name, { lastModified: file.lastModified });
}
