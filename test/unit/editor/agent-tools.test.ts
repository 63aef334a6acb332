import { toJsonSchema } from "@valibot/to-json-schema";
import { expect, test } from "vitest";
import manifest from "../../../package.json";
import { requestSchema } from "../../../src/core/spec/request";

const { properties } = toJsonSchema(requestSchema, { errorMode: "ignore", typeMode: "input" });

test.each(["analyzeTable", "inspectChains"])("the declared input of %s consists of request fields", (name) => {
  const tool = manifest.contributes.languageModelTools.find((entry) => entry.name === `posteriorLens_${name}`);
  for (const [field, { description: _description, ...type }] of Object.entries(tool.inputSchema.properties))
    expect(properties[field], field).toMatchObject(type);
});
