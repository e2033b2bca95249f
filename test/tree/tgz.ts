import { gzipSync } from "node:zlib";
import { Header } from "tar";

/** A `.tar.gz` of files by their paths, written as given. */
export function tgz(files) {
  const blocks = Object.entries(files).flatMap(([path, file]) => {
    const content = Buffer.from(file.symlink ? "" : file);
    const type = file.symlink ? "SymbolicLink" : "File";
    const header = new Header({ path, type, linkpath: file.symlink, size: content.length, mode: 0o644 });
    header.encode();
    return [header.block, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
