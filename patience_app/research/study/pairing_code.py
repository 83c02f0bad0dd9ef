"""The pairing code, and the mutual TLS 1.3 that it sets up.

Both programs derive the same two Ed25519 certificates from the code. Each presents its own and trusts only
the other, so the code never travels. With 80 random bits behind scrypt it cannot be guessed, online or from
a recorded handshake, so there is no lock-out for a stranger to set off.
"""

import secrets
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from patience_app.errors import PatienceError

GAME, CONSOLE = "game.patience.invalid", "console.patience.invalid"  # The names on the certificates.

_SIGNS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32, with no letters that pass for digits.
_LOOKALIKES = str.maketrans("OIL", "011", "-")
_LENGTH = 16


def new_code() -> str:
    return read_code("".join(secrets.choice(_SIGNS) for _ in range(_LENGTH)))


def read_code(text: str) -> str:
    """In its usual form, however it was spaced or cased."""
    signs = "".join(text.split()).upper().translate(_LOOKALIKES)
    if len(signs) != _LENGTH or not set(signs) <= set(_SIGNS):
        raise PatienceError(
            f"That is not a pairing code. Give the {_LENGTH} letters and digits that the game printed."
        )
    return "-".join(signs[start : start + 4] for start in range(0, _LENGTH, 4))


def game_context(code: str) -> ssl.SSLContext:
    return _context(ssl.PROTOCOL_TLS_SERVER, code, own=GAME, other=CONSOLE)


def console_context(code: str) -> ssl.SSLContext:
    return _context(ssl.PROTOCOL_TLS_CLIENT, code, own=CONSOLE, other=GAME)


def _context(side: int, code: str, own: str, other: str) -> ssl.SSLContext:
    context, key = ssl.SSLContext(side), _key(code, own)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(cadata=_certificate(_key(code, other), other).decode())
    with tempfile.TemporaryDirectory() as folder:  # `ssl` takes a private key from a file only.
        file = Path(folder) / "identity.pem"
        file.write_bytes(
            key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + _certificate(key, own)
        )
        context.load_cert_chain(file)
    return context


def _key(code: str, name: str) -> Ed25519PrivateKey:
    seed = Scrypt(name.encode(), length=32, n=2**14, r=8, p=1).derive(read_code(code).encode())
    return Ed25519PrivateKey.from_private_bytes(seed)


def _certificate(key: Ed25519PrivateKey, name: str) -> bytes:
    """It lasts as long as its code is in use, so neither computer's clock matters."""
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    first, last = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, first, last)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
    return builder.sign(key, None).public_bytes(Encoding.PEM)
