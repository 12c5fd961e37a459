// Writes a running service's OpenAPI schemas as TypeScript: npm run types -- URL [FILE]

import { writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const [url = "http://127.0.0.1:3000", file = "types.ts"] = process.argv.slice(2);

// The compiler would give each field that has a title a type of its own.
const withoutTitles = (key, value) => (key === "title" && typeof value === "string" ? undefined : value);
const response = await fetch(`${url}/docs.json`);
const { paths, components } = JSON.parse(await response.text(), withoutTitles);

const schemaOf = (message) => message.content["application/json"].schema;
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

const routes = Object.entries(paths)
  .filter(([, { post }]) => post)
  .map(([path, { post }]) => {
    const [request, answer, error] = [post.requestBody, post.responses[200], post.responses[422]].map(schemaOf);
    return [path, object({ request, answer, error })];
  });

const schema = { ...object(Object.fromEntries(routes)), $defs: components.schemas };
const local = JSON.stringify(schema).replaceAll("#/components/schemas/", "#/$defs/");
const options = {
  additionalProperties: false,
  bannerComment: "// Written by `npm run types` from the service's OpenAPI document. Do not edit.",
  ignoreMinAndMaxItems: true,
  style: { printWidth: 100 },
};
await writeFile(file, await compile(JSON.parse(local), "Routes", options));
