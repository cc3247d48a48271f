"""A stand-in for Hugging Face on loopback, whose every repository holds the digits model."""

import contextlib
import hashlib
import http.server
import json
import re
import threading

from small_models import DIGITS

COMMIT = "c0ffee" + "0" * 34
MODEL = {name: (DIGITS / name).read_bytes() for name in ("inference.json", "inference.pdiparams")}
OTHER_FILES = {"README.md": b"# Digits"}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(path := self.path.partition("?")[0])
        files = OTHER_FILES if "/text-only" in path else MODEL | OTHER_FILES
        if "/absent" in path:
            return self.answer(404, b"", {"X-Error-Code": "RepoNotFound"})
        if "/tree/" in path:
            rows = [
                {"type": "file", "path": name, "size": len(data), "oid": digest(data)}
                for name, data in files.items()
            ]
            return self.answer(200, json.dumps(rows).encode(), {})
        if repo := re.match(r"/api/models/([^/]+/[^/]+)", path):
            info = {"id": repo[1], "sha": COMMIT, "siblings": [{"rfilename": x} for x in files]}
            return self.answer(200, json.dumps(info).encode(), {})
        if (data := files.get(path.rpartition("/")[2])) is None:
            return self.answer(404, b"", {})
        return self.answer(200, data, {"X-Repo-Commit": COMMIT, "ETag": f'"{digest(data)}"'})

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


def digest(data):
    return hashlib.sha1(data).hexdigest()


@contextlib.contextmanager
def serve(cache):
    """Gives the environment for a client, and the list of the paths that are asked for."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(cache),
            "HF_HUB_CACHE": str(cache),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        try:
            yield environment, server.paths
        finally:
            server.shutdown()
