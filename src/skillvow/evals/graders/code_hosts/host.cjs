// Runs one JavaScript assertion.
const fs = require("node:fs");
const url = require("node:url");
const vm = require("node:vm");

const NOT_LOADABLE = ["MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND", "ERR_UNKNOWN_FILE_EXTENSION"];
const PROVIDER_FIELDS = ["providerResponse", "provider", "metadata", "trace", "logProbs"];

// Set when the code asks for what only promptfoo's provider could tell. Its verdict then means nothing.
let missing;

async function evaluate(request) {
  if (request.style === "EXPRESSION") {
    return Boolean(vm.runInNewContext(request.code, { ...request.names, True: true, False: false }));
  }
  const check = request.file ? await exportedFunction(request) : inlineFunction(request.code);
  for (const field of PROVIDER_FIELDS) {
    Object.defineProperty(request.context, field, { get: () => void (missing = `context.${field}`) });
  }
  return check(request.names.output, request.context);
}

async function exportedFunction({ file, function: name }) {
  const loaded = await import(url.pathToFileURL(file));
  if (name) return loaded[name] ?? loaded.default[name];
  return loaded.default?.default ?? loaded.default;
}

// Several lines are a function's body. One line is an expression, which may follow declarations.
function inlineFunction(code) {
  const compile = (body) => new Function("output", "context", body);
  if (code.trimEnd().includes("\n")) return compile(code);
  const line = code.trim().replace(/;+$/, "");
  if (!/^(const|let|var)\s/.test(line)) return compile(`return ${line}`);
  return compile(`return eval(${JSON.stringify(line)})`);
}

function finish(result) {
  process.stdout.write(`\n${JSON.stringify(missing ? { missing } : result)}\n`, () => process.exit(0));
}

evaluate(JSON.parse(fs.readFileSync(0, "utf8"))).then(
  (value) => finish({ value }),
  (error) => finish(NOT_LOADABLE.includes(error?.code) ? { missing: error.message } : { error: String(error) }),
);
