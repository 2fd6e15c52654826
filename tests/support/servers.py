"""A stand-in for publishers and language models' servers."""

import json
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`. `server.faults` lists, for a path, what its next requests get: a status or "cut"."""

    def do_GET(self):
        path = unquote(self.path)
        self.server.requests.append((path, dict(self.headers)))
        faults = self.server.faults.get(path)
        fault, body = faults.pop(0) if faults else None, self.server.files.get(path)
        if isinstance(fault, int) or body is None:
            self.send_response(fault or 404)
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        tag = f'"{hash(body)}"'
        resumes = self.headers["If-Range"] == tag
        body = body[int(self.headers["Range"][6:-1]) :] if resumes else body
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def do_POST(self):
        """`server.replies` lists what the next requests get: a reply's text, raw bytes, a status, or seconds
        to wait.
        """
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        reply = self.server.replies.pop(0)
        if isinstance(reply, float):
            time.sleep(reply)
            return
        if isinstance(reply, str):
            reply = json.dumps({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]}).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Retry-After", "0")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(b"" if isinstance(reply, int) else reply)

    def log_message(self, *_):
        pass
