"""Stand-ins on loopback that answer as Telegram's and Discord's documentation says."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

WEBHOOK = "https://discord.com/api/webhooks/123/hookmarker"


class BotApi(BaseHTTPRequestHandler):
    def do_POST(self):
        bot, method = self.server, self.path.rpartition("/")[2]
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        bot.calls.append(method)
        reply = {"ok": True, "result": {"username": "phase_bot"}}
        bot.tokens.append(token := self.path.split("/")[1].removeprefix("bot"))
        if token.endswith("revoked"):
            reply = {"ok": False, "error_code": 401, "description": "Unauthorized"}
        elif method == "getWebhookInfo":
            reply["result"] = {"url": "https://other.test" if token.endswith("hooked") else ""}
        elif method == "getUpdates" and bot.errors:
            reply = {"ok": False, **bot.errors.pop(0)}
        elif method == "getUpdates":
            bot.updates = reply["result"] = [
                u for u in bot.updates if u["update_id"] >= sent["offset"]
            ]
        elif method == "sendMessage" and bot.errors:
            reply = {"ok": False, **bot.errors.pop(0)}
        elif method == "sendMessage":
            bot.messages.append(sent)
        self.send_response(reply.get("error_code", 200))
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


class Webhooks(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        discord.calls.append(self.path)
        status, reply, headers = discord.errors.pop(0) if discord.errors else (200, {"id": "1"}, {})
        if not self.headers["User-Agent"].startswith("DiscordBot ("):
            status, reply = 403, "error code: 1010"
        elif len(sent["content"].encode("utf-16-le")) > 2 * 2000:
            status, reply = 400, {"code": 50035, "message": "Invalid Form Body"}
        elif status == 200:
            discord.messages.append(sent)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    def log_message(self, *arguments):
        pass


class Gateway(BaseHTTPRequestHandler):
    """A proxy in front of a service, which gives answers of its own."""

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(self.path)
        status, reply, headers = self.server.errors.pop(0)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def running(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.calls, server.updates, server.errors, server.messages = [], [], [], []
        server.tokens = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()
