import type { Distribution } from "../../distributions/distribution";
import { rootInverseGamma } from "../../distributions/gamma";
import { studentT } from "../../distributions/student-t";
import type { Design } from "../../formula/design";
import { addScaled, addSquares, computeDotProduct, scaleVector } from "../../math/arrays";
import { solveLower, solveLowerTransposed } from "../../math/cholesky";
import type { RegressionData } from "./regression-data";
import type { RegressionSampler } from "./regression-sampler";

// The linear model under the reference prior 1/σ²: σ² ~ IG((n − p)/2, RSS/2), and b | σ ~ N(b̂, σ²(XᵀX)⁻¹).

const MULTIPLICATIONS_PER_MS = 500_000;

export function getResidualDegrees({ observationCount, fixedColumns }: RegressionData): number {
  return observationCount - fixedColumns.length;
}

/** cᵀ(XᵀX)⁻¹c. For a row of X, this is its leverage. It overwrites `combination`. */
function computeLeverage({ choleskyFactor }: RegressionData, combination: Float64Array): number {
  solveLower(choleskyFactor, combination.length, combination);
  return computeDotProduct(combination, combination);
}

/** The row sums of the squares of X L⁻ᵀ, which is solved for a column at a time. */
export function computeRowLeverages({ choleskyFactor }: RegressionData, { fixed, rowCount }: Design): Float64Array {
  const size = fixed.columnNames.length;
  const leverages = new Float64Array(rowCount);
  const solved: Float64Array[] = [];
  for (let i = 0; i < size; i++) {
    const column = fixed.values.slice(i * rowCount, (i + 1) * rowCount);
    solved.forEach((previous, j) => addScaled(column, previous, -choleskyFactor[i * size + j]));
    scaleVector(column, 1 / choleskyFactor[i * size + i]);
    addSquares(leverages, column);
    solved.push(column);
  }
  return leverages;
}

/** The posterior of cᵀb or, with `includesResidual`, of a new observation with that mean. */
export function getLinearMarginal(
  data: RegressionData,
  combination: Float64Array,
  includesResidual: boolean = false,
): Distribution {
  const { coefficients, residualSumOfSquares } = data.leastSquares;
  const degrees = getResidualDegrees(data);
  const variance =
    (residualSumOfSquares / degrees) * (computeLeverage(data, combination.slice()) + Number(includesResidual));
  return studentT(degrees, computeDotProduct(combination, coefficients), Math.sqrt(variance));
}

export function getSigmaMarginal(data: RegressionData): Distribution {
  return rootInverseGamma(getResidualDegrees(data) / 2, data.leastSquares.residualSumOfSquares / 2);
}

/** Independent draws, by composition. */
export function createLinearSampler(data: RegressionData): RegressionSampler {
  const { coefficients, residualSumOfSquares } = data.leastSquares;
  const size = coefficients.length;
  return {
    familyParameterNames: ["sigma"],
    statisticNames: [],
    estimateStepMilliseconds: () => (size * (size / 2 + 20)) / MULTIPLICATIONS_PER_MS,
    createStep(random) {
      const drawGamma = random.gamma(getResidualDegrees(data) / 2);
      return (row) => {
        const sigma = Math.sqrt(residualSumOfSquares / 2 / drawGamma());
        for (let i = 0; i < size; i++) row[i] = sigma * random.normal();
        solveLowerTransposed(data.choleskyFactor, size, row);
        for (let i = 0; i < size; i++) row[i] += coefficients[i];
        row[size] = sigma;
      };
    },
  };
}
