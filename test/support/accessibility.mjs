import axe from "axe-core";

/** What axe finds against WCAG 2.1 AA in a page or frame, as readable lines. */
export async function findAccessibilityViolations(frame) {
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate(() =>
    window.axe.run(document, { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], iframes: false }),
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}

/** The figures whose canvas is blank or has no words. */
export function findEmptyFigures(frame) {
  return frame.evaluate(() =>
    [...document.querySelectorAll("figure")]
      .filter((figure) => figure.getBoundingClientRect().top < innerHeight && figure.getBoundingClientRect().bottom > 0)
      .filter((figure) => {
        const canvas = figure.querySelector("canvas");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return (
          !data.some((byte) => byte > 0) ||
          canvas.ariaLabel.length < 25 ||
          /NaN|undefined|Infinity/.test(canvas.ariaLabel)
        );
      })
      .map(
        (figure) =>
          `${figure.querySelector("figcaption span").textContent}: ${figure.querySelector("canvas").ariaLabel}`,
      ),
  );
}
