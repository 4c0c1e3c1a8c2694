const HOLD = { timeoutMs: 86_400_000 }; // by default a hook has 15 seconds
const CHECK = { timeoutMs: 120_000 };
// OpenClaw loads a plugin several times in one process.
const shared = (globalThis[Symbol.for("amygdala.bridge")] ??= { sessions: new Map() });

const textOf = (content) => content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
// In code mode `exec` runs a script, whose own calls come to the hooks.
const callOf = ({ toolName, toolKind, toolCallId, params }) => ({
  tool: toolKind === "code_mode_exec" ? "script" : toolName,
  id: toolCallId,
  input: params,
});

/** What we remember of a session. Its notes wait for the next prompt or result, which the model reads. */
function state({ sessionKey, sessionId }) {
  const key = sessionKey ?? sessionId;
  if (!shared.sessions.has(key)) shared.sessions.set(key, { id: key, notes: [], calls: new Map() });
  return Object.assign(shared.sessions.get(key), sessionId && { id: sessionId });
}
const takeNotes = (session, ...first) => [...first, ...session.notes.splice(0)].join("\n\n");
const rootOf = (session) => (session.parent ? rootOf(session.parent) : session);

function register(api) {
  async function ask(ctx, point, fields, signal, ...role) {
    const session = state(ctx);
    session.cwd = ctx.workspaceDir ?? session.cwd ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, ctx.agentId);
    session.model = ctx.modelId ?? session.model;
    const where = { session: session.id, parent: session.parent && rootOf(session).id, cwd: session.cwd };
    const answer = await run([...SETUP.hook, ...role], { point, ...where, model: session.model, ...fields }, signal);
    if (answer.note) session.notes.push(answer.note);
    return answer;
  }

  // Trouble stops only a tool call. Prompts, results and replies pass.
  const tell = (...event) => ask(...event).catch(() => ({}));

  /** Has the Gateway start a turn. The words go with that turn's prompt. */
  function say({ sessionKey, agentId }, text) {
    api.runtime.system.enqueueSystemEvent(text, { sessionKey, agentId });
    api.runtime.system.requestHeartbeat({ source: "hook", intent: "immediate", reason: "hook:amygdala", sessionKey, agentId });
  }

  /** Two hooks may report one result, and OpenClaw waits only for the first. */
  function finished(ctx, id, result, error) {
    const session = state(ctx);
    const call = session.calls.get(id);
    if (!session.calls.delete(id)) return session.recorded;
    const { exitCode: exit, status } = result?.details ?? {};
    const output = Array.isArray(result?.content) ? textOf(result.content) : error;
    return (session.recorded = tell(ctx, "after", { ...call, output, failed: Boolean(error), exit, status }));
  }

  api.on("gateway_start", () => {
    shared.gateway = true;
  });

  api.on("subagent_spawned", ({ childSessionKey }, { requesterSessionKey }) => {
    if (!requesterSessionKey || requesterSessionKey === childSessionKey) return;
    state({ sessionKey: childSessionKey }).parent = state({ sessionKey: requesterSessionKey });
  });

  api.on("after_compaction", (_, ctx) => tell(ctx, "context"));

  async function prompted({ prompt, currentUserMessage }, ctx) {
    const session = state(ctx);
    session.sleep?.abort();
    session.unheard = undefined;
    if (session.briefed !== session.id) await tell(ctx, "context");
    session.briefed = session.id;
    if (!ctx.runId || session.run !== ctx.runId) { // a retry and a send-back build the prompt again
      session.run = ctx.runId;
      if (ctx.trigger === "user") session.again = false;
      const origin = ctx.sessionKey?.includes(":subagent:") ? "inter_session" : ctx.inputProvenance?.kind;
      await tell(ctx, "prompt", { text: currentUserMessage ?? prompt, trigger: ctx.trigger, origin });
    }
    return session.notes.length ? { appendContext: takeNotes(session) } : undefined;
  }

  async function calling(event, ctx) {
    try {
      await state(ctx).recorded;
      const answer = await ask(ctx, "before", callOf(event), ctx.abortSignal, "before");
      if (answer.decision) return { block: true, blockReason: answer.reason };
      state(ctx).calls.set(event.toolCallId, callOf(event));
    } catch (error) {
      return { block: true, blockReason: unchecked(error, ctx.abortSignal) };
    }
  }

  async function replying({ lastAssistantMessage: text }, ctx) {
    const session = state(ctx);
    await session.recorded;
    const answer = await tell(ctx, "stop", { text, again: session.again });
    if (answer.warning) api.logger.warn(answer.warning);
    session.again = answer.decision === "block";
    session.unheard = session.again ? answer.reason : undefined;
    return session.again ? { action: "revise", reason: takeNotes(session, answer.reason) } : undefined;
  }

  api.on("before_prompt_build", prompted, CHECK);
  api.on("before_tool_call", calling, HOLD);
  api.on("after_tool_call", ({ toolCallId, result, error }, ctx) => finished(ctx, toolCallId, result, error));
  api.on("before_agent_finalize", replying, CHECK);

  api.registerAgentToolResultMiddleware(
    async ({ toolCallId, result, isError }, ctx) => {
      await finished(ctx, toolCallId, result, isError);
      if (!state(ctx).notes.length) return undefined;
      return { result: { ...result, content: [...result.content, { type: "text", text: takeNotes(state(ctx)) }] } };
    },
    { runtimes: ["openclaw", "codex"] },
  );

  api.on("agent_end", (_, ctx) => {
    const session = state(ctx);
    // After a step with side effects, OpenClaw ignores a request to revise.
    if (session.unheard) return shared.gateway ? say(ctx, session.unheard) : api.logger.warn(session.unheard);
    if (!shared.gateway) return undefined; // any other OpenClaw ends with its turn
    session.sleep?.abort();
    session.sleep = new AbortController();
    tell(ctx, "stop", {}, session.sleep.signal, "wake")
      .then(({ wake }) => wake?.startsWith("Amygdala") && say(ctx, wake))
      .catch(() => {});
  });
}

export default { id: "amygdala", name: "Amygdala", register };
