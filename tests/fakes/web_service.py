"""An HTTP service on loopback, for a stand-in to give rules to."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        service, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.requests += 1
        status, headers, reply = service.fault or service.answer(self, body)
        if status >= 400 and not service.fault:
            service.refusals.append(reply)
        service.replying.wait()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(reply.encode())}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.encode())

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class WebService(ThreadingHTTPServer):
    """Set `fault` to (status, headers, body). Clear `replying` to take requests and not answer."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.refusals, self.fault = 0, [], None
        self.replying = threading.Event()
        self.replying.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.replying.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that has hung up."""
