export default function (pi) {
  const tools = ["bash", "write", "edit"];
  const warnings = new Map();
  const where = (ctx) => ({ session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });
  const call = (event, ctx) => {
    const input = { ...event.input };
    if (typeof input.path === "string") input.path = input.path.replace(/^@/, ""); // as pi's tools do
    return { ...where(ctx), tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: input };
  };

  pi.on("input", async (_, ctx) => {
    await tell("input", where(ctx));
  });

  pi.on("tool_call", async (event, ctx) => {
    if (!tools.includes(event.toolName)) return;
    const reply = await ask("tool_call", call(event, ctx)).catch((error) => ({ decision: "deny", reason: error.message }));
    if (reply.decision === "deny") return { block: true, reason: [reply.reason, reply.systemMessage].filter(Boolean).join("\n") };
    if (reply.systemMessage) warnings.set(event.toolCallId, reply.systemMessage);
    Object.assign(event.input, reply.hookSpecificOutput?.tool_input);
  });

  pi.on("tool_result", async (event, ctx) => {
    if (!tools.includes(event.toolName)) return;
    const succeeded = event.isError === false && !event.structuredContent?.exit_code;
    const failure = await tell("tool_result", { ...call(event, ctx), tool_response: { succeeded } });
    const text = [warnings.get(event.toolCallId), failure].filter(Boolean).join("\n");
    warnings.delete(event.toolCallId);
    if (text) return { content: [...event.content, { type: "text", text }] };
  });
}
