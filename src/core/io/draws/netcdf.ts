// xarray's conventions for decoding NetCDF variables.

type Attribute = string | number | undefined;

/** A NetCDF variable as it is stored. Its last dimension varies fastest. */
export interface NetcdfVariable {
  name: string;
  dims: string[];
  shape: number[];
  isNumeric: boolean;
  /** The first value of an attribute. */
  getAttribute(name: string): Attribute;
  read(): ArrayLike<number | bigint | string>;
}

export interface NetcdfGroup {
  /** Coordinates included. A dimension without coordinates has no variable. */
  variables: NetcdfVariable[];
  getAttribute(name: string): Attribute;
}

/** Returns undefined if the file has no such group. */
export type GroupReader = (name: string) => NetcdfGroup | undefined;

/** The numeric variables that are neither the index of a dimension nor listed as another variable's coordinates. */
export function listDataVariables(group: NetcdfGroup): NetcdfVariable[] {
  const coordinates = [group, ...group.variables].flatMap((owner) =>
    String(owner.getAttribute("coordinates") ?? "").split(" "),
  );
  return group.variables.filter(
    ({ name, dims, isNumeric }) => isNumeric && !dims.includes(name) && !coordinates.includes(name),
  );
}

/** Masks fill values as NaN, and unpacks with `scale_factor` and `add_offset`. */
export function readNumbers(variable: NetcdfVariable): ArrayLike<number> {
  const stored = variable.read();
  const [fill, missing, scale = 1, offset = 0] = ["_FillValue", "missing_value", "scale_factor", "add_offset"].map(
    (name) => variable.getAttribute(name) as number | undefined,
  );
  const isPlain = scale === 1 && offset === 0 && Number.isNaN(fill ?? NaN) && Number.isNaN(missing ?? NaN);
  if (isPlain && typeof stored[0] === "number") return stored as ArrayLike<number>;
  const values = new Float64Array(stored.length);
  for (let index = 0; index < values.length; index++) {
    const value = Number(stored[index]);
    values[index] = value === fill || value === missing ? NaN : value * scale + offset;
  }
  return values;
}

const MILLISECONDS: Record<string, number> = {
  days: 86_400_000,
  hours: 3_600_000,
  minutes: 60_000,
  seconds: 1000,
  milliseconds: 1,
  microseconds: 1e-3,
  nanoseconds: 1e-6,
};

/** ISO dates, if `units` has the form "days since 2020-01-01 00:00:00". */
function formatTimes(offsets: number[], units: string): string[] | undefined {
  const [, unit, date, time = "00:00:00"] = /^(\w+) since ([\d-]+)(?:[ T]([\d:.]+))?/.exec(units) ?? [];
  const times = offsets.map((offset) => new Date(Date.parse(`${date}T${time}Z`) + offset * MILLISECONDS[unit]));
  if (times.some((value) => Number.isNaN(value.getTime()))) return undefined;
  const labels = times.map((value) => value.toISOString().replace(/(\.000)?Z$/, ""));
  return labels.every((label) => label.endsWith("T00:00:00")) ? labels.map((label) => label.slice(0, 10)) : labels;
}

/** As Python prints a float: with a decimal point, and with no more digits than its precision needs. */
function formatFloat(value: number, isSinglePrecision: boolean): string {
  let digits = isSinglePrecision ? 1 : 17;
  while (digits < 17 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const rounded = Number(value.toPrecision(digits));
  return Number.isInteger(rounded) ? rounded.toFixed(1) : String(rounded);
}

/** The labels of the one-dimensional coordinate `name`, as ArviZ prints them. Undefined if the group has none. */
export function readLabels(group: NetcdfGroup, name: string): string[] | undefined {
  const variable = group.variables.find((candidate) => candidate.name === name && candidate.shape.length === 1);
  if (!variable) return undefined;
  const stored = variable.read();
  const values = Array.from(stored);
  if (!variable.isNumeric) return values.map((value) => String(value).normalize());
  if (variable.getAttribute("dtype") === "bool") return values.map((value) => (Number(value) ? "True" : "False"));
  const units = variable.getAttribute("units");
  const times = typeof units === "string" ? formatTimes(values.map(Number), units) : undefined;
  const isSingle = stored instanceof Float32Array;
  const isFloat = isSingle || stored instanceof Float64Array;
  return times ?? values.map((value) => (isFloat ? formatFloat(Number(value), isSingle) : String(value)));
}
