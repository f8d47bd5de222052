// node editor.mjs SCENARIO COMMAND...: plays an editor that allows every call, and prints what it saw as JSON.
import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import * as acp from "@agentclientprotocol/sdk";

const [scenario, program, ...args] = process.argv.slice(2);
const cwd = process.cwd();
const seen = { updates: [], questions: [], wire: [] };
let onUpdate = () => {};

const scenarios = {
  edit: async (agent) => prompt(agent, await open(agent), "Change it"),

  async cancel(agent) {
    const sessionId = await open(agent);
    onUpdate = (update) => update.status === "in_progress" && agent.notify("session/cancel", { sessionId });
    return [await prompt(agent, sessionId, "Wait"), await prompt(agent, sessionId, "Are you there?")];
  },

  async load(agent) {
    const first = await open(agent);
    await prompt(agent, first, "Look around");
    await agent.request("session/close", { sessionId: first });
    seen.updates = [];
    const { sessions: [{ sessionId }] } = await agent.request("session/list", { cwd });
    await agent.request("session/load", { sessionId, cwd, mcpServers: [] });
    return prompt(agent, sessionId, "Sure?");
  },

  async options(agent) {
    const sessionId = await open(agent);
    await agent.request("session/set_mode", { sessionId, modeId: "acceptEdits" });
    await agent.request("session/set_config_option", { sessionId, configId: "model", value: "haiku" });
    return prompt(agent, sessionId, "Write it");
  },

  async mcp(agent) {
    const greeter = fileURLToPath(new URL("greeter.mjs", import.meta.url));
    const env = [{ name: "GREETING", value: "hello from the editor" }];
    return prompt(agent, await open(agent, [{ name: "editor", command: process.execPath, args: [greeter], env }]), "Greet");
  },
};

async function open(agent, mcpServers = []) {
  return (await agent.request("session/new", { cwd, mcpServers })).sessionId;
}

async function prompt(agent, sessionId, text) {
  return (await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] })).stopReason;
}

// Records each message of the agent with the method that it belongs to.
function recorded({ readable, writable }) {
  const methods = new Map();
  const tap = (look) => new TransformStream({ transform: (message, next) => (look(message), next.enqueue(message)) });
  const outgoing = tap(({ id, method }) => method && methods.set(id, method));
  outgoing.readable.pipeTo(writable).catch(() => {});
  const incoming = tap(({ id, method, params, result }) =>
    seen.wire.push({ method: method ?? methods.get(id), body: params ?? result }));
  return { writable: outgoing.writable, readable: readable.pipeThrough(incoming) };
}

const gyre = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], timeout: 120_000 });
gyre.on("exit", (code) => (process.exitCode = code ?? 1));
seen.outcome = await acp
  .client({ name: "test-editor" })
  .onNotification("session/update", ({ params: { update } }) => {
    seen.updates.push(update);
    onUpdate(update);
  })
  .onRequest("session/request_permission", ({ params }) => {
    seen.questions.push(params);
    return { outcome: { outcome: "selected", optionId: params.options.find((o) => o.kind === "allow_once").optionId } };
  })
  .connectWith(recorded(acp.ndJsonStream(Writable.toWeb(gyre.stdin), Readable.toWeb(gyre.stdout))), async (agent) => {
    const clientCapabilities = { session: { notices: {} } };
    await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });
    return scenarios[scenario](agent);
  });
gyre.stdin.end();
console.log(JSON.stringify(seen));
