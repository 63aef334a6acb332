import { variance } from "../math/moments";

/** E-BFMI of one chain: how far a step moves the energy, against the energy's whole spread. */
export function bfmi(energy: Float64Array): number {
  let steps = 0;
  for (let i = 1; i < energy.length; i++) steps += (energy[i] - energy[i - 1]) ** 2;
  return steps / (variance(energy) * (energy.length - 1));
}
