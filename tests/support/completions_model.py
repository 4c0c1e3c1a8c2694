"""A scripted model that speaks OpenAI's Chat Completions API."""

import json

from tests.support.scripted_model import ScriptedModel, Use


class CompletionsModel(ScriptedModel):
    def respond(self, path, request):
        step = self.next_step(request)
        message, reason = {"role": "assistant", "content": step}, "stop"
        if isinstance(step, Use):
            function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
            call = {"index": 0, "id": f"call_{len(self.requests)}", "type": "function", "function": function}
            message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        streamed = request.get("stream")
        choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": reason}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": f"chat_{len(self.requests)}", "created": 1, "model": "scripted-model"}
        kind = "chat.completion.chunk" if streamed else "chat.completion"
        body = json.dumps({**head, "object": kind, "choices": [choice], "usage": usage})
        return ("text/event-stream", f"data: {body}\n\ndata: [DONE]\n\n") if streamed else ("application/json", body)

    def texts(self, role):
        contents = [message["content"] for message in self.requests[-1]["messages"] if message["role"] == role]
        return [c if isinstance(c, str) else "".join(part.get("text", "") for part in c) for c in contents]

    def results(self):
        return self.texts("tool")
