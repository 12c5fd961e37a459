// A JSON Schema as a list of fields, with their types in words.

import { element, figure, prose } from "./dom.js";

const NOUNS = { string: "text", boolean: "true or false" };
const COUNTABLE = /^(object|list|number|integer)/;
// A bound this large only guards the service, and would bury those that say something.
const NOTABLE_BOUND = 1e6;

/** Reads the schemas of one OpenAPI document. */
export class Fields {
  #named;
  #marks;

  /** `marks` may have a word to show beside `required` fields, and one for `optional` ones. */
  constructor(openapi, marks) {
    this.#named = openapi.components.schemas;
    this.#marks = marks;
  }

  /** The fields of `schema`, as elements. An object's own fields fold out from under it. */
  list(schema, within = []) {
    const objects = this.#objectsIn(schema).filter((each) => !within.includes(each.properties));
    return objects.map(({ properties, required = [] }) => {
      const fields = Object.entries(properties).map(([name, field]) =>
        this.#field(name, field, required.includes(name), [...within, properties]),
      );
      return element("ul", { className: "fields" }, ...fields);
    });
  }

  /** What `schema` says of itself, or else what the schemas that it stands for say. */
  description(schema) {
    const described = [schema, ...this.#choices(schema), ...this.#objectsIn(schema)];
    return described.find((each) => each.description)?.description;
  }

  #field(name, schema, isRequired, within) {
    const description = this.description(schema);
    const mark = isRequired ? this.#marks.required : this.#marks.optional;
    const inner = this.list(schema, within);
    const summary = element("summary", {}, `Fields of ${name}`);
    return element(
      "li",
      {},
      element("code", { className: "name" }, name),
      element("span", { className: "type" }, this.#type(schema, isRequired)),
      mark && element("span", { className: "mark" }, mark),
      description && prose(description),
      inner.length > 0 && element("details", { open: name === "items" }, summary, ...inner),
    );
  }

  /** The schemas that `schema` may be, with references followed and unions flattened. */
  #choices(schema) {
    if (schema.$ref) return this.#choices(this.#named[schema.$ref.split("/").at(-1)]);
    const union = schema.anyOf ?? schema.oneOf;
    return union ? union.flatMap((each) => this.#choices(each)) : [schema];
  }

  /** The objects that `schema` may be, or hold in a list or a map. */
  #objectsIn(schema) {
    return this.#choices(schema).flatMap((choice) => {
      if (choice.properties) return [choice];
      return contentsOf(choice) ? this.#objectsIn(contentsOf(choice)) : [];
    });
  }

  /** Any optional field may be null, so that is said only of one that is always there. */
  #type(schema, mentionsNull, isInner = false) {
    const choices = this.#choices(schema).filter(({ type }) => mentionsNull || type !== "null");
    const names = [...new Set(choices.flatMap((choice) => this.#namesOf(choice)))];
    return isInner && names.length > 1 ? `(${names.join(" | ")})` : names.join(" | ");
  }

  #namesOf(choice) {
    if ("const" in choice) return [JSON.stringify(choice.const)];
    if (choice.enum) return choice.enum.map((value) => JSON.stringify(value));
    if (!choice.properties && contentsOf(choice)) {
      const container = choice.type === "array" ? "list of" : "map from name to";
      const contents = this.#type(contentsOf(choice), true, true);
      return [`${container} ${contents.replace(COUNTABLE, "$&s")}`];
    }
    const types = [choice.type ?? "anything"].flat();
    return types.map((type) => (NOUNS[type] ?? type) + bounds(choice));
  }
}

function contentsOf({ items, additionalProperties }) {
  return [items, additionalProperties].find((each) => typeof each === "object");
}

function bounds({ minimum, maximum }) {
  const said = (word, bound) => (Math.abs(bound) < NOTABLE_BOUND ? ` ${word} ${figure(bound)}` : "");
  return said("from", minimum) + said("to", maximum);
}
