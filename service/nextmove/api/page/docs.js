// The API reference, drawn from the service's own OpenAPI document.

import { byId, element, prose, showTrouble } from "./dom.js";
import { exampleForm } from "./example.js";
import { Fields } from "./fields.js";
import { keepAsking } from "./service.js";

const jsonOf = (message) => message?.content?.["application/json"];
const anchorOf = (path) => path.slice(1).replaceAll("/", "-");

function fieldList(title, schema, fields) {
  const lists = schema ? fields.list(schema) : [];
  if (lists.length === 0) return null;
  const description = fields.description(schema);
  const heading = element("h4", {}, title);
  return element("div", {}, heading, description && prose(description), ...lists);
}

function errorList(responses, fields) {
  const errors = Object.entries(responses).filter(([status]) => status >= 400);
  if (errors.length === 0) return null;
  const causes = errors.map(([status, { description }]) => prose(`\`${status}\` ${description}`));
  const body = fieldList("An error's body", jsonOf(errors[0][1])?.schema, fields);
  return element("details", {}, element("summary", {}, "Errors"), ...causes, body);
}

function routeCard({ path, method, operation }, fields, open) {
  const request = jsonOf(operation.requestBody);
  const title = element("h3", {}, element("span", { className: "method" }, method), " ", path);
  const described = element(
    "div",
    {},
    operation.description && prose(operation.description, "hint"),
    fieldList("Request", request?.schema, fields.sent),
    fieldList("Answer", jsonOf(operation.responses[200])?.schema, fields.received),
    errorList(operation.responses, fields.received),
  );
  const example = exampleForm(path, request?.example, operation.security?.length > 0);
  return element(
    "details",
    { id: anchorOf(path), className: "route", open },
    element("summary", {}, title, prose(operation.summary)),
    element("div", { className: "route-body" }, example, described),
  );
}

function showReference(openapi) {
  const fields = {
    sent: new Fields(openapi, { required: "required" }),
    received: new Fields(openapi, { optional: "not always there" }),
  };
  const routes = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const groups = [...Map.groupBy(routes, ({ operation }) => operation.tags[0])];
  const sections = groups.map(([tag, members], n) => {
    const cards = members.map((route) => routeCard(route, fields, n === 0));
    return element("section", {}, element("h2", {}, tag), ...cards);
  });
  const links = routes.map(({ path }) => element("a", { href: `#${anchorOf(path)}` }, path));
  byId("introduction").replaceChildren(prose(openapi.info.description));
  byId("contents").replaceChildren(...links);
  byId("routes").replaceChildren(...sections);
}

function revealLinkedRoute() {
  const route = byId(location.hash.slice(1));
  route?.setAttribute("open", "");
  route?.scrollIntoView();
}

const openapi = await keepAsking("docs.json", undefined, (t) => showTrouble(byId("loading"), t));
if (openapi) {
  showTrouble(byId("loading"), null);
  showReference(openapi);
  revealLinkedRoute();
  addEventListener("hashchange", revealLinkedRoute);
}
