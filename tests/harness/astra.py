"""A local mock of Astra: its metadata service, its proxy, and a secure connect bundle for them."""

import http.server
import json
import ssl
import threading
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.certificates import server_context
from harness.front import Front
from harness.wire import Connection

TOKEN = "AstraCS:x"


@contextmanager
def astra_bundle(port: int, pem: Path, folder: Path) -> Iterator[Path]:
    """In front of the server on `port`, with the files of `make_certificates` in `pem`."""
    with Connection(port) as client:
        host_id = str(uuid.UUID(bytes=client.run("SELECT host_id FROM system.local").rows[0][0]))
    routing = server_context(pem, mutual=True)
    routing.sni_callback = lambda _socket, name, _context: (
        None if name == host_id else ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
    )

    class Metadata(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            contact = {
                "type": "sni_proxy",
                "local_dc": "datacenter1",
                "contact_points": [host_id],
                "sni_proxy_address": f"localhost:{proxy.port}",
            }
            self.send_response(200 if self.path.startswith("/metadata") else 404)
            self.send_header("Content-Type", "application/json")
            body = json.dumps({"version": 1, "region": "local", "contact_info": contact}).encode()
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with (
        Front(port, tls=routing, login=("token", TOKEN)) as proxy,
        http.server.HTTPServer(("127.0.0.1", 0), Metadata) as service,
    ):
        service.socket = server_context(pem, mutual=True).wrap_socket(service.socket, server_side=True)
        threading.Thread(target=service.serve_forever, args=[0.02], daemon=True).start()
        with zipfile.ZipFile(folder / "secure-connect.zip", "w") as archive:
            archive.writestr(
                "config.json",
                json.dumps({"host": "localhost", "port": service.server_port, "keyspace": "system"}),
            )
            for entry, source in {"ca.crt": "ca.crt", "cert": "client.crt", "key": "client.key"}.items():
                archive.write(pem / source, entry)
        yield folder / "secure-connect.zip"
        service.shutdown()
