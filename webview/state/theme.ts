import { computed, signal } from "@preact/signals";
import { DARK_PALETTE, formatHexByte, LIGHT_PALETTE, type Theme, withOpacity } from "../charts/base/theme";

const styleVersion = signal(0);

function convertToHex(rgbColor: string): string {
  return `#${(rgbColor.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number).map(formatHexByte).join("")}`;
}

/** The page's CSS colors, for canvases, which do not follow CSS. */
export const theme = computed((): Theme => {
  void styleVersion.value;
  const style = getComputedStyle(document.body);
  const [text, background] = [style.color, style.backgroundColor].map(convertToHex);
  const isDark = parseInt(background.slice(3, 5), 16) < 128;
  const isHighContrast = document.body.className.includes("high-contrast");
  return {
    text,
    secondaryText: isHighContrast ? text : withOpacity(text, 0.82),
    grid: withOpacity(text, isHighContrast ? 0.3 : 0.1),
    background,
    font: style.fontFamily,
    palette: isDark ? DARK_PALETTE : LIGHT_PALETTE,
  };
});

const invalidateTheme = (): void => void styleVersion.value++;
const observer = new MutationObserver(invalidateTheme);
observer.observe(document.documentElement, { attributeFilter: ["style"] });
observer.observe(document.body, { attributeFilter: ["class"] });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", invalidateTheme);
