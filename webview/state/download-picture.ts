import type { Picture } from "../../src/protocol/view";

export function downloadPicture(name: string, { format, content }: Picture): void {
  Object.assign(document.createElement("a"), {
    href: format === "png" ? `data:image/png;base64,${content}` : `data:image/svg+xml,${encodeURIComponent(content)}`,
    download: `${name}.${format}`,
  }).click();
}
