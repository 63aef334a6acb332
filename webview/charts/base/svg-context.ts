import { Context } from "svgcanvas";

const TEXT_ANCHORS: Record<CanvasTextAlign, string> = {
  left: "start",
  start: "start",
  center: "middle",
  right: "end",
  end: "end",
};

/** From the anchor to the alphabetic baseline, in em. Word and drawing programs ignore `dominant-baseline`. */
const BASELINE_OFFSETS: Partial<Record<CanvasTextBaseline, number>> = { top: 0.8, middle: 0.35, bottom: -0.2 };

/** A canvas context that records a chart as SVG 1.1. Chart.js also takes it as the canvas. */
export class SvgContext extends Context {
  getContext(): this {
    return this;
  }

  /** The library parses the font through a style attribute, which the page's security policy blocks. */
  override fillText(text: string, x: number, y: number): void {
    const { style } = document.createElement("span");
    style.font = this.font;
    const root = this.getSvg();
    const element = root.appendChild(document.createElementNS(root.namespaceURI, "text"));
    const fontSize = parseFloat(style.fontSize);
    const attributes = {
      x,
      y: y + fontSize * (BASELINE_OFFSETS[this.textBaseline] ?? 0),
      transform: this.getTransform(),
      fill: this.fillStyle,
      "font-family": style.fontFamily,
      "font-size": fontSize,
      "font-weight": style.fontWeight || "normal",
      "text-anchor": TEXT_ANCHORS[this.textAlign],
    };
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
  }

  serializeSvg(): string {
    const root = this.getSvg();
    root.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    for (const property of ["fill", "stroke"]) {
      for (const element of root.querySelectorAll(`[${property}]`)) separateOpacity(element, property);
    }
    return this.getSerializedSvg();
  }
}

/** SVG 1.1 has no #rrggbbaa and no `transparent`. */
function separateOpacity(element: Element, property: string): void {
  const color = element.getAttribute(property) ?? "";
  if (color === "transparent") element.setAttribute(property, "none");
  if (!/^#[\da-f]{8}$/i.test(color)) return;
  element.setAttribute(property, color.slice(0, 7));
  element.setAttribute(`${property}-opacity`, (parseInt(color.slice(7), 16) / 255).toFixed(2));
}
