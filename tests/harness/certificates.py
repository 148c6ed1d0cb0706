"""Certificates for tests, made by the openssl program."""

import ssl
import subprocess
from pathlib import Path


def make_certificate(folder: Path, name: str, issuer: str | None = None, *extensions: str) -> None:
    """Writes NAME.crt and NAME.key. Without an issuer, it is self-signed and can issue others."""
    options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
    if issuer:
        options += ["-CA", f"{issuer}.crt", "-CAkey", f"{issuer}.key"]
    for extension in extensions:
        options += ["-addext", extension]
    subprocess.run(
        ["openssl", "req", "-x509", *options, "-out", f"{name}.crt", "-subj", f"/CN={name}"],
        cwd=folder,
        check=True,
        capture_output=True,
    )


def make_certificates(folder: Path) -> Path:
    """The authority ca, its certificates for localhost and client, and another authority, stranger."""
    make_certificate(folder, "ca")
    make_certificate(folder, "stranger")
    for name in ("localhost", "client"):
        make_certificate(folder, name, "ca", f"subjectAltName=DNS:{name}")
    return folder


def server_context(pem: Path, *, mutual: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem / "localhost.crt", pem / "localhost.key")
    if mutual:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(pem / "ca.crt")
    return context
