export const Steer = async ({ directory }) => {
  const tools = ["bash", "write", "edit", "multiedit", "apply_patch", "patch"];
  const replies = new Map();
  const key = (input) => `${input.sessionID} ${input.callID}`;
  const where = (input) => ({ session_id: input.sessionID, cwd: directory });
  const call = (input, args) => ({ ...where(input), tool_name: input.tool, tool_use_id: input.callID, tool_input: args });

  return {
    "chat.message": async (input) => {
      await tell("chat.message", where(input));
    },

    "tool.execute.before": async (input, output) => {
      if (!tools.includes(input.tool)) return;
      const reply = await ask("tool.execute.before", call(input, output.args));
      if (reply.decision === "deny") throw new Error([reply.reason, reply.systemMessage].filter(Boolean).join("\n"));
      replies.set(key(input), reply);
    },

    "shell.env": async (input, output) => {
      for (const pair of replies.get(key(input))?.env ?? []) {
        const at = pair.indexOf("=");
        output.env[pair.slice(0, at)] = pair.slice(at + 1);
      }
    },

    // A file tool that fails does not get here.
    "tool.execute.after": async (input, output) => {
      const reply = replies.get(key(input));
      if (!replies.delete(key(input))) return;
      const succeeded = input.tool !== "bash" || output.metadata?.exit === 0;
      const failure = await tell("tool.execute.after", { ...call(input, input.args), tool_response: { succeeded } });
      output.output = [output.output, reply.systemMessage, failure].filter(Boolean).join("\n");
    },
  };
};
