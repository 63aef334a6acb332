// False-positive rates of the model checks on clean data, and their detection rates on misspecified data.
// Prints the tables of docs/checks.md, and fails if false alarms reach their limit.
import { formatInteger } from "../../src/core/text/text";
import { alarmRates, CLEAN, DEPENDENT, MISFITTING, type Scenario } from "../fixtures/numerics/alarms";
import { type DesignScenario, FLAWED, measureDesignAlarms, RANDOMIZED } from "../fixtures/numerics/designs";

const FALSE_ALARM_LIMIT = 0.01;
const DESIGN_ALARM_LIMIT = 0.05;
const DESIGN_SIZES = [10, 20, 50, 100, 300];
const SIZES = [5, 10, 20, 50, 100, 300, 1000, 10_000, 1_000_000];

interface Table {
  title: string;
  scenarios: Record<string, Scenario>;
  finding: keyof ReturnType<typeof alarmRates>;
  /** For up to 1,000 rows. Larger sizes get fewer. */
  trials: number;
  groups?: number;
  sizes?: number[];
}

function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/** Returns the highest rate. */
function measureAlarmRates({ title, scenarios, finding, trials, groups, sizes = SIZES }: Table): number {
  const getTrialCount = (n: number): number => Math.max(trials / 200, Math.min(trials, (1000 * trials) / n));
  console.log();
  printRow([title, ...sizes.map(formatInteger)]);
  printRow(["---", ...sizes.map(() => "--:")]);
  const rates = Object.entries(scenarios).flatMap(([name, scenario]) => {
    const row = sizes.map((n) => alarmRates(scenario, n, getTrialCount(n), groups)[finding]);
    printRow([name, ...row.map((rate) => (100 * rate).toFixed(finding === "either" ? 2 : 0))]);
    return row;
  });
  printRow(["Data sets tried", ...sizes.map((n) => formatInteger(getTrialCount(n)))]);
  return Math.max(...rates);
}

/** Returns the highest rate. A scenario's name may start with the code that it should raise. */
async function measureDesignRates(title: string, scenarios: Record<string, DesignScenario>, trials: number) {
  console.log();
  printRow([`${title} (${formatInteger(trials)} tables each)`, ...DESIGN_SIZES.map(formatInteger)]);
  printRow(["---", ...DESIGN_SIZES.map(() => "--:")]);
  const rates: number[] = [];
  for (const [name, scenario] of Object.entries(scenarios)) {
    const code = /^([a-z-]+):/.exec(name)?.[1];
    for (const rowCount of DESIGN_SIZES) rates.push(await measureDesignAlarms(scenario, rowCount, trials, code));
    printRow([name, ...rates.slice(-DESIGN_SIZES.length).map((rate) => (100 * rate).toFixed(code ? 0 : 1))]);
  }
  return Math.max(...rates);
}

async function measureDesignCheck(): Promise<void> {
  const maxRate = await measureDesignRates("% of randomized tables with any design finding, by rows", RANDOMIZED, 400);
  await measureDesignRates("% with the design finding, by rows", FLAWED, 100);
  console.log(
    `\nThe design check's highest false-alarm rate is ${(100 * maxRate).toFixed(1)}%; the limit is ${100 * DESIGN_ALARM_LIMIT}%.`,
  );
  if (maxRate >= DESIGN_ALARM_LIMIT) process.exitCode = 1;
}

const ungrouped = measureAlarmRates({
  title: "% with either finding, by rows",
  scenarios: CLEAN,
  finding: "either",
  trials: 20_000,
});
const grouped = measureAlarmRates({
  title: "The same for 20 groups, by rows in each",
  scenarios: Object.fromEntries(["Normal", "Poisson, λ = 1"].map((name) => [name, CLEAN[name]])),
  finding: "either",
  trials: 10_000,
  groups: 20,
  sizes: SIZES.filter((n) => n <= 100),
});
measureAlarmRates({ title: "% with `poor-fit`, by rows", scenarios: MISFITTING, finding: "fit", trials: 2000 });
measureAlarmRates({
  title: "% with `serial-dependence`, by rows",
  scenarios: DEPENDENT,
  finding: "dependence",
  trials: 2000,
});

const maxRate = Math.max(ungrouped, grouped);
console.log(
  `\nThe highest false-alarm rate is ${(100 * maxRate).toFixed(2)}%; the limit is ${100 * FALSE_ALARM_LIMIT}%.`,
);
if (maxRate >= FALSE_ALARM_LIMIT) process.exitCode = 1;

void measureDesignCheck();
