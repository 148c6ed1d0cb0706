"""Certificates for tests, made by the openssl program."""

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
