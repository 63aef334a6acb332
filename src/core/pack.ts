import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";

// JSON, and an editor's messages, turn NaN and Infinity into null. This form keeps them, and maps and typed arrays.

const ARRAY_TYPES = Object.entries({ $doubles: Float64Array, $int32: Int32Array, $int8: Int8Array });

interface PackedItem extends Record<string, unknown> {
  $number?: string;
  $change?: [string, unknown][];
  $map?: [unknown, unknown][];
}

export function pack(value: unknown): string {
  return JSON.stringify(value ?? null, (field, item: unknown) => {
    if (typeof item === "number" && !Number.isFinite(item)) return { $number: String(item) };
    // In a change to a request, a field that is undefined is to be removed.
    if (field === "change" && item instanceof Object) return { $change: Object.entries(item) };
    if (item instanceof Map) return { $map: [...item] };
    if (!ArrayBuffer.isView(item)) return item;
    const [key] = ARRAY_TYPES.find(([, type]) => item instanceof type) ?? [];
    return key ? { [key]: toBase64(new Uint8Array(item.buffer, item.byteOffset, item.byteLength).slice()) } : item;
  });
}

export function unpack<T>(text: string): T {
  return JSON.parse(text, (_, item: PackedItem | null) => {
    if (typeof item !== "object" || item === null) return item;
    if (item.$number !== undefined) return Number(item.$number);
    if (item.$change) return Object.fromEntries(item.$change.map(([field, value]) => [field, value ?? undefined]));
    if (item.$map) return new Map(item.$map);
    const [key, type] = ARRAY_TYPES.find(([name]) => name in item) ?? [];
    return key && type ? new type(new Uint8Array(fromBase64(item[key] as string)).buffer) : item;
  }) as T;
}
