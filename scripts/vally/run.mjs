// Runs eval files through Vally's own loader, workspace, graders and scorer, with a scripted executor.
// Usage: node run.mjs VALLY ANSWERS EVAL...   Prints whether each stimulus passed, as JSON.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [vallyFolder, answersFile, ...evalFiles] = process.argv.slice(2);
const vally = await import(join(vallyFolder, "dist/index.js"));
const answers = JSON.parse(readFileSync(answersFile, "utf8"));

function* eventsOf(answer, turn) {
  const event = (type, data) => ({ type, data, turn, timestamp: new Date() });
  for (const [number, call] of answer.calls.entries()) {
    const names = { toolName: call.tool, toolCallId: `${turn}-${number}` };
    yield event("tool_call", { ...names, arguments: call.input });
    yield event("tool_result", { ...names, success: true, result: call.result });
    if (call.tool === "skill") yield event("skill_activation", { name: call.input.skill });
  }
  for (const content of answer.messages) yield event("assistant_message", { content });
  yield event("token_usage", { inputTokens: 0, outputTokens: answer.tokens, model: "scripted" });
  for (let number = 0; number < answer.turns; number++) {
    yield event("turn_start", { turnId: `${turn}-${number}` });
    yield event("turn_end", { turnId: `${turn}-${number}` });
  }
}

const executor = {
  name: "scripted",
  supportsMultiTurn: true,
  async execute(stimulus, { workDir }) {
    const turns = (stimulus.turns ?? [stimulus.prompt]).map((prompt) => answers[prompt]);
    for (const [path, text] of turns.flatMap((answer) => Object.entries(answer.files))) {
      mkdirSync(dirname(join(workDir, path)), { recursive: true });
      writeFileSync(join(workDir, path), text);
    }
    const events = turns.flatMap((answer, turn) => [...eventsOf(answer, turn)]);
    const output = turns.at(-1).messages.at(-1);
    const metadata = { model: "scripted", skillsLoaded: [], executor: this.name };
    return { id: stimulus.name, stimulus, events, output, workDir, metadata, metrics: vally.computeMetrics(events) };
  },
  async shutdown() {},
};

const passed = {};
for (const file of evalFiles) {
  const { spec } = await vally.loadEvalWithParams(file);
  const baseDir = dirname(file);
  for (const raw of spec.stimuli) {
    const stimulus = vally.resolveStimulus(raw, spec.agent_environment ?? spec.environment, {}, spec.tags, baseDir);
    const { prompt, environment, graders } = stimulus;
    const captureWorkspacePatch = graders.some((grader) => grader.type.startsWith("diff-"));
    const options = { prompt, stimulus, environment, executor, baseDir, captureWorkspacePatch };
    const run = await vally.runEval({ ...options, skills: [], workDir: baseDir });
    const grade = await vally.gradeTrajectory(run.trajectory, graders, { stimulus, weights: spec.scoring?.weights });
    if (vally.hasGraderError(grade)) console.error(stimulus.name, grade.details.map((detail) => detail.evidence));
    passed[stimulus.name] = vally.resolveGradePass(grade, spec.scoring?.threshold);
    await run.cleanup();
  }
}
console.log(JSON.stringify(passed));
