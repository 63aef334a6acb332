import { resolve } from "node:path";
import h5wasm, { Dataset, Group } from "h5wasm/node";
import type { GroupReader, NetcdfGroup, NetcdfVariable } from "../core/io/draws/netcdf";

/** HDF5's classes of integers, floats and enumerations; NetCDF stores booleans as the last or the first. */
const NUMERIC_CLASSES = [0, 1, 8];
/** Ids up to this are HDF5's built-in filters, such as deflate and shuffle. Higher ones need a plug-in. */
const MAX_BUILT_IN_FILTER = 6;
const FILTER_NAMES: Record<number, string> = {
  307: "bzip2",
  32000: "lzf",
  32001: "blosc",
  32004: "lz4",
  32015: "zstd",
};

/** Builds the error for a variable that is compressed with a filter that is not available. */
export type FilterErrorFactory = (variableName: string, filterName: string) => Error;

function getAttribute({ attrs }: Dataset | Group, name: string): string | number | undefined {
  const value = attrs[name]?.value;
  const first = typeof value === "object" ? (value as ArrayLike<unknown> | null)?.[0] : value;
  return typeof first === "string" || first === undefined ? first : Number(first);
}

function convertDataset(name: string, dataset: Dataset, createFilterError: FilterErrorFactory): NetcdfVariable {
  const shape = dataset.shape ?? [];
  const isScale = getAttribute(dataset, "CLASS") === "DIMENSION_SCALE";
  let values: ArrayLike<number | bigint | string> | undefined;
  return {
    name,
    dims: isScale ? [name] : shape.map((_, axis) => dataset.get_attached_scales(axis)[0]?.split("/").at(-1) ?? ""),
    shape,
    isNumeric: NUMERIC_CLASSES.includes(dataset.metadata.type),
    getAttribute: (attribute) => getAttribute(dataset, attribute),
    read() {
      if (values) return values;
      const filter = dataset.filters.find(({ id }) => id > MAX_BUILT_IN_FILTER);
      if (filter) throw createFilterError(name, FILTER_NAMES[filter.id] ?? (filter.name || `filter ${filter.id}`));
      const result = (shape.length > 0 ? dataset.value : [dataset.value]) as ArrayLike<number>;
      // Only coordinates are read more than once.
      if (isScale) values = result;
      return result;
    },
  };
}

function convertGroup(group: Group, createFilterError: FilterErrorFactory): NetcdfGroup {
  const variables = group.keys().flatMap((name) => {
    const dataset = group.get(name);
    if (!(dataset instanceof Dataset)) return [];
    const isBareDimension = String(getAttribute(dataset, "NAME")).startsWith("This is a netCDF dimension but not");
    return isBareDimension ? [] : convertDataset(name, dataset, createFilterError);
  });
  return { variables, getAttribute: (name) => getAttribute(group, name) };
}

function findSubgroup(parent: Group, name: string): Group | undefined {
  const child = parent.keys().includes(name) ? parent.get(name) : undefined;
  return child instanceof Group ? child : undefined;
}

/** Opens a NetCDF-4 file for as long as `use` runs. */
export async function readHdf5Groups<T>(
  path: string,
  createFilterError: FilterErrorFactory,
  use: (readGroup: GroupReader) => T,
): Promise<T> {
  const library = await h5wasm.ready;
  library.activate_throwing_error_handler();
  const file = new h5wasm.File(resolve(path), "r");
  try {
    // The groups may be under a base group, and a dataset that was saved alone has its variables at the root.
    const parents = [file, ...file.keys().flatMap((name) => findSubgroup(file, name) ?? [])];
    const base = parents.find((parent) => findSubgroup(parent, "posterior"));
    return use((name) => {
      const group = base ? findSubgroup(base, name) : name === "posterior" ? file : undefined;
      return group && convertGroup(group, createFilterError);
    });
  } finally {
    file.close();
  }
}
