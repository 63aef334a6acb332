export interface Theme {
  text: string;
  secondaryText: string;
  grid: string;
  background: string;
  font: string;
  /** The Okabe–Ito palette, which is distinguishable under every kind of color blindness. */
  palette: string[];
}

export const LIGHT_PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b98000", "#3d9bd1", "#7a5195", "#555555"];
export const DARK_PALETTE = ["#56b4e9", "#f0954a", "#2fc79b", "#e09cc4", "#f0e442", "#7f9cf5", "#c39bff", "#bbbbbb"];

/** Saved pictures use this theme, whatever the editor's. */
export const PRINT_THEME: Theme = {
  text: "#111111",
  secondaryText: "#444444",
  grid: "#e6e6e6",
  background: "#ffffff",
  font: "Helvetica, Arial, sans-serif",
  palette: LIGHT_PALETTE,
};

export function formatHexByte(value: number): string {
  return Math.round(value).toString(16).padStart(2, "0");
}

/** `color` is #rrggbb or #rrggbbaa. */
export function withOpacity(color: string, opacity: number): string {
  return color.slice(0, 7) + formatHexByte(255 * opacity);
}

export function getSeriesColor({ palette }: Theme, index: number): string {
  return palette[index % palette.length];
}
