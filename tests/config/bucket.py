"""A stand-in for S3 on loopback: enough of it for django-storages to keep small files."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DENIED = b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
# Whatever becomes of the keys under test, boto3 asks nobody else for some.
ISOLATED = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "/dev/null",
    "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        bucket, name = self.server, self.path.removeprefix("/pictures/")
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body = 200, b""
        if self.command in bucket.denied or "=test-key/" not in self.headers["Authorization"]:
            status, body = 403, DENIED
        elif self.command == "PUT":
            bucket.files[name] = sent
        elif self.command == "DELETE":
            bucket.files.pop(name, None)
        elif name in bucket.files:
            body = bucket.files[name]
        else:
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", '"1"')
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_GET = do_PUT = do_DELETE = answer

    def log_message(self, *arguments):
        pass


@contextmanager
def running_bucket():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.denied = {}, set()
        options = {
            "bucket_name": "pictures",
            "endpoint_url": f"http://127.0.0.1:{server.server_port}",
            "region_name": "us-east-1",
            "access_key": "test-key",
            "secret_key": "test-secret",
        }
        server.storage = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()
