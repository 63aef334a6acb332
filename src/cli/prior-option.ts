import { elicitSigmaPrior } from "../core/models/conjugate/priors/elicit";
import { parseNamedOption } from "../core/spec/parse-options";
import { parsePlainNumber } from "../core/spec/typed-number";

/** "conjugate:mu0=0,kappa0=1,alpha=2,beta=3". In place of alpha and beta, "sigma=2..5" says where σ probably is. */
export function parsePriorOption(text: string): object {
  const [kind, ...rest] = text.split(":");
  const settings = rest
    .join(":")
    .split(",")
    .filter((setting) => setting.trim() !== "");
  const fields = settings.map((setting) => {
    const [name, value] = parseNamedOption(setting, "KIND:name=value,name=value");
    if (name !== "sigma") return { [name]: parsePlainNumber(value) };
    const [low, high] = value.split("..").map(parsePlainNumber);
    return elicitSigmaPrior(low, high);
  });
  return Object.assign({}, ...fields, { kind: kind.trim() });
}
