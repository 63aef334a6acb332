// A bundle of its own, which `loadEncodings` loads on first use.
export { TextDecoder } from "@exodus/bytes/encoding.js";
