// A client that openapi-typescript makes of schema/openapi.json compiles strictly, and works.

import assert from "node:assert/strict";
import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import Ajv from "ajv8/dist/2020.js";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";
import { TOKEN, newFolder, startDaemon } from "../support/harness.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
const description = JSON.parse(await readFile(file("../../../schema/openapi.json"), "utf8"));
const source = await readFile(file("typed-client.ts"), "utf8");

/** Each object in a value, with its path. */
const nodesOf = (value, path = "") =>
    value && typeof value === "object"
        ? [
              [path, value],
              ...Object.entries(value).flatMap(([key, it]) => nodesOf(it, `${path}/${key}`)),
          ]
        : [];

const resolved = (node) =>
    node?.$ref?.split("/").reduce((at, key) => (key === "#" ? description : at[key]), null) ?? node;

test("no body is untyped, and no optional field becomes a required one", () => {
    const faults = nodesOf(description).flatMap(([path, node]) => {
        const isObject = [node.type].flat().includes("object");
        if (/\/content\/[^/]+\/[^/]+$/.test(path) && !node.schema) return `${path} has no schema`;
        if (isObject && !node.properties && !node.additionalProperties)
            return `${path} has no members`;
        if ([node.type].flat().includes("array") && !node.items && !node.prefixItems)
            return `${path} has no items`;
        if (/\/properties\/[^/]+$/.test(path) && "default" in node) return `${path} has a default`;
        return [];
    });
    assert.deepEqual(faults, []);
});

async function compile(folder) {
    await symlink(file("../node_modules"), join(folder, "node_modules"));
    await writeFile(join(folder, "chunkmap.d.ts"), astToString(await openapiTS(description)));
    await writeFile(join(folder, "client.mts"), source);
    const program = ts.createProgram([join(folder, "client.mts")], {
        strict: true,
        skipLibCheck: true,
        target: ts.ScriptTarget.ES2022,
        module: ts.ModuleKind.NodeNext,
        types: [],
    });
    const host = { ...ts.sys, getCanonicalFileName: String, getNewLine: () => "\n" };
    assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host), "");
    program.emit();

    const escapes = [];
    (function visit(node) {
        const isCast = ts.isAssertionExpression(node) || ts.isNonNullExpression(node);
        if (isCast || node.kind === ts.SyntaxKind.AnyKeyword) escapes.push(node.getText());
        ts.forEachChild(node, visit);
    })(ts.createSourceFile("client.ts", source, ts.ScriptTarget.ES2022, true));
    assert.deepEqual(escapes, []);
    return import(join(folder, "client.mjs"));
}

/** Checks values against the description, in which no object may have undescribed members. */
function strictChecker() {
    const components = structuredClone(description.components);
    const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });
    const close = (schema) => {
        for (const [, node] of nodesOf(schema)) {
            if (node.properties && node.type) node.additionalProperties ??= false;
            if (node.$ref) node.$ref = node.$ref.replace(/^#/, "api#");
        }
        return schema;
    };
    ajv.addSchema({ components: close(components) }, "api");
    return (schema, value, where) =>
        ajv.validate(close(structuredClone(schema)), value)
            ? []
            : ajv.errors.map(
                  (it) => `${where}${it.instancePath} ${it.message} ${JSON.stringify(it.params)}`,
              );
}

test("a generated client needs no casts, and gets what its types say", async (t) => {
    const { playMatch } = await compile(await newFolder(t));
    const daemon = await startDaemon(t);
    const [check, faults] = [strictChecker(), []];
    const onResponse = async ({ request, response, schemaPath }) => {
        const where = `${request.method} ${schemaPath} ${response.status} `;
        const { responses } = description.paths[schemaPath][request.method.toLowerCase()];
        const described = resolved(
            responses[response.status] ?? (!response.ok && responses.default),
        );
        const type = response.headers.get("Content-Type")?.split(";")[0];
        const schema = described?.content?.[type]?.schema;
        if (!described || (type && !schema)) faults.push(`${where}${type} is not described`);
        else if (type?.endsWith("json"))
            faults.push(...check(schema, await response.clone().json(), where));
    };
    const events = await playMatch(daemon.url, TOKEN, { onResponse });
    for (const { name, data } of events)
        faults.push(...check(description.components.schemas.Events.properties[name], data, name));
    assert.deepEqual(faults, []);
    assert.ok(events.some(({ name }) => name === "marker"));
});
