// stdlib implements these in JavaScript, which is slow until it is compiled. Its `gcopy` and `to-json` also load every
// kind of array, where the generators only have words. The build and the unit tests replace them.
const BUILT_INS = {
  ln: "Math.log",
  exp: "Math.exp",
  abs: "Math.abs",
  mul: "(a, b) => Math.imul(a, b) >>> 0",
  gcopy: `(count, source, sourceStride, target, targetStride) =>
    module.exports.ndarray(count, source, sourceStride, 0, target, targetStride, 0);
  module.exports.ndarray = (count, source, sourceStride, sourceOffset, target, targetStride, targetOffset) => {
    for (let i = 0; i < count; i++) target[targetOffset + i * targetStride] = source[sourceOffset + i * sourceStride];
    return target;
  }`,
  // Each generator's package seeds an instance on loading, and only its factory is used.
  main: "{}",
  "to-json": "(array) => ({ type: array.constructor.name, data: [...array] })",
};
const filter =
  /@stdlib.(?:(?:math.base.special|number.uint32.base|blas.base|array).(ln|exp|abs|mul|gcopy|to-json).lib.index|random.base.[\w-]+.lib.(main))\.js$/;

/** The source that replaces the module at `path`, or `undefined` if it is not replaced. */
export function getBuiltInSource(path) {
  const name = filter.exec(path)?.slice(1).find(Boolean);
  return name && `module.exports = ${BUILT_INS[name]};`;
}

export const builtInMathPlugin = {
  name: "built-in-math",
  setup: (bundler) => bundler.onLoad({ filter }, ({ path }) => ({ contents: getBuiltInSource(path) })),
};
