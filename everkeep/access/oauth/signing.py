"""HMAC-signed values, so that registrations and pending sign-ins need no storage."""

import base64
import hmac
import json
from typing import Any


def sign(key: str, purpose: str, value: Any) -> str:
    """JSON as URL-safe text that anyone can read and only the key's holder can make."""
    body = _encode(json.dumps(value, separators=(",", ":")).encode())
    return f"{body}.{_signature(key, purpose, body)}"


def verify(key: str, purpose: str, text: str) -> Any:
    """The value that was signed for this purpose, or None."""
    body, _, signature = text.partition(".")
    if not text.isascii() or not hmac.compare_digest(signature, _signature(key, purpose, body)):
        return None
    return json.loads(base64.urlsafe_b64decode(body + "=="))


def _signature(key: str, purpose: str, body: str) -> str:
    return _encode(hmac.digest(key.encode(), f"{purpose}.{body}".encode(), "sha256")[:24])


def _encode(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")
