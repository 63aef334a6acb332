declare module "svgcanvas" {
  /** A 2D canvas context that records its drawing as SVG. */
  export class Context {
    width: number;
    height: number;
    font: string;
    fillStyle: string;
    textAlign: CanvasTextAlign;
    textBaseline: CanvasTextBaseline;
    constructor(size: { width: number; height: number });
    fillText(text: string, x: number, y: number): void;
    getTransform(): DOMMatrix;
    getSvg(): SVGSVGElement;
    getSerializedSvg(): string;
  }
}
