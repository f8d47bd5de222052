// An MCP server with one tool, which answers with the variable GREETING.
import { createInterface } from "node:readline";

const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "greeter", version: "1" } },
  "tools/list": { tools: [{ name: "greet", description: "Greets.", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "text", text: process.env.GREETING }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = method in results ? { result: results[method] } : { error: { code: -32601, message: "Unknown method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
