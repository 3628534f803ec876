"""A scripted model on 127.0.0.1, speaking OpenAI's chat completions."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

PROVIDER, MODEL = "scripted", "script"


class ScriptedModel:
    """Each request takes one batch of `(id, tool, args)` calls from `script`, or says "done" when there is none."""

    def __init__(self):
        self.script = deque()
        self.requests = []
        self._ids = count(1)
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = model._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def plan(self, *calls):
        """Queues `(tool, args)` calls as one message, and returns their ids."""
        batch = [(f"call_{id(self)}_{next(self._ids)}", tool, args) for tool, args in calls]
        self.script.append(batch)
        return [call[0] for call in batch]

    def settings(self):
        """The content of pi's models.json."""
        provider = {
            "baseUrl": f"http://127.0.0.1:{self._server.server_port}/v1",
            "api": "openai-completions",
            "apiKey": "none",
            "models": [{"id": name, "input": ["text", "image"], "contextWindow": 10**8} for name in (MODEL, "other")],
        }
        return json.dumps({"providers": {PROVIDER: provider}})

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        self.requests = [*self.requests[-19:], request]
        delta, reason = {"content": "done"}, "stop"
        if self.script:
            calls = [
                {"index": index, "id": key, "function": {"name": tool, "arguments": json.dumps(args)}}
                for index, (key, tool, args) in enumerate(self.script.popleft())
            ]
            delta, reason = {"tool_calls": calls}, "tool_calls"
        return f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': reason}]})}\n\ndata: [DONE]\n\n"
