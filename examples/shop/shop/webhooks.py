"""What the payment gateway tells us."""

import hashlib
import hmac
import json


class SignatureError(Exception):
    pass


def parse_event(raw_body, signature, signing_key):
    expected = hmac.new(signing_key, raw_body, hashlib.sha256).hexdigest()
    if not hmac.compare_digest(expected, signature):
        raise SignatureError("webhook signature does not match")
    return json.loads(raw_body)
